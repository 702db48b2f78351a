"""The language of each row."""
