"""The Codes panel's actions that take in a coded column, or a colleague's work."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd

from termlens.analyses.codes.edits import codebook_edit
from termlens.analyses.codes.joining import Incoming, joined, read_incoming
from termlens.analyses.codes.results import answer_keys
from termlens.analyses.codes.views import CodesOptions
from termlens.coding.answers import AnswerKeys
from termlens.coding.assignment import import_column
from termlens.coding.codebook_file import LARGEST_FILE
from termlens.coding.merging import Preference, Side, conflict_table
from termlens.core.sheets import read_bytes
from termlens.engine.messages import action
from termlens.engine.panel import Panel


class Importing(Panel[CodesOptions]):
    _incoming: Incoming | None = None  # a file whose conflicts are being asked about

    def import_codes(self, path: str | PathLike[str], prefer: Preference = None) -> pd.DataFrame:
        """Join the codes and decisions in a colleague's file with the explorer's.

        Parameters
        ----------
        path : str or path
            A codebook or a project file.
        prefer : {"ours", "theirs"} or dict, optional
            Who wins all conflicts, or each by its key. By default the explorer's own work does.

        Returns
        -------
        DataFrame
            The conflicts, as from ``Codebook.conflicts``.

        Examples
        --------
        >>> from termlens import Codebook, explorer
        >>> Codebook({"Price": "cost*"}).write("example_codes.json")
        >>> ex = explorer(["Rude staff", "It costs a lot"])
        >>> conflicts = ex.panels.codes.import_codes("example_codes.json")
        >>> ex.codebook.names, len(conflicts)
        (['Price'], 0)
        """
        now, data = self.workspace.snapshot(), read_bytes(path, LARGEST_FILE)
        incoming = read_incoming(Path(path).name, data, now.state.text)
        conflicts = conflict_table(incoming.conflicts(now), answer_keys(now))
        self._join(incoming, answer_keys(now), prefer)
        return conflicts

    @action(edits=True, slow=True)
    def import_column(self, column: str) -> str:
        """Gives a warning for the reader, or nothing."""
        now = self.workspace.snapshot()
        keys, codes, before = answer_keys(now), now.state.table.column(column), now.state.codebook
        imported, warning = import_column(before, keys, codes)
        edit = codebook_edit(lambda book: import_column(book, keys, codes)[0], (before, imported))
        self.workspace.edit(f"Import the codes in {column}", edit)
        return warning

    @action(edits=True, slow=True)
    def import_codebook(self, name: str, data: bytes) -> str:
        """Join a codebook or a project's codes with these, and say what came in.

        If they conflict, nothing changes until ``finish_import``.
        """
        self._ask(read_incoming(name, data, self.workspace.state.text))
        return self.finish_import()

    @action(edits=True, slow=True)
    def settle(self, side: Side, key: str | None = None) -> None:
        """Choose a side in one of the conflicts, or in all that are still open."""
        if (incoming := self._incoming) is None:
            return
        if key is None:
            conflicts = incoming.conflicts(self.workspace.snapshot())
            sides = {each.key: side for each in conflicts} | incoming.sides
        else:
            sides = incoming.sides | {key: side}
        self._ask(replace(incoming, sides=sides))

    @action(edits=True, slow=True)
    def finish_import(self) -> str:
        """Gives nothing, and changes nothing, while a conflict is open."""
        now, incoming = self.workspace.snapshot(), self._incoming
        if incoming is None or incoming.question != now.state.text:
            return ""
        if any(each.key not in incoming.sides for each in incoming.conflicts(now)):
            return ""
        keys, before = answer_keys(now), now.state.codebook
        self._join(incoming, keys, incoming.sides)
        self._ask(None)
        return incoming.outcome(keys, before, self.workspace.state.codebook)

    @action(edits=True)
    def cancel_import(self) -> None:
        self._ask(None)

    def _join(self, incoming: Incoming, keys: AnswerKeys, prefer: Preference) -> None:
        edit = codebook_edit(lambda book: joined(keys, book, incoming.codebook, prefer)[0])
        self.workspace.edit(f"Import the codebook {incoming.name}", edit)

    def _ask(self, incoming: Incoming | None) -> None:
        self._incoming = incoming
        self._redraw()
