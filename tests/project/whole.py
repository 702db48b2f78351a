"""``python -m tests.project.whole`` writes a release's files with every kind of work in them.

Run it once for each release that changes a format, with that release first on the path.
"""

import tempfile
from contextlib import suppress
from pathlib import Path

import termlens
from tests.panels import Refused, ask, shown
from tests.project.curation import ROLES, curated
from tests.project.fixture import FILES, GIVEN, SCORES, VERSION, _pack, _plain, _saved

VIEWS = {
    "terms": ["list", "cloud"],
    "sentiment": ["summary", "agreement"],
    "features": [None],
    "compare": ["terms", "sentiment", "map", "banner", "nps", "time", "changes"],
    "drivers": ["terms", "predictions", "accuracy", "path", "models"],
    "topics": ["cards", "map", "clusters", "network", "scree"],
    "codes": ["codebook", "coder"],
}
CLICKS = [
    ("toolbar", "search", {"query": "refund* or late"}),
    ("toolbar", "select_term", {"term": "delivery"}),
    ("toolbar", "select_feature", {"feature": "shipping"}),
    ("terms", "pick_phrase", {"phrase": "customer service"}),
    ("filters", "toggle_value", {"column": "region", "value": "North"}),
    ("filters", "set_range", {"column": "rating", "low": 3}),
    ("filters", "set_dates", {"column": "date", "first": "2024-02-01"}),
    ("filters", "set_text", {"column": "more", "text": "the"}),
    ("filters", "toggle_result", {"result": "code", "place": 0}),
    ("filters", "set_result_range", {"result": "sentiment", "high": 0}),
    ("compare", "pick_group", {"group": "South"}),
    ("sentiment", "pick_scores", {"low": -100, "high": 0}),
    ("sentiment", "pick_group", {"group": "negative"}),
    ("sentiment", "pick_term", {"term": "late"}),
    ("lexicon", "pick_category", {"name": "money"}),
    ("topics", "pick_topic", {"topic": 0}),
    ("topics", "pick_cluster", {"cluster": 0}),
    ("codes", "list_code", {"name": "Refunds"}),
    ("codes", "list_source", {"source": "person"}),
    ("codes", "try_rule", {"rule": "price*"}),
]


def months():
    sample = termlens.sample_data(480)[GIVEN]
    sample["more"] = sample["text"].to_numpy()[::-1]
    sample["customer"] = [f"c{row // 2}" for row in range(len(sample))]
    return sample[:240], sample[240:].reset_index(drop=True)


def edit_everything(ex):
    panels = ex.panels
    ex.lexicon = ex.lexicon.with_sentiment(SCORES)
    ask(panels.toolbar, "set_non_answers", entries=["no comment", "nada"])
    ask(panels.toolbar, "set_language_by_row", on=False)
    ask(panels.terms, "keep_unstemmed", terms=["billing"])
    ask(panels.terms, "set_setting", name="keep_links", value=True)
    ask(panels.sentiment, "set_rules", rules="basic")
    ask(panels.sentiment, "set_aggregate", aggregate="minmax")
    ask(panels.lexicon, "set_measure", measure="proportion")
    ask(panels.lexicon, "dismiss", terms=["courier"])
    ask(panels.compare, "set_day_first", day_first=True)
    ask(panels.compare, "set_banner", columns=["region", "churned"])
    ask(panels.codes, "save_code", name="Größe", rule="size*", group="Fit", description="Too big")
    ask(panels.codes, "pick", row=200, name="Größe")
    ask(panels.codes, "refuse", row=201, name="Refunds")
    ask(panels.codes, "dismiss", row=202)
    ask(panels.codes, "set_accuracy", accuracy=0.6)
    first, second = ex.codebook.names[1:3]
    ask(panels.codes, "combine_codes", name=first, into=second, rule="", description="")
    ask(panels.topics, "set_clusters", k=4)
    ask(panels.topics, "set_method", name="balance", on=False)
    shown(panels.topics, view="clusters")
    ask(panels.drivers, "set_target", levels=["No"])
    recipe = {"method": "ridge", "predictors": ["clusters", "topics"], "controls": ["rating"]}
    ask(panels.drivers, "set_recipe", changes=recipe)


def drawings(content, path=()):
    """The name of each chart and table in a panel's content."""
    if isinstance(content, dict) and {"data", "layout"} <= set(content):
        yield "chart", "/".join(path)
    elif isinstance(content, dict) and {"name", "columns", "rows"} <= set(content):
        yield "table", content["name"]
    elif isinstance(content, dict | list):
        for key, each in content.items() if isinstance(content, dict) else enumerate(content):
            yield from drawings(each, (*path, str(key)))


def pin_every_drawing(ex):
    for name, views in VIEWS.items():
        for view in views:
            content = shown(getattr(ex.panels, name), **{"view": view} if view else {})
            for what, drawing in list(drawings(content))[:3]:
                pin = {"what": what, "name": drawing, "label": f"{name} {view} {drawing}"}
                with suppress(Refused):  # an empty table, or one that lists documents
                    ask(ex.panels.report, "pin", origin=name, options=content["options"], **pin)


def pin_every_selection(ex):
    report, options = ex.panels.report, shown(ex.panels.terms, view="list")["options"]
    for name, action, arguments in CLICKS:
        ask(getattr(ex.panels, name), action, **arguments)
        pin = {"what": "table", "name": "terms", "label": f"{name} {action}"}
        ask(report, "pin", origin="terms", options=options, paging={"sort": "documents"}, **pin)
        ask(ex.panels.toolbar, "clear_selection")
    ask(report, "pin_quote", row=3)
    ask(report, "pin_overview")
    pages = shown(report)["pages"]
    quoting = next(each for each in reversed(pages) if len(each["quotes"]) > 1)
    ask(report, "reject_quote", page=quoting["id"], row=quoting["quotes"][0]["row"], swap=False)
    ask(report, "title_page", page=pages[0]["id"], title="Überblick")
    ask(report, "comment", page=pages[0]["id"], comment="Ask the depot.")
    ask(report, "move", page=pages[1]["id"], by=-1)
    ask(report, "set_title", title="Monthly")


def stored(ex, old, new):
    """A project, the rows that it was made on, and what it gave those and others."""
    kept = ("id", "heading", "title", "comment", "problem", "columns", "rows", "quotes")
    pages = [{key: each[key] for key in kept} for each in shown(ex.panels.report)["pages"]]
    scored = {"scored": _plain(ex.to_frame()), "next": _plain(ex.apply(new))}
    return {"project": _saved(ex), "given": list(old), "pages": pages, **scored}


def written(thing, name):
    with tempfile.TemporaryDirectory() as folder:
        thing.write(path := Path(folder, name))
        return path.read_bytes()


def write_whole():
    old, new = months()
    made = {}

    ex = curated(old, lexicon="finance", weight="weight", unit="customer")
    edit_everything(ex)
    pin_every_drawing(ex)
    made["drawings"] = stored(ex, old, new)
    (FILES / f"format-{VERSION}-lexicon.csv").write_bytes(written(ex.lexicon, "a.csv"))
    (FILES / f"format-{VERSION}-categories.csv").write_bytes(
        ask(ex.panels.lexicon, "download_categories").data
    )
    codes = termlens.Codebook(ex.codebook.codes)
    (FILES / f"format-{VERSION}-codebook.csv").write_bytes(written(codes, "a.csv"))

    ex = curated(old, lexicon=termlens.Lexicon(SCORES))
    ask(ex.panels.sentiment, "set_rules", rules="basic")
    ask(ex.panels.drivers, "set_recipe", changes={"method": "ridge", "predictors": []})
    pin_every_selection(ex)
    made["selections"] = stored(ex, old, new)

    ex = termlens.explorer(old, ["text", "more"], lexicon=termlens.Lexicon(SCORES), **ROLES)
    for question, region in [("more", "South"), ("text", "North")]:
        ex.text = question
        ex.codebook = termlens.Codebook({f"Late in {question}": "late"}, multiple=False)
        ask(ex.panels.drivers, "set_recipe", changes={"method": "ridge", "max_terms": 30})
        ask(ex.panels.topics, "set_topics", n=3)
        ask(ex.panels.filters, "toggle_value", column="region", value=region)
        ask(ex.panels.filters, "set_exclude", column="region", exclude=True)
        ask(ex.panels.drivers, "refit", on="selection")
        ask(ex.panels.topics, "refit", on="selection")
        ask(ex.panels.topics, "rename", topic=1, name=f"Second of {question}")
        ask(ex.panels.report, "use_selection", on=True)
        ask(ex.panels.toolbar, "clear_selection")
    made["questions"] = stored(ex, old, new)

    ex = termlens.explorer(old, "text", lexicon=termlens.Lexicon(SCORES), id="id", meaning=True)
    shown(ex.panels.codes)
    ask(ex.panels.codes, "propose", n=4)
    ask(ex.panels.codes, "keep_proposed")
    ask(ex.panels.codes, "save_code", name="Price", rule="", group="", description="Too dear")
    ask(ex.panels.codes, "mark_example", row=0, passage=0, name="Price", applies=False)
    ask(ex.panels.codes, "pick", row=1, name="Price")
    made["meaning"] = stored(ex, old, new)
    (FILES / f"format-{VERSION}-codebook.json").write_bytes(written(ex.codebook, "a.json"))
    _pack("whole", made)


if __name__ == "__main__":
    write_whole()
