"""Themes from the singular value decomposition, clusters and co-occurrence."""
