"""What each view of the Lexicon panel shows."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

import pandas as pd
from msgspec import Meta

from termlens.analyses.sentiment import tables
from termlens.analyses.sentiment.edits import ListName
from termlens.analyses.sentiment.filters import CATEGORY, InCategory
from termlens.analyses.sentiment.messages import CategoriesView, EntriesView, ProposalsView
from termlens.analyses.sentiment.outputs import category_totals
from termlens.analyses.sentiment.settings import SENTIMENT
from termlens.core.errors import on_screen
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import in_slot
from termlens.engine.paging import LONG_PAGE, Column, Tables
from termlens.engine.selection import selected
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.wordnet import INSTALL_COMMAND, WordNetMissingError, grow_from_seeds
from termlens.text.repair import repair

USUAL_SEED_SCORE = 60

TERM = Column("term", "Term")
DOCUMENTS = Column("documents", "Documents", "count", "Of all documents", bar=True)
VALUES = {
    "sentiment": Column("value", "Score", "score"),
    "intensifier": Column("value", "Factor", "number"),
}
PROPOSED = Column("score", "Proposed", "score")
LISTED = Column("listed", "Now", "score", "Its score in the lexicon")
SOURCE = Column(
    "source", "Found by", "text", "Meaning: the sentence model disagrees with the lexicon"
)
CATEGORY_COLUMNS = [
    Column("category", "Category"),
    Column("entries", "Entries", "count"),
    Column("documents", "Documents", "count", bar=True),
    Column("count", "Count", "count"),
    Column("share", "Of all words", "percent"),
]


@dataclass(frozen=True)
class LexiconOptions:
    view: Literal[
        "sentiment",
        "intensifier",
        "negator",
        "changes",
        "suggestions",
        "wordnet",
        "categories",
        "rules",
    ] = "sentiment"
    seeds: Annotated[str, Meta(max_length=2000)] = ""
    steps: Literal[1, 2, 3] = 1
    new_only: bool = True


def view(
    now: Snapshot, options: LexiconOptions, table: Tables
) -> EntriesView | ProposalsView | CategoriesView:
    match options.view:
        case "changes":
            columns = [TERM, Column("now", "Now"), Column("built_in", "Built-in"), DOCUMENTS]
            return {"table": table("lexicon changes", tables.changes(now), columns, size=LONG_PAGE)}
        case "suggestions":
            return _suggestions(now, table)
        case "wordnet":
            return _wordnet(now, options, table)
        case "categories":
            return _categories(now, table)
        case "rules":
            columns = [Column("term", "Word or expression"), Column("list", "List")]
            return {
                "table": table(
                    "rule words", tables.rule_words(now.state.language), columns, size=LONG_PAGE
                )
            }
        case name:
            return _entries(now, name, table)


def _entries(now: Snapshot, name: ListName, table: Tables) -> EntriesView:
    columns = [TERM, *([VALUES[name]] if name in VALUES else []), DOCUMENTS]
    return {"table": table(f"{name} list", tables.entries(now, name), columns, size=LONG_PAGE)}


def _suggestions(now: Snapshot, table: Tables) -> ProposalsView:
    found = tables.suggestions(now)
    dismissed = SENTIMENT.part(now, "dismissed")
    columns = [TERM, PROPOSED, DOCUMENTS, Column("example", "Example")]
    found = found[~found["term"].isin(dismissed)]
    found = found.assign(example=found["example"].map(repair, na_action="ignore"))
    if "source" in found:
        found = found.assign(source=found["source"].map({"use": "Usage", "meaning": "Meaning"}))
        columns[1:2] = (
            [LISTED, PROPOSED, SOURCE] if found["listed"].notna().any() else [PROPOSED, SOURCE]
        )
    page = table("possible sentiment terms", found, columns, size=LONG_PAGE, of_rows=True)
    return {"table": page, "dismissed": len(dismissed)}


@derived
def _grown(now: Snapshot, seeds: tuple[tuple[str, float], ...], steps: int) -> pd.DataFrame:
    found = grow_from_seeds(dict(seeds), steps=steps)
    found["documents"] = tables.documents_with(corpus(now), found["term"].tolist())
    return found.sort_values("documents", ascending=False, kind="stable")


def _wordnet(now: Snapshot, options: LexiconOptions, table: Tables) -> ProposalsView:
    lexicon = now.state.lexicon
    try:
        seeds, unscored = _seeds(options.seeds, lexicon)
        if not seeds:
            return {}
        found = _grown(now, tuple(seeds.items()), options.steps)
    except WordNetMissingError:
        return {"install": INSTALL_COMMAND}
    except ValueError as error:
        return {"problem": on_screen(error)}
    known = found["term"].isin(lexicon.terms).to_numpy()
    columns = [TERM, PROPOSED, DOCUMENTS, Column("link", "From"), Column("meaning", "Meaning")]
    found = found.assign(link=found["seed"].astype(str) + ": " + found["relation"].astype(str))
    page = table(
        "related words", found[~known] if options.new_only else found, columns, size=LONG_PAGE
    )
    return {"table": page, "unscored": unscored, "known": known.sum()}


def _seeds(typed: str, lexicon: Lexicon) -> tuple[dict[str, float], list[str]]:
    """Seeds such as "rude -60, helpful", and those that have a score from nowhere."""
    seeds, unscored = {}, []
    for piece in filter(None, map(str.strip, re.split("[,;]", typed.replace("−", "-")))):
        if given := re.fullmatch(r"(.+) ([-+]?\d+(?:\.\d+)?)", piece):
            seeds[given[1]] = float(given[2])
        elif (entry := lexicon.entry(piece)) and entry[0] == "sentiment" and entry[1]:
            seeds[piece] = entry[1]
        else:
            seeds[piece] = USUAL_SEED_SCORE
            unscored.append(piece)
    return seeds, unscored


def _categories(now: Snapshot, table: Tables) -> CategoriesView:
    totals = category_totals(now, selected(now, (CATEGORY,)))
    picked = in_slot(now, CATEGORY)
    return {
        "table": table("categories", totals, CATEGORY_COLUMNS, size=LONG_PAGE),
        "picked": picked.name if isinstance(picked, InCategory) else None,
        "measure": SENTIMENT.part(now, "category_measure"),
    }
