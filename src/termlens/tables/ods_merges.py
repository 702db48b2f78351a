"""The cells of an OpenDocument sheet that are merged downwards, of which calamine gives none."""

from typing import BinaryIO
from xml.parsers import expat
from zipfile import ZipFile

Range = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell, by row and column


def merged_ranges(file: BinaryIO, sheet: str) -> list[Range]:
    content = ZipFile(file).read("content.xml")
    found: list[Range] = []
    inside, row, next_row, column = False, 0, 0, 0

    def start(tag: str, given: dict[str, str]) -> None:
        nonlocal inside, row, next_row, column
        if tag == "table:table":
            inside = given.get("table:name") == sheet
        elif inside and tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(given.get("table:number-rows-repeated", 1))
        elif inside and tag in ("table:table-cell", "table:covered-table-cell"):
            if (rows := int(given.get("table:number-rows-spanned", 1))) > 1:
                found.append(((row, column), (row + rows - 1, column)))
            column += int(given.get("table:number-columns-repeated", 1))

    if b"number-rows-spanned" in content:
        parser = expat.ParserCreate()
        parser.StartElementHandler = start
        parser.Parse(content, True)
    return found
