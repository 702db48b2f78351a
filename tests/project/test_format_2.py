"""Files as release 0.3.0 wrote them, with every kind of edit, code, name, pin and fitted model."""

import json

import pandas as pd
import pytest

import termlens
from termlens.project.codec import Writer
from termlens.project.contents import parse_project
from termlens.project.migrations import MIGRATIONS
from tests.panels import ask, shown
from tests.project.fixture import FILES, unpack
from tests.project.test_formats import assert_same

pytestmark = pytest.mark.filterwarnings("ignore::termlens.ProjectWarning")

WHOLE = unpack("whole", 2)


def table(kind, name):
    return pd.DataFrame(**WHOLE[kind][name]).fillna(float("nan"))


def opened(kind, path, rows="scored"):
    path.write_text(WHOLE[kind]["project"], "utf-8")
    frame = table(kind, rows)[WHOLE[kind]["given"]]
    return termlens.explorer(frame.assign(date=pd.to_datetime(frame["date"])), project=path)


def lost(old, new, where=""):
    """The places of the values in ``old`` that ``new`` lacks. It may have further keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [at for key in old for at in lost(old[key], new.get(key), f"{where}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and old != new:
        return [at for pair in zip(old, new, strict=True) for at in lost(*pair, f"{where}[]")]
    return [] if old == new else [where]


@pytest.mark.parametrize("kind", WHOLE)
def test_every_stored_value_is_read_and_saved_again(kind):
    data = WHOLE[kind]["project"].encode()
    old = json.loads(data)
    for migrate in MIGRATIONS[1:]:
        old = migrate(old)
    new = json.loads(b"".join(parse_project("old.json", data).pieces(Writer())))
    assert set(lost(old, new)) <= {"/version"}


@pytest.mark.parametrize("kind", ["drawings", "selections", "questions", "meaning"])
def test_next_months_rows_get_the_numbers_they_got_then(kind, path, request):
    if kind == "meaning":
        request.getfixturevalue("english_model")
    expected = table(kind, "next").drop(columns=WHOLE[kind]["given"])
    expected = expected.drop(columns=expected.filter(regex="^more: sentiment").columns)
    assert_same(opened(kind, path, "next").to_frame(), expected)


@pytest.mark.parametrize("kind", ["drawings", "selections"])
def test_every_pin_is_drawn_again_with_its_words(kind, path):
    ex = opened(kind, path)
    pages, before = shown(ex.panels.report)["pages"], WHOLE[kind]["pages"]
    assert [each["problem"] for each in pages] == [None] * len(before)
    for key in ("id", "title", "comment"):
        assert [each[key] for each in pages] == [each[key] for each in before]
    assert [bool(each["rows"]) for each in pages] == [bool(each["rows"]) for each in before]
    for page, old in zip(pages, before, strict=True):
        if old["heading"] == "In their words":
            assert page["quotes"] == old["quotes"]


def test_each_question_keeps_its_own_work(path):
    ex = opened("questions", path)
    for question, region in [("more", "South"), ("text", "North")]:
        ex.text = question
        assert ex.codebook == termlens.Codebook({f"Late in {question}": "late"}, multiple=False)
        assert ex.topics.names[1] == f"Second of {question}"
        assert region in shown(ex.panels.drivers)["fit"]["fitted"]
        assert region in shown(ex.panels.report)["selection"]


def test_lexicon_and_category_files_open_whole(path):
    ex = opened("drawings", path)
    lexicon = termlens.Lexicon.read(FILES / "format-2-lexicon.csv")
    assert (lexicon, lexicon.base) == (ex.lexicon, "finance")
    assert lexicon.entry("très 😀") == ("sentiment", 12.5) and "nope" in lexicon.negators
    ask(ex.panels.lexicon, "remove_category", name="money")
    data = (FILES / "format-2-categories.csv").read_bytes()
    ask(ex.panels.lexicon, "upload_categories", data, name="categories.csv")
    assert ex.workspace.state.categories.lists == {"money": ("refund*", "fee")}


def test_codebook_files_open_whole():
    def of(kind):
        project = parse_project("old.json", WHOLE[kind]["project"].encode())
        return project.sections["codebook", "text"]

    assert termlens.Codebook.read(FILES / "format-2-codebook.csv").codes == of("drawings").codes
    codebook = termlens.Codebook.read(FILES / "format-2-codebook.json")
    assert codebook == of("meaning")
    assert codebook.decisions and codebook.codes[0].prototypes and codebook.code("Price").examples
