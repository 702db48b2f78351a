"""The tone of each sentence as a sentence model reads it, and its part in a score."""
