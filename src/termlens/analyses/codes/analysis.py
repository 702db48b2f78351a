"""Codes, as the rest of the explorer uses them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd
from scipy import sparse

from termlens.analyses.codes import outputs
from termlens.analyses.codes.filters import HasCode
from termlens.analyses.codes.network import NETWORK
from termlens.analyses.codes.results import LEARNED, assignment, learned
from termlens.analyses.codes.settings import CODING, ConfusionCell
from termlens.analyses.codes.shares import estimates, shares_note, with_estimates
from termlens.charts.codes import codes_chart
from termlens.coding.codeframe import Decision
from termlens.coding.keys import with_id
from termlens.core.wording import listed, percent
from termlens.engine.analysis import Analysis
from termlens.engine.basics import weights
from termlens.engine.cache import Snapshot
from termlens.engine.report import NAMED, ROWS, Chapter, quoted, some
from termlens.engine.state import CODEBOOK, State
from termlens.engine.variables import Items, Predictor, Tags

Keyed = TypeVar("Keyed", Decision, ConfusionCell)


def chapter(now: Snapshot) -> Chapter | None:
    if not now.state.codebook.codes:
        return None
    coded = assignment(now)
    summary = with_estimates(now, coded.summary(weights=weights(now)), None)
    top = summary.iloc[:-1].nlargest(ROWS, "answers")
    named = [_sized(row) for _, row in top.nlargest(NAMED, "share").iterrows()]
    findings = [
        f"{percent(coded.coverage)} of the answers are coded, with {len(summary) - 1:,} codes. "
        f"The commonest: {listed(named)}."
    ]
    if by_model := int(summary["model"].sum()):
        findings.append(f"{by_model:,} codes were given by the model rather than a rule or person.")
        by_meaning = learned(now)
        findings += filter(None, [by_meaning.note if by_meaning else None, shares_note(now)])
    return Chapter(findings, codes_chart(pd.concat([top, summary.tail(1)], ignore_index=True)))


def _sized(row: "pd.Series[Any]") -> str:
    ends = f", {percent(row['low'])} to {percent(row['high'])}" if pd.notna(row.get("low")) else ""
    return f"{quoted(row['code'])} ({percent(row['share'])}{ends})"


def _codes(now: Snapshot) -> Items:
    coded = assignment(now)
    return Items(list(coded.codebook.names), sparse.csr_array(coded.matrix))


def _indicators(now: Snapshot) -> pd.DataFrame:
    return assignment(now).indicators.add_prefix("Code: ")


_CODES = Tags(
    "code",
    "Code",
    _codes,
    filter=lambda _, name: HasCode(name),
    untagged="Uncoded",
    estimates=estimates,
)


class CodesAnalysis(Analysis):
    subject = "codes"
    sections = (CODEBOOK, CODING)
    models = (NETWORK, LEARNED)
    panels = ("termlens.analyses.codes.panel:CodesPanel",)
    results = {"codebook": lambda now: now.state.codebook, "codes": assignment}
    chapters = {"Codes": chapter}

    def variables(self, now: Snapshot) -> list[Tags]:
        return [_CODES] if CODEBOOK.part(now, "codes") else []

    def predictors(self, now: Snapshot) -> list[Predictor]:
        return [
            Predictor("codes", "Codes", _indicators, available=bool(CODEBOOK.part(now, "codes")))
        ]

    def columns(self, now: Snapshot) -> pd.DataFrame:
        return outputs.columns(now)

    def tables(self, now: Snapshot) -> dict[str, pd.DataFrame]:
        return outputs.tables(now)

    def described(self, now: Snapshot) -> dict[str, object]:
        coding = CODING.of(now)
        used = coding.accepted and coding.coder
        return {
            "Codes": some(now.state.codebook.names),
            "Coder": used and f"{used.model}, at {coding.accuracy:.0%} accuracy",
            "Coding by meaning": (by_meaning := learned(now)) and by_meaning.note,
        }

    def script(self, now: Snapshot) -> dict[str, str]:
        names = {"codebook": "codebook", "coded": "codes", "codes": "codes.indicators"}
        return names if now.state.codebook.codes else {}

    def work(self, state: State) -> dict[str, int]:
        decided = sum(len(decision.answers) for decision in state.codebook.decisions)
        return {"code": len(state.codebook.codes), "coded answer": decided}

    def with_ids(self, state: State, new_id: Callable[[str], str]) -> State:
        def renamed(held: Keyed) -> Keyed:
            return replace(held, answers=tuple(with_id(key, new_id) for key in held.answers))

        state = CODEBOOK.map(
            state, lambda old: replace(old, decisions=(*map(renamed, old.decisions),))
        )
        return CODING.map(state, lambda old: replace(old, tested=(*map(renamed, old.tested),)))

    def on_other_table(self, state: State, related: bool) -> State:
        return state if related else CODING.map(state, lambda old: replace(old, accepted=False))
