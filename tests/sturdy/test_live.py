"""Across all panels, after seeded runs of edits: what is shown is right, and is not stale."""

import operator
import random
import threading
from functools import reduce

import pytest

import termlens
from termlens.engine.messages import action
from termlens.engine.panel import NoOptions, Panel
from tests.panels import Refused, ask, shown
from tests.project.curation import ROLES

DF = termlens.sample_data(300)
WORDS = ["delivery", "fee", "refund", "support", "app", "price", "not", "very", "late", "great"]
PHRASES = ["customer service", "build quality", "return policy", "the app"]


def an_edit(pick):
    """A request that changes the state, as (panel, action, arguments)."""
    word, other, score = pick(WORDS), pick(WORDS), pick(range(-90, 90))
    return pick(
        [
            ("terms", "add_stop_words", {"terms": [word]}),
            ("terms", "add_phrases", {"terms": [pick(PHRASES)]}),
            ("terms", "merge", {"terms": [word, other], "into": other}),
            ("terms", "set_setting", {"name": "stemming", "value": pick(["none", "combine"])}),
            ("terms", "set_setting", {"name": "ngrams", "value": pick([1, 2])}),
            ("lexicon", "set_entry", {"term": word, "list": "sentiment", "value": score}),
            ("lexicon", "set_entry", {"term": pick(PHRASES), "list": "sentiment", "value": score}),
            ("lexicon", "set_entry", {"term": word, "list": pick(["negator", None])}),
            ("lexicon", "set_category", {"name": pick("ab"), "text": f"{word}*\n{other}"}),
            ("sentiment", "set_rules", {"rules": pick(["basic", "context"])}),
            ("sentiment", "set_aggregate", {"aggregate": pick(["mean", "minmax"])}),
            ("features", "set_group", {"name": "group", "terms": [word, other]}),
            ("codes", "save_code", {"name": word, "rule": f"{word} or {other}*", "group": ""}),
            ("topics", "set_topics", {"n": pick([3, 4])}),
            ("toolbar", "set_role", {"role": "weight", "column": pick(["weight", None])}),
            ("toolbar", "set_role", {"role": "by", "column": pick(["region", "channel"])}),
            ("toolbar", "undo", {}),
            ("toolbar", "redo", {}),
            ("toolbar", "search", {"query": pick(["", "the", "my"])}),
            ("filters", "toggle_value", {"column": "channel", "value": pick(DF["channel"])}),
        ]
    )


def send(panel, name, arguments):
    """As a page does, with no wait for the outcome."""
    panel._handle_custom_msg({"id": "", "action": name, "arguments": arguments}, [])


def start():
    ex = termlens.explorer(DF, "text", **ROLES)
    ex.codebook = termlens.Codebook({"Money": "refund* or fee", "Late": "late or delay*"})
    ask(ex.panels.lexicon, "set_category", name="money", text="refund*\ncredit card")
    return ex


VIEWS = {
    "documents": [None],
    "terms": ["list", "cloud", "names", "spelling"],
    "sentiment": ["summary", "documents", "agreement"],
    "lexicon": ["sentiment", "negator", "categories", "suggestions"],
    "features": [None],
    "drivers": ["terms", "predictions"],
    "topics": ["cards", "clusters", "network"],
    "codes": ["codebook", "network"],
    "compare": ["terms", "sentiment", "map", "nps", "time", "changes"],
}


def on_screen(panel, **options):
    try:
        content = shown(panel, **options)
    except Refused as error:
        return str(error)
    return {key: value for key, value in content.items() if key != "effect"}  # of the last edit


@pytest.mark.parametrize("seed", range(3))
def test_after_a_burst_of_edits_every_panel_equals_a_fresh_one(seed):
    ex, pick = start(), random.Random(seed).choice
    for _ in range(2):
        options = {name: {"view": pick(views)} if views[0] else {} for name, views in VIEWS.items()}
        for name in VIEWS:
            on_screen(getattr(ex.panels, name), **options[name])
        for _ in range(12):
            name, *request = an_edit(pick)
            send(getattr(ex.panels, name), *request)
            for watched in VIEWS:
                send(getattr(ex.panels, watched), "watch", {})
        live = {name: on_screen(getattr(ex.panels, name)) for name in reversed(VIEWS)}

        fresh = termlens.explorer(DF)
        fresh.workspace.state = ex.workspace.state
        for name, content in live.items():
            assert content == on_screen(getattr(fresh.panels, name), **options[name]), name
        fresh.close()
    ex.close()


def by(**arguments):
    """An action's arguments, each taken from a cell of the row that is clicked."""
    return lambda row: {name: row[cell] for name, cell in arguments.items()}


TERM = by(term="term")
CLICKS = [  # panel, view, the way to the rows, the count, and the click
    ("terms", "list", "terms rows", "documents", "pick_term", TERM),
    ("terms", "list", "phrases rows", "documents", "pick_phrase", by(phrase="phrase")),
    ("terms", "names", "names rows", "documents", "pick_phrase", by(phrase="phrase")),
    ("sentiment", "summary", "summary groups rows", "documents", "pick_group", by(group="group")),
    ("sentiment", "summary", "summary terms rows", "documents", "pick_term", TERM),
    (
        "sentiment",
        "agreement",
        "agreement result queues",
        "documents",
        "pick_queue",
        by(side="side"),
    ),
    ("lexicon", "categories", "view table rows", "documents", "pick_category", by(name="category")),
    ("features", None, "found table rows", "documents", "pick", by(feature="feature")),
    ("drivers", "terms", "view table rows", "documents", "pick", by(term="term", kind="kind")),
    (
        "topics",
        "clusters",
        "clusters table rows",
        "documents",
        "pick_cluster",
        by(cluster="number"),
    ),
    ("topics", "scree", "scree table rows", "documents", "pick_topic", by(topic="number")),
    (
        "topics",
        "network",
        "network table rows",
        "documents",
        "pick_link",
        by(term="term", other="other"),
    ),
    ("codes", "codebook", "table rows", "answers", "list_code", by(name="code")),
    ("compare", "sentiment", "shown table rows", "documents", "pick_group", by(group="group")),
    (
        "compare",
        "map",
        "shown table rows",
        "documents",
        "pick_group",
        by(group="group", item="item"),
    ),
]


@pytest.mark.parametrize("seed", range(2))
def test_after_any_edits_a_count_equals_the_documents_that_its_click_lists(seed):
    ex, pick = start(), random.Random(seed).choice
    for _ in range(10):
        name, *request = an_edit(pick)
        send(getattr(ex.panels, name), *request)
    before, wrong = ex.workspace.state, []
    for name, view, way, count, click, arguments in CLICKS:
        panel = getattr(ex.panels, name)
        content = shown(panel, **({"view": view} if view else {}))
        rows = reduce(operator.getitem, way.split(), content)
        for row in [row for row in rows if row.get("kind") in (None, "code", "term")][:3]:
            ask(panel, click, **arguments(row))
            listed = shown(ex.panels.documents)["total"]
            if not row[count] == listed == len(ex.selected):
                wrong.append((name, click, arguments(row), row[count], listed, len(ex.selected)))
            ex.workspace.select(term=before.term, feature=before.feature, filters=before.filters)
    assert not wrong
    ex.close()


class Waiting(Panel[NoOptions]):
    name = "terms"

    @action(slow=True)
    def choose(self, term: str) -> None:
        if term == "first":
            self.started.set()
            assert self.release.wait(60)
        self.workspace.select(term=term)


@pytest.mark.parametrize("cancel", [False, True])
def test_slow_requests_take_effect_in_the_order_sent_unless_cancelled(cancel):
    workspace, seen = termlens.explorer(DF).workspace, []
    workspace.listeners.append(lambda: seen.append(workspace.state.term))
    panel = Waiting(workspace)
    panel.started, panel.release = threading.Event(), threading.Event()
    for term in ("first", "second", "last"):
        send(panel, "choose", {"term": term})
    assert panel.started.wait(60)
    if cancel:
        send(panel, "cancel", {})
    panel.release.set()
    assert workspace.worker.wait(60)
    assert seen == (["first"] if cancel else ["first", "second", "last"])


def test_half_an_emoji_from_a_page_is_refused_and_changes_nothing():
    ex = termlens.explorer(DF)
    before = ex.workspace.state
    with pytest.raises(Refused, match="half of an emoji"):
        ask(ex.panels.lexicon, "dismiss", terms=["cut \ud83d"])
    assert ex.workspace.state is before
