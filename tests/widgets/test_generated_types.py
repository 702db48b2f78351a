"""The page's types are those of the panels."""

import runpy
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, NotRequired, TypedDict

import pandas as pd
import pytest
from msgspec import Meta

from termlens.engine.messages import plain
from termlens.engine.paging import TableData, Tables
from tests.panels import check_type

GENERATOR = runpy.run_path(str(Path(__file__).parents[2] / "js" / "generate_types.py"))


class Row(TypedDict):
    term: str
    share: NotRequired[float | None]


def test_the_generated_files_are_current():
    stored = {path.name: path.read_text("utf-8") for path in GENERATOR["FOLDER"].glob("*.ts")}
    assert stored == GENERATOR["files"](), "Run: python js/generate_types.py"


@pytest.mark.parametrize(
    ("hint", "expected"),
    [
        (list[str | None], "(null | string)[]"),
        (tuple[int, ...], "number[]"),
        (tuple[str, float], "[string, number]"),
        (dict[str, bool], "Record<string, boolean>"),
        (Literal["b", "a"], '"a" | "b"'),
        (TableData[Row], "TableData<Row>"),
    ],
)
def test_an_annotation_becomes_its_typescript(hint, expected):
    assert GENERATOR["Module"]().type(hint) == expected


def test_classes_become_interfaces():
    @dataclass
    class Listing:
        rows: list[Row]
        page: Annotated[int, Meta(ge=0)] = 0

    module = GENERATOR["Module"]()
    module.type(Listing)
    assert "interface Listing {\n  rows: Row[];\n  page: number;\n}" in module.text()
    assert "interface Row {\n  term: string;\n  share?: null | number;\n}" in module.text()


def test_a_table_without_a_declared_column_fails_the_panels_tests():
    frame = pd.DataFrame({"term": ["late"], "count": [3]})
    check_type(plain(Tables({})("terms", frame, [])), TableData[Row])
    renamed = plain(Tables({})("terms", frame.rename(columns={"term": "word"}), []))
    with pytest.raises(AssertionError, match=r"lacks .*term"):
        check_type(renamed, TableData[Row])
