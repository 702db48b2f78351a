"""Sentence vectors from a small local model."""
