"""Form letters, boilerplate and repeated rows."""
