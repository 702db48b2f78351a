"""Everything that an exploration is, as one immutable value."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from termlens.coding.codebook import Codebook
from termlens.engine.sections import Section, Sections
from termlens.engine.table import Table
from termlens.sentiment.built_ins import default_for
from termlens.sentiment.categories import Categories
from termlens.sentiment.lexicon import Lexicon
from termlens.text.languages import check_language
from termlens.text.non_answers import NonAnswers, check_non_answers
from termlens.text.rules import TermRules

if TYPE_CHECKING:
    from termlens.engine.analysis import Analysis
    from termlens.engine.filters import Filter, Lens
    from termlens.text.meaning.encoders import OwnModel
    from termlens.text.meaning.models import SentenceModel

Value = TypeVar("Value")

Role = Literal["text", "outcome", "date", "by", "weight", "id", "rating", "unit"]
ROLES: tuple[Role, ...] = get_args(Role)
# What is being looked at. Changing it is no edit: it is neither undone nor saved.
SELECTION = ("term", "feature", "filters", "lens", "given_model", "as_of", "revision")

CODEBOOK = Section("codebook", Codebook, per_question=True)

MANY_DOCUMENTS = 5000  # from here on, a word found in one document only is not worth a row
LONGEST_TERM = 1000


@dataclass(frozen=True, eq=False)
class State:
    """``text`` is the question on screen, one of ``questions``; every role names a column."""

    table: Table
    text: str
    questions: tuple[str, ...] = ()
    outcome: str | None = None
    date: str | None = None
    by: str | None = None
    weight: str | None = None
    id: str | None = None
    rating: str | None = None
    unit: str | None = None  # whose row each is
    day_first: bool | None = None  # for dates written so that either order of day and month fits

    non_answers: NonAnswers = "default"
    terms: TermRules = field(default_factory=TermRules)
    lexicon: Lexicon = field(default_factory=Lexicon)
    categories: Categories = field(default_factory=Categories)
    analyses: "tuple[Analysis, ...]" = ()
    sections: Sections = field(default_factory=dict)  # the analyses' settings and fitted models
    replaying: bool = False  # new rows are being scored, so nothing may be fitted

    term: str | None = None
    feature: str | None = None
    filters: "tuple[Filter, ...]" = ()
    lens: "Lens | None" = None
    given_model: "SentenceModel | OwnModel | None" = None  # the last that was asked for here
    # On screen, a quick result stands in for a slow one that had not finished by this moment.
    as_of: float = math.inf
    revision: int = 0  # counts edits, undos and redos

    def __post_init__(self) -> None:
        for role in ROLES:
            if role == "text" or getattr(self, role) is not None:
                object.__setattr__(self, role, self.table.check(role, getattr(self, role)))
        questions = tuple(dict.fromkeys(self.table.check("text", name) for name in self.questions))
        object.__setattr__(self, "questions", questions if self.text in questions else (self.text,))
        object.__setattr__(self, "non_answers", check_non_answers(self.non_answers))
        if not isinstance(self.lexicon, Lexicon):
            raise TypeError(f"lexicon is {self.lexicon!r:.80}; give a termlens.Lexicon.")
        for name in ("term", "feature"):
            value = getattr(self, name)
            if value is not None and (not isinstance(value, str) or len(value) > LONGEST_TERM):
                raise TypeError(f"{name} is {value!r:.80}; give a word or phrase, or None.")
            object.__setattr__(self, name, (value or "").strip() or None)

    @property
    def language(self) -> str:
        return self.terms.language

    @property
    def codebook(self) -> Codebook:
        """That of the question on screen."""
        return CODEBOOK(self)

    def read(self, part: "Callable[[State], Value]") -> Value:
        return part(self)


def default_rules(language: str, n_documents: int) -> TermRules:
    min_docs = 2 if n_documents >= MANY_DOCUMENTS else 1
    return TermRules(language, stemming="combine", min_docs=min_docs)


def default_lexicon(language: str) -> Lexicon:
    return Lexicon().with_base(default_for(check_language(language)))


def with_rules(state: State, rules: TermRules) -> State:
    """New term rules. A built-in lexicon leaves with its language; the user's own entries stay."""
    lexicon = state.lexicon
    if rules.language not in (state.language, lexicon.origin and lexicon.origin.language):
        lexicon = lexicon.with_base(default_for(rules.language))
    return replace(state, terms=rules, lexicon=lexicon)
