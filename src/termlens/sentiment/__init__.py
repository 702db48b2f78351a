"""Lexicons, and the rules that turn their entries into explained scores."""
