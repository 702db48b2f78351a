"""One immutable state, the edits to it, and the results derived from it."""
