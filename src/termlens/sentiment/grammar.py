"""The facts about a language that the rules need, read from its folder's grammar.toml."""

from functools import cache
from pathlib import Path

import msgspec

LEXICONS = Path(__file__).parent / "lexicons"

Rewrites = tuple[tuple[str, str], ...]  # RE2 patterns, each with its replacement


class Compounds(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How a word that is not listed is read by its parts. Lists are parted by commas."""

    shortest_part: int = 4
    shortest_head: int = 5
    short_heads: str = ""  # last parts that count though they are shorter
    not_heads: str = ""  # last parts that say nothing about the whole
    modifiers: str = ""  # first parts that give their score to a head that has none
    denying: str = ""  # prefixes after which a last part does not count: "fahr-un-tüchtig"
    reversing: str = ""  # first or last parts that turn the sense round, so that neither counts


class Grammar(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A language with no file has these defaults."""

    # The notation of its word lists.
    inflections: dict[str, dict[str, str]] = {}  # by class: an ending, and those that replace it
    verbs: tuple[str, ...] = ()  # the classes that are verbs
    sets: dict[str, str] = {}

    # Other ways to write a listed word.
    plain_letters: dict[str, str] = {}  # as typed without accents
    distinct_words: str = ""  # these are never another word with its accents changed
    doubled_letters: str = ""  # doubled at the end of a word for emphasis, as in "happyy"
    stronger: Rewrites = ()  # from a superlative to its word
    derived: Rewrites = ()  # from a diminutive or the like to its word
    compounds: Compounds | None = None

    plurals: Rewrites = ()  # steps that take a noun and its plural to one key
    verb_reach: int = 7  # the most tokens from a verb to a negator that follows it
    adjective_after_noun: bool = False
    capitalised_nouns: bool = False
    lone_negator: float = -30.0  # the score of a negator with nothing to negate


@cache
def grammar_of(language: str) -> Grammar:
    path = LEXICONS / language / "grammar.toml"
    return msgspec.toml.decode(path.read_bytes(), type=Grammar) if path.is_file() else Grammar()
