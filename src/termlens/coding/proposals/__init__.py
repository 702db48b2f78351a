"""Proposed codes: themes found by meaning or by words, with names, descriptions and nets."""
