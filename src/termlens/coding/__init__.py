"""Codes for open-ended answers: by rule, by hand and by model."""
