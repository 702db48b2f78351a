"""The explorer: every panel over one workspace, and its face in Python."""

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import pandas as pd
import traitlets

from termlens.analyses.drivers.results import drivers
from termlens.analyses.overview.findings import findings_table
from termlens.analyses.sentiment.results import sentiment
from termlens.analyses.topics.results import topics
from termlens.coding.codebook import Codebook
from termlens.core.saving import check_suffix, replacing
from termlens.engine.hosts import has_reader, is_app
from termlens.engine.panel import NoOptions, Panel
from termlens.engine.selection import selected_rows
from termlens.engine.state import CODEBOOK, SELECTION, State, with_rules
from termlens.project.autosave import Autosave
from termlens.project.opening import check_role, given_lexicon
from termlens.project.starting import start, turn_on
from termlens.sentiment.lexicon import Lexicon
from termlens.sentiment.scores import SentimentScores
from termlens.text.meaning.choice import Meaning
from termlens.text.non_answers import listed
from termlens.text.rules import as_rules
from termlens.widgets.documents import DocumentsPanel
from termlens.widgets.filters import FiltersPanel
from termlens.widgets.open_table import OpenTablePanel
from termlens.widgets.project import ProjectPanel
from termlens.widgets.share import SharePanel
from termlens.widgets.summary import summary_bundle
from termlens.widgets.toolbar import ToolbarPanel

if TYPE_CHECKING:
    from termlens.drivers.result import TermSelection
    from termlens.export.results import Results
    from termlens.text.vectorizer import Vectorizer
    from termlens.topics.results import Topics

Value = TypeVar("Value")


class Panels(SimpleNamespace):
    """Each is a widget that can be shown alone or in any layout, and stays in step."""


class StateTrait(traitlets.TraitType[Value, Value], Generic[Value]):
    """A trait whose value lives in the workspace's state, so that there is no second copy."""

    @property
    def field(self) -> str:
        return str(self.name)

    def present(self, stored: Any) -> Any:
        return stored

    def store(self, state: State, value: Any) -> State:
        return replace(state, **{self.field: value})

    def get(self, obj: Any, cls: Any = None) -> Value:
        stored = getattr(obj.workspace.state, self.field)
        told = obj._telling.get(self.name)
        value: Value = told[1] if told and told[0] is stored else self.present(stored)
        return value

    def set(self, obj: Any, value: Value) -> None:
        if self.field in SELECTION:
            obj.workspace.select(**{self.field: value})
        else:
            obj.workspace.edit(
                f"Set the {self.name} from Python", lambda state: self.store(state, value)
            )

    def instance_init(self, obj: Any) -> None:
        pass


class RoleTrait(StateTrait[str | None]):
    def store(self, state: State, value: Any) -> State:
        name = None if value is None else check_role(state.table, self.field, value)
        return super().store(state, name)


class LexiconTrait(StateTrait[Lexicon]):
    """It may be set to the name of a built-in lexicon."""

    def store(self, state: State, value: Any) -> State:
        return super().store(state, given_lexicon(value))


class CodebookTrait(StateTrait[Codebook]):
    """Each question has its own."""

    def store(self, state: State, value: Any) -> State:
        if not isinstance(value, Codebook):
            raise TypeError(f"codebook is {value!r:.80}; give a termlens.Codebook.")
        return CODEBOOK.set_with_followers(state, value)


class NonAnswersTrait(StateTrait[Any]):
    """It reads as a list, and may be set to a list, "default" or None."""

    def get(self, obj: Any, cls: Any = None) -> list[str]:
        return list(listed(super().get(obj, cls), obj.workspace.state.language))


class VectorizerTrait(StateTrait["Vectorizer"]):
    """The state keeps only the parameters, so each read gives a new, unfitted ``Vectorizer``."""

    @property
    def field(self) -> str:
        return "terms"

    def present(self, stored: Any) -> "Vectorizer":
        from termlens.text.vectorizer import Vectorizer

        return Vectorizer(**vars(replace(stored)))

    def store(self, state: State, value: Any) -> State:
        if value is None:
            raise TypeError("vectorizer is None; give a termlens.Vectorizer.")
        return with_rules(state, as_rules(value))


class Explorer(Panel[NoOptions]):
    """Made by ``explorer``. Its traits change from Python and on screen alike."""

    name = "explorer"

    lexicon = LexiconTrait()
    vectorizer = VectorizerTrait()
    non_answers = NonAnswersTrait()
    codebook = CodebookTrait()
    outcome = RoleTrait()
    term = StateTrait[str | None]()
    feature = StateTrait[str | None]()
    text = StateTrait[str]()
    date = RoleTrait()
    by = RoleTrait()
    weight = RoleTrait()
    rating = RoleTrait()
    unit = RoleTrait()

    def __init__(self, autosave: Autosave) -> None:
        workspace = autosave.workspace
        workspace.select(as_of=time.monotonic())
        self._announced, self._announcing = workspace.state, threading.Lock()
        self._telling: dict[str, tuple[Any, Any]] = {}
        own = (DocumentsPanel, ToolbarPanel, FiltersPanel, OpenTablePanel, SharePanel)
        named = (path for analysis in workspace.state.analyses for path in analysis.panels)
        panels: list[Any] = [kind(workspace) for kind in (*own, *map(resolve_name, named))]
        panels.append(ProjectPanel(autosave))
        self.panels = Panels(**{each.name: each for each in panels})
        super().__init__(workspace)
        peers = {name: f"anywidget:{panel.model_id}" for name, panel in vars(self.panels).items()}
        for panel in (self, *vars(self.panels).values()):
            panel.peers = peers

    @property
    def sentiment(self) -> SentimentScores:
        """The current scores: about ``feature`` if one is chosen."""
        return self.workspace.final(sentiment)

    @property
    def drivers(self) -> "TermSelection":
        return self.workspace.final(drivers)

    @property
    def topics(self) -> "Topics":
        return self.workspace.final(topics)

    @property
    def findings(self) -> pd.DataFrame:
        """The Overview's sentences about the selected documents, the most important first."""
        return self.workspace.final(findings_table)

    @property
    def selected(self) -> pd.DataFrame:
        """All rows that match the term, the feature and the filters."""
        return self.workspace.final(lambda now: now.state.table.frame[selected_rows(now)])

    def to_frame(self) -> pd.DataFrame:
        """Every row, with ``sentiment`` and any ``prediction``, topics and codes added."""
        with self._results() as results:
            return results.to_frame()

    def apply(self, new_df: Any, text: Hashable | None = None) -> Any:
        """As ``to_frame`` for other rows, fitting nothing on them. A Dask DataFrame stays lazy.

        ``text`` names their column of text, if it is not named as this table's is.
        """
        from termlens.export.replay import apply

        with self._results() as results:
            return apply(results, new_df, text)

    def to_script(self) -> str:
        """Python source that gives the same numbers with no widget."""
        from termlens.export.script import script

        with self._results() as results:
            return script(results)

    def to_html(
        self, path: str | PathLike[str], title: str | None = None, *, passages: bool = True
    ) -> None:
        """Write an offline report. ``passages=False`` leaves out all quotations."""
        from termlens.export.report.page import write_html

        check_suffix(path, ".html", ".htm")
        with replacing(path) as file, self._results() as results:
            write_html(results, file, title, passages)

    def to_pptx(
        self,
        path: str | PathLike[str],
        title: str | None = None,
        template: str | PathLike[str] | None = None,
        passages: bool = True,
    ) -> None:
        """Write the report as a PowerPoint deck, with charts that can be edited.

        Parameters
        ----------
        path : a name that ends in .pptx.
        title : for the first slide. By default it is the report's.
        template : a .pptx or .potx file, whose layouts and theme are used and whose slides are not.
        passages : False leaves out all quotations.
        """
        from termlens.export.deck.slides import write_deck

        check_suffix(path, ".pptx")
        with replacing(path) as file, self._results() as results:
            write_deck(results, file, title, passages, template)

    def to_excel(
        self, path: str | PathLike[str], title: str | None = None, *, passages: bool = True
    ) -> None:
        """Write a workbook. ``passages=False`` leaves out quotations and the documents' text."""
        from termlens.export.excel import write_excel

        check_suffix(path, ".xlsx")
        with replacing(path) as file, self._results() as results:
            write_excel(results, file, title, passages)

    def undo(self) -> None:
        self.workspace.undo()

    def redo(self) -> None:
        self.workspace.redo()

    def save(self, path: str | PathLike[str]) -> None:
        """Write a project file: roles, word lists, codes and the models in use, but no document.

        An earlier project at ``path`` is replaced; any other file is refused.
        """
        self.panels.project.autosave.save(path)

    def close(self) -> None:
        """Remove the explorer and its panels from the page, and free their memory."""
        if "panels" in vars(self):
            self.workspace.close()
            for panel in vars(self.panels).values():
                panel.close()
        super().close()

    @contextmanager
    def _results(self) -> Iterator["Results"]:
        yield self.panels.share.results()
        self.workspace.record_fits()

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs)
        if has_reader():
            self.panels.toolbar.show()
            self.panels.documents.show(then=self.panels.overview.show)  # the documents come first
        if is_app():  # nobody saves its output, and the page can load while the text is read
            return data, metadata
        return data | summary_bundle(self.workspace.snapshot()), metadata

    def _state_changed(self) -> None:
        """Tell observers. This listener is the last, so one that fails holds no panel back."""
        with self._announcing:
            old, new = self._announced, self.workspace.state
            self._announced = new
        for name, trait in self.traits().items():
            if isinstance(trait, StateTrait) and self._is_observed(name):
                before, after = getattr(old, trait.field), getattr(new, trait.field)
                if before is not after and before != after:
                    self._tell(name, trait, before, after)

    def _tell(self, name: str, trait: StateTrait[Any], before: Any, after: Any) -> None:
        """While observers run, the trait reads as the very object they got, as ``link`` checks."""
        value = trait.present(after)
        self._telling[name] = after, value
        try:
            self._notify_trait(name, trait.present(before), value)
        finally:
            self._telling.pop(name, None)

    def _is_observed(self, name: str) -> bool:
        watchers: dict[Any, dict[Any, list[Callable[..., Any]]]] = self._trait_notifiers
        return any(any(watchers.get(key, {}).values()) for key in (name, traitlets.All))


def explorer(
    df: Any,
    text: Hashable | list[Hashable] | None = None,
    *,
    outcome: Hashable | None = None,
    date: Hashable | None = None,
    by: Hashable | None = None,
    weight: Hashable | None = None,
    id: Hashable | None = None,
    rating: Hashable | None = None,
    unit: Hashable | None = None,
    language: str | None = None,
    lexicon: Lexicon | str | None = None,
    meaning: Meaning = None,
    project: str | PathLike[str] | None = None,
    columns: Iterable[Hashable] | None = None,
    editable: bool = True,
) -> Explorer:
    """Explore the text in a pandas, Polars or Arrow table: ``display(explorer(df))``.

    Parameters
    ----------
    text : the column of text, or several, each a question of its own. By default, the one that
        looks most like free text.
    outcome, date, by, weight, rating : the columns that terms should explain, that date a row,
        that group rows, that hold survey weights, and that sentiment should agree with.
    id : the column that identifies a row from one delivery of data to the next.
    unit : the column that says whose row each is, such as a respondent, customer or product. Rows
        of one unit are not separate evidence. By default, rows that share an ``id`` are one.
    language : a code such as "en" or "de". By default, the one that the text is found to be in.
    lexicon : a ``Lexicon`` or a built-in's name, such as "finance". By default the language's own.
    meaning : True to read the text with a sentence model, which is downloaded once; or a model's
        name or folder, or an object with ``encode``. By default, as the project has it, or off.
    project : a file that is opened or started, and that has each edit before the edit returns.
        It wins over the other arguments, except those that have changed since it was saved.
    columns : the other columns that the page may show, filter on or export. By default all of
        them, but none in a published app.
    editable : if False, the page can search and filter, but not edit, upload or export rows.
    """
    roles = {
        "outcome": outcome,
        "date": date,
        "by": by,
        "weight": weight,
        "id": id,
        "rating": rating,
        "unit": unit,
    }
    autosave = start(df, text, roles, language, lexicon, project, columns, editable)
    turn_on(autosave, meaning)
    return Explorer(autosave)
