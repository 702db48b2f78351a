"""Which codes or terms bear directly on an outcome, as a Bayesian network."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from termlens.coding.blanket import LARGEST_BLANKET, Cases, find_blanket, patterns_of
from termlens.coding.evaluation import FOLDS, beats, deal_folds
from termlens.coding.graph import Graph, learn_graph
from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.dependence import unit_repeats
from termlens.core.indicators import check_indicators, read_indicators
from termlens.core.inputs import align, check_count, check_weights
from termlens.core.labels import factorize_labels
from termlens.tables.scales import as_categories, read_scale

MOST_LEVELS = 30
MOST_COLUMNS = 2_000
FEWEST_ROWS = 10


@dataclass(frozen=True, eq=False)
class Network:
    """The outcome's Markov blanket, and the network on it.

    ``edges`` has ``source`` and ``target``; an arrow is a dependence, and no proof of cause.
    ``sway`` is the part of ``influence`` that holds for any target, and ``effects`` has the change
    that each of its codes makes to the chance of each level.
    ``confusion`` (actual by predicted) and ``accuracy`` are cross-validated, blanket search
    included. ``baseline`` is the accuracy of always predicting the commonest level.
    ``cells`` holds each row's cell of ``confusion``, counted along its rows; -1 if it was left out.
    """

    outcome: str
    levels: tuple[Any, ...]
    target: Any
    blanket: list[Any]
    graph: Graph
    edges: pd.DataFrame
    sway: pd.DataFrame
    effects: Floats
    confusion: pd.DataFrame
    cells: Ints
    accuracy: float
    baseline: float
    n_rows: int
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return (
            f"<Network: {len(self.blanket)} codes bear on {self.outcome}, {self.accuracy:.1%} "
            f"right in cross-validation (commonest level: {self.baseline:.1%})>"
        )

    @cached_property
    def influence(self) -> pd.DataFrame:
        """A row for each code in the blanket, strongest first, indexed to an average of 100.

        ``effect`` is the change in the chance of ``target``, other codes being equal, and
        ``direction`` its sign. ``favours`` is the level whose chance rises most.
        """
        effect = self.effects[:, self.levels.index(self.target)]
        table = self.sway.assign(direction=np.where(effect < 0, -1, 1), effect=effect)
        table = table[["code", "influence", "direction", "effect", "favours", "role", "answers"]]
        return table.sort_values("influence", ascending=False, kind="stable", ignore_index=True)

    def towards(self, target: Any) -> "Network":
        """With directions that refer to another level; at first it is the last, such as "Yes"."""
        if target not in self.levels:
            raise ValueError(f"target is {target!r:.80}; choose one of {list(self.levels)!r:.300}.")
        return replace(self, target=target)

    def probabilities(self, indicators: pd.DataFrame) -> pd.DataFrame:
        """Each level's chance, for each row; NaN where a code of the blanket is missing."""
        check_indicators(indicators, "indicators")
        if absent := [name for name in self.blanket if name not in indicators.columns]:
            raise ValueError(
                f"indicators lacks the columns {absent!r:.200}. Give it every column in .blanket."
            )
        table = indicators.loc[:, self.blanket]
        chances = self.graph.chances(read_indicators(table, "indicators"))
        chances[table.isna().any(axis=1).to_numpy()] = np.nan
        return pd.DataFrame(chances, indicators.index, list(self.levels))

    def predict(self, indicators: pd.DataFrame) -> "pd.Series[Any]":
        """The likeliest level of the outcome, for each row."""
        chances = self.probabilities(indicators).to_numpy()
        levels = pd.Series(pd.Index(self.levels).take(chances.argmax(axis=1)), indicators.index)
        return levels.where(~np.isnan(chances[:, 0])).rename(self.outcome)

    def what_if(self, codes: Mapping[Any, bool] | None = None) -> "pd.Series[float]":
        """The outcome's chances for an answer known to have (True) or lack (False) some codes."""
        evidence = {}
        for name, state in (codes or {}).items():
            if name not in self.blanket or state not in (0, 1):
                raise ValueError(
                    f"codes sets {name!r:.80} to {state!r:.40}; give True or False "
                    f"for codes in the blanket, {self.blanket!r:.300}."
                )
            evidence[self.blanket.index(name)] = bool(state)
        return pd.Series(self.graph.posterior(evidence), list(self.levels), name=self.outcome)


def fit_network(
    indicators: pd.DataFrame, outcome: Any, *, weights: Any = None, unit: Any = None, seed: int = 0
) -> Network:
    """Learn which 0/1 columns bear on a categorical outcome. Rows with a gap are left out.

    ``unit`` says whose row each is. Each unit is thinned to as many rows as it is worth.
    """
    check_indicators(indicators, "indicators")
    check_count("seed", seed, 0)
    values = align(outcome, indicators.index, "outcome")
    name = "outcome" if values.name is None else str(values.name)
    scale = read_scale(values, name)
    name += " (outcome)" * (name in indicators.columns)
    categories = as_categories(values, scale)
    numbers = factorize_labels(categories)[0]
    known = numbers >= 0
    dependence = unit_repeats(unit, indicators.index).take(known).dependence(numbers[known])
    if not dependence.independent:
        known[np.flatnonzero(known)] = dependence.thinned()
        categories = categories.convert_dtypes().where(known)
    cases, levels, kept = _read_cases(indicators, categories, weights)

    cells = np.full(len(indicators), -1)
    cells[kept] = cases.levels * len(levels) + _cross_validate(cases, seed)
    counts = np.bincount(cells[kept], cases.weights, len(levels) ** 2).reshape(len(levels), -1)
    members = find_blanket(cases, "Learning the network…", FOLDS / (FOLDS + 1))
    inside = cases._replace(codes=cases.codes[:, members])
    graph, blanket = learn_graph(inside), indicators.columns[members].tolist()
    sway, effects = _influence(graph, inside, blanket, levels)
    nodes = [*blanket, name]
    arrows = [(nodes[one], nodes[node]) for node, each in enumerate(graph.parents) for one in each]
    accuracy, baseline = np.trace(counts) / counts.sum(), counts.sum(axis=1).max() / counts.sum()
    return Network(
        outcome=name,
        levels=levels,
        target=levels[-1],
        blanket=blanket,
        graph=graph,
        edges=pd.DataFrame(arrows, columns=["source", "target"]),
        sway=sway,
        effects=effects,
        confusion=pd.DataFrame(
            counts.round().astype(int) if weights is None else counts,
            pd.Index(levels, name="actual"),
            pd.Index(levels, name="predicted"),
        ),
        cells=cells,
        accuracy=float(accuracy),
        baseline=float(baseline),
        n_rows=len(cases.levels),
        notes=_notes(indicators, cases, len(members), beats(accuracy, baseline, len(cases.levels)))
        + (scale.code_notes if scale.is_numeric else ())
        + dependence.notes,
    )


def _read_cases(
    indicators: pd.DataFrame, outcome: "pd.Series[Any]", weights: Any
) -> tuple[Cases, tuple[Any, ...], Bools]:
    if not 0 < indicators.shape[1] <= MOST_COLUMNS:
        raise ValueError(
            f"indicators has {indicators.shape[1]:,} columns; "
            f"give 1 to {MOST_COLUMNS:,} codes or terms."
        )
    codes = read_indicators(indicators, "indicators")
    weight = np.ones(len(codes)) if weights is None else check_weights(weights, indicators.index)
    numbers, levels = factorize_labels(outcome)
    kept = (numbers >= 0) & indicators.notna().all(axis=1).to_numpy() & (weight > 0)
    if kept.sum() < FEWEST_ROWS:
        raise ValueError(
            f"Only {kept.sum()} rows have both an outcome and all of their indicators. "
            f"Give at least {FEWEST_ROWS}; a network needs some hundreds to find much."
        )
    present, numbers = np.unique(numbers[kept], return_inverse=True)
    levels = levels[present]
    if len(levels) == 1:
        raise ValueError(
            f"outcome is {levels.tolist()[0]!r:.80} in every row. Choose a column that varies."
        )
    if len(levels) > MOST_LEVELS:
        raise ValueError(
            f"outcome has {len(levels):,} different values, and a network takes {MOST_LEVELS} "
            "categories at most. Group them first, for example with pandas.qcut."
        )
    cases = Cases(codes[kept], numbers, len(levels), weight[kept] / weight[kept].mean())
    return cases, tuple(levels.tolist()), kept


def _cross_validate(cases: Cases, seed: int) -> Ints:
    """The level predicted for each row by a network that never saw it."""
    folds = deal_folds(cases.levels, seed)
    predicted = np.empty(len(folds), np.intp)
    for fold in range(FOLDS):
        train, held = cases.take(folds != fold), folds == fold
        members = find_blanket(train, "Testing the network…", fold / (FOLDS + 1))
        graph = learn_graph(train._replace(codes=train.codes[:, members]))
        predicted[held] = graph.joint(cases.codes[held][:, members]).argmax(axis=1)
    return predicted


def _influence(
    graph: Graph, cases: Cases, blanket: list[Any], levels: tuple[Any, ...]
) -> tuple[pd.DataFrame, Floats]:
    """How far switching each code moves the outcome's chances, with the other codes as they are.

    A row counts as far as the code could go either way in it, so that a combination that never
    occurs, such as two codes that exclude each other, has no say.
    """
    _, firsts, which = np.unique(patterns_of(cases.codes), return_index=True, return_inverse=True)
    patterns, weights = cases.codes[firsts], np.bincount(which, cases.weights)
    rows, effects = [], np.zeros((len(blanket), len(levels)))
    for node, name in enumerate(blanket):
        off, on = (graph.joint(_with(patterns, node, state)) for state in (False, True))
        chance_off, chance_on = off.sum(axis=1), on.sum(axis=1)
        change = on / chance_on[:, None] - off / chance_off[:, None]
        say = weights * chance_on * chance_off / (chance_on + chance_off) ** 2
        effects[node] = np.average(change, axis=0, weights=say)
        size = np.average(np.abs(change).sum(axis=1), weights=say)
        favoured, answers = levels[effects[node].argmax()], cases.codes[:, node].sum()
        rows.append((name, size, favoured, _role(graph, node), answers))
    table = pd.DataFrame(rows, columns=["code", "influence", "favours", "role", "answers"])
    return table.assign(influence=100 * table["influence"] / table["influence"].mean()), effects


def _with(codes: Bools, column: int, state: bool) -> Bools:
    changed = codes.copy()
    changed[:, column] = state
    return changed


def _role(graph: Graph, node: int) -> str:
    if node in graph.parents[-1]:
        return "parent"
    return "child" if len(graph.parents) - 1 in graph.parents[node] else "other parent"


def _notes(indicators: pd.DataFrame, cases: Cases, size: int, predicts: bool) -> tuple[str, ...]:
    constant = indicators.columns[np.isin(cases.codes.mean(axis=0), [0, 1])]
    left_out = len(indicators) - len(cases.levels)
    notes = {
        "Nothing here is related to the outcome beyond chance, so the network is empty.": not size,
        "The network shifts the outcome's chances, but predicts it no better than always "
        "choosing the commonest level.": size and not predicts,
        f"The network stops at the {LARGEST_BLANKET} strongest codes or terms.": size
        == LARGEST_BLANKET,
        f"{left_out:,} rows are left out, for a missing value or a weight of 0.": left_out,
        f"The same in every row, so left out: {', '.join(map(str, constant)):.300}.": len(constant),
    }
    return tuple(note for note, applies in notes.items() if applies)
