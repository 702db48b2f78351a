"""Tables in; workbooks, reports and scripts out."""
