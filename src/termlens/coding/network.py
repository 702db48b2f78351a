"""Which codes or terms bear directly on an outcome, as a Bayesian network."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from termlens.coding.blanket import LARGEST_BLANKET, Cases, find_blanket, patterns_of
from termlens.coding.evaluation import FOLDS, beats, deal_folds
from termlens.coding.graph import Graph, learn_graph
from termlens.core.aliases import Column
from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.dependence import unit_repeats
from termlens.core.indicators import check_indicators, read_indicators
from termlens.core.inputs import align, check_count, check_weights
from termlens.core.labels import factorize_labels
from termlens.tables.scales import as_categories, read_scale

MOST_LEVELS = 30
MOST_COLUMNS = 2_000
FEWEST_ROWS = 10

Name = TypeVar("Name", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Network:
    """The codes that bear directly on an outcome, as a Bayesian network from ``fit_network``.

    Attributes
    ----------
    outcome : str
        The outcome's name.
    levels : tuple
        Its values, in order.
    target : level
        The one that ``influence`` refers to; at first the last, such as "Yes".
    blanket : list
        The outcome's Markov blanket: up to 20 codes that leave the others with nothing to add.
    edges : DataFrame
        Each arrow's ``source`` and ``target``. An arrow is a dependence, and no proof of cause.
    effects : ndarray of float
        The blanket by the levels: the change that each code makes to each level's chance.
    confusion : DataFrame
        Weighted counts, with actual levels as rows and predicted ones as columns.
    accuracy : float
        The share predicted rightly. Like ``confusion``, it is cross-validated, with the search
        for the blanket.
    baseline : float
        The accuracy of always predicting the commonest level.
    n_rows : int
        How many rows were used.
    notes : tuple of str
        What to know, such as how many rows were left out.
    graph, sway, cells
        Internal. ``sway`` is the part of ``influence`` that holds for any target, and ``cells``
        each row's cell of ``confusion``, or -1.

    Examples
    --------
    >>> import pandas as pd
    >>> from termlens import fit_network
    >>> codes = pd.DataFrame({"Fees": ([1] * 4 + [0] * 4) * 20, "App": [1] * 80 + [0] * 80})
    >>> network = fit_network(codes, (["Yes"] * 3 + ["No"] * 5) * 20)
    >>> network.blanket, round(network.accuracy, 2), round(network.baseline, 2)
    (['Fees'], 0.88, 0.62)
    """

    outcome: str
    levels: tuple[Hashable, ...]
    target: Hashable
    blanket: list[Hashable]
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
        """How far each code of the blanket moves the outcome, other codes being equal.

        Returns
        -------
        DataFrame
            A row for each ``code``, strongest first.

            - ``influence``: indexed to an average of 100.
            - ``effect``, ``direction``: the change in the chance of ``target``, and its sign.
            - ``favours``: the level whose chance rises most.
            - ``role``: the outcome's "parent" or "child", or a child's "other parent".
            - ``answers``: how many have the code.

        Examples
        --------
        >>> import pandas as pd
        >>> from termlens import fit_network
        >>> codes = pd.DataFrame({"Fees": ([1] * 4 + [0] * 4) * 20, "App": [1] * 80 + [0] * 80})
        >>> network = fit_network(codes, (["Yes"] * 3 + ["No"] * 5) * 20)
        >>> network.influence[["code", "effect", "favours", "answers"]].round(2)
           code  effect favours  answers
        0  Fees    0.74     Yes       80
        """
        effect = self.effects[:, self.levels.index(self.target)]
        table = self.sway.assign(direction=np.where(effect < 0, -1, 1), effect=effect)
        table = table[["code", "influence", "direction", "effect", "favours", "role", "answers"]]
        return table.sort_values("influence", ascending=False, kind="stable", ignore_index=True)

    def towards(self, target: Hashable) -> Network:
        """Make ``influence`` refer to another level of the outcome.

        Parameters
        ----------
        target : level
            One of ``levels``.

        Returns
        -------
        Network
            A copy with that target.

        Examples
        --------
        >>> import pandas as pd
        >>> from termlens import fit_network
        >>> codes = pd.DataFrame({"Fees": ([1] * 4 + [0] * 4) * 20, "App": [1] * 80 + [0] * 80})
        >>> network = fit_network(codes, (["Yes"] * 3 + ["No"] * 5) * 20)
        >>> network.towards("No").influence[["code", "effect"]].round(2)
           code  effect
        0  Fees   -0.74
        """
        if target not in self.levels:
            raise ValueError(f"target is {target!r:.80}; choose one of {list(self.levels)!r:.300}.")
        return replace(self, target=target)

    def probabilities(self, indicators: pd.DataFrame) -> pd.DataFrame:
        """Give each level's chance, for some rows.

        Parameters
        ----------
        indicators : DataFrame
            With a 0/1 column for each code of the ``blanket``.

        Returns
        -------
        DataFrame
            A column for each level, with the same index. NaN where one of those codes is
            missing.

        Examples
        --------
        >>> import pandas as pd
        >>> from termlens import fit_network
        >>> codes = pd.DataFrame({"Fees": ([1] * 4 + [0] * 4) * 20, "App": [1] * 80 + [0] * 80})
        >>> network = fit_network(codes, (["Yes"] * 3 + ["No"] * 5) * 20)
        >>> network.probabilities(pd.DataFrame({"Fees": [1, 0]})).round(2)
             No   Yes
        0  0.25  0.75
        1  0.99  0.01
        """
        check_indicators(indicators, "indicators")
        if absent := [name for name in self.blanket if name not in indicators.columns]:
            raise ValueError(
                f"indicators lacks the columns {absent!r:.200}. Give it every column in .blanket."
            )
        table = indicators.loc[:, self.blanket]
        chances = self.graph.chances(read_indicators(table, "indicators"))
        chances[table.isna().any(axis=1).to_numpy()] = np.nan
        return pd.DataFrame(chances, indicators.index, list(self.levels))

    def predict(self, indicators: pd.DataFrame) -> pd.Series:
        """Give the likeliest level of the outcome, for some rows.

        Parameters
        ----------
        indicators : DataFrame
            With a 0/1 column for each code of the ``blanket``.

        Returns
        -------
        Series
            With the same index. Missing where one of those codes is.

        Examples
        --------
        >>> import pandas as pd
        >>> from termlens import fit_network
        >>> codes = pd.DataFrame({"Fees": ([1] * 4 + [0] * 4) * 20, "App": [1] * 80 + [0] * 80})
        >>> network = fit_network(codes, (["Yes"] * 3 + ["No"] * 5) * 20)
        >>> network.predict(pd.DataFrame({"Fees": [1, 0]})).tolist()
        ['Yes', 'No']
        """
        chances = self.probabilities(indicators).to_numpy()
        levels = pd.Series(pd.Index(self.levels).take(chances.argmax(axis=1)), indicators.index)
        return levels.where(~np.isnan(chances[:, 0])).rename(self.outcome)

    def what_if(self, codes: Mapping[Name, bool] | None = None) -> pd.Series:
        """Give the outcome's chances for an answer that is known to have or lack some codes.

        Parameters
        ----------
        codes : dict of code to bool, optional
            True or False for some codes of the ``blanket``. The others are free to move with
            them.

        Returns
        -------
        Series of float
            Each level's chance.

        Examples
        --------
        >>> import pandas as pd
        >>> from termlens import fit_network
        >>> codes = pd.DataFrame({"Fees": ([1] * 4 + [0] * 4) * 20, "App": [1] * 80 + [0] * 80})
        >>> network = fit_network(codes, (["Yes"] * 3 + ["No"] * 5) * 20)
        >>> network.what_if({"Fees": True}).round(2).to_dict()
        {'No': 0.25, 'Yes': 0.75}
        """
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
    indicators: pd.DataFrame,
    outcome: Column,
    *,
    weights: Column | None = None,
    unit: Column | None = None,
    seed: int = 0,
) -> Network:
    """Find which codes bear directly on an outcome, and how they depend on each other.

    Parameters
    ----------
    indicators : DataFrame
        Up to 2,000 columns of 0 and 1, as ``Codebook.apply`` gives. Rows with a gap are left
        out.
    outcome : Series or list
        Up to 30 categories. It takes some hundreds of rows to find much.
    weights : Series or list of float, optional
        Survey weights, 0 or more, scaled to average 1. They apply to shares, means and tests;
        counts of documents stay unweighted.
    unit : Series or list, optional
        Whose row each is, such as a respondent. Each unit is thinned to as many rows as it is
        worth.
    seed : int, default 0
        Fixes how rows are dealt into folds.

    Returns
    -------
    Network
        With its ``blanket``, ``influence``, ``what_if`` and cross-validated ``accuracy``.

    Examples
    --------
    >>> from termlens import Codebook, fit_network, sample_data
    >>> df = sample_data()
    >>> codebook = Codebook({"Fees": "fee or fees", "Refunds": "refund*", "Colour": "colour"})
    >>> network = fit_network(codebook.apply(df["text"]), df["churned"])
    >>> network.influence[["code", "effect", "favours"]].round(2)
          code  effect favours
    0     Fees    0.41     Yes
    1  Refunds    0.19     Yes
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
        blanket=[*blanket],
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
    indicators: pd.DataFrame, outcome: pd.Series[Any], weights: Any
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
