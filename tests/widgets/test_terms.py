from itertools import combinations

import pytest

from termlens import Vectorizer, explorer, sample_data
from termlens.text.languages import LANGUAGES
from tests.panels import Refused, ask, shown


@pytest.fixture
def ex():
    return explorer(
        ["late fee and late fees", "a late fee, a charge", "charged; credit card", "credit card"]
    )


def listed(ex):
    return {
        row["term"]: row["count"] for row in shown(ex.panels.terms, view="list")["terms"]["rows"]
    }


@pytest.mark.parametrize("query", ["", "delivery"])
def test_each_count_is_what_a_click_lists(query):
    ex = explorer(sample_data(600))
    panel = ex.panels.terms
    ask(panel, "add_phrases", terms=["customer service"])
    ask(panel, "merge", terms=["order·", "parcel"], into="shipment")
    ask(ex.panels.toolbar, "search", query=query)
    content = shown(panel)
    for table, action, key in (
        ("terms", "pick_term", "term"),
        ("phrases", "pick_phrase", "phrase"),
    ):
        assert len(content[table]["rows"]) > 10
        for row in content[table]["rows"]:
            ask(panel, action, **{key: row[key]})
            assert shown(ex.panels.documents)["total"] == len(ex.selected) == row["documents"]
            assert query or shown(panel, view="context")["context"]["total"] == row["count"]


def test_edits_take_every_spelling_along_and_can_be_undone(ex):
    before = listed(ex)
    assert before == {"fee·": 3, "late": 3, "card": 2, "charge·": 2, "credit": 2}
    ask(ex.panels.terms, "add_stop_words", terms=["late"])
    ask(ex.panels.terms, "add_phrases", terms=["Credit card"])
    ask(ex.panels.terms, "keep_unstemmed", terms=["charge·"])
    assert listed(ex) == {"fee·": 3, "credit card": 2, "charge": 1, "charged": 1}
    ask(ex.panels.terms, "merge", terms=["fee·", "charge"], into="cost")
    ask(ex.panels.terms, "merge", terms=["cost"], into="price")
    assert listed(ex) == {"price": 4, "credit card": 2, "charged": 1}
    fresh = ex.vectorizer.fit(ex.selected["text"]).terms_
    assert dict(zip(fresh["term"], fresh["count"], strict=True)) == listed(ex)
    for _ in range(5):
        ex.undo()
    assert listed(ex) == before


def test_any_spelling_selects_a_merged_term(ex):
    ex.term = "Fees"
    content = shown(ex.panels.terms)
    assert (content["term"], content["forms"], len(ex.selected)) == ("fee·", ["fee", "fees"], 2)


@pytest.mark.parametrize(
    "which, text",
    [
        ("stop_words", "null\n:)\n1,000\n10/10"),
        ("phrases", "credit card\nlate fee"),
        ("recodes", "cc -> credit card\nfees -> fee"),
        ("unstemmed", "fees"),
    ],
)
def test_a_list_survives_export_and_import(ex, which, text):
    ask(ex.panels.terms, "set_list", which=which, text=text)
    file = ask(ex.panels.terms, "export_list", which=which)
    other = explorer(["words"])
    ask(other.panels.terms, "set_list", which=which, text="")
    ask(other.panels.terms, "import_list", which=which, name=file.name, data=file.data)
    lines = shown(other.panels.terms, view="lists", list=which)["lists"]["text"].split("\n")
    assert lines == sorted(text.split("\n"))


def test_a_bad_line_is_named_and_changes_nothing(ex):
    with pytest.raises(Refused, match="line 2"):
        ask(ex.panels.terms, "set_list", which="recodes", text="a;b\nlonely")
    assert ex.vectorizer.recodes == {}


def test_spellings_are_merged_only_when_accepted():
    ex = explorer(["I received the parcel"] * 60 + ["I recieved it"])
    (suggestion,) = shown(ex.panels.terms, view="spelling")["spellings"]["rows"]
    assert (suggestion["word"], suggestion["term"]) == ("recieved", "received")
    assert listed(ex)["received"] == 60
    ask(ex.panels.terms, "accept_spellings")
    assert listed(ex)["received"] == 61


def test_the_cloud_has_no_overlap_and_keeps_its_shape_after_an_edit():
    df = sample_data()
    ex = explorer(df)
    words = shown(ex.panels.terms, view="cloud", colour="rating")["cloud"]["words"]
    for a, b in combinations(words, 2):
        apart = abs(a["x"] - b["x"]) >= (a["width"] + b["width"]) / 2
        assert apart or abs(a["y"] - b["y"]) >= (a["size"] + b["size"]) / 2
    ex.term = words[0]["term"]
    assert words[0]["value"] == pytest.approx(ex.selected["rating"].mean())
    ask(ex.panels.terms, "add_stop_words", terms=[words[20]["term"]])
    after = {word["term"]: word for word in shown(ex.panels.terms)["cloud"]["words"]}
    moves = sorted(abs(after[w["term"]]["x"] - w["x"]) for w in words if w["term"] in after)
    assert moves[len(moves) // 2] < 30


def test_with_no_terms_left_the_settings_stay_in_reach(ex):
    ex.vectorizer = Vectorizer(min_docs=50)
    assert "Lower “Fewest documents”" in shown(ex.panels.terms)["problem"]
    assert shown(ex.panels.documents)["total"] == 4
    ask(ex.panels.terms, "set_setting", name="min_docs", value=1)
    assert listed(ex)["late"] == 3


@pytest.mark.parametrize(
    "name, language, content, function",
    [
        ("german_tweets", "de", "heute", "und"),
        ("french_tweets", "fr", "écologie", "l'"),
        ("spanish_tweets", "es", "gracias", "que"),
    ],
)
def test_real_term_lists_hold_content_words(data, name, language, content, function):
    ex = explorer(data(name), language=language)
    table = ex.vectorizer.fit(ex.selected["text"]).terms_.nlargest(40, "count")
    top = table["term"].str.rstrip("·").tolist()
    assert content in top
    assert function not in top


def test_renames_can_be_chained_and_taken_back(ex):
    for term, into in [("fee·", "cost"), ("charge·", "fee"), ("cost", "price"), ("price", "fee")]:
        ask(ex.panels.terms, "merge", terms=[term], into=into)
    assert listed(ex) == {"fee": 5, "late": 3, "card": 2, "credit": 2}


def test_a_term_renamed_to_a_stop_word_stays_until_it_is_stopped(ex):
    ask(ex.panels.terms, "add_stop_words", terms=["credit"])
    ask(ex.panels.terms, "merge", terms=["card"], into="credit")
    ask(ex.panels.terms, "merge", terms=["late"], into="and")
    assert listed(ex) == {"credit": 4, "and": 3, "fee·": 3, "charge·": 2}
    ask(ex.panels.terms, "add_stop_words", terms=["and", "credit"])
    assert listed(ex) == {"fee·": 3, "charge·": 2}


def test_a_merged_phrase_stays_selected(ex):
    ask(ex.panels.terms, "pick_phrase", phrase="credit card")
    ask(ex.panels.terms, "merge", terms=["credit card", "late fee"], into="credit card")
    assert (shown(ex.panels.terms)["term"], len(ex.selected)) == ("credit card", 4)


def test_downloaded_lists_reproduce_removals(ex):
    panel, other = ex.panels.terms, explorer(ex.selected["text"].tolist())
    ex.vectorizer = Vectorizer(recodes={"late": "", "fee": "fees", "fees": "fee", "card": "the"})
    other.vectorizer = Vectorizer(phrases=["credit card"], recodes={"charge": "bill"})
    words = shown(panel, view="lists")["lists"]["text"].split("\n")
    ask(panel, "set_list", which="stop_words", text="\n".join({*words, "charged"} - {"a"}))
    for which in ("phrases", "recodes", "stop_words"):
        file = ask(panel, "export_list", which=which)
        done = ask(other.panels.terms, "import_list", which=which, name=file.name, data=file.data)
    assert done == {"added": 1, "removed": ["a"]}
    assert listed(other) == listed(ex) == {"fee": 3, "a": 2, "the": 2, "credit": 2, "charge": 1}
    ask(panel, "import_list", which="stop_words", name="more.txt", data=b"credit\n")
    assert listed(ex) == {"fee": 3, "a": 2, "the": 2, "charge": 1}
    with pytest.raises(Refused, match="holds stop words, not phrases"):
        ask(panel, "import_list", which="phrases", name=file.name, data=file.data)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_built_in_stop_words_survive_export_and_import(language):
    ex = explorer(["words"], language=language)
    file = ask(ex.panels.terms, "export_list", which="stop_words")
    ask(ex.panels.terms, "import_list", which="stop_words", name=file.name, data=file.data)
    assert (ex.vectorizer.stop_words, list(ex.vectorizer.extra_stop_words)) == ("default", [])


def test_applying_typed_text_keeps_edits_made_meanwhile(ex):
    seen = shown(ex.panels.terms, view="lists")["lists"]["text"]
    ask(ex.panels.terms, "add_stop_words", terms=["late"])
    ask(ex.panels.terms, "set_list", which="stop_words", text=f"{seen}\ncard", seen=seen)
    assert set(listed(ex)) == {"fee·", "charge·", "credit"}
