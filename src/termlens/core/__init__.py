"""Helpers that every layer shares: arrays, input checks, evidence and progress."""
