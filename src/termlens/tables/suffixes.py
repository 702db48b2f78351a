"""The kinds of file that can be read, apart from the readers so that listing them is quick."""

DELIMITED = (".csv", ".tsv", ".tab", ".txt")
EXCEL = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON = (".jsonl", ".ndjson", ".json")
PARQUET = (".parquet", ".pq")
LABELLED = (".sav", ".zsav", ".dta")
SUFFIXES = DELIMITED + EXCEL + PARQUET + JSON + LABELLED

MAX_UPLOAD_BYTES = 200_000_000
