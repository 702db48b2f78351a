"""An exploration as a report, a workbook, a script, or scores for new rows."""
