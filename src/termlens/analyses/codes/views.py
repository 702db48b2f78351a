"""What the Codes panel shows of the codebook, the network and agreement."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from termlens.analyses.codes import messages, results
from termlens.analyses.codes.agreement import agreement, coded_columns
from termlens.analyses.codes.filters import SLOT, Drafted, HasCode, MatchesRule, listed
from termlens.analyses.codes.joining import Incoming
from termlens.analyses.codes.network import (
    NETWORK,
    Source,
    letter_copies,
    network,
    network_rows,
    source_of,
)
from termlens.analyses.codes.sample import QUICK_CHECK, checked_rows
from termlens.analyses.codes.shares import shares_note
from termlens.analyses.codes.summary import code_table
from termlens.charts.codes import codes_chart
from termlens.charts.codes_network import network_chart
from termlens.coding.assignment import MODEL, PERSON, RULE, SOURCES, Assignment
from termlens.coding.merging import ABOUT_ANSWER, conflict_table
from termlens.core.errors import on_screen
from termlens.engine.cache import Snapshot
from termlens.engine.paging import Column, Tables
from termlens.engine.selection import active_filters, passing, selected

CHARTED_CODES = 15
LONGEST_QUOTE = 2_000  # characters of an answer in the list of conflicts
LARGEST_GRID = 40  # a confusion table of more codes than this is offered for download only

CODE_COLUMNS = [
    Column("code", "Code"),
    Column("answers", "Answers", "count", "How many a click lists"),
    Column(
        "share", "Share", "percent", "Of the answers with text, weighted if there are weights", True
    ),
    Column("low", "Low", "percent", "The 95% interval of a share that is estimated"),
    Column("high", "High", "percent"),
    Column(
        "sentiment",
        "Sentiment",
        "score",
        "Mean score of its answers, or of their passages where the model gave it",
    ),
    Column("rule_text", "Rule"),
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
    rows = code_table(now)
    largest = rows[rows["kind"] == "code"].nlargest(CHARTED_CODES, "answers")
    charted = pd.concat([largest, rows.tail(1).assign(code=None)])
    draft = picked if isinstance(picked, MatchesRule | Drafted) else None
    return {
        "meaning": results.has_meaning(now),
        "learning": learning(now),
        "shares": {**_check(now), "note": note} if (note := shares_note(now, within)) else None,
        "multiple": codebook.multiple,
        "hasCodes": bool(codebook.codes),
        **tallies(now, results.assignment(now)),
        "groups": sorted({code.group for code in codebook.codes} - {""}),
        "selection": [each.label for each in active_filters(now, (SLOT,))],
        "picked": picked.name if isinstance(picked, HasCode) else None,
        "draft": None
        if draft is None
        else {
            "matches": (passing(now, draft) & within).sum(),
            "byMeaning": isinstance(draft, Drafted),
        },
        "columns": coded_columns(now),
        "table": table("codes", rows, [each for each in CODE_COLUMNS if each.key in rows], size=20),
        "chart": codes_chart(charted),
        "charted": charted["code"],
    }


def tallies(now: Snapshot, coded: Assignment) -> messages.Tallies:
    codebook = now.state.codebook
    by_source = np.bincount(coded.source[selected(now, (SLOT,))], minlength=len(SOURCES))
    return {
        "codes": [
            {
                "name": code.name,
                "description": code.description,
                "decisions": codebook.n_decisions(code.name),
            }
            for code in codebook.codes
        ],
        "sources": {
            "uncoded": by_source[0],
            "model": by_source[MODEL],
            "rule": by_source[RULE],
            "person": by_source[PERSON],
        },
    }


def learning(now: Snapshot) -> messages.Learning | None:
    if (learned := results.learned(now)) is None:
        return None
    return {
        "accuracy": learned.accuracy,
        "note": learned.note,
        "check": _check(now),
        "fit": results.kept_note(now),
    }


def _check(now: Snapshot) -> messages.Check:
    return {"checked": len(checked_rows(now)), "step": QUICK_CHECK}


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


def grid(name: str, counts: pd.DataFrame, table: Tables) -> messages.GridData:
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
        return content | {"problem": on_screen(error)}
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
        "confusion": grid("classification", found.confusion, table),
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
        return content | {"problem": on_screen(error)}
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
