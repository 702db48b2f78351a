"""The tables of the Lexicon and Features panels."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from termlens.analyses.sentiment.edits import ListName
from termlens.analyses.sentiment.filters import SCORE, SCORED_TERM
from termlens.analyses.sentiment.results import overall
from termlens.analyses.sentiment.settings import SENTIMENT
from termlens.core.arrays import Ints
from termlens.core.wording import signed
from termlens.engine.basics import corpus, weights
from termlens.engine.cache import Snapshot, derived
from termlens.engine.selection import FEATURE, selected
from termlens.sentiment import wordlists
from termlens.sentiment.categories import documents_with_stems
from termlens.sentiment.forms import index_in, strings
from termlens.sentiment.wildcards import is_stem
from termlens.text.corpus import Corpus
from termlens.text.phrases import count_sequences
from termlens.text.tokens import words_of

# Filters whose meaning changes with the feature, and so cannot narrow the list of features.
FOLLOW_FEATURE = (SCORE, SCORED_TERM)


def documents_with(texts: Corpus, phrases: Sequence[str]) -> Ints:
    """In how many documents each phrase stands."""
    spelled = [tuple(map(texts.word_id, words_of(phrase, texts.language))) for phrase in phrases]
    distinct = {words: number for number, words in enumerate(dict.fromkeys(spelled))}
    counts = count_sequences(texts, list(distinct), np.arange(len(texts)))["documents"]
    return counts[[distinct[words] for words in spelled]]


@derived
def _documents_with(now: Snapshot, phrases: tuple[str, ...]) -> Ints:
    return documents_with(corpus(now), phrases)


@derived
def _documents_with_stems(now: Snapshot, stems: tuple[str, ...]) -> Ints:
    return documents_with_stems(corpus(now), stems)


@derived
def entries(now: Snapshot, name: ListName) -> pd.DataFrame:
    """One list of the lexicon: ``term``, ``value``, ``documents``, the most used first."""
    lexicon = now.state.lexicon.with_usual_modifiers(now.state.language)
    values = {
        "sentiment": lexicon.sentiment,
        "intensifier": lexicon.intensifiers,
        "negator": dict.fromkeys(sorted(lexicon.negators), np.nan),
    }[name]
    terms = strings(values)
    documents: Ints = np.zeros(len(terms), int)
    if name != "sentiment":
        documents = _documents_with(now, tuple(values))
    else:
        used = overall(now).terms
        places = index_in(terms, pa.array(used["term"], pa.large_string()))
        documents = np.append(used["documents"], 0)[places]
        if stems := tuple(filter(is_stem, lexicon.changes.sentiment)):
            documents[index_in(strings(stems), terms)] = _documents_with_stems(now, stems)
    table = pd.DataFrame(
        {
            "term": terms.to_pandas(),
            "value": np.fromiter(values.values(), float),
            "documents": documents,
        }
    )
    return table.take(np.argsort(-documents, kind="stable"))


@derived
def changes(now: Snapshot) -> pd.DataFrame:
    """What differs from the built-in lexicon, with both sides in words."""
    table = now.state.lexicon.differences()

    def said(names: "pd.Series[str]", values: "pd.Series[float]", absent: str) -> list[str]:
        patterns = {"sentiment": "{}", "intensifier": "Intensifier × {1:g}", "negator": "Negator"}
        return [
            patterns.get(name, absent).format(signed(value), value)
            for name, value in zip(names, values, strict=True)
        ]

    return pd.DataFrame(
        {
            "term": table["term"],
            "now": said(table["list"], table["value"], "Removed"),
            "built_in": said(table["built_in_list"], table["built_in_value"], "Not listed"),
            "documents": _documents_with(now, tuple(table["term"])),
        }
    )


@derived
def suggestions(now: Snapshot) -> pd.DataFrame:
    return overall(now).suggestions()


def rule_words(language: str) -> pd.DataFrame:
    """The words that the context rules look for."""
    lists = wordlists.cue_lists(language) | {
        "direction": list(wordlists.values_in(language, "directions")),
        "size": list(wordlists.values_in(language, "sizes")),
    }
    rows = [(word, name.replace("_", " ")) for name, words in lists.items() for word in words]
    return pd.DataFrame(rows, columns=["term", "list"])


@derived
def features(now: Snapshot) -> pd.DataFrame:
    """The features of the selected documents. A group takes the place of its members."""
    groups, exported = SENTIMENT.part(now, "groups"), SENTIMENT.part(now, "columns")
    named = {name: (name,) for name in exported} | groups
    rows = selected(now, (FEATURE, *FOLLOW_FEATURE))
    table = overall(now).features(groups=named, rows=rows, weights=weights(now))
    members = {term for terms in groups.values() for term in terms} - named.keys()
    return table[~table["feature"].isin(members)].reset_index(drop=True)
