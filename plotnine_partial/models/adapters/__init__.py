"""Fitted results from other libraries, as models that are never refitted."""
