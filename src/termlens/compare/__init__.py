"""How terms and sentiment differ between groups and over time."""
