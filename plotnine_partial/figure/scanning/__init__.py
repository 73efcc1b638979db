"""A figure of data that stays in its engine."""
