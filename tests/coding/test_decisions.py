"""No hand decision is lost to an import, a change of ids, combining codes or a file."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from termlens import Code, Codebook, Corpus, Decision, answer_keys, explorer
from termlens.coding.answers import AnswerKeys

FILES = Path(__file__).parent / "files"
TEXTS = ["price", "rude staff, high price", "too dear", "price", "no idea"]
IDS = [11, 12, 13, 14, 16]
KEYS = answer_keys(TEXTS, IDS)


def coded(book, texts=TEXTS, ids=IDS):
    return book.assign(texts, ids=ids).documents["code"].fillna("").tolist()


@pytest.mark.parametrize("ids_then", [IDS, None, list("vwxyz")])
@pytest.mark.parametrize("ids_now", [IDS, None])
@pytest.mark.parametrize("multiple", [True, False])
def test_a_coded_column_leaves_other_codes_alone(ids_then, ids_now, multiple):
    keys = answer_keys(TEXTS, ids_then)
    book = Codebook({"Urgent": "", "Staff": "staff", "Sad": ""}, multiple=multiple)
    book = book.decide(keys[2], {"Urgent": True}).decide(keys[1], {"Staff": False})
    book = book.decide(keys[4], {"Sad": True})
    book = book.with_decisions(TEXTS, [None, "Sad", "Cross", None, "Cross"], ids=ids_now)
    assert coded(book, ids=ids_now) == ["", "Sad", "Urgent|Cross", "", "Cross"]


def test_a_later_wave_of_one_codeframe_keeps_one_code_an_answer():
    book = Codebook().with_decisions(TEXTS, ["a", "b", None, None, None], ids=IDS)
    book = book.with_decisions(TEXTS, [None, None, "c", "a", None], ids=IDS)
    assert (book.multiple, coded(book)) == (False, ["a", "b", "c", "a", ""])


def test_decisions_follow_their_texts_to_other_ids_but_not_to_a_respondent_who_said_the_same():
    book = Codebook(["a", "b"]).decide(KEYS[:2], {"a": True}).decide(KEYS[2], {"b": True})
    assert coded(book, ids=list("vwxyz"))[:3] == ["a", "a", "b"]
    assert coded(book, TEXTS[1:], IDS[1:]) == ["a", "b", "", ""]


@pytest.mark.parametrize("seed", range(6))
def test_edits_and_changes_of_the_id_column_lose_nothing(seed):
    rng = np.random.default_rng(seed)
    corpus = Corpus([f"answer {n}" for n in rng.integers(0, 12, 30)])
    table = pd.DataFrame(
        {"a": range(30), "b": [f"r{n}" for n in range(30)], "c": range(99, 69, -1)}
    )
    book, expected = Codebook(["x", "y"]), [{} for _ in range(30)]
    for _ in range(40):
        keys = AnswerKeys(corpus, table[rng.choice(list("abc"))], lambda: map(table.get, "abc"))
        row, choice = rng.integers(30), {rng.choice(["x", "y"]): rng.choice([True, False, None])}
        book = keys.decide(book, [(np.array([row]), choice)])
        expected[row] = {k: v for k, v in (expected[row] | choice).items() if v is not None}
        for each in keys, AnswerKeys(corpus, table["a"], lambda: map(table.get, "abc")):
            verdicts = [*(way.verdicts for way in book.decisions), {}]
            assert [verdicts[way] for way in each.find(book.decisions)] == expected


def test_decisions_under_ids_that_are_gone_outlast_any_number_of_new_ones():
    keys = AnswerKeys(Corpus(TEXTS), list("vwxyz"))
    book = Codebook(["a", "b"]).decide(KEYS[2], {"a": True})
    for row in (0, 1, 4):
        book = keys.decide(book, [(np.array([row]), {"b": True})])
    assert coded(book, ids=list("vwxyz")) == ["b", "b", "a", "", "b"]
    assert coded(book)[2] == "a"


def test_combining_joins_rules_descriptions_and_decisions():
    book = Codebook([Code("Films", "film not tv", "Fun", "Cinema"), "Work", Code("Games", "game*")])
    texts = ["film", "games on tv", "chess", "film crew", "film, game", "opera"]
    keys = answer_keys(texts)
    book = book.decide(keys[2], {"Games": True, "Films": False}).decide(keys[5], {"Work": True})
    book = book.decide(keys[3:5], {"Films": False})
    combined = book.combine(["Films", "Games"], "Leisure")
    assert combined.codes == (
        Code("Leisure", "film not tv or game*", "Fun", "Cinema"),
        Code("Work"),
    )
    assert coded(combined, texts, None) == ["Leisure"] * 3 + ["", "", "Work"]
    assert coded(book.combine(["Films"], "Games", texts=texts), texts, None)[3:5] == ["", "Games"]
    with pytest.raises(ValueError, match="no code named 'Flims'"):
        book.combine(["Flims", "Games"], "Leisure")


@pytest.mark.parametrize("seed", range(5))
def test_a_combined_code_has_the_answers_of_its_parts(seed):
    rng = np.random.default_rng(seed)
    texts = [" ".join(rng.choice(["tea", "ale", "pie", "jam"], 2)) for _ in range(60)]
    book, ids = Codebook({"a": "tea", "b": "ale not pie", "c": "", "d": "jam"}), range(60)
    for key in rng.choice(answer_keys(texts, ids), 90):
        book = book.decide(key, {rng.choice(list("abcd")): bool(rng.integers(2))})
    before = book.apply(texts, ids=ids)
    after = book.combine(list("abc"), "e", texts=texts, ids=ids).apply(texts, ids=ids)
    assert after.to_dict("list") == {
        "e": before[list("abc")].max(axis=1).tolist(),
        "d": before["d"].tolist(),
    }


def test_files_of_the_first_release_open_whole():
    codes = Codebook(
        {
            "Price": "price or cost*",
            "People": {"Staff": 'staff near/2 "not kind", rude'},
            "Größe": "",
        }
    )
    assert Codebook.read(FILES / "codebook-1.csv") == codes
    book = Codebook.read(FILES / "codebook-1.json")
    assert book.codes == codes.codes
    assert coded(book) == ["", "Price|Staff", "Price|Größe", "Price", ""]
    assert np.flatnonzero(book.assign(TEXTS, ids=IDS).uncoded).tolist() == [0]


def test_half_a_million_decisions_are_read_back_from_a_file_and_a_project(tmp_path):
    keys = tuple(f"{number:06}:{number:016x}" for number in range(500_001))
    book = Codebook([Code("a", description="An a")], [Decision(("a",), (), keys)])
    book.write(tmp_path / "codes.json")
    assert Codebook.read(tmp_path / "codes.json") == book
    ex = explorer(TEXTS, project=tmp_path / "project.json")
    ex.codebook = book
    ex.close()
    ex = explorer(TEXTS, project=tmp_path / "project.json")
    assert ex.codebook == book
    ex.close()


@pytest.mark.parametrize(
    ("known", "cells", "expected"),
    [
        ([], ["Price; Speed", "Price", None], ["Price|Speed", "Price", ""]),
        ([], ["Price; Speed", "Staff", ";"], ["Price|Speed", "Staff", ""]),
        ([], [["A; B", "C"], ["C"], None], ["A; B|C", "C", ""]),
        ([], ["Price;Speed", "Speed; Staff;", "Staff"], ["Price|Speed", "Speed|Staff", "Staff"]),
        ([], ["Price, Speed", "Price", "Speed"], ["Price|Speed", "Price", "Speed"]),
        ([], ["Price\nSpeed", "Price", "Speed"], ["Price|Speed", "Price", "Speed"]),
        ([], ["Price|Speed", "Price; Staff", None], ["Price|Speed", "Price|Staff", ""]),
        (["Price", "Speed"], ["speed, price", None, None], ["Price|Speed", "", ""]),
        (["Late; lost"], ["Late; lost", "Late", "Late; Rude"], ["Late; lost", "Late", "Late|Rude"]),
        ([], ["Loan, lease or rent", "Loan", "Card"], ["Loan, lease or rent", "Loan", "Card"]),
        ([], ["Fees (late; other)", "Card", None], ["Fees (late; other)", "Card", ""]),
    ],
)
def test_a_cell_may_list_its_codes_in_any_usual_way(known, cells, expected):
    texts = ["one", "two", "three"]
    assert coded(Codebook(known).with_decisions(texts, cells), texts, None) == expected
