"""Every analysis's candidates, under one false discovery limit, and the few worth telling."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from termlens.analyses.compare.clicks import ALL_SLOTS, counted
from termlens.analyses.overview.sizes import theme_sizes
from termlens.analyses.overview.themes import themes
from termlens.core.arrays import Bools
from termlens.core.evidence import q_values
from termlens.core.progress import report
from termlens.engine.analysis import Analysis
from termlens.engine.cache import Snapshot, derived, derived_many
from termlens.engine.findings import Finding, Search, Subject
from termlens.engine.selection import passing
from termlens.engine.variables import items

FALSE_DISCOVERIES = 0.01  # stricter than in the panels, since these are read with no table beside
MOST_FINDINGS, MOST_OF_KIND = 10, 3


@dataclass(frozen=True, eq=False)
class Held:
    """A candidate that passed. ``rows`` are the documents that a click on it lists."""

    finding: Finding
    q_value: float
    rows: Bools


def subject(now: Snapshot) -> Subject:
    """The selected documents, but for the filters that a click on a finding sets."""
    return _subject(now, np.packbits(counted(now, ALL_SLOTS)).tobytes())


@derived
def _subject(now: Snapshot, packed: bytes) -> Subject:
    rows = np.unpackbits(np.frombuffer(packed, np.uint8), count=len(now.state.table)).view(bool)
    key = themes(now).key
    return Subject(key, items(now, key), rows)


@derived_many
def _searches(now: Snapshot, analysis: Analysis, about: Subject) -> list[Search]:
    """Cached apart, so that an edit repeats only the searches that read what it changed."""
    return list(analysis.findings(now, about))


@derived
def _passed(now: Snapshot, about: Subject) -> list[tuple[Finding, float]]:
    """The strongest first. For one set of documents, the test's strength is also the effect's."""
    if not about.rows.any():
        return []
    report("Looking for findings…")
    searches = [each for analysis in now.state.analyses for each in _searches(now, analysis, about)]
    candidates = [each for search in searches for each in search.candidates]
    tested = [each for each in candidates if each.logworth is not None]
    tested.sort(key=lambda each: -(each.logworth or 0))
    q = q_values(np.array([each.logworth for each in tested], float))
    q *= sum(search.tests for search in searches) / max(len(tested), 1)
    facts = [(each, np.nan) for each in candidates if each.logworth is None]
    held = [pair for pair in zip(tested, q.tolist(), strict=True) if pair[1] < FALSE_DISCOVERIES]
    return sorted([*held, *facts], key=lambda pair: pair[0].kind != "size")


def findings(now: Snapshot) -> list[Held]:
    """The best of each kind has a place before the second of any."""
    about = subject(now)
    passed = _passed(now, about)
    kinds = pd.Series([finding.kind for finding, _ in passed], dtype=object)
    turns = kinds.groupby(kinds).cumcount().sort_values(kind="stable")
    told = []
    for place in sorted(turns[turns < MOST_OF_KIND].index[:MOST_FINDINGS]):
        finding, q = passed[place]
        masks = [passing(now, each) for each in finding.filters.values()]
        told.append(Held(finding, q, np.logical_and.reduce([about.rows, *masks])))
    return told


def findings_table(now: Snapshot) -> pd.DataFrame:
    rows = [
        (
            each.finding.kind,
            each.finding.sentence,
            each.rows.sum(),
            each.finding.theme,
            each.q_value,
        )
        for each in findings(now)
    ]
    return pd.DataFrame(rows, columns=["kind", "sentence", "documents", "theme", "q_value"])


def theme_table(now: Snapshot) -> pd.DataFrame:
    """``theme_sizes``, with each theme's ``trend`` and the group where it ``stands_out``."""
    about = subject(now)
    table, passed = theme_sizes(now, about), _passed(now, about)

    def briefs(kind: str) -> list[str]:
        known = {each.theme: each.brief for each, _ in passed if each.kind == kind}
        return [known.get(theme, "") for theme in table["theme"]]

    return table.assign(trend=briefs("change"), stands_out=briefs("group"))
