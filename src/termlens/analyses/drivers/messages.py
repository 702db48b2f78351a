"""What the Drivers panel sends to the page."""

from collections.abc import Collection
from typing import Literal, NotRequired, TypedDict

from termlens.analyses.drivers.documents import Order
from termlens.analyses.drivers.settings import Recipe
from termlens.charts.cloud import Cloud
from termlens.drivers.settings import Method, Tuning
from termlens.engine.messages import Figure
from termlens.engine.model import FitNote
from termlens.engine.paging import TableData


class Candidate(TypedDict):
    term: str
    kind: Literal["term", "predictor"]


class CandidateRow(Candidate):
    reversed: bool
    together_with: str
    explained_by: str | None


class About(TypedDict):
    term: str
    chosen: bool
    absent: str | None
    sentences: list[str]
    flag: str | None


class TermsContent(TypedDict):
    table: TableData[CandidateRow]
    about: About
    figure: NotRequired[Figure]
    cloud: NotRequired[Cloud]


class PredictionsContent(TypedDict):
    figure: Figure | None
    table: TableData[Candidate]
    chosen: str | None
    order: Order | None


class Score(TypedDict):
    rows: str
    score: float | None
    size: int | None


class BinRow(TypedDict):
    rows: str
    number: int


class AccuracyContent(TypedDict):
    measure: str
    scores: list[Score]
    calibration: NotRequired[Figure]
    fit: NotRequired[Figure]
    table: NotRequired[TableData[BinRow]]


class PathContent(TypedDict):
    path: Figure
    tuning: Figure
    text: str


class ModelRow(TypedDict):
    number: int
    inputs: str
    current: bool
    problem: str | None


class ModelsContent(TypedDict):
    table: TableData[ModelRow]
    figure: Figure | None


ViewContent = TermsContent | PredictionsContent | AccuracyContent | PathContent | ModelsContent


class TargetChoices(TypedDict):
    chosen: str
    choices: list[str]
    banded: bool


class Source(TypedDict):
    key: str
    title: str
    available: bool


class Settings(TypedDict):
    outcome: str | None
    outcomes: list[str]
    target: TargetChoices | None
    by: str | None
    columns: list[str]
    sources: list[Source]
    recipe: Recipe
    methods: list[tuple[Method, str]]
    tunings: list[tuple[Tuning, str]]
    mostTerms: int


class StandIn(TypedDict):
    column: str
    note: str
    controllable: bool


class Heading(TypedDict, total=False):
    standIns: list[StandIn]
    facts: list[str]
    notes: Collection[str]
    fit: FitNote


class DriversContent(Settings, Heading, total=False):
    likely: list[str]
    problem: str
    view: ViewContent


class Prediction(TypedDict):
    prediction: float
    actual: float | None
    positive: float
    negative: float
    target: str | None
    steps: list[str]
