"""The banner table as a sheet. Shares stay numbers, so their letters have a column beside them."""

from termlens.analyses.compare.banner import ESTIMATED, BannerTable
from termlens.analyses.compare.banner_views import base_rows, row_labels
from termlens.export.sheets.headings import PERCENT, WHOLE
from termlens.export.sheets.styles import ACCENT, HEAD, NOTE, ROW, TITLE
from termlens.tables.xlsx.contents import Cell, Layout, Style

NAME_WIDTH, SHARE_WIDTH, FEWEST_LETTERS, MOST_LETTERS = 34, 8, 4, 14  # characters
NOTE_SPAN = 11  # columns

_OF_KIND: dict[str, Style] = {
    "net": {"bold": True, "bg_color": "#F5F5F5"},
    "member": {"align": "left", "indent": 1},
}
_LETTERS: Style = {"font_color": ACCENT, "bold": True, "align": "left", "indent": 1}


def banner_sheet(banner: BannerTable, title: str) -> Layout:
    figures, heads = banner.figures, banner.figures.columns
    opens = ~heads["column"].duplicated() | (heads["letter"] == "A")
    edges: list[Style] = [{"left": True} if each else {} for each in opens]
    widths: list[float] = [NAME_WIDTH]
    for letters in figures.letters.T:
        longest = max(map(len, letters)) + 3
        widths += [SHARE_WIDTH, min(max(longest, FEWEST_LETTERS), MOST_LETTERS)]

    centred: Style = {**HEAD, "align": "center", "bottom": False}
    spans = heads[1:].groupby("column", sort=False).size()
    top = [
        Cell(name, centred | {"left": True, "align": "left"}, 2 * size)
        for name, size in spans.items()
    ]
    placed = list(zip(heads["group"], heads["letter"], edges, strict=True))
    lettered = centred | {"bottom": True, "font_color": ACCENT}
    rows = [
        [Cell(title, {**TITLE, "text_wrap": False})],
        [Cell(None, centred), Cell(None, centred | {"left": True}, 2), *top],
        [Cell(None, centred), *(Cell(name, {**centred, **edge}, 2) for name, _, edge in placed)],
        [
            Cell(banner.tags.title, HEAD),
            *(Cell(letter, {**lettered, **edge}, 2) for _, letter, edge in placed),
        ],
    ]
    base = ROW | NOTE
    for label, sizes in base_rows(banner).items():
        rows.append([Cell(label, base)])
        for size, small, edge in zip(sizes, heads["small_base"], edges, strict=True):
            rows[-1] += [Cell(size, {**base, **edge, "num_format": WHOLE}), Cell("*" * small, base)]
    frozen = len(rows), 1
    for row, (label, kind) in enumerate(zip(row_labels(banner), banner.rows["kind"], strict=True)):
        rows.append([Cell(label, look := ROW | _OF_KIND.get(kind, {}))])
        look = look | {"align": "right", "indent": 0}
        for place, edge in enumerate(edges):
            style = f'{PERCENT}"{ESTIMATED}"' if figures.corrected[row, place] else PERCENT
            rows[-1] += [
                Cell(figures.share[row, place], {**look, **edge, "num_format": style}),
                Cell(figures.letters[row, place], {**look, **_LETTERS}),
            ]
    notes = [[Cell(note, NOTE, min(NOTE_SPAN, len(widths)))] for note in banner.notes]
    return Layout([*rows, [], *notes], widths, frozen)
