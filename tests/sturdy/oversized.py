"""Small files that hold huge tables, and large files that take no room on a disk."""

import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat

_OFFICE = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_OFFICE}/spreadsheetml/2006/main"'
_LINKS = f"{_OFFICE}/officeDocument/2006/relationships"


def _zipped(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def _link(kind, target):
    return (
        f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
        f'<Relationship Id="a" Type="{_LINKS}/{kind}" Target="{target}"/></Relationships>'
    )


def xlsx(path, cells, text="answer", dimension="A1", blanks=()):
    """A workbook in which each of ``cells``, as ("A", 1), refers to the one ``text``."""
    rows = [
        f'<row r="{row}"><c r="{column}{row}" t="s"><v>0</v></c></row>' for column, row in cells
    ] + [f'<row r="{row}"><c r="{column}{row}" s="0"/></row>' for column, row in blanks]
    sheet = f'<dimension ref="{dimension}"/><sheetData>{"".join(rows)}</sheetData>'
    sheets = '<sheets><sheet name="Data" sheetId="1" r:id="a"/></sheets>'
    parts = {
        "_rels/.rels": _link("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": _link("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}">{sheets}</workbook>',
        "xl/sharedStrings.xml": f"<sst {_MAIN}><si><t>{text}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet {_MAIN}>{sheet}</worksheet>",
    }
    return _zipped(path, parts)


def ods(path, *blocks):
    """Each block is a text, or None for blanks, and the rows and columns that it fills."""
    rows = "".join(
        f'<table:table-row table:number-rows-repeated="{down}">'
        f'<table:table-cell table:number-columns-repeated="{across}"'
        + (
            f' office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
            if text
            else "/>"
        )
        + "</table:table-row>"
        for text, down, across in blocks
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>",
    }
    return _zipped(path, parts)


def parquet(path, text, rows, columns=1):
    """One text in every cell, stored once for each column."""
    cells = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), [text])
    table = pa.table({f"c{n}": cells for n in range(columns)})
    pq.write_table(table, path, store_schema=False, write_statistics=False)
    return path


def hollow(path, size):
    with path.open("wb") as file:
        file.truncate(size)
    return path


def written(path, text):
    path.write_text(text, "utf-8")
    return path


def spss(path, rows):
    """A file of one row, whose header gives another number."""
    pyreadstat.write_sav(pd.DataFrame({"text": ["a"]}), path)
    with path.open("r+b") as file:
        file.seek(80)
        file.write(rows.to_bytes(4, sys.byteorder))
    return path
