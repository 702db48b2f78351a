"""Readers for published lexicons: VADER, AFINN, Bing Liu, Loughran-McDonald and LIWC."""

import re
from collections.abc import Iterable
from itertools import islice

from termlens.core.sheets import MOST_ENTRIES, at_line, cells, header, lines
from termlens.sentiment.categories import WILDCARD, WordFinder
from termlens.sentiment.lexicon import MAX_SCORE, Lexicon, fold_term

UNGRADED_SCORE = 60  # for a list that says only positive or negative
VADER_LIMIT, AFINN_LIMIT = 4, 5
SAMPLE_LINES = 50
MASTER_CATEGORIES = (
    "negative",
    "positive",
    "uncertainty",
    "litigious",
    "strong_modal",
    "weak_modal",
    "constraining",
    "complexity",
)

_VADER_LINE = re.compile(r"[^\t]+\t-?[\d.]+\t[\d.]+(\t\[.*)?\s*")
_AFINN_LINE = re.compile(r'[^\t]+\t"?[-+−]?[0-5]"?\s*')
_RESAVED_AFINN_LINE = re.compile(r'.+[\t,;]"?[-+−]?[0-5](\.0+)?"?\s*')
_POSITIVE = re.compile(r"(?i)pos_?emo|positive|(emo|tone)_pos|posfeel")
_NEGATIVE = re.compile(r"(?i)neg_?emo|negative|(emo|tone)_neg")
_NEGATION = re.compile(r"(?i)negat(e|ions?)\b")
_POLARITY = re.compile(r"(?i)(?<![a-z])(pos|neg)(?:itive|ative)?(?![a-z])")
# "(02 134)125/464" and "<of>131/125" give a category in some context, and then the usual one.
_LIWC_CONDITION = re.compile(r"(?:\([\d ]*+\)|<[^<>]*+>)\d++/?")


def recognise(text: str, name: str) -> str | None:
    """Which published format a text is in, if any."""
    sample = [line for _, line in islice(lines(text), SAMPLE_LINES)]
    if not sample:
        return None
    if sample[0].strip() == "%":
        return "liwc"
    if {"word", "negative", "positive"} <= set(header(text)[0]):
        return "loughran-mcdonald"
    if 2 * sum(bool(_VADER_LINE.fullmatch(line)) for line in sample) >= len(sample):
        return "vader"
    # One wider score shows a list on our own scale, but one slip must not hide an AFINN file.
    scores = re.findall(r'\t"?[-+−]?(\d{1,3}(?:\.\d+)?)"? *\r?$', text, re.MULTILINE)
    wider = sum(float(score) > AFINN_LIMIT for score in scores)
    is_named = "afinn" in name.lower()
    form = _RESAVED_AFINN_LINE if is_named else _AFINN_LINE
    is_afinn = 2 * sum(bool(form.fullmatch(line)) for line in sample) >= len(sample)
    if is_afinn and (4 * wider <= len(scores) or is_named):
        return "afinn"
    words = [line for line in sample if not line.startswith(";")]
    has_values = any(re.search(r"[\t,; ][-+]?\d", line) for line in words)
    if not has_values and _polarity(text, name):
        return "liu"
    return None


def read_graded(text: str, name: str, limit: int) -> Lexicon:
    """VADER or AFINN, with scores from ``-limit`` to ``limit``. Of two entries the later wins."""
    scores: dict[str, float] = {}
    delimiter = "\t" if "\t" in text else header(text)[1]
    for number, line in lines(text):
        with at_line(name, number, line):
            is_quoted = line.startswith('"') and f'"{delimiter}' in line[1:]
            term, value, *_ = [
                *(cells(line, delimiter) if is_quoted else line.split(delimiter)),
                "",
            ]
            value = value.replace("−", "-")
            if not re.fullmatch(r"[-+]?\d+(\.\d*)?", value.strip()) or abs(float(value)) > limit:
                raise ValueError(f"Give a term, a tab and a score from -{limit} to {limit}.")
            scores |= Lexicon({term: round(float(value) * MAX_SCORE / limit, 6)}).sentiment
    return Lexicon(scores)


def read_liu(text: str, name: str) -> Lexicon:
    """One of Bing Liu's two lists, or any list of words whose name or heading gives its sign."""
    sign = _polarity(text, name)
    if not sign:
        raise ValueError(
            f"{name} does not say if it is positive or negative. Put that in its name."
        )
    scores: dict[str, float] = {}
    for number, line in lines(text):
        if not line.startswith(";"):
            with at_line(name, number, line):
                scores |= Lexicon({line: sign * UNGRADED_SCORE}).sentiment
    return Lexicon(scores)


def _polarity(text: str, name: str) -> int:
    heading = [line for _, line in islice(lines(text), SAMPLE_LINES) if line.startswith(";")]
    found = _POLARITY.search(" ".join([*heading[:5], name, *heading[5:]]))
    return 0 if found is None else 1 if found[1].lower() == "pos" else -1


def master_lists(text: str, name: str) -> dict[str, list[str]]:
    """The Loughran-McDonald master dictionary. A negative year marks a word that was withdrawn."""
    names, delimiter = header(text)
    if "word" not in names:
        raise ValueError(f"{name}, line 1: the master dictionary needs a column named Word.")
    places = {column: names.index(column) for column in MASTER_CATEGORIES if column in names}
    lists: dict[str, list[str]] = {column: [] for column in places}
    word_at = names.index("word")
    for number, line in islice(lines(text), 1, None):
        with at_line(name, number, line):
            row = [cell.strip() for cell in cells(line, delimiter)]
            if len(row) <= max(word_at, *places.values(), 0):
                raise ValueError(f"It has {len(row)} cells; give all {len(names)}.")
            for column, place in places.items():
                if not re.fullmatch(r"(-?\d+(\.0*)?)?", row[place]):
                    raise ValueError(f"Give a year or 0 under {column.title()}.")
                if float(row[place] or 0) > 0:
                    lists[column] += Lexicon(negators=[row[word_at]]).negators
    return lists


def liwc_lists(text: str, name: str) -> dict[str, list[str]]:
    """A LIWC ``.dic`` file: numbered categories between two % lines, then words with numbers."""
    names: dict[str, str] = {}
    lists: dict[str, list[str]] = {}
    marks = 0
    for number, line in lines(text):
        with at_line(name, number, line):
            if line.strip() == "%" and marks < 2:
                marks += 1
            elif marks < 2:
                key, *label = line.split()
                if not (key.isdecimal() and label):
                    raise ValueError("Give a category's number and then its name.")
                names[key.lstrip("0")] = title = " ".join(label).split(" (")[0]
                lists.setdefault(title, [])
            else:
                term, keys = _liwc_entry(line)
                for key in dict.fromkeys(keys):
                    if key.lstrip("0") not in names:
                        raise ValueError(
                            f"There is no category {key!r:.20} at the top of the file."
                        )
                    lists[names[key.lstrip("0")]] += Lexicon(negators=[term]).negators
    if marks < 2:
        raise ValueError(f"{name} has no % line after its categories. Add one before the words.")
    return lists


def _liwc_entry(line: str) -> tuple[str, list[str]]:
    term, _, keys = line.strip().partition("\t")
    if not keys:  # parted by spaces
        words = term.split()
        cut = next((at for at in range(1, len(words)) if words[at].isdecimal()), len(words))
        term, keys = " ".join(words[:cut]), " ".join(words[cut:])
    if not keys:
        raise ValueError("Give a word and then the numbers of its categories.")
    # "(to) like" holds only after another word, which a word list cannot say.
    is_conditional = re.search(r"\([\w *]+\)", term)
    return term, [] if is_conditional else _LIWC_CONDITION.sub(" ", keys).split()


def has_wildcards(lists: dict[str, list[str]]) -> bool:
    return any(entry.endswith(WILDCARD) for entries in lists.values() for entry in entries)


def from_lists(lists: dict[str, list[str]], name: str, words: Iterable[str]) -> Lexicon:
    """The positive, negative and negating lists as a lexicon, with wildcards spelled out.

    A word's own entry wins over a wildcard, and a longer wildcard over a shorter. A word that is
    both positive and negative is left out.
    """

    def entries(pattern: re.Pattern[str]) -> set[str]:
        return {entry for title in lists if pattern.match(title) for entry in lists[title]}

    positive, negative, negators = entries(_POSITIVE), entries(_NEGATIVE), entries(_NEGATION)
    if not positive and not negative:
        raise ValueError(
            f"{name} has no words in a positive or negative category. Import it as categories."
        )
    known = list(words)
    finder = WordFinder(known)
    signs: dict[str, int] = {}
    for entry in sorted(positive | negative, key=lambda e: (not e.endswith(WILDCARD), len(e), e)):
        spellings = [entry]
        if entry.endswith(WILDCARD) and entry[-2:-1].isalpha():
            *before, last = entry.split(" ")
            endings = [last[:-1], *(known[at] for at in finder.find(last))]
            spellings = [fold_term(" ".join([*before, ending])) for ending in endings]
        signs |= dict.fromkeys(spellings, (entry in positive) - (entry in negative))
        if len(signs) > MOST_ENTRIES:
            raise ValueError(
                f"{name} has over {MOST_ENTRIES:,} entries, the limit, once its wildcards are "
                "spelled out. Import it as categories."
            )
    scores = {term: sign * UNGRADED_SCORE for term, sign in signs.items() if sign}
    return Lexicon(scores).with_negators(
        entry.rstrip(WILDCARD) or entry for entry in negators - positive - negative
    )
