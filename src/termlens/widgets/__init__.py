"""The explorer and its panels. Each module has a twin in js/src/panels."""
