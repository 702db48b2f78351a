"""A workbook's archive: its sheets, and the parts that list them."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from html import escape
from itertools import chain, count
from tempfile import SpooledTemporaryFile
from threading import Event
from typing import IO, BinaryIO

from termlens.core.progress import report
from termlens.core.threads import Pool
from termlens.tables.xlsx.contents import Layout, Table
from termlens.tables.xlsx.markup import DECLARATION, MAIN, SCHEMAS, clipped, column_name, element
from termlens.tables.xlsx.sheets import Sheet, write_layout, write_table
from termlens.tables.xlsx.styles import Styles

LONGEST_NAME = 31
COMPRESSION = 1  # zlib's usual level takes four times as long, for a file a quarter smaller
PIECE_BYTES = 8 << 20
# A part near 2 GB needs Zip64, which older programs cannot read.
ZIP64_FROM = 2_000_000_000

_LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"


def write_workbook(sheets: Mapping[str, Table | Layout], file: BinaryIO) -> None:
    with writing_workbook(file) as book:
        book.add(sheets)


@contextmanager
def writing_workbook(file: BinaryIO) -> Iterator["Workbook"]:
    """A workbook to add sheets to, which is complete when the block ends."""
    with ExitStack() as stack:
        book = Workbook(file, stack)
        yield book
        book.finish()


class Workbook:
    """Each sheet is compressed on a thread while the next is worked out, so add large ones first.

    ``order`` lists the titles as the tabs will have them.
    """

    def __init__(self, file: BinaryIO, stack: ExitStack) -> None:
        self.order: list[str] = []
        self._styles, self._stopped = Styles(), Event()
        self._sheets: dict[str, tuple[str, Sheet]] = {}  # each with its place in the archive
        self._packed: list[Future[None]] = []
        self._archive = stack.enter_context(
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=COMPRESSION)
        )
        # Programs that tell a file's type by its first bytes look for this part there.
        links = _relationships({"xl/workbook.xml": "officeDocument"})
        self._archive.writestr("_rels/.rels", DECLARATION + links)
        self._packer = Pool()
        stack.callback(wait, self._packed)  # the archive cannot close while a part is open
        stack.callback(self._stopped.set)

    def add(self, sheets: Mapping[str, Table | Layout]) -> None:
        for title, content in sheets.items():
            with ExitStack() as on_failure:
                rows = on_failure.enter_context(SpooledTemporaryFile(PIECE_BYTES))
                if isinstance(content, Layout):
                    sheet = write_layout(content, self._styles, rows)
                else:
                    sheet = write_table(content, self._styles, rows)
                part = f"worksheets/sheet{len(self._sheets) + 1}.xml"
                self._packed.append(self._packer.submit(self._pack, part, sheet, rows))
                on_failure.pop_all()
            self._sheets[title] = part, sheet
            self.order.append(title)

    def finish(self) -> None:
        for each in self._packed:
            report("Packing the workbook…")
            each.result()
        parts, sheets = zip(*(self._sheets[title] for title in self.order), strict=True)
        kinds = dict.fromkeys(parts, "worksheet") | {"styles.xml": "styles"}
        listing = {
            "[Content_Types].xml": _content_types(kinds | {"workbook.xml": "sheet.main"}),
            "xl/_rels/workbook.xml.rels": _relationships(kinds),
            "xl/workbook.xml": _workbook([*_sheet_names(self.order)], sheets),
            "xl/styles.xml": self._styles.xml(),
        }
        for name, xml in listing.items():
            self._archive.writestr(name, DECLARATION + xml)

    def _pack(self, part: str, sheet: Sheet, rows: IO[bytes]) -> None:
        is_huge = rows.tell() > ZIP64_FROM
        with rows, self._archive.open(f"xl/{part}", "w", force_zip64=is_huge) as packed:
            packed.write(sheet.before_rows().encode())
            rows.seek(0)
            while not self._stopped.is_set() and (piece := rows.read(PIECE_BYTES)):
                packed.write(piece)
            packed.write(sheet.after_rows().encode())


def _content_types(kinds: Mapping[str, str]) -> str:
    links = "application/vnd.openxmlformats-package.relationships+xml"
    parts = [
        element("Default", Extension="rels", ContentType=links),
        element("Default", Extension="xml", ContentType="application/xml"),
        *(
            element("Override", PartName=f"/xl/{part}", ContentType=f"{_TYPES}.{kind}+xml")
            for part, kind in kinds.items()
        ),
    ]
    return element("Types", "".join(parts), xmlns=f"{SCHEMAS}/package/2006/content-types")


def _relationships(kinds: Mapping[str, str]) -> str:
    links = "".join(
        element("Relationship", Id=f"rId{number}", Type=f"{_LINKS}/{kind}", Target=part)
        for number, (part, kind) in enumerate(kinds.items(), 1)
    )
    return element("Relationships", links, xmlns=f"{SCHEMAS}/package/2006/relationships")


def _workbook(names: Sequence[str], sheets: Sequence[Sheet]) -> str:
    tabs = "".join(
        element("sheet", name=name, sheetId=number, **{"r:id": f"rId{number}"})
        for number, name in enumerate(names, 1)
    )
    ranges = "".join(chain.from_iterable(map(_named_ranges, count(), names, sheets)))
    inside = "<bookViews><workbookView/></bookViews>" + element("sheets", tabs)
    inside += ranges and element("definedNames", ranges)
    return element("workbook", inside, xmlns=MAIN, **{"xmlns:r": _LINKS})


def _named_ranges(place: int, name: str, sheet: Sheet) -> Iterator[str]:
    """The range that a sheet's filter covers, and the headings to print on each page."""
    on, (rows, columns) = escape(f"'{name}'!", quote=False), sheet.frozen
    if sheet.is_table:
        whole = on + re.sub(r"[A-Z]+|\d+", r"$\g<0>", sheet.used_range)
        filtered = {"name": "_xlnm._FilterDatabase", "localSheetId": place, "hidden": True}
        yield element("definedName", whole, **filtered)
    if rows:
        titles = f"{on}$A:${column_name(columns - 1)}," if columns else ""
        printed = {"name": "_xlnm.Print_Titles", "localSheetId": place}
        yield element("definedName", f"{titles}{on}$1:${rows}", **printed)


def _sheet_names(titles: Iterable[str]) -> Iterator[str]:
    """Distinct names that Excel allows. A long title loses its middle."""
    taken = {"history"}  # which Excel keeps for itself
    for title in titles:
        name = re.sub(r"[\[\]:*?/\\'\x00-\x1f\ud800-\udfff\ufffe\uffff]", "", title)
        name = re.sub(r"_(?=x[0-9A-Fa-f]{1,4}_)", " ", name).strip() or "Sheet"
        if clipped(name, LONGEST_NAME) != name:
            name = f"{clipped(name, 10)}…{clipped(name[::-1], 20)[::-1]}"
        numbered = (f"{clipped(name, 25)} ({number})" for number in count(2))
        name = next(each for each in chain([name], numbered) if each.casefold() not in taken)
        taken.add(name.casefold())
        yield name
