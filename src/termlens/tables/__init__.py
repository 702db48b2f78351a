"""Tables in and out: readers, column types, scales, dates and writers. It knows no analysis."""
