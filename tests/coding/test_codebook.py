import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import cohens_kappa

from termlens import Code, Codebook, Corpus, answer_keys, cohen_kappa, propose_codebook
from termlens.coding.codebook_file import codebook_json
from termlens.coding.drafting import code_from_answers, code_from_terms
from termlens.coding.labels import Labels
from termlens.coding.matching import rule_matches
from termlens.text.counts import count_terms
from termlens.text.rules import TermRules

SURVEY = pd.DataFrame(
    {
        "id": [11, 12, 13, 14, 15, 16],
        "text": ["price", "rude staff, high price", "too dear", "price", None, "my mother"],
    },
    index=list("aabcde"),
)
BOOK = Codebook({"Price": "price or cost*", "People": {"Staff": "staff"}})


def decide(book, row, choices, ids=SURVEY["id"]):
    return book.decide([answer_keys(SURVEY["text"], ids)[row]], choices)


def coded(book, table=SURVEY, ids="id"):
    return book.assign(table["text"], ids=table.get(ids)).documents["code"].fillna("").tolist()


def test_rules_give_columns_with_the_index_of_the_texts():
    columns = BOOK.apply(SURVEY["text"])
    assert columns.index.equals(SURVEY.index)
    assert columns.to_dict("list") == {"Price": [1, 1, 0, 1, 0, 0], "Staff": [0, 1, 0, 0, 0, 0]}
    assert BOOK.code("Staff").group == "People"
    assert Codebook().apply(SURVEY["text"]).shape == (6, 0)


def test_a_person_beats_the_rule_and_each_assignment_has_its_source():
    book = decide(decide(BOOK, 0, {"Price": False}), 2, {"Price": True})
    assignment = book.assign(SURVEY["text"], ids=SURVEY["id"])
    assert assignment.sources.to_numpy().tolist() == [
        [1, "Price", "rule"],
        [1, "Staff", "rule"],
        [2, "Price", "person"],
        [3, "Price", "rule"],
    ]
    assert np.flatnonzero(assignment.uncoded).tolist() == [0, 5]
    assert assignment.coverage == 3 / 5
    assert decide(decide(book, 0, {"Price": None}), 2, {"Price": None}) == BOOK


def test_decisions_follow_their_answers():
    book = decide(decide(BOOK, 0, {"Price": False}), 2, {"Staff": True})
    assert coded(book, SURVEY[::-1]) == coded(book)[::-1]
    later = pd.DataFrame(
        {"id": [np.nan, 13.0, 11.0, 13.0], "text": ["price", "too dear", "price", "new"]}
    )
    assert coded(book, later) == ["Price", "Staff", "", ""]


def test_decisions_outlive_a_change_of_the_id_role():
    assert coded(decide(BOOK, 2, {"Staff": True}, ids=None))[2] == "Staff"
    assert coded(decide(BOOK, 2, {"Staff": True}), ids=None)[2] == "Staff"


def test_no_code_applies_leaves_the_queue():
    assignment = decide(BOOK, 5, dict.fromkeys(BOOK.names, False)).assign(SURVEY["text"])
    assert np.flatnonzero(assignment.uncoded).tolist() == [2]


def test_the_model_codes_only_what_nothing_else_has():
    assignment = decide(BOOK, 5, {"Staff": False}).assign(SURVEY["text"])
    guesses = Labels(("Gone", "Staff"), np.arange(6), np.ones((6, 2), bool))
    sources = assignment.with_model(guesses).sources
    assert sources[sources["source"] == "model"].to_numpy().tolist() == [[2, "Staff", "model"]]


def test_with_one_code_an_answer_a_clash_of_rules_goes_to_a_person():
    book = Codebook(BOOK.codes, multiple=False)
    assert coded(book)[1] == ""
    book = decide(decide(book, 1, {"Price": True}), 1, {"Staff": True})
    assert coded(book)[1] == "Staff"


def test_renaming_keeps_decisions_and_removing_drops_them():
    book = decide(BOOK, 2, {"Price": True})
    assert coded(book.renamed("Price", "Cost"))[2] == "Cost"
    assert book.without("Price") == Codebook({"People": {"Staff": "staff"}})
    assert book.with_code("Staff", "rude").code("Staff") == Code("Staff", "rude", "People")


def test_summary_is_weighted_and_ends_with_the_uncoded():
    scores = [-10, -40, 20, np.nan, np.nan, np.nan]
    summary = BOOK.assign(SURVEY["text"]).summary(scores, np.array([1.0, 2, 1, 1, 9, 5]))
    assert summary["answers"].tolist() == [3, 1, 2]
    assert summary["share"].tolist() == [0.4, 0.2, 0.6]
    assert summary["sentiment"].tolist() == [-30, -40, 20]


def test_a_coded_column_is_taken_whole():
    column = ["Other", "Staff", "Price | Other", None, None, ""]
    book = BOOK.with_decisions(SURVEY["text"], column, ids=SURVEY["id"])
    assert coded(book) == ["Other", "Staff", "Price|Other", "Price", "", ""]


def test_one_text_coded_two_ways_needs_ids():
    texts, codes = ["fine", "fine", "fine"], ["a", "b", "b"]
    with pytest.warns(UserWarning, match="1 rows repeat"):
        assert Codebook().with_decisions(texts, codes).apply(texts)["b"].all()
    book = Codebook().with_decisions(texts, codes, ids=[1, 2, 3])
    assert book.assign(texts, ids=[1, 2, 3]).documents["code"].tolist() == codes


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: Codebook(["a", "a"]), "already a code"),
        (lambda: Codebook({"a": "x or"}), "character 3.*'a'"),
        (lambda: Codebook({"a|b": ""}), "separates"),
        (lambda: Codebook("codes.json"), "Codebook.read"),
        (lambda: Codebook({"a": 3}), "rule is 3"),
        (lambda: BOOK.renamed("Price", "Staff"), "already a code"),
        (lambda: BOOK.decide(["key"], {"Nope": True}), "no code named 'Nope'"),
        (lambda: BOOK.with_decisions(["a"], [None]), "missing in every row"),
    ],
)
def test_bad_input_is_explained(make, says):
    with pytest.raises((ValueError, TypeError), match=says):
        make()


def test_the_file_keeps_everything_and_no_text(tmp_path):
    book = decide(BOOK, 2, {"Price": True, "Staff": False})
    book.write(tmp_path / "codes.json")
    assert Codebook.read(tmp_path / "codes.json") == book
    assert "dear" not in (tmp_path / "codes.json").read_text()
    with pytest.raises(ValueError, match="holds only names"):
        book.write(tmp_path / "codes.csv")


def test_a_file_of_version_1_opens():
    saved = {
        "format": "termlens codebook",
        "version": 1,
        "codes": [{"name": "Price", "rule": "price", "group": ""}],
        "multiple": True,
        "decisions": [{"yes": ["Price"], "no": [], "answers": ["13:681e8cdd7b597f63"]}],
    }
    assert coded(Codebook.parse("a.json", json.dumps(saved).encode()))[2] == "Price"
    with pytest.raises(ValueError, match="newer termlens"):
        Codebook.parse("a.json", json.dumps(saved | {"version": 2}).encode())


def test_a_table_of_codes_stays_text_in_a_spreadsheet(tmp_path):
    book = Codebook({"=1+1": '"a, b" or c', "Größe": ""})
    book.write(tmp_path / "codes.csv")
    assert "'=1+1" in (tmp_path / "codes.csv").read_text(encoding="utf-8")
    assert Codebook.read(tmp_path / "codes.csv") == book
    with pytest.raises(ValueError, match=r"Line 3.*character"):
        Codebook.parse("a.csv", b"Code;Rule\na;x\nb;(y\n")


@given(st.integers(0, 400), st.integers(0, 9), st.binary(max_size=4), st.booleans())
def test_a_damaged_file_gives_a_codebook_or_a_clear_error(at, cut, junk, is_json):
    data = codebook_json(decide(BOOK, 2, {"Price": True})) if is_json else b"name,rule\na,x or y\n"
    at %= len(data)
    try:
        assert isinstance(Codebook.parse("a", data[:at] + junk + data[at + cut :]), Codebook)
    except ValueError as error:
        assert "cannot be read as a codebook" in str(error)


@pytest.mark.parametrize("seed", range(3))
def test_kappa_and_its_interval_match_other_libraries(seed):
    rng = np.random.default_rng(seed)
    first = rng.choice(list("abcd"), 200, p=[0.5, 0.3, 0.15, 0.05])
    second = np.where(rng.random(200) < 0.6, first, rng.choice(list("abcd"), 200))
    ours = cohen_kappa([*first, None], [*second, "a"])
    theirs = cohens_kappa(pd.crosstab(first, second).to_numpy())
    assert ours.n == 200
    assert ours.kappa == pytest.approx(cohen_kappa_score(first, second))
    assert (ours.low, ours.high) == pytest.approx((theirs.kappa_low, theirs.kappa_upp))
    assert ours.codes["kappa"][0] == pytest.approx(cohen_kappa_score(first == "a", second == "a"))


def test_kappa_at_the_edges():
    assert np.isnan(cohen_kappa(["a", "a"], ["a", "a"]).kappa)
    assert cohen_kappa(["a|b", "c"], [["b", "a"], ["c"]]).kappa == 1
    with pytest.raises(ValueError, match="No row is coded in both"):
        cohen_kappa(["a", None], [None, "a"])


THEMES = ["late delivery parcel", "deliveries late courier", "rude staff", "staff manager rude"]
THEMED = Corpus([*THEMES * 8, *["price expensive", "prices expensive not"] * 8, *["deliver"] * 2])
COUNTS = count_terms(THEMED, TermRules(stemming="combine", ngrams=2))


def test_a_code_made_from_a_term_finds_the_answers_that_the_term_counts():
    for column in range(len(COUNTS.vocabulary)):
        matched = rule_matches(THEMED, code_from_terms(COUNTS, [column]).rule)
        assert matched.tolist() == (COUNTS.matrix[:, [column]].toarray()[:, 0] > 0).tolist()


def test_a_code_made_from_answers_finds_them():
    members = rule_matches(THEMED, "parcel or manager")
    assert (rule_matches(THEMED, code_from_answers(COUNTS, members).rule) == members).all()


def test_a_proposed_codebook_separates_planted_themes():
    columns = propose_codebook(THEMED, 3).apply(THEMED)[:48]
    assert columns.sum(axis=1).eq(1).all()
    assert columns.sum().tolist() == [16, 16, 16]


@pytest.mark.parametrize("name", ["codes.json", "codes.csv"])
def test_a_description_is_kept_through_edits_and_files(name, tmp_path):
    book = BOOK.with_code("Price", description="Too dear, or good value").with_code("Price", "fee")
    book.renamed("Price", "Cost").write(tmp_path / name)
    assert Codebook.read(tmp_path / name).codes[0] == Code(
        "Cost", "fee", "", "Too dear, or good value"
    )
