"""What the Codes panel sends to the page."""

from collections.abc import Collection
from typing import Literal, NotRequired, TypedDict

from termlens.analyses.codes.network import Source
from termlens.coding.merging import Side
from termlens.engine.messages import Figure
from termlens.engine.model import FitNote
from termlens.engine.paging import TableData

CodedBy = Literal["person", "rule", "model"]


class CodeRow(TypedDict):
    code: str


class CodebookRow(CodeRow):
    kind: Literal["code", "group", "uncoded"]
    group: str
    rule_text: str


class KnownCode(TypedDict):
    name: str
    description: str
    decisions: int


class Draft(TypedDict):
    matches: int
    byMeaning: bool


class RuleFault(TypedDict):
    message: str
    parts: tuple[str, str, str]  # the rule before, at and after the fault


class Sources(TypedDict):
    uncoded: int
    model: int
    rule: int
    person: int


class Check(TypedDict):
    """How much of the random sample is coded, and how many answers the next check lists."""

    checked: int
    step: int


class Shares(Check):
    note: str


class Learning(TypedDict):
    """Of the codes that apply by meaning. ``fit`` is there while they are kept as they were."""

    accuracy: float | None
    note: str
    check: Check
    fit: FitNote | None


class Tallies(TypedDict):
    codes: list[KnownCode]
    sources: Sources


class CodebookView(Tallies):
    meaning: bool
    learning: Learning | None
    shares: Shares | None
    multiple: bool
    hasCodes: bool
    groups: list[str]
    selection: list[str]
    picked: str | None
    draft: Draft | None
    columns: list[str]
    table: TableData[CodebookRow]
    chart: Figure
    charted: Collection[str | None]


class Quote(TypedDict):
    first: int
    last: int
    text: str


class ProposedCode(TypedDict):
    name: str
    description: str
    rule: str
    size: int
    typical: list[Quote]
    borderline: list[Quote]


class ProposedNet(TypedDict):
    name: str
    size: int
    codes: list[ProposedCode]


class Proposed(TypedDict):
    nets: list[ProposedNet]
    answers: int
    uncoded: int
    byMeaning: bool
    meaning: bool
    picked: Collection[str]


class ProposalView(TypedDict):
    proposal: Proposed


class ConflictRow(TypedDict):
    key: str
    ours: str
    theirs: str
    side: Side | None


class Conflicts(TypedDict):
    file: str
    count: int
    open: int
    table: TableData[ConflictRow]


class ConflictsView(TypedDict):
    conflicts: Conflicts


class GridData(TypedDict):
    name: str
    labels: list[str]
    counts: Collection[list[int]]


class TermRow(TypedDict):
    term: str


class ModelRow(TypedDict):
    chosen: bool


class CoderDetails(TypedDict):
    codes: Collection[str]
    code: str
    chart: Figure
    terms: Collection[str]
    influence: TableData[TermRow]
    quality: TableData[CodeRow]


class LearnerView(TypedDict):
    """Machine coding with meaning on. ``byCoder`` counts the answers of an accepted coder."""

    learning: Learning | None
    byModel: int
    byCoder: int | None
    details: CoderDetails | None


class Trained(CoderDetails):
    model: str
    accuracy: float
    baseline: float
    f1: float
    multiple: bool
    notes: Collection[str]
    answers: int
    fit: FitNote | None
    fromRules: bool
    confident: int
    curve: Figure
    confusion: GridData
    comparison: TableData[ModelRow]


class CoderView(TypedDict):
    model: str
    models: Collection[str]
    accuracy: float
    accepted: bool
    byHand: int
    enough: int
    uncoded: int
    coder: Trained | None


class Chance(TypedDict):
    level: str
    usual: float
    chance: float


class FittedNetwork(TypedDict):
    accuracy: float
    baseline: float
    notes: Collection[str]
    rows: int
    uncoded: int
    copies: int
    target: str
    nodes: Collection[str]
    chart: Figure
    influence: TableData[CodeRow]
    confusion: GridData
    chances: list[Chance]


class NetworkView(TypedDict):
    outcome: str | None
    outcomes: list[str]
    source: Source
    fit: FitNote
    hasCodes: bool
    network: FittedNetwork | None
    problem: str | None


class Kappa(TypedDict):
    kappa: float | None
    low: float
    high: float
    observed: float
    n: int
    differing: int
    table: TableData[CodeRow]


class AgreementView(TypedDict):
    columns: list[str]
    first: str | None
    second: str | None
    agreement: Kappa | None
    problem: str | None


class Reason(TypedDict):
    """``passage`` counts within its answer, and has no ``text`` if it is the whole of that."""

    chance: float
    words: Collection[str]
    passage: int
    text: str | None
    score: float | None


class MarkedPassage(TypedDict):
    text: str
    marks: dict[str, bool]


class GivenCode(TypedDict):
    name: str
    source: str
    reason: NotRequired[Reason]


class Coding(TypedDict):
    by: str
    codes: Collection[str]


class AnswerCodes(TypedDict):
    names: Collection[str]
    multiple: bool
    codes: list[GivenCode]
    codings: list[Coding]
    suggested: Collection[str]
    confidence: float | None
    dismissed: bool
    decided: bool
    meaning: bool
    listed: str | None


CodesContent = (
    CodebookView
    | ConflictsView
    | ProposalView
    | CoderView
    | LearnerView
    | NetworkView
    | AgreementView
)
