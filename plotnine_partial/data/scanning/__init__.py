"""Data that stays in its engine, read a batch at a time."""
