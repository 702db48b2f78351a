"""An exploration as short Python source that gives the same numbers with no widget.

Users' text enters the source only through ``repr``, and never in a comment.
"""

import pprint
import textwrap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields

from termlens.analyses.drivers import inputs
from termlens.analyses.drivers import results as drivers
from termlens.analyses.drivers.settings import Recipe
from termlens.analyses.sentiment.results import feature_terms
from termlens.analyses.topics import outputs as topic_outputs
from termlens.analyses.topics import results as topics
from termlens.export.results import Results
from termlens.sentiment.built_ins import installed
from termlens.sentiment.lexicon import Lexicon, assemble
from termlens.text.rules import TermRules
from termlens.topics.settings import TopicOptions

WIDTH = 96
INDENT = "    "
PROJECT = "termlens-project.json"

OPENING = '''"""An analysis made with termlens.

Run `python analysis.py FILE`, or set `df` and run it in a notebook.
`result` is the table with the scores added.
"""

import sys

import pandas as pd
from sklearn.base import clone

import termlens

if "df" not in globals():
    if len(sys.argv) < 2:
        sys.exit("Give the name of the table's file, or set df first.")
    df = termlens.read_table(sys.argv[1])'''

# In the order that the explorer gives them to the model, on which its rounding depends.
PREDICTORS = {
    "categories": 'termlens.count_categories(texts, categories).add_prefix("Category: ")',
    "codes": 'codes.add_prefix("Code: ")',
    "sentiment": "phrase_counts",
    "clusters": 'pd.get_dummies(clusters.labels)[clusters.names].add_prefix("Cluster ")',
    "topics": "(topics.documents / topics.documents.std(ddof=0)).set_axis(topic_names, axis=1)",
}
PHRASE_COUNTS = """phrases = sentiment.contributions
sides = {"Positive phrases": phrases["points"] > 0, "Negative phrases": phrases["points"] < 0}
phrase_counts = pd.DataFrame(sides).groupby(phrases["document"]).sum()
phrase_counts = phrase_counts.reindex(range(len(df)), fill_value=0).set_axis(df.index)"""
TOPIC_NAMES = 'topic_names = [f"Topic {name}" for name in names]'


def script(results: Results, project: str | None = None) -> str:
    """``project`` is the file that holds any model which was stored rather than just fitted."""
    return "\n\n".join(_Script(results, project or PROJECT).blocks()) + "\n"


def _literal(value: object) -> str:
    return pprint.pformat(value, width=WIDTH - 2 * len(INDENT), compact=True, sort_dicts=False)


def _assigned(name: str, value: object) -> str:
    return f"{name} = " + _literal(value).replace("\n", "\n" + " " * len(f"{name} = "))


def _call(function: str, *positional: str, **named: str) -> str:
    """A call on one line if it fits, or else with an argument on each."""
    arguments = [*positional]
    for name, source in named.items():
        arguments.append(f"{name}=" + source.replace("\n", "\n" + " " * len(f"{name}=")))
    line = f"{function}({', '.join(arguments)})"
    if len(line) <= WIDTH and "\n" not in line:
        return line
    return "\n".join([f"{function}(", *(textwrap.indent(f"{a},", INDENT) for a in arguments), ")"])


def _changed(settings: object, defaults: object) -> dict[str, str]:
    """The fields of a dataclass that differ from their defaults, as source."""
    values = {each.name: getattr(settings, each.name) for each in fields(settings)}  # type: ignore[arg-type]
    return {
        name: _literal(list(value) if isinstance(value, tuple) else value)
        for name, value in values.items()
        if repr(value) != repr(getattr(defaults, name))
    }


def _column(name: str) -> str:
    return f"df[{name!r}]"


def _lexicon(lexicon: Lexicon) -> Iterator[str]:
    start = f"termlens.Lexicon.builtin({lexicon.base!r})" if lexicon.base else "termlens.Lexicon()"
    yield f"lexicon = {start}"
    if lexicon.origin and not lexicon.origin.is_installed:
        yield "# The built-in lexicon as it was when this work was saved"
        yield from _lexicon_edits(assemble(lexicon.origin.lists, installed(lexicon.origin.name)))
        yield "lexicon = lexicon.as_built_in()"
    yield from _lexicon_edits(lexicon)


def _lexicon_edits(lexicon: Lexicon) -> Iterator[str]:
    own = lexicon.changes
    for method, entries in (
        ("without", sorted(lexicon.removed)),
        ("with_sentiment", dict(own.sentiment)),
        ("with_intensifiers", dict(own.intensifiers)),
        ("with_negators", sorted(own.negators)),
    ):
        if entries:
            yield _call(f"lexicon = lexicon.{method}", _literal(entries))


class _Script:
    def __init__(self, results: Results, project: str) -> None:
        self.results, self.state, self.now = results, results.state, results.now
        self.project = project
        self.columns, _ = results.columns()
        self.stored = {
            "topics": topics.kept(self.now) is not None,
            "drivers": drivers.kept(self.now) is not None,
            "codes": self.state.coding.accepted and self.state.coding.coder is not None,
        }
        self.weights = {"weights": _column(self.state.weight)} if self.state.weight else {}

    def blocks(self) -> Iterator[str]:
        yield OPENING
        parts: Mapping[str, Callable[[], Iterator[str]]] = {
            "Terms": self.terms,
            "Sentiment": self.sentiment,
            "Stored models, applied without fitting again. Save the project under this name.": (
                self.stored_models
            ),
            "Codes": self.codes,
            "Topics": self.topics,
            "Drivers": self.drivers,
            "Comparisons": self.comparisons,
        }
        for title, lines in parts.items():
            if block := "\n".join(lines()):
                yield f"# {title}\n{block}"
        yield "print(result.head())"

    def terms(self) -> Iterator[str]:
        if not all(isinstance(name, str) for name in self.state.table.frame.columns):
            yield "df = df.rename(columns=str)"
        language = repr(self.state.language)
        yield _call("texts = termlens.Corpus", _column(self.state.text), language=language)
        yield _call("vectorizer = termlens.Vectorizer", **_changed(self.state.terms, TermRules()))
        yield "terms = vectorizer.fit(texts).terms_"
        yield "result = df.copy()"

    def sentiment(self) -> Iterator[str]:
        settings = self.state.sentiment
        yield from _lexicon(Lexicon() if self.results.withheld() else self.state.lexicon)
        options = {"rules": repr(settings.rules), "aggregate": repr(settings.aggregate)}
        yield _call("sentiment = termlens.score_sentiment", "texts", "lexicon", **options)
        yield 'result["sentiment"] = sentiment.scores'
        for name in settings.columns:
            about = _call("sentiment.about", _literal(list(feature_terms(self.now, name))))
            yield f"result[{f'sentiment_{name}'!r}] = {about}.scores"
        if self.state.categories or "categories" in self.state.drivers.recipe.predictors:
            lists = {name: list(each) for name, each in self.state.categories.lists.items()}
            yield _call("categories = termlens.Categories", _literal(lists))
            measure = repr(settings.category_measure)
            yield _call("counts = termlens.count_categories", "texts", "categories", measure)
            yield 'result[list("category_" + counts.columns)] = counts.to_numpy()'

    def stored_models(self) -> Iterator[str]:
        if any(self.stored.values()):
            project, text = repr(self.project), repr(self.state.text)
            yield _call("stored = termlens.load_results", project, "df", text=text)

    def codes(self) -> Iterator[str]:
        codebook = self.state.codebook
        if not codebook.codes:
            return
        if self.stored["codes"]:
            yield "coded = stored.codes"
        else:
            parts = [(code.name, code.rule, code.group) for code in codebook.codes]
            listed = [
                _call("termlens.Code", *map(repr, each[: 2 + bool(each[2])])) for each in parts
            ]
            options = {} if codebook.multiple else {"multiple": "False"}
            if codebook.decisions:
                ways = [(way.yes, way.no, way.answers) for way in codebook.decisions]
                yield "# Decisions by hand: the codes given, those refused, and the answers' keys."
                yield _assigned("decided", ways)
                options["decisions"] = "[termlens.Decision(*way) for way in decided]"
            yield _call("codebook = termlens.Codebook", "[" + ",\n ".join(listed) + "]", **options)
            ids = {"ids": _column(self.state.id)} if self.state.id else {}
            yield _call("coded = codebook.assign", "texts", **ids)
        yield "codes = coded.indicators"
        yield 'result[["codes", "code_source"]] = coded.documents.to_numpy()'
        yield 'result[list("code: " + codes.columns)] = codes.to_numpy()'

    def topics(self) -> Iterator[str]:
        as_predictors = "prediction" in self.columns and inputs.THEMES & {*self.recipe.predictors}
        if "topic" not in self.columns and not as_predictors:
            return
        settings = self.state.topics
        if self.stored["topics"]:
            yield "topics = stored.topics"
        else:
            options = _changed(settings.options, TopicOptions())
            options |= {"vectorizer": "vectorizer", "balance": repr(settings.options.balance)}
            yield _call("topics = termlens.find_topics", "texts", **options)
        if settings.names:
            yield _assigned(
                "names", [f"{n}: {name}" for n, name in enumerate(self.results.topics.names, 1)]
            )
        else:
            yield 'names = [f"{number}: {name}" for number, name in enumerate(topics.names, 1)]'
        if not topic_outputs.in_use(self.now):
            return
        yield "result[list(topics.documents)] = topics.documents.to_numpy()"
        yield 'result["topic"] = pd.Categorical.from_codes(topics.members, names)'
        if self.stored["topics"]:
            yield 'result["cluster"] = stored.to_frame()["cluster"].array'
        else:
            yield f'clusters = topics.clusters({settings.n_clusters}, method="kmeans")'
            yield 'result["cluster"] = pd.Categorical.from_codes(clusters.members, clusters.names)'

    @property
    def recipe(self) -> Recipe:
        return self.state.drivers.recipe

    def drivers(self) -> Iterator[str]:
        if "prediction" not in self.columns:
            return
        if self.stored["drivers"]:
            yield "drivers = stored.drivers"
        else:
            yield from self._selection()
        yield 'result["prediction"] = drivers.documents["prediction"].to_numpy()'

    def _selection(self) -> Iterator[str]:
        recipe = self.recipe
        limits = _changed(inputs.candidate_rules(self.now, recipe), self.state.terms)
        yield _call("candidates = clone(vectorizer).set_params", **limits)
        options = {"vectorizer": "candidates"} | self.weights
        if levels := inputs.target_levels(self.now):
            options["target"] = _literal(list(levels))
        if controls := inputs.control_names(self.now, recipe):
            options["covariates"] = f"df[{controls!r}]"
        for name in inputs.numbered_groups(self.now, recipe):
            options["covariates"] += f'.astype({{{name!r}: "category"}})'
        changed = _changed(recipe, Recipe())
        passed = ("method", "tuning", "holdout", "words", "length")
        options |= {name: changed[name] for name in passed if name in changed}
        if recipe.validation is not None:
            options["holdout"] = _column(recipe.validation)
        if sources := [s for s in recipe.predictors if s != "codes" or self.state.codebook.codes]:
            yield from [PHRASE_COUNTS] * ("sentiment" in sources)
            yield from [TOPIC_NAMES] * ("topics" in sources)
            if "clusters" in sources:
                k = self.state.topics.n_clusters
                yield f'clusters = topics.clusters({k}, method="kmeans")'
            tables = ",\n ".join(code for name, code in PREDICTORS.items() if name in sources)
            yield _call("predictors = pd.concat", f"[{tables}]", axis="1")
            options["predictors"] = "predictors"
        outcome = _column(inputs.outcome_name(self.now))
        yield _call("drivers = termlens.select_terms", "texts", outcome, **options)

    def comparisons(self) -> Iterator[str]:
        tables, _ = self.results.tables()
        scores = "sentiment.scores"
        if (by := self.state.by) and "Marked terms" in tables:
            options = {"vectorizer": "vectorizer"} | self.weights
            yield _call("groups = termlens.compare_groups", "texts", _column(by), **options)
        if by and "Sentiment by group" in tables:
            yield _call("means = termlens.mean_by_group", scores, _column(by), **self.weights)
        if (date := self.state.date) and "Sentiment over time" in tables:
            options = dict(self.weights)
            if self.state.day_first is not None:
                options["day_first"] = repr(self.state.day_first)
            yield _call("trend = termlens.trend", _column(date), scores, **options)
