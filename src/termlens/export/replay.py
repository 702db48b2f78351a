"""Score new rows with an exploration's word lists and models, fitting nothing."""

import uuid
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from termlens.engine.cache import Snapshot
from termlens.engine.fitting import models, on_its_table, with_models_fitted, without_live_fits
from termlens.engine.sections import handed_over
from termlens.engine.state import ROLES, State
from termlens.engine.table import Table, as_frame
from termlens.export.results import Results, joined, warn_of
from termlens.tables.names import same_name


@dataclass(frozen=True)
class Replay:
    """Scores each row on its own, so a table gives the same results whole or in any pieces.

    It holds no row of the table that it was made on, and can be sent to another machine.
    """

    states: dict[str, State]  # for each question, by the prefix of its columns
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @staticmethod
    def of(results: Results) -> "Replay":
        """With the models that ``to_frame`` would use, fitted now if they have not been yet."""
        results = results.resumed()
        warn_of(results.columns()[1])
        state, cache = without_live_fits(results.state), results.cache
        return Replay.stored(Results(with_models_fitted(state, cache, state.questions), cache))

    @staticmethod
    def stored(results: Results) -> "Replay":
        """With only the models that the state already holds."""
        return Replay({prefix: _frozen(each) for prefix, each in results.by_question()})

    def __call__(self, frame: pd.DataFrame, text: str | None = None) -> pd.DataFrame:
        """``text`` names the column to read, if that is not named as it was."""
        # A table with no rows still gets every column, from one blank row.
        table = Table.of(frame if len(frame) else frame.reset_index(drop=True).reindex([0]))
        parts = []
        for prefix, state in self.states.items():
            if prefix and same_name(state.text, table.columns) is None:
                continue  # another question, which this table need not ask
            now = Snapshot(_on(state, table, None if prefix else text))
            parts += [each.columns(now).add_prefix(prefix) for each in state.analyses]
        return joined(frame, pd.concat(parts, axis="columns").iloc[: len(frame)])

    def __dask_tokenize__(self) -> str:
        return self.token


def _frozen(results: Results) -> State:
    """One question's state, with no rows and with no role but the text and the id."""
    state = on_its_table(results.state, may_refit=False)
    for analysis in state.analyses:
        state = analysis.for_replay(results.now, state)
    for model in models(state):
        state = model.only_frozen(Snapshot(state), state)
    unused: dict[str, Any] = dict.fromkeys(set(ROLES) - {"text", "id"})
    table = Table(pd.DataFrame(), tuple(dict.fromkeys(filter(None, [state.text, state.id]))))
    sections = {key: each for key, each in state.sections.items() if key[1] in (None, state.text)}
    return replace(state, **unused, table=table, questions=(), sections=sections, replaying=True)


def _on(state: State, table: Table, text: str | None) -> State:
    if text is None and same_name(state.text, table.columns) is None:
        raise ValueError(
            f"The text was in the column {state.text!r}, which this table lacks. Name its "
            f"column with text=, from {', '.join(map(repr, table.columns[:20]))}."
        )
    text = table.check("text", state.text if text is None else text)
    sections = handed_over(state.sections, state.text, text)
    known_id = state.id and same_name(state.id, table.columns)
    return replace(state, table=table, text=text, questions=(), id=known_id, sections=sections)


def apply(results: Results, df: Any, text: object = None) -> Any:
    """``df`` with the result columns added: lazily for a Dask DataFrame, or else as pandas."""
    name = None if text is None else str(text)
    if hasattr(type(df), "map_partitions") and df.ndim == 2:
        replay = Replay.of(results)
        return df.map_partitions(replay, text=name, meta=replay(df._meta, name))
    frame = as_frame(df)
    if name is None and isinstance(df, pd.Series | list | tuple):
        name = str(frame.columns[0])
    return Replay.of(results)(frame, name)
