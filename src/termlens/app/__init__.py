"""What the ``termlens`` command does: serve the explorer as a page, score files and report."""
