"""Score new rows with an exploration's word lists and models, fitting nothing."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from termlens.analyses.drivers import outputs as drivers
from termlens.analyses.drivers import results as driver_results
from termlens.analyses.topics import outputs as topics
from termlens.analyses.topics import results as topic_results
from termlens.analyses.topics.settings import KeptClusters
from termlens.engine.cache import Snapshot
from termlens.engine.state import ROLES, State
from termlens.engine.table import Table, as_frame
from termlens.export.results import COLUMNS, Results, joined, warn_of
from termlens.sentiment.lexicon import Lexicon
from termlens.tables.names import same_name

NO_CLUSTERS = "not clustered"


@dataclass(frozen=True)
class Replay:
    """Scores each row on its own, so a table gives the same results whole or in any pieces.

    It holds no row of the table that it was made on, and can be sent to another machine.
    """

    state: State  # its table has no rows, and names the columns that scoring reads
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @staticmethod
    def of(results: Results) -> "Replay":
        """With the models that ``to_frame`` would use, fitted now if they have not been yet."""
        state, now = results.state, results.now
        warn_of(results.columns()[1])
        with suppress(ValueError):  # the warning has said why
            state = drivers.keep(state, now)
        with suppress(ValueError):
            state = topics.keep(state, now) if topics.in_use(now) else state
        return Replay.stored(Results(state, results.cache))

    @staticmethod
    def stored(results: Results) -> "Replay":
        """With only the models that the state already holds."""
        state, now = results.state, results.now
        model, themes = driver_results.kept(now), topic_results.kept(now)
        controls = model.findings.model.covariate_names if model else []
        read = dict.fromkeys(filter(None, [state.text, state.id, *controls]))
        clusters = state.topics.kept_clusters
        if themes and not clusters:  # or each piece would get clusters of its own
            clusters = KeptClusters(np.zeros((1, len(themes.model))), (NO_CLUSTERS,), ((),))
        unused: dict[str, Any] = dict.fromkeys(set(ROLES) - {"text", "id"})
        return Replay(
            replace(
                state,
                **unused,
                table=Table(pd.DataFrame(), tuple(read)),
                questions=(),
                lexicon=Lexicon() if results.withheld() else state.lexicon,
                # The language is judged once, since pieces of a table could be judged differently.
                sentiment=replace(state.sentiment, check_language=False),
                drivers=replace(state.drivers, kept=model),
                topics=replace(state.topics, kept=themes, kept_clusters=clusters, saved=False),
            )
        )

    def __call__(self, frame: pd.DataFrame, text: str | None = None) -> pd.DataFrame:
        """``text`` names the column to read, if that is not named as it was."""
        # A table with no rows still gets every column, from one blank row.
        rows = frame if len(frame) else frame.reset_index(drop=True).reindex([0])
        now = Snapshot(self._state_on(Table.of(rows), text))
        added = pd.concat([columns(now) for columns in COLUMNS.values()], axis="columns")
        if (clusters := self.state.topics.kept_clusters) and clusters.names == (NO_CLUSTERS,):
            added = added.drop(columns="cluster")
        return joined(frame, added.iloc[: len(frame)])

    def _state_on(self, table: Table, text: str | None) -> State:
        state = self.state
        if text is None and same_name(state.text, table.columns) is None:
            raise ValueError(
                f"The text was in the column {state.text!r}, which this table lacks. Name its "
                f"column with text=, from {', '.join(map(repr, table.columns[:20]))}."
            )
        found = {name: same_name(name, table.columns) for name in state.table.columns}
        found[state.text] = table.check("text", state.text if text is None else text)
        read = {name: table.column(there).array for name, there in found.items() if there}
        known_id = state.id if state.id in read else None
        return replace(state, table=Table.of(pd.DataFrame(read)), id=known_id)

    def __dask_tokenize__(self) -> str:
        return self.token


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
