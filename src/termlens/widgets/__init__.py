"""The explorer, and the panels that belong to no analysis. Each has a twin in js/src/panels."""
