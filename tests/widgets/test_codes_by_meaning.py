"""Proposed codes and coding by meaning, through the Codes panel and with the real models."""

import threading
from dataclasses import fields, is_dataclass

import numpy as np
import pandas as pd
import pytest

import termlens
from termlens import Codebook, explorer
from termlens.analyses.codes import results
from termlens.analyses.codes.sample import checked_rows, sample_order
from termlens.cli import main
from termlens.core.progress import report
from termlens.engine.cache import Snapshot
from termlens.text.meaning.encoders import unit
from tests.panels import Refused, ask, open_table, shown

BOOK = (
    Codebook(["Delivery problems"])
    .with_code("Price", description="too expensive, or good value for money")
    .with_code("Support", description="customer service agents")
)
REVIEW = (
    "The courier lost my parcel and it arrived horribly late after three awful weeks of waiting. "
    "On the other hand the price is wonderful and it is really excellent value for the money we "
    "paid for it back in the spring."
)


@pytest.fixture(scope="module")
def df():
    frame = termlens.sample_data(700)[["id", "text", "reason"]].copy()
    frame.loc[0, "text"] = REVIEW
    return frame


@pytest.fixture
def opened(english_model):
    made = []

    def open_(frame, **arguments):
        made.append(explorer(frame, "text", **{"meaning": True} | arguments))
        return made[-1]

    yield open_
    for each in made:
        each.close()


@pytest.fixture
def ex(opened, df):
    return opened(df[:500], id="id")


def proposed(ex):
    nets = shown(ex.panels.codes)["proposal"]["nets"]
    return {code["name"]: code for net in nets for code in net["codes"]}


def documents(ex):
    return {each["row"]: each for each in shown(ex.panels.documents)["documents"]}


def marked(document):
    segments = (each for passage in document["passages"] for each in passage["segments"])
    return [word for each in segments if each["match"] for word in each["parts"][1::2]]


def code_columns(frame):
    return frame.filter(regex="^code: ").reset_index(drop=True).astype(int)


@pytest.mark.parametrize("meaning", [True, None])
def test_proposals_are_previewed_edited_and_kept_at_the_sizes_shown(opened, df, meaning):
    ex = opened(df[:500], meaning=meaning)
    panel = ex.panels.codes
    assert 4 <= ask(panel, "propose", n=6) <= 6
    first, second, third, fourth, *_ = codes = proposed(ex)
    assert not ex.codebook.codes
    assert all(each["description"] and each["typical"] for each in codes.values())

    ask(panel, "list_proposed", names=[first], title=first)
    assert shown(ex.panels.documents)["total"] == codes[first]["size"]
    example = codes[first]["borderline"][0]
    ask(panel, "list_quoted", first=example["first"], last=example["last"])
    (document,) = documents(ex).values()
    assert example["text"] in df["text"][document["row"]]

    ask(panel, "rename_proposed", name=first, new_name="Mine", description="my own words")
    with pytest.raises(Refused, match="already a code"):
        ask(panel, "rename_proposed", name=second, new_name="Mine", description="")
    ask(panel, "merge_proposed", names=[second, third])
    ask(panel, "drop_proposed", names=[fourth])
    assert set(proposed(ex)) == set(codes) - {first, third, fourth} | {"Mine"}
    assert proposed(ex)[second]["size"] > codes[second]["size"]
    count = len(proposed(ex))
    ask(panel, "split_proposed", name=second)
    assert len(proposed(ex)) == count + 1

    assert ask(panel, "keep_proposed", names=["Mine"]) == 1
    assert "Mine" not in proposed(ex)
    ex.undo()
    sizes = {f"code: {name}": code["size"] for name, code in proposed(ex).items()}
    ask(panel, "keep_proposed")
    assert shown(panel)["hasCodes"]
    assert code_columns(ex.to_frame()).sum().to_dict() == sizes


def test_propose_more_finds_what_is_new_next_month(ex, df):
    ask(ex.panels.codes, "propose")
    ask(ex.panels.codes, "keep_proposed")
    shown(ex.panels.codes)
    news = [
        f"The {part} {fault} {when}"
        for part in ("battery", "charger", "power cable", "plug")
        for fault in ("caught fire", "started smoking", "melted and burned", "burst into flames")
        for when in ("overnight", "yesterday", "in the kitchen")
    ]
    texts = pd.DataFrame({"id": range(248), "text": [*news, *df["text"][500:]]})
    open_table(ex, texts.to_csv(index=False).encode(), "next.csv")
    assert "kept as it was" in shown(ex.panels.codes)["learning"]["fit"]["fitted"]
    assert ask(ex.panels.codes, "propose")
    names = list(proposed(ex))
    ask(ex.panels.codes, "keep_proposed")
    found = code_columns(ex.to_frame())[[f"code: {name}" for name in names]]
    assert found[: len(news)].any(axis=1).mean() > 0.8


@pytest.mark.parametrize("meaning", [True, None])
def test_the_questions_own_words_are_no_theme(opened, df, meaning):
    frame = df[:500].copy()
    frame.attrs["labels"] = {"text": "What do you think of the prices and of our couriers?"}
    ex = opened(frame, meaning=meaning)
    ask(ex.panels.codes, "propose", n=10)
    for name, code in proposed(ex).items():
        assert name.lower().rstrip("s") not in ("price", "courier")
        assert "courier" not in code["rule"]


def test_a_code_counts_as_it_is_typed_and_keeps_that_count(ex):
    panel, ex.codebook = ex.panels.codes, BOOK
    ask(panel, "read_for_meaning")
    counts = []
    for name in ("Volcanoes of Iceland", "The mobile app"):
        assert ask(panel, "try_rule", rule="", name=name) is None
        counts.append(shown(panel)["draft"]["matches"])
    assert counts[0] < counts[1] / 2
    assert counts[1] == shown(ex.panels.documents)["total"] > 30
    assert ex.codebook == BOOK
    ask(panel, "save_code", name="The mobile app", rule="", group="")
    assert shown(ex.panels.documents)["total"] == counts[1]


def test_each_code_has_its_own_passage_words_and_sentiment(opened, df):
    sentences = df["text"][1:].str.findall(r"[A-Z][^.!]{30,}[.!]").explode().dropna().to_numpy()
    reviews = map(" ".join, np.random.default_rng(0).choice(sentences, (200, 5)))
    ex = opened(pd.DataFrame({"text": [REVIEW, *reviews]}))
    panel, ex.codebook = ex.panels.codes, BOOK
    shown(panel)
    shown(ex.panels.documents, order="table")
    why = {code["name"]: code["reason"] for code in documents(ex)[0]["detail"]["codes"]}
    delivery, price = why["Delivery problems"], why["Price"]
    assert delivery["text"].startswith("The courier")
    assert {"courier", "parcel"} & set(delivery["words"])
    assert delivery["score"] < 0 < price["score"]
    assert price["score"] == pytest.approx(termlens.score_sentiment([price["text"]]).scores[0])
    ask(panel, "list_code", name="Price")
    assert marked(documents(ex)[0]) == price["text"].split()

    ask(ex.panels.toolbar, "search", query='"three awful weeks"')
    means = {row["code"]: row["sentiment"] for row in shown(panel)["table"]["rows"]}
    assert means["Price"] == pytest.approx(price["score"])
    assert means["Delivery problems"] == pytest.approx(delivery["score"])


def test_a_code_with_no_rivals_shows_its_words_too(english_model, df):
    found = Codebook(["Price"]).explain(df["text"][:500])
    assert found["words"].str.contains("price|money|cheap|expensive|value|cost").mean() > 0.6


def test_a_persons_word_wins(ex):
    panel, ex.codebook = ex.panels.codes, BOOK

    def sources():
        shown(panel)
        shown(ex.panels.documents, order="table")
        return {code["name"]: code["source"] for code in documents(ex)[0]["detail"]["codes"]}

    ask(panel, "mark_example", row=0, passage=1, name="Price", applies=False)
    ask(panel, "mark_example", row=0, passage=0, name="Support", applies=True)
    assert sources().get("Price") is None
    assert sources()["Support"] == "person"
    marks = [each["marks"] for each in ask(panel, "passages", row=0)]
    assert marks == [{"Support": True}, {"Price": False}]
    ask(panel, "mark_example", row=0, passage=1, name="Price", applies=None)
    assert sources()["Price"] == "model"
    ask(panel, "refuse", row=0, name="Price")
    assert "Price" not in sources()
    ask(panel, "mark_example", row=0, passage=1, name="Price", applies=True)
    assert sources()["Price"] == "person"
    with pytest.raises(Refused, match="no passage 3"):
        ask(panel, "mark_example", row=0, passage=2, name="Price", applies=True)


def test_a_list_holds_still_while_the_model_learns_from_it(ex):
    panel, ex.codebook = ex.panels.codes, BOOK
    shown(panel)
    ask(panel, "list_queue")
    before = list(documents(ex))
    for row in before[:10]:
        ask(panel, "pick", row=row, name="Support" if row % 2 else "Praise")
    shown(panel)
    assert list(documents(ex)) == before


def test_the_random_check_measures_accuracy_and_lasts(opened, df, tmp_path):
    coded = df.dropna(subset=["text", "reason"])
    ex = opened(coded, id="id", project=tmp_path / "p.json")
    panel, ex.codebook = ex.panels.codes, Codebook(coded["reason"].unique(), multiple=False)
    learning = shown(panel)["learning"]
    assert learning["accuracy"] is None
    assert "unmeasured" in learning["note"]
    ask(ex.panels.toolbar, "search", query="courier")
    ask(panel, "check_sample")
    rows = ex.workspace.current(sample_order)[:30].tolist()
    assert len(set(rows)) == 30 == shown(ex.panels.documents)["total"]
    assert list(documents(ex)) == rows[:20]
    for row in rows:
        ask(panel, "pick", row=row, name=str(coded["reason"].iloc[row]))
    assert shown(panel, view="coder")["learning"]["accuracy"] > 0.3
    assert shown(panel)["details"]["terms"]
    ex.close()

    again = opened(coded[::-1], id="id", project=tmp_path / "p.json")
    assert again.workspace.current(checked_rows).size >= 30


def test_a_coder_accepted_before_goes_on_coding(opened, df):
    ex = opened(df, meaning=None)
    panel, ex.codebook = (
        ex.panels.codes,
        Codebook().with_decisions(df["text"], df["reason"][:400].reindex(df.index)),
    )
    ask(panel, "set_model", model="linear")
    ask(panel, "set_accuracy", accuracy=0.6)
    ask(panel, "train")
    ask(panel, "accept", accepted=True)
    before = ex.to_frame().query("code_source == 'model'")["codes"]
    ask(ex.panels.meaning, "turn_on")
    assert shown(panel, view="coder")["byCoder"] == len(before) > 0
    assert ex.to_frame()["codes"][before.index].equals(before)


class Slow:
    """Reads nothing until it is let go."""

    def __init__(self):
        self.started, self.go = threading.Event(), threading.Event()

    def encode(self, texts):
        self.started.set()
        while not self.go.wait(0.01):
            report("Reading for meaning…", 0.5)
        return termlens.embed(texts)


def test_reading_can_be_cancelled_and_does_not_hold_up_the_documents(opened, df):
    ex = opened(df[:200], meaning=(model := Slow()))
    panel, browser, ex.codebook = ex.panels.codes, ex.panels.documents, BOOK
    panel.watch()
    assert model.started.wait(60)
    drawn = threading.Event()
    browser.show(drawn.set)
    assert drawn.wait(60)
    panel.pick(row=0, name="Support")
    assert browser.content["documents"][0]["detail"]["codes"] == []
    panel.cancel()
    assert ex.workspace.worker.wait(60)
    assert panel.status["phase"] == "cancelled"
    model.go.set()
    ask(panel, "retry")
    shown(panel)
    assert any("reason" in code for d in documents(ex).values() for code in d["detail"]["codes"])


@pytest.mark.parametrize("most_passages", [50_000, 300], ids=["model", "word map"])
def test_every_replay_gives_the_same_codes(opened, df, tmp_path, monkeypatch, most_passages):
    monkeypatch.setattr("termlens.text.meaning.reading.MOST_MODEL_PASSAGES", most_passages)
    old, new, path = df[:500], df[400:], tmp_path / "p.json"
    ex = opened(old, id="id", project=path)
    ask(ex.panels.codes, "propose", n=4)
    ask(ex.panels.codes, "keep_proposed")
    book = ex.codebook.with_code("Refunds", description="sending it back for a refund")
    ex.codebook = book.with_decisions(old["text"][:90], old["reason"][:90], ids=old["id"][:90])
    ask(ex.panels.codes, "mark_example", row=0, passage=0, name="Refunds", applies=False)
    shown(ex.panels.codes)
    own, applied = code_columns(ex.to_frame()), code_columns(ex.apply(new))
    assert applied[100:].any(axis=1).mean() > 0.5
    assert applied[:100].equals(own[400:].reset_index(drop=True))

    dask = pytest.importorskip("dask.dataframe")
    assert code_columns(ex.apply(dask.from_pandas(new, npartitions=3)).compute()).equals(applied)
    exec(ex.to_script(), scope := {"df": old})
    assert code_columns(scope["result"]).equals(own)
    ex.close()
    new.to_csv(tmp_path / "new.csv", index=False)
    files = [str(tmp_path / name) for name in ("new.csv", "out.csv")]
    main(["score", files[0], "--project", str(path), "-o", files[1]])
    assert code_columns(pd.read_csv(files[1])).equals(applied)

    later = opened(new, id="id", project=path)
    assert code_columns(later.to_frame()).equals(applied)
    later.codebook = later.codebook.renamed("Refunds", "Money back")
    assert np.array_equal(code_columns(later.to_frame()), applied)
    ask(later.panels.codes, "learn_again")
    assert results.LEARNED.frozen(Snapshot(later.workspace.state)) is None


def test_an_edit_next_month_keeps_what_the_hand_codes_taught(opened, df, tmp_path):
    old, new, path = df[:400], df[400:], tmp_path / "p.json"
    numbers = {reason: f"R{at}" for at, reason in enumerate(old["reason"].value_counts().index)}
    ex = opened(old, id="id", project=path)  # the names say nothing, so only hand codes can
    ex.codebook = Codebook().with_decisions(
        old["text"][:200], old["reason"][:200].map(numbers), ids=old["id"][:200]
    )
    shown(ex.panels.codes)
    ex.close()
    later = opened(new, id="id", project=path)
    panel = later.panels.codes

    def given():
        return results.assignment(later.workspace.snapshot()).indicators

    before = given()
    assert before[["R0", "R1", "R2", "R3"]].sum().min() > 10
    ask(panel, "save_code", name="Weather", rule="", group="", description="rain, snow and storms")
    ask(panel, "save_code", name="First", rule="", group="", was="R0")
    ask(panel, "combine_codes", name="R2", into="R1", rule="", description="")
    ask(panel, "delete_code", name="R3")
    after = given()
    assert (after["First"] == before["R0"]).mean() > 0.97
    either = (before["R1"] | before["R2"]) > 0
    assert after["R1"][either].mean() > 0.97
    assert after["R1"][~either].mean() < 0.1  # two parts' chances may add up to the likeliest
    assert after[before["R3"] > 0].any(axis=1).mean() < 0.1
    assert "kept but for the codes changed since" in shown(panel)["learning"]["fit"]["fitted"]
    rainy = pd.DataFrame({"id": [-1], "text": ["Heavy rain and snow storms all week"]})
    assert later.apply(rainy).filter(like="Weather").to_numpy().all()
    applied = code_columns(later.apply(df))
    later.close()
    third = opened(df, id="id", project=path)
    assert code_columns(third.to_frame()).equals(applied)
    ask(third.panels.codes, "learn_again")
    assert shown(third.panels.codes)["learning"]["fit"] is None


def test_one_codeframe_codes_mixed_languages(opened, multilingual_model):
    late = [
        "My parcel arrived a week late",
        "Das Paket kam viel zu spät an",
        "Le colis est arrivé en retard",
        "El paquete llegó con mucho retraso",
    ]
    dear = [
        "It costs far too much money",
        "Der Preis ist viel zu hoch",
        "C'est beaucoup trop cher",
        "Es demasiado caro",
    ]
    ex = opened(pd.DataFrame({"text": late + dear}), meaning=multilingual_model.name)
    ex.codebook = Codebook(["Late delivery", "Too expensive"])
    assert ex.to_frame()["codes"].tolist() == ["Late delivery"] * 4 + ["Too expensive"] * 4
    new = ["Il prezzo è troppo alto", "A entrega atrasou muito"]
    assert ex.apply(new)["codes"].tolist() == ["Too expensive", "Late delivery"]


def test_no_answer_can_be_read_back_from_a_project(opened, df, tmp_path):
    secret = "My neighbour Zebedee Quillfeather keeps ferrets in the attic"
    frame = pd.concat([df[:300], pd.DataFrame({"id": [-1], "text": [secret]})], ignore_index=True)
    ex = opened(frame, project=tmp_path / "p.json")
    ask(ex.panels.codes, "propose", n=4)
    ask(ex.panels.codes, "keep_proposed")
    ex.codebook = ex.codebook.with_decisions(df["text"][:90], df["reason"][:90]).with_code("12")
    ask(ex.panels.codes, "mark_example", row=300, passage=0, name="12", applies=True)
    ask(ex.panels.codes, "pick", row=300, name="Other")
    ask(ex.panels.codes, "check_sample")
    shown(ex.panels.codes)
    ex.close()

    saved = (tmp_path / "p.json").read_text(encoding="utf-8")
    assert not any(word in saved.lower() for word in ("zebedee", "quillfeather", "ferret"))
    assert not any(text in saved for text in frame["text"].dropna() if len(text) > 40)
    state = termlens.load_results(tmp_path / "p.json", frame).state
    vectors = np.vstack(list(vectors_in(results.LEARNED.stored(Snapshot(state)))))
    assert len(vectors) > len(ex.codebook.codes)
    likeness = np.abs(unit(vectors) @ termlens.embed([secret])[0])
    assert likeness.max() < 0.8


def vectors_in(value, width=384):
    if is_dataclass(value):
        for field in fields(value):
            yield from vectors_in(getattr(value, field.name))
    elif isinstance(value, np.ndarray) and width in value.shape:
        yield np.moveaxis(value, value.shape.index(width), -1).reshape(-1, width)
