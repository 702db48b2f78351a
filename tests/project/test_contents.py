import codecs
import json
import random

import pandas as pd
import pytest

import termlens
from termlens.analyses.codes.settings import CODING
from termlens.engine.table import Table
from termlens.project import contents
from termlens.project.contents import parse_project
from termlens.project.loading import load_project, onto
from tests.project.curation import curated, written


def test_a_project_is_indented_json_that_puts_peoples_work_first(full):
    text = full[1].decode()
    assert text.startswith('{\n  "format": "termlens project",\n  "version": 3,\n')
    assert '\n      "fee": -30.0,\n' in text
    assert text.index('"Refunds"') < text.index('"coefficients"')
    assert json.loads(text, parse_constant=pytest.fail)["lexicon"]["base"] == "general"


def test_it_holds_no_document(full, df):
    text = full[1].decode().lower()
    long = [words for each in df["text"].dropna() if len(words := each.lower().split()) >= 8]
    assert long
    assert not [words for words in long if " ".join(words[:8]) in text]


def test_reading_and_writing_again_changes_nothing(full, df):
    state = onto(parse_project("full.json", full[1]), Table.of(df))
    again = onto(parse_project("again.json", codecs.BOM_UTF8 + written(state)), state.table)
    assert written(again) == written(state)
    assert state.lexicon == full[0].lexicon
    assert state.codebook == full[0].codebook


@pytest.mark.parametrize("model", ["svm", "boosting", "forest", "knn"])
def test_every_kind_of_coder_replays_from_plain_data(model, months, path):
    ex = curated(months[0][:160], model, outcome=None)
    ex.save(path)
    saved, texts = CODING.of(load_project(path, months[1])).coder, months[1]["text"]
    assert saved.model == model
    expected = CODING.of(ex.workspace.state).coder.predict(texts)
    pd.testing.assert_frame_equal(saved.predict(texts), expected, check_exact=True)


def changed(data, **sections):
    return json.dumps(json.loads(data) | sections).encode()


BAD_FILES = {
    "empty": (lambda data: b"", "damaged.*It is empty"),
    "cut short": (lambda data: data[:5000], "damaged"),
    "binary": (lambda data: b"\x80\x04\x95pickle", "damaged"),
    "nested": (lambda data: b'{"a": ' + b"[" * 100_000, "damaged"),
    "other JSON": (lambda data: b'{"cells": []}', "not a termlens project"),
    "newer": (lambda data: changed(data, version=4), "version 4, newer.*Upgrade"),
    "unknown section": (lambda data: changed(data, emotions={}), "unknown setting 'emotions'"),
    "unknown setting": (lambda data: changed(data, terms={"tone": 1}), "unknown setting 'tone'"),
    "unknown role": (lambda data: changed(data, roles={"table": "id"}), "unknown role"),
    "wrong type": (lambda data: changed(data, terms={"phrases": 3}), r"\$.terms.phrases"),
    "bad value": (lambda data: changed(data, terms={"ngrams": 99}), "ngrams is 99"),
    "no sections": (lambda data: data[: data.index(b',\n  "terms"')] + b"}", "missing.*terms"),
}


@pytest.mark.parametrize("fault", BAD_FILES)
def test_a_bad_file_gets_a_clear_error_and_is_never_overwritten(fault, full, df, path):
    spoil, message = BAD_FILES[fault]
    path.write_bytes(data := spoil(full[1]))
    with pytest.raises(ValueError, match=f"work.json .*{message}"):
        termlens.explorer(df, project=path)
    if data:
        with pytest.raises(ValueError, match=message):
            termlens.explorer(df).save(path)
    assert path.read_bytes() == data
    assert list(path.parent.iterdir()) == [path]


def test_a_project_over_the_limit_is_neither_read_nor_written(full, df, path, monkeypatch):
    monkeypatch.setattr(contents, "LARGEST_FILE", 1000)
    with pytest.raises(ValueError, match="over the limit"):
        full[0].save(path)
    assert not path.exists()
    path.write_bytes(full[1])
    with pytest.raises(ValueError, match="over the limit"):
        termlens.explorer(df, project=path)


def slots(node):
    """Every place in some JSON, taking only the start of a long list."""
    for key in list(node) if isinstance(node, dict) else range(min(len(node), 2)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from slots(node[key])


ODD = [
    None,
    True,
    -1,
    0,
    10**30,
    1e308,
    "",
    "nan",
    "object",
    "(" * 500,
    [],
    [[]],
    [-5],
    {},
    {"a": 1},
]


def test_fuzzed_projects_open_or_are_refused_clearly(df, path):
    curated(df[:120], "forest").save(path)
    random_, table, opened = random.Random(0), Table.of(df), 0
    project = json.loads(path.read_bytes()) | {"built_in_lexicons": {}}
    for parent, key in random_.sample(list(slots(project)), 200):
        old, parent[key] = parent[key], random_.choice(ODD)
        try:
            saved = parse_project("fuzz.json", json.dumps(project).encode())
        except ValueError as error:
            assert str(error).startswith("fuzz.json "), key
        else:
            if not saved.absent_from(table):
                parse_project("again.json", written(onto(saved, table)))
                opened += 1
        parent[key] = old
    assert 10 < opened < 150


def test_fuzzed_bytes_open_or_are_refused_clearly(df, path):
    termlens.explorer(df, lexicon=termlens.Lexicon({"good": 60}), project=path)
    random_, refused = random.Random(1), 0
    for _ in range(500):
        data = bytearray(path.read_bytes())
        at = random_.randrange(len(data))
        data[at : at + random_.randrange(4)] = random_.randbytes(random_.randrange(3))
        try:
            parse_project("fuzz.json", bytes(data))
        except ValueError as error:
            refused += str(error).startswith("fuzz.json ") or pytest.fail(str(error))
    assert refused > 200
