"""The explorer: every panel over one workspace, and its face in Python."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pkgutil import resolve_name
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

import pandas as pd
import traitlets
from ipywidgets import DOMWidget

import termlens
from termlens.analyses.drivers.results import drivers
from termlens.analyses.overview.findings import findings_table
from termlens.analyses.sentiment.results import sentiment
from termlens.analyses.topics.results import topics
from termlens.coding.codebook import Codebook
from termlens.core.aliases import ArrowTable, DaskTable, Table
from termlens.core.saving import check_suffix, replacing
from termlens.core.wording import counted
from termlens.engine.hosts import has_reader, is_app, is_awaited, is_published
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
    from termlens.export.results import Results
    from termlens.text.vectorizer import Vectorizer

Value = TypeVar("Value")

FIRST_DOCUMENTS_SECONDS = 10  # the longest that a published page is held back for them
Given = TypeVar("Given")
Partitioned = TypeVar("Partitioned", bound=DaskTable)


class Panels(SimpleNamespace):
    """An explorer's panels, as ``Explorer.panels`` holds them.

    Each is a widget that can be shown alone or in any layout, and stays in step with the rest.

    Attributes
    ----------
    overview, documents, terms, sentiment, lexicon, features : widget
        The tabs and the list of documents of those names.
    drivers, topics, templates, report : widget
        The other tabs.
    codes : CodesPanel
        It can also import a colleague's codes.
    compare : ComparePanel
        It can also set the shaded periods and the banner.
    toolbar : widget
        The search box, the filters and the menus.

    Examples
    --------
    >>> from termlens import explorer
    >>> import ipywidgets
    >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
    >>> layout = ipywidgets.HBox([ex.panels.sentiment, ex.panels.documents])  # display this
    >>> [panel.name for panel in layout.children]
    ['sentiment', 'documents']
    """

    overview: DOMWidget
    documents: DOMWidget
    terms: DOMWidget
    sentiment: DOMWidget
    lexicon: DOMWidget
    features: DOMWidget
    drivers: DOMWidget
    topics: DOMWidget
    codes: termlens.CodesPanel
    compare: termlens.ComparePanel
    templates: DOMWidget
    report: DOMWidget
    toolbar: DOMWidget

    def __repr__(self) -> str:
        return f"<Panels: {', '.join(Panels.__annotations__)}>"


if TYPE_CHECKING:
    from traitlets import TraitType as _Trait
else:

    class _Trait(traitlets.TraitType, Generic[Value, Given]):
        """``TraitType`` takes no type arguments in traitlets 5.7, which Colab ships."""


class StateTrait(_Trait[Value, Given]):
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

    def set(self, obj: Any, value: Given) -> None:
        if self.field in SELECTION:
            obj.workspace.select(**{self.field: value})
        else:
            obj.workspace.edit(
                f"Set the {self.name} from Python", lambda state: self.store(state, value)
            )

    def instance_init(self, obj: Any) -> None:
        pass


class RoleTrait(StateTrait[str | None, Hashable | None]):
    def store(self, state: State, value: Any) -> State:
        name = None if value is None else check_role(state.table, self.field, value)
        return super().store(state, name)


class LexiconTrait(StateTrait[Lexicon, Lexicon | str]):
    """It may be set to the name of a built-in lexicon."""

    def store(self, state: State, value: Any) -> State:
        return super().store(state, given_lexicon(value))


class CodebookTrait(StateTrait[Codebook, Codebook]):
    """Each question has its own."""

    def store(self, state: State, value: Any) -> State:
        if not isinstance(value, Codebook):
            raise TypeError(f"codebook is {value!r:.80}; give a termlens.Codebook.")
        return CODEBOOK.set_with_followers(state, value)


class NonAnswersTrait(StateTrait[list[str], Iterable[str] | None]):
    """It reads as a list, and may be set to a list, "default" or None."""

    def get(self, obj: Any, cls: Any = None) -> list[str]:
        stored: Any = super().get(obj, cls)
        return list(listed(stored, obj.workspace.state.language))


class VectorizerTrait(
    StateTrait["termlens.Vectorizer", "termlens.Vectorizer | termlens.TermRules"]
):
    """The state keeps only the parameters, so each read gives a new, unfitted ``Vectorizer``."""

    @property
    def field(self) -> str:
        return "terms"

    def present(self, stored: Any) -> Vectorizer:
        from termlens.text.vectorizer import Vectorizer

        return Vectorizer(**vars(replace(stored)))

    def store(self, state: State, value: Any) -> State:
        if value is None:
            raise TypeError("vectorizer is None; give a termlens.Vectorizer.")
        return with_rules(state, as_rules(value))


class Explorer(Panel[NoOptions]):
    """The widget that ``explorer`` makes, and its results in Python.

    Its settings are traits: they change from Python and on screen alike, and work with
    ``observe`` and ``ipywidgets.link``. Results such as ``sentiment`` wait until they are up to
    date. The CSS variable ``--termlens-height`` sets its height. The methods that it inherits
    serve the page, and are internal.

    Attributes
    ----------
    lexicon : Lexicon
        What sentiment is scored with. It also takes a built-in's name.
    vectorizer : Vectorizer
        What counts as a term. Each read gives a new, unfitted one, so assign it to make a
        change.
    non_answers : list of str
        The answers that say nothing. It also takes "default" or None.
    codebook : Codebook
        The codes of the question on screen.
    text : str
        The column of the question on screen.
    outcome, date, by, weight, rating, unit : str or None
        The columns in those roles, as for ``explorer``.
    term : str or None
        The term whose documents are listed.
    feature : str or None
        What sentiment is scored about.
    panels : Panels
        Each panel as a widget of its own.

    Examples
    --------
    >>> from termlens import explorer
    >>> ex = explorer(["The chatbot went in circles", "Lovely staff"])
    >>> ex.lexicon = ex.lexicon.with_sentiment({"went in circles": -60})
    >>> ex.sentiment.scores.round().tolist()
    [-60.0, 75.0]
    """

    name = "explorer"

    lexicon = LexiconTrait(help="The Lexicon in use. It also takes a built-in's name.")
    vectorizer = VectorizerTrait(help="What counts as a term, as a new, unfitted Vectorizer.")
    non_answers = NonAnswersTrait(help='The answers that say nothing. It also takes "default".')
    codebook = CodebookTrait(help="The Codebook of the question on screen.")
    outcome = RoleTrait(help="The column that drivers explain, or None.")
    term = StateTrait[str | None, str | None](help="The term whose documents are listed, or None.")
    feature = StateTrait[str | None, str | None](help="What sentiment is scored about, or None.")
    text = StateTrait[str, str](help="The column of the question on screen.")
    date = RoleTrait(help="The column of dates, or None.")
    by = RoleTrait(help="The column of groups, or None.")
    weight = RoleTrait(help="The column of survey weights, or None.")
    rating = RoleTrait(help="The column that sentiment should agree with, or None.")
    unit = RoleTrait(help="The column that says whose row each is, or None.")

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
        self.panels.overview.comes_after = self.panels.documents
        super().__init__(workspace)
        peers = {name: f"anywidget:{panel.model_id}" for name, panel in vars(self.panels).items()}
        for panel in (self, *vars(self.panels).values()):
            panel.peers = peers

    def __repr__(self) -> str:
        state = self.workspace.state
        return f"<Explorer: {state.text!r}, {counted(len(state.table), 'row')}>"

    @property
    def sentiment(self) -> SentimentScores:
        """The scores of every row, under the present lexicon.

        Returns
        -------
        SentimentScores
            About ``feature``, if one is chosen.

        Examples
        --------
        >>> from termlens import explorer
        >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
        >>> ex.sentiment.scores.round().tolist()
        [75.0, -79.0, -32.0]
        """
        return self.workspace.final(sentiment)

    @property
    def drivers(self) -> termlens.TermSelection:
        """The model of the ``outcome``, as the Drivers panel has it. It is fitted if need be.

        Returns
        -------
        TermSelection
            Its candidates are your codes, or with none the 1,000 commonest terms, and ``by`` is
            controlled for, unless the panel says otherwise. With no outcome, ValueError is
            raised.

        Examples
        --------
        >>> from termlens import explorer, sample_data
        >>> ex = explorer(sample_data(), outcome="churned")
        >>> ex.drivers.drivers[["term", "documents", "odds_ratio"]].head(3).round(1)
               term  documents  odds_ratio
        0      fee·         69         4.4
        1  charged·         43         5.2
        2      get·         94         3.1
        """
        return self.workspace.final(drivers)

    @property
    def topics(self) -> termlens.Topics:
        """The topics, as the Topics panel has them. They are found if need be.

        Returns
        -------
        Topics
            With the names that you gave them.

        Examples
        --------
        >>> from termlens import explorer, sample_data
        >>> explorer(sample_data()).topics.names[:3]
        ['premium, plan, care', 'made, purchase, prepaid', 'driver, delivery, dropped']
        """
        return self.workspace.final(topics)

    @property
    def findings(self) -> pd.DataFrame:
        """The Overview's sentences about the selected documents.

        Returns
        -------
        DataFrame
            Up to ten rows, the most important first.

            - ``kind``: "size", "sentiment", "group", "change", "driver" or "template".
            - ``sentence``, ``theme``: what was found, and about which theme.
            - ``documents``: how many it rests on.
            - ``q_value``: its false discovery rate, where it was tested.

        Examples
        --------
        >>> import textwrap
        >>> from termlens import Codebook, explorer, sample_data
        >>> ex = explorer(sample_data(), by="region")
        >>> ex.codebook = Codebook({"Delivery": "deliver* or courier", "Price": "price*"})
        >>> print(textwrap.fill(ex.findings.query("kind == 'group'")["sentence"].iloc[0]))
        “Delivery” is nearly three times as common for North (40.4%) as
        elsewhere (16%).
        """
        return self.workspace.final(findings_table)

    @property
    def selected(self) -> pd.DataFrame:
        """The rows that match the term, the feature, the search and the filters.

        Returns
        -------
        DataFrame
            All of them, not only the page on screen, with the table's own index and columns.

        Examples
        --------
        >>> from termlens import explorer
        >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
        >>> ex.term = "staff"
        >>> ex.selected
                   text
        0  Lovely staff
        1    Rude staff
        """
        return self.workspace.final(lambda now: now.state.table.frame[selected_rows(now)])

    def to_frame(self) -> pd.DataFrame:
        """Give every row, with a column for each result, whatever is selected.

        A column of yours whose name a result takes gains "_original". A result that cannot be
        had is left out, with an ``ExportWarning``.

        Returns
        -------
        DataFrame
            The table, and these columns. Those of other questions start with their name, as in
            "Q2: sentiment".

            - ``sentiment``: from -100 to 100; NaN where nothing was found.
            - ``sentiment_<feature>``, ``category_<name>``: for saved features, and categories.
            - ``prediction``: with an outcome, the probability of the target or the number.
            - ``topic_1``..., ``topic``, ``cluster``: once topics have been looked at.
            - ``codes``, ``code_source``, ``code: <name>``: an answer's codes, who gave them,
              and 0 or 1 for each.
            - ``language``: in a column of mixed languages.

        Examples
        --------
        >>> from termlens import Codebook, explorer
        >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
        >>> ex.codebook = Codebook({"Staff": "staff"})
        >>> ex.to_frame()[["text", "sentiment", "code: Staff"]].round()
                       text  sentiment  code: Staff
        0      Lovely staff       75.0            1
        1        Rude staff      -79.0            1
        2  The bus was late      -32.0            0
        """
        with self._results() as results:
            return results.to_frame()

    @overload
    def apply(
        self, new_df: pd.DataFrame | pd.Series | Sequence[object], text: Hashable | None = None
    ) -> pd.DataFrame: ...
    @overload
    def apply(self, new_df: Partitioned, text: Hashable | None = None) -> Partitioned: ...
    @overload
    def apply(self, new_df: ArrowTable, text: Hashable | None = None) -> pd.DataFrame: ...
    def apply(
        self, new_df: Table | DaskTable, text: Hashable | None = None
    ) -> pd.DataFrame | DaskTable:
        """Score other rows with these word lists, codes and models, fitting nothing on them.

        Parameters
        ----------
        new_df : DataFrame, or Polars, Arrow or Dask table
            It needs the column of text, and any that the drivers model controls for. A Series
            or a list of texts will do too.
        text : str, optional
            Its column of text, if that is not named as this table's is.

        Returns
        -------
        DataFrame
            ``new_df`` with the columns of ``to_frame``. A Dask DataFrame stays one, and stays
            lazy.

        Examples
        --------
        >>> import pandas as pd
        >>> from termlens import explorer
        >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
        >>> ex.apply(
        ...     pd.DataFrame({"comment": ["Very helpful", "Not clean"]}), text="comment"
        ... ).round()
                comment  sentiment
        0  Very helpful       86.0
        1     Not clean      -47.0
        """
        from termlens.export.replay import apply

        with self._results() as results:
            scored: pd.DataFrame | DaskTable = apply(results, new_df, text)
        return scored

    def to_script(self) -> str:
        """Write Python that gives the same numbers with no widget and no other file.

        Returns
        -------
        str
            Its source. Run it as ``python analysis.py FILE``, or where ``df`` is set. It leaves
            ``result``, ``terms``, ``sentiment`` and, where they are in use, ``drivers``,
            ``topics`` and ``codes``.

        Examples
        --------
        >>> import pandas as pd
        >>> from termlens import explorer
        >>> df = pd.DataFrame({"text": ["Lovely staff", "Rude staff"]})
        >>> names = {"df": df}
        >>> exec(explorer(df).to_script(), names)
                   text  sentiment
        0  Lovely staff       75.0
        1    Rude staff      -79.0
        >>> names["sentiment"]
        <SentimentScores: 2 of 2 documents scored>
        """
        from termlens.export.script import script

        with self._results() as results:
            return script(results)

    def to_html(
        self, path: str | PathLike[str], title: str | None = None, *, passages: bool = True
    ) -> None:
        """Write the report as one HTML file, which loads nothing from a network.

        Parameters
        ----------
        path : str or path
            A name that ends in .html or .htm.
        title : str, optional
            By default, the one in the Report tab.
        passages : bool, default True
            False leaves out all quotations. Otherwise names, addresses and numbers in them are
            masked.

        Examples
        --------
        >>> from pathlib import Path
        >>> from termlens import explorer
        >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
        >>> ex.to_html("example_report.html", title="Spring survey")
        >>> "Spring survey" in Path("example_report.html").read_text("utf-8")
        True
        """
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
        path : str or path
            A name that ends in .pptx.
        title : str, optional
            For the first slide. By default, the one in the Report tab.
        template : str or path, optional
            A .pptx or .potx file, whose layouts and theme are used and whose slides are not.
        passages : bool, default True
            False leaves out all quotations.

        Examples
        --------
        >>> from termlens import explorer
        >>> from pptx import Presentation
        >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
        >>> ex.to_pptx("example_deck.pptx", title="Spring survey")
        >>> Presentation("example_deck.pptx").slides[0].shapes.title.text
        'Spring survey'
        """
        from termlens.export.deck.slides import write_deck

        check_suffix(path, ".pptx")
        with replacing(path) as file, self._results() as results:
            write_deck(results, file, title, passages, template)

    def to_excel(
        self, path: str | PathLike[str], title: str | None = None, *, passages: bool = True
    ) -> None:
        """Write a workbook: the summary, the result tables, every row and the settings.

        Parameters
        ----------
        path : str or path
            A name that ends in .xlsx.
        title : str, optional
            By default, the one in the Report tab.
        passages : bool, default True
            False leaves out quotations and every column of free text. Otherwise quotations are
            masked, and the Documents sheet is not.

        Examples
        --------
        >>> from termlens import explorer, read_table
        >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
        >>> ex.to_excel("example_book.xlsx")
        >>> read_table("example_book.xlsx", "Documents")[["text", "sentiment"]].round()
                       text  sentiment
        0      Lovely staff         75
        1        Rude staff        -79
        2  The bus was late        -32
        """
        from termlens.export.excel import write_excel

        check_suffix(path, ".xlsx")
        with replacing(path) as file, self._results() as results:
            write_excel(results, file, title, passages)

    def undo(self) -> None:
        """Take back the last edit, whether it was made on screen or in Python.

        Examples
        --------
        >>> from termlens import Codebook, explorer
        >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
        >>> ex.codebook = Codebook({"Staff": "staff"})
        >>> ex.undo()
        >>> ex.codebook.names
        []
        """
        self.workspace.undo()

    def redo(self) -> None:
        """Make again the edit that was last undone.

        Examples
        --------
        >>> from termlens import Codebook, explorer
        >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
        >>> ex.codebook = Codebook({"Staff": "staff"})
        >>> ex.undo()
        >>> ex.redo()
        >>> ex.codebook.names
        ['Staff']
        """
        self.workspace.redo()

    def save(self, path: str | PathLike[str]) -> None:
        """Write a project file: roles, word lists, codes and the models in use, but no document.

        Open it with ``explorer(df, project=path)`` or ``load_results``.

        Parameters
        ----------
        path : str or path
            An earlier project there is replaced; any other file is refused.

        Examples
        --------
        >>> from termlens import Codebook, explorer, load_results
        >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
        >>> ex.codebook = Codebook({"Staff": "staff"})
        >>> ex.save("example_project.json")
        >>> load_results("example_project.json", ["Kind staff"]).codebook.names
        ['Staff']
        """
        self.panels.project.autosave.save(path)

    def close(self) -> None:
        """Remove the explorer and its panels from the page, and free their memory.

        Examples
        --------
        >>> from termlens import explorer
        >>> ex = explorer(["Lovely staff", "Rude staff", "The bus was late"])
        >>> scored = ex.to_frame()
        >>> ex.close()
        >>> scored.shape
        (3, 2)
        """
        if "panels" in vars(self):
            self.workspace.close()
            for panel in vars(self.panels).values():
                panel.close()
        super().close()

    @contextmanager
    def _results(self) -> Iterator[Results]:
        yield self.panels.share.results()
        self.workspace.record_fits()

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs)
        if has_reader():
            self.panels.toolbar.show()
            # A visitor's page asks for the Overview itself, once it has loaded.
            self.panels.documents.show(then=None if is_awaited() else self.panels.overview.show)
        if is_awaited() and is_published():  # Voila's page may give up on a kernel that is busy
            self.workspace.worker.wait(FIRST_DOCUMENTS_SECONDS, key=self.panels.documents)
        if is_app():  # nobody saves its output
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

    def _tell(self, name: str, trait: StateTrait[Any, Any], before: Any, after: Any) -> None:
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
    df: Table,
    text: Hashable | Sequence[Hashable] | None = None,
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
    """Explore the text in a table: ``display(explorer(df))``.

    Every role can also be changed on screen, under Columns.

    Parameters
    ----------
    df : DataFrame, or Polars or Arrow table
        It is never modified. A Series or a list of texts will do too.
    text : str or list of str, optional
        The column of text, or several, each a question with its own codebook and models. By
        default, the one that looks most like free text.
    outcome : str, optional
        The column that drivers should explain.
    date : str, optional
        The column of dates, for changes over time.
    by : str, optional
        The column of groups to compare.
    weight : str, optional
        The column of survey weights, for every share, mean and test.
    id : str, optional
        The column that identifies a row from one delivery of data to the next. Without it,
        answers with the same text share their hand codes.
    rating : str, optional
        The column that sentiment should agree with.
    unit : str, optional
        The column that says whose row each is, such as a respondent. Rows of one unit are not
        counted as separate evidence. By default, rows that share an ``id`` are one.
    language : str, optional
        A code such as "en" or "de". By default, the one that the text is found to be in.
    lexicon : Lexicon or str, optional
        A lexicon, or a built-in's name such as "finance". By default, the language's own.
    meaning : bool, str, path or object with ``encode``, optional
        A sentence model, as for ``embed``. True is the default model, which is downloaded once
        and runs on this machine. By default, as the project has it, or off.
    project : str or path, optional
        A file that is opened or started, and that keeps every edit at once. It wins over the
        other arguments, except those that have changed since it was saved.
    columns : list of str, optional
        The other columns that the page may show, filter on or export. By default all of them,
        but none in a published app.
    editable : bool, default True
        With False, the page can search and filter, but not edit, upload or export rows.

    Returns
    -------
    Explorer
        The widget. It also holds every result, with or without being displayed.

    Examples
    --------
    >>> from termlens import explorer, sample_data
    >>> ex = explorer(sample_data(), outcome="churned", by="region", date="date")
    >>> print(ex)  # in a notebook, display(ex)
    <Explorer: 'text', 2,000 rows>
    >>> ex.term = "refund"
    >>> len(ex.selected)
    105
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
