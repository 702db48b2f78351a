"""Write Excel workbooks (ECMA-376 SpreadsheetML), building a table's XML a column at a time."""
