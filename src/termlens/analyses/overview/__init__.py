"""The first tab: the themes, the findings and what was read."""
