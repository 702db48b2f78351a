"""The sheets of the workbook, made fit to be read."""
