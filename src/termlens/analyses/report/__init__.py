"""The analyst's report: pins, their titles and comments, and the change since the last one."""
