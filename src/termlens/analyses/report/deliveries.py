"""The codes' shares in earlier deliveries of the data, and the change since the last."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from termlens.analyses.codes.summary import summaries
from termlens.analyses.report.selections import under
from termlens.analyses.report.settings import REPORT, Selection, Source
from termlens.compare.estimates import wilson_interval
from termlens.core.bases import effective_size
from termlens.core.evidence import q_values
from termlens.engine.basics import weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.digest import column_digest, digest_of
from termlens.engine.merging import Merge
from termlens.engine.report import NAMED, ROWS, SHARE, TEXT, Chapter, Page, short_table, some
from termlens.engine.sections import Section
from termlens.engine.selection import selected
from termlens.engine.state import State

KEY, TITLE = "since the last delivery", "Change since the last delivery"
KEPT_DELIVERIES = 12
FALSE_DISCOVERIES = 0.05
Z = 1.96


@dataclass(frozen=True)
class Share:
    """``error`` is its standard error, and ``rule`` a digest of the rule that gave the code."""

    share: float
    error: float
    rule: str


@dataclass(frozen=True)
class Delivery:
    """``texts`` is a digest of its documents, and ``basis`` of the selection and the weights."""

    texts: str
    basis: str
    documents: int
    shares: dict[str, Share]


@dataclass(frozen=True)
class Deliveries:
    seen: tuple[Delivery, ...] = ()  # oldest first

    def including(self, *new: Delivery) -> "Deliveries":
        by_texts = {each.texts: each for each in (*self.seen, *new)}
        return Deliveries(tuple(by_texts.values())[-KEPT_DELIVERIES:])

    def before(self, texts: str) -> Delivery | None:
        at = [*(each.texts for each in self.seen), texts].index(texts)
        return self.seen[at - 1] if at else None


def _merged(_: Merge, base: Deliveries, ours: Deliveries, theirs: Deliveries) -> Deliveries:
    """Nobody wrote these, so they make no conflict."""
    return theirs.including(*(each for each in ours.seen if each not in base.seen))


DELIVERIES: Section[Deliveries] = Section(
    "deliveries", Deliveries, per_question=True, merge=_merged
)


@derived
def this_delivery(now: Snapshot) -> Delivery | None:
    """Proposed themes differ from table to table, so only codes can be followed."""
    if not (codes := now.state.codebook.codes):
        return None
    selection = REPORT.part(now, "selection")
    with suppress(ValueError), under(now, selection, Selection()) as then:  # its pages say why
        rows = selected(then)
        table = summaries(then, rows, about_feature=False)[0][: len(codes)]
        low, high = wilson_interval(table["share"].to_numpy(float), np.array([_base(then)]))
        widths = high - low
        if "low" in table:  # a model's shares are estimates, with intervals of their own
            widths = np.fmax(widths, (table["high"] - table["low"]).to_numpy(float))
        shares = {
            code.name: Share(float(share), float(width / (2 * Z)), digest_of(code.rule))
            for code, share, width in zip(codes, table["share"], widths, strict=True)
            if np.isfinite(share + width)
        }
        basis = digest_of(Source("page", KEY, selection).id, now.state.weight)
        texts = column_digest(now.state.table, now.state.text)
        return Delivery(texts, basis, int(rows.sum()), shares)
    return None


def _base(now: Snapshot) -> float:
    """The effective number of documents, and no more than one for each unit."""
    rows, weight, unit = selected(now), weights(now), now.state.unit or now.state.id
    used = np.ones(rows.sum()) if weight is None else weight[rows]
    base = float(effective_size(used.sum(keepdims=True), (used**2).sum(keepdims=True))[0])
    if unit is None:
        return base
    units = now.state.table.column(unit)[rows]
    return min(base, float(units.nunique() + units.isna().sum()))


def with_delivery(state: State, delivery: Delivery | None) -> State:
    if delivery is None or delivery in (old := DELIVERIES(state)).seen:
        return state
    return DELIVERIES.set(state, old.including(delivery))


def change_page(now: Snapshot) -> Page | None:
    new = this_delivery(now)
    old = new and DELIVERIES.of(now).before(new.texts)
    if new is None or old is None or old.basis != new.basis:
        return None
    names = [name for name in new.shares if name in old.shares]
    alike = [name for name in names if old.shares[name].rule == new.shares[name].rule]
    if not alike:
        return None
    table = _changes(old, new, alike)
    clear = table[table["clear"] == "Yes"]
    findings = [
        f"{name} {'rose' if after > before else 'fell'} from {before:.1%} to {after:.1%}."
        for name, before, after in clear[["code", "before", "after"]].to_numpy()[:NAMED]
    ]
    title = f"Since the last delivery, {findings[0][:-1]}" if findings else TITLE
    findings = findings[1:] if findings else ["No code's share moved by more than chance would."]
    findings.append(f"{new.documents:,} documents now, and {old.documents:,} last time.")
    if len(table) > ROWS:
        findings.append(f"The first {ROWS} of {len(table)} codes are listed.")
    if edited := [name for name in names if name not in alike]:
        findings.append(f"Left out, since their rules have changed: {some(edited)}.")
    columns = {
        "code": ("Code", TEXT),
        "before": ("Last time", SHARE),
        "after": ("Now", SHARE),
        "points": ("Change in points", "{:+.1f}"),
        "clear": ("Beyond chance", TEXT),
    }
    return Page(title, Chapter(findings, table=short_table(table, columns)), KEY)


def _changes(old: Delivery, new: Delivery, names: list[str]) -> pd.DataFrame:
    """Clear changes first, and then by size. The deliveries count as separate samples."""
    from scipy.special import log_ndtr

    before, after = (np.array([each.shares[name].share for name in names]) for each in (old, new))
    errors = np.array([np.hypot(old.shares[name].error, new.shares[name].error) for name in names])
    logworths = -(np.log(2) + log_ndtr(-np.abs(after - before) / errors)) / np.log(10)
    is_clear = q_values(logworths) <= FALSE_DISCOVERIES
    table = pd.DataFrame({"code": names, "before": before, "after": after})
    table = table.assign(points=100 * (after - before), clear=np.where(is_clear, "Yes", "No"))
    return table.iloc[np.lexsort((-np.abs(after - before), ~is_clear))]
