"""Files made in memory, and read as uploads are."""

import csv
import io

import openpyxl

from termlens.tables.choices import Choices
from termlens.tables.reading import read_upload, uploaded


def read_bytes(name, data, **choices):
    return read_upload(uploaded(name, data).read_with(Choices(**choices)))


def as_csv(rows, encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows=None, merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in (sheets or {"Sheet": rows}).items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append([None if cell == "" else cell for cell in row])
        for span in merged:
            sheet.merge_cells(span)
    book.save(file := io.BytesIO())
    return file.getvalue()
