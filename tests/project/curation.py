"""An exploration of the sample that uses every part of a project."""

import re

import termlens
from termlens.project.codec import Writer
from termlens.project.contents import Arguments, Project
from tests.panels import ask

ROLES = {"outcome": "churned", "date": "date", "by": "region", "id": "id", "rating": "rating"}


def curated(df, model="linear", **arguments):
    ex = termlens.explorer(df, "text", **ROLES | arguments)
    panels = ex.panels
    ask(panels.terms, "add_stop_words", terms=["honest"])
    ask(panels.terms, "add_phrases", terms=["customer service"])
    ask(panels.terms, "merge", terms=["parcel", "package"], into="parcel")
    ex.lexicon = ex.lexicon.with_sentiment({"fee": -30, "très 😀": 12.5}).without(["cheap"])
    ex.lexicon = ex.lexicon.with_intensifiers({"mega": 1.5}).with_negators(["nope"])
    ask(panels.lexicon, "set_category", name="money", text="refund*\nfee")
    ask(panels.features, "set_group", name="shipping", terms=["delivery", "courier"])
    ask(panels.features, "set_columns", features=["shipping"], on=True)
    ask(panels.compare, "add_shade", first="2024-03", last="2024-04", label="Strike")
    coded = df["reason"].where(df.index < len(df) // 2)
    ex.codebook = termlens.Codebook({"Refunds": "refund*"}).with_decisions(
        df["text"], coded, ids=df["id"]
    )
    ask(panels.codes, "set_model", model=model)
    ask(panels.codes, "train")
    ask(panels.codes, "accept", accepted=True)
    ask(panels.topics, "set_topics", n=3)
    ask(panels.topics, "rename", topic=0, name="First")
    ask(
        panels.drivers,
        "set_recipe",
        changes={"words": True, "predictors": ["sentiment"], "max_terms": 60},
    )
    return ex


def written(state):
    """Everything in a state that a project holds, in a form that can be compared."""
    project = Project.of(state, Arguments())
    # A fit gains the digest of its work only as it is saved.
    return re.sub(rb'("work": ?)"\w*"', rb'\1""', b"".join(project.pieces(Writer())))
