"""What each of the Codes panel's four views shows."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from termlens.analyses.codes import messages, results
from termlens.analyses.codes.agreement import agreement, coded_columns
from termlens.analyses.codes.filters import SLOT, Confident, HasCode, MatchesRule, listed
from termlens.analyses.codes.joining import Incoming
from termlens.analyses.codes.network import (
    NETWORK,
    Source,
    letter_copies,
    network,
    network_rows,
    source_of,
)
from termlens.analyses.codes.settings import CODING
from termlens.analyses.codes.summary import code_table
from termlens.analyses.codes.training import ENOUGH_BY_HAND, by_hand, coder_note
from termlens.charts.codes import accuracy_chart, codes_chart, influence_chart
from termlens.charts.codes_network import network_chart
from termlens.coding.assignment import MODEL, PERSON, RULE, SOURCES
from termlens.coding.coder import MODELS
from termlens.coding.merging import ABOUT_ANSWER, conflict_table
from termlens.engine.cache import Snapshot
from termlens.engine.paging import Column, Tables
from termlens.engine.selection import active_filters, selected

CHARTED_CODES = 15
LONGEST_QUOTE = 2_000  # characters of an answer in the list of conflicts
LARGEST_GRID = 40  # a confusion table of more codes than this is offered for download only

CODE_COLUMNS = [
    Column("code", "Code"),
    Column("answers", "Answers", "count"),
    Column(
        "share", "Share", "percent", "Of the answers with text, weighted if there are weights", True
    ),
    Column("sentiment", "Sentiment", "score", "Mean score of the answers that have one"),
    Column("rule_text", "Rule"),
]
INFLUENCE_COLUMNS = [
    Column("term", "Term"),
    Column(
        "influence", "Influence", "number", "Share of the coder's gain for this code, of 100", True
    ),
    Column("way", "Direction"),
]
QUALITY_COLUMNS = [
    Column("code", "Code"),
    Column("answers", "Examples", "count"),
    Column(
        "precision", "Precision", "percent", "When the coder gives this code, how often it is right"
    ),
    Column("recall", "Recall", "percent", "How many of this code's answers the coder finds"),
    Column("f1", "F1", "percent", "The harmonic mean of precision and recall"),
]
COMPARISON_COLUMNS = [
    Column("model", "Model"),
    Column("stop_words", "Stop words"),
    Column("stemming", "Stemming"),
    Column("ngrams", "Words in a row", "count"),
    Column("letters", "Letter runs", help="Runs of 3 to 5 letters, which carry over typing slips"),
    Column("accuracy", "Accuracy", "percent"),
    Column(
        "error",
        "Error",
        "number",
        "Brier score: lower is better. A lead within chance does not count",
    ),
]
NETWORK_COLUMNS = [
    Column("code", "Code or term"),
    Column("influence", "Influence", "count", "The average is 100", True),
    Column("points", "Effect", "score", "Change in percentage points, other things being equal"),
    Column("favours", "Most favours"),
    Column("given", "What if"),
]
AGREEMENT_COLUMNS = [
    Column("code", "Code"),
    Column("first", "In the first", "count"),
    Column("second", "In the second", "count"),
    Column("both", "In both", "count"),
    Column("kappa", "Kappa", "number", "1 is full agreement, and 0 is what chance gives"),
]
CONFLICT_COLUMNS = [
    Column("about", "Answer or code"),
    Column("ours", "Yours"),
    Column("theirs", "Theirs"),
]


@dataclass(frozen=True)
class CodesOptions:
    """``given`` is the what-if. ``first`` and ``second`` are columns; None is the codes here."""

    view: Literal["codebook", "coder", "network", "agreement"] = "codebook"
    code: str | None = None
    source: Source = "codes"
    target: str | None = None
    given: dict[str, bool] = field(default_factory=dict)
    first: str | None = None
    second: str | None = None


def codebook_view(now: Snapshot, options: CodesOptions, table: Tables) -> messages.CodebookView:
    codebook, within = now.state.codebook, selected(now, (SLOT,))
    picked = listed(now)
    by_source = np.bincount(results.assignment(now).source[within], minlength=len(SOURCES))
    rows = code_table(now)
    largest = rows[rows["kind"] == "code"].nlargest(CHARTED_CODES, "answers")
    charted = pd.concat([largest, rows.tail(1).assign(code=None)])
    draft = picked if isinstance(picked, MatchesRule) else None
    return {
        "multiple": codebook.multiple,
        "hasCodes": bool(codebook.codes),
        "codes": [
            {
                "name": code.name,
                "description": code.description,
                "decisions": codebook.n_decisions(code.name),
            }
            for code in codebook.codes
        ],
        "groups": sorted({code.group for code in codebook.codes} - {""}),
        "sources": {
            "uncoded": by_source[0],
            "model": by_source[MODEL],
            "rule": by_source[RULE],
            "person": by_source[PERSON],
        },
        "selection": [each.label for each in active_filters(now, (SLOT,))],
        "picked": picked.name if isinstance(picked, HasCode) else None,
        "draft": None
        if draft is None
        else {"rule": draft.rule, "matches": (draft.mask(now) & within).sum()},
        "columns": coded_columns(now),
        "table": table("codes", rows, CODE_COLUMNS, size=20),
        "chart": codes_chart(charted),
        "charted": charted["code"],
    }


def conflicts_view(now: Snapshot, table: Tables, incoming: Incoming) -> messages.ConflictsView:
    rows = conflict_table(incoming.conflicts(now), results.answer_keys(now)).reset_index()
    about = rows["about"].replace(ABOUT_ANSWER, "An answer that is not in this table")
    rows["about"] = rows.pop("text").astype("string").str[:LONGEST_QUOTE].fillna(about)
    rows["side"] = rows["key"].map(incoming.sides)
    return {
        "conflicts": {
            "file": incoming.name,
            "count": len(rows),
            "open": rows["side"].isna().sum(),
            "table": table("conflicts", rows, CONFLICT_COLUMNS, size=10, of_rows=True),
        }
    }


def coder_view(now: Snapshot, options: CodesOptions, table: Tables) -> messages.CoderView:
    settings, within = CODING.of(now), selected(now, (SLOT,))
    uncoded = results.without_model(now).uncoded
    content: messages.CoderView = {
        "model": settings.model,
        "models": MODELS,
        "accuracy": settings.accuracy,
        "accepted": settings.accepted,
        "byHand": len(by_hand(now).rows),
        "enough": ENOUGH_BY_HAND,
        "uncoded": (uncoded & within).sum(),
        "coder": None,
    }
    if (coder := settings.coder) is None:
        return content
    code = (
        options.code
        if options.code in coder.codes
        else coder.by_code.nlargest(1, "answers")["code"].item()
    )
    influence = coder.influence[coder.influence["code"] == code]
    influence = influence.assign(way=np.where(influence["direction"] > 0, "+ towards", "− away"))
    content["coder"] = {
        "model": coder.model,
        "accuracy": coder.accuracy,
        "baseline": coder.baseline,
        "f1": coder.f1,
        "multiple": coder.multiple,
        "notes": coder.notes,
        "answers": coder.n_answers,
        "fit": coder_note(now),
        "fromRules": settings.from_rules,
        "confident": (Confident().mask(now) & within).sum(),
        "curve": accuracy_chart(coder, settings.accuracy),
        "codes": coder.names,
        "code": code,
        "chart": influence_chart(coder, code),
        "terms": influence["term"].head(CHARTED_CODES),
        "influence": table("influence", influence, INFLUENCE_COLUMNS, size=8),
        "confusion": _grid("confusion", coder.confusion, table),
        "quality": table("accuracy by code", coder.by_code, QUALITY_COLUMNS),
        "comparison": table("models", coder.comparison, COMPARISON_COLUMNS),
    }
    return content


def _grid(name: str, counts: pd.DataFrame, table: Tables) -> messages.GridData:
    table(name, counts.reset_index(allow_duplicates=True), [])  # for its download
    shown = counts if len(counts) <= LARGEST_GRID else counts.iloc[:0, :0]
    return {"name": name, "labels": list(map(str, shown.index)), "counts": shown.to_numpy()}


def network_view(now: Snapshot, options: CodesOptions, table: Tables) -> messages.NetworkView:
    source = source_of(now, options.source)
    content: messages.NetworkView = {
        "outcome": now.state.outcome,
        "outcomes": now.state.table.named("category", "number"),
        "source": source,
        "fit": NETWORK.note(now),
        "hasCodes": bool(now.state.codebook.codes),
        "network": None,
        "problem": None,
    }
    try:
        found = network(now, source)
    except ValueError as error:  # shown beside the controls that put it right
        return content | {"problem": str(error)}
    levels = {str(level): level for level in found.levels}
    found = found.towards(levels.get(options.target or "", found.target))
    given = {name: state for name, state in options.given.items() if name in found.blanket}
    influence = found.influence.assign(
        points=100 * found.influence["effect"], given=found.influence["code"].map(given)
    )
    chances = zip(found.levels, found.what_if(), found.what_if(given), strict=True)
    content["network"] = {
        "accuracy": found.accuracy,
        "baseline": found.baseline,
        "notes": found.notes,
        "rows": found.n_rows,
        "uncoded": (network_rows(now, "terms") & ~network_rows(now, source)).sum(),
        "copies": letter_copies(now).sum(),
        "target": str(found.target),
        "nodes": influence["code"],
        "chart": network_chart(found),
        "influence": table("network", influence, NETWORK_COLUMNS, size=20),
        "confusion": _grid("classification", found.confusion, table),
        "chances": [
            {"level": str(level), "usual": usual, "chance": chance}
            for level, usual, chance in chances
        ],
    }
    return content


def agreement_view(now: Snapshot, options: CodesOptions, table: Tables) -> messages.AgreementView:
    columns = coded_columns(now)
    first, second = (name if name in columns else None for name in (options.first, options.second))
    content: messages.AgreementView = {
        "columns": columns,
        "first": first,
        "second": second,
        "agreement": None,
        "problem": None,
    }
    if first == second:
        return content
    try:
        found = agreement(now, first, second)
    except ValueError as error:
        return content | {"problem": str(error)}
    content["agreement"] = {
        "kappa": found.kappa,
        "low": found.low,
        "high": found.high,
        "observed": found.observed,
        "n": found.n,
        "differing": len(found.differing),
        "table": table("agreement", found.codes, AGREEMENT_COLUMNS),
    }
    return content
