"""A Bayesian network as plain tables. pyAgrum learns its arrows and answers what-if questions."""

import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from termlens.coding.blanket import Cases
from termlens.core.arrays import Bools, Floats, Ints
from termlens.core.errors import Unavailable

MOST_PARENTS = 6
PRIOR_ROWS = 1.0  # added to each row of a table, spread as the node's values are overall


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes are numbered: the codes, and last the outcome.

    A node's table has an axis for each of its ``parents``, in order, and then one for itself.
    """

    parents: tuple[tuple[int, ...], ...]
    tables: tuple[Floats, ...]

    def joint(self, codes: Bools) -> Floats:
        """Rows by levels: the chance of each row's codes together with each outcome."""
        n_levels = self.tables[-1].shape[-1]
        states = [*codes.T.astype(np.intp)[:, :, None], np.arange(n_levels)[None, :]]
        joint = np.ones((len(codes), n_levels))
        for node, (parents, table) in enumerate(zip(self.parents, self.tables, strict=True)):
            joint *= table[tuple(states[each] for each in (*parents, node))]
        return joint

    def chances(self, codes: Bools) -> Floats:
        joint = self.joint(codes)
        return np.asarray(joint / joint.sum(axis=1, keepdims=True))

    def posterior(self, evidence: dict[int, bool]) -> Floats:
        """The outcome's chances when only some codes are known."""
        gum = _pyagrum()
        network = _nodes([table.shape[-1] for table in self.tables])
        for node, (parents, table) in enumerate(zip(self.parents, self.tables, strict=True)):
            for parent in reversed(parents):  # pyAgrum's first parent varies fastest
                network.addArc(parent, node)
            network.cpt(node).fillWith(table.ravel().tolist())
        inference = gum.VariableElimination(network)
        inference.setEvidence({node: int(state) for node, state in evidence.items()})
        return np.array(inference.posterior(len(self.tables) - 1).tolist())


def learn_graph(cases: Cases) -> Graph:
    """The network over all of the codes in ``cases``, which are the outcome's blanket."""
    sizes = [*[2] * cases.codes.shape[1], cases.n_levels]
    states = np.column_stack([cases.codes, cases.levels]).astype(np.intp)
    cells, which = np.unique(np.ravel_multi_index(tuple(states.T), sizes), return_inverse=True)
    states, weights = (
        np.column_stack(np.unravel_index(cells, sizes)),
        np.bincount(which, cases.weights),
    )
    # Unequal weights carry less evidence than their sum suggests (Kish's effective size).
    rows: Floats = weights * cases.weights.sum() / (cases.weights**2).sum()
    parents = _learn_arrows(states, rows, sizes) if len(sizes) > 1 else ((),)
    tables = [_table(states, rows, sizes, [*each, node]) for node, each in enumerate(parents)]
    return Graph(parents, tuple(tables))


def _learn_arrows(states: Ints, weights: Floats, sizes: list[int]) -> tuple[tuple[int, ...], ...]:
    """Hill-climb on the K2 score from three starts, since one can stall with arrows reversed."""
    gum = _pyagrum()
    nodes, outcome = _nodes(sizes), len(sizes) - 1
    learner = gum.BNLearner(
        pd.DataFrame(states, columns=list(map(_name, range(len(sizes))))), nodes
    )
    learner.setNumberOfThreads(1)
    for row, weight in enumerate(weights.tolist()):
        learner.setRecordWeight(row, weight)
    learner.useMIIC()
    found = learner.learnDAG()
    learner.useScoreK2()
    learner.useGreedyHillClimbing()
    learner.setMaxIndegree(MOST_PARENTS)
    star = nodes.dag()
    for code in range(outcome):
        star.addArc(outcome, code)

    def climb(start: Any) -> Any:
        learner.setInitialDAG(start)
        return _linked(learner.learnDAG(), outcome)

    def score(dag: Any) -> float:
        families = [[*map(_name, [node, *sorted(dag.parents(node))])] for node in range(len(sizes))]
        return float(round(sum(learner.score(node, parents) for node, *parents in families), 6))

    fits = all(len(found.parents(node)) <= MOST_PARENTS for node in found.nodes())
    best = max(map(climb, [*[found] * fits, nodes.dag(), star]), key=score)
    return tuple(tuple(sorted(best.parents(node))) for node in range(len(sizes)))


def _linked(dag: Any, outcome: int) -> Any:
    """Join to the outcome any code that the search left outside its blanket."""
    for code in range(outcome):
        near = dag.parents(outcome) | dag.children(outcome)
        if code not in near and not dag.children(code) & dag.children(outcome):
            dag.addArc(
                *((code, outcome) if dag.hasDirectedPath(code, outcome) else (outcome, code))
            )
    return dag


def _table(states: Ints, weights: Floats, sizes: list[int], family: list[int]) -> Floats:
    counts = np.zeros([sizes[node] for node in family])
    np.add.at(counts, tuple(states[:, family].T), weights)
    overall = counts.reshape(-1, counts.shape[-1]).sum(axis=0) + 1e-3
    counts += PRIOR_ROWS * overall / overall.sum()
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))


@cache
def _pyagrum() -> Any:
    """Its bindings warn as they load, and crash the process where warnings are errors."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "builtin type .* has no __module__", DeprecationWarning)
        try:
            import pyagrum
        except ImportError as error:
            raise Unavailable(
                "The network needs the pyAgrum library, which is not installed. It has no release "
                "for Windows on ARM, where a Python for x64 is needed instead. "
                "Elsewhere, run: pip install pyagrum"
            ) from error
    return pyagrum


def _nodes(sizes: list[int]) -> Any:
    """A pyAgrum network with no arrows. Users' names stay out of it, as it parses names."""
    gum = _pyagrum()
    network = gum.BayesNet()
    for node, size in enumerate(sizes):
        network.add(gum.LabelizedVariable(_name(node), "", size))
    return network


def _name(node: int) -> str:
    return f"n{node}"
