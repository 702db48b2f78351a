"""Published lexicons: VADER, AFINN, SentiWS, NRC, Bing Liu, Loughran-McDonald and LIWC."""

import re
from itertools import islice

from termlens.core.sheets import at_line, cells, header, lines
from termlens.sentiment.lists import Lists, checked_term
from termlens.sentiment.scales import NUMBER, UNGRADED_SCORE, Scale, Scores, number_in
from termlens.sentiment.score_tables import SAMPLE_LINES, is_header
from termlens.sentiment.wildcards import WILDCARD, WordFinder, is_stem, spelled_out
from termlens.text.dictionary import word_forms

SCALES: dict[str, Scale] = {"vader": (-4, 4), "afinn": (-5, 5), "sentiws": (-1, 1)}
EMOTIONS = ("anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust")
MASTER_CATEGORIES = (
    "negative",
    "positive",
    "uncertainty",
    "litigious",
    "strong_modal",
    "weak_modal",
    "constraining",
    "complexity",
    *EMOTIONS,  # NRC's table with a column for each has the same shape
)

# A term, a mean and a deviation with their decimals, and in the original the ratings too.
_VADER_LINE = re.compile(
    rf'[^\t,;]+([\t,;])[ "]*(?=[-−]?\d(?:[.,]\d|.*\[)){NUMBER.pattern}"?\1[ "]*'
    rf'(?=\d(?:[.,]\d|.*\[)){NUMBER.pattern}"?(?:\1[ "]*\[.*)?[\s,;]*'
)
_WIDER_THAN_VADER = re.compile(r'(?m)^[^\t,;\r\n]+[\t,;][ "]*[-−]?(?:[4-9]|\d\d)')
_SENTIWS_LINE = re.compile(rf'"?([^|]+)\|[A-Z]+"?[\s,;]++"?({NUMBER.pattern})"?(?:[\s,;](.*))?')
_NRC_LINE = re.compile(
    rf'(?i)(.{{1,200}}?)[\t,;] *"?({"|".join(EMOTIONS)}|positive|negative)"?'
    r'(?:[\t,;] *"?([01](?:[.,]\d+)?(?:e[-+]\d+)?)"?)?[\s,;]*'
)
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
    names = header(text)[0]
    if _word_column(names) is not None and {"negative", "positive"} <= set(names):
        return "nrc" if "joy" in names else "loughran-mcdonald"

    def mostly(form: re.Pattern[str]) -> bool:
        return 2 * sum(bool(form.fullmatch(line[:500])) for line in sample) >= len(sample)

    if mostly(_SENTIWS_LINE):
        return "sentiws"
    if mostly(_NRC_LINE) and _has_emotions_or_flags(sample):
        return "nrc"
    if is_header(text):
        return None
    if mostly(_VADER_LINE) and ("[" in sample[0] or not _WIDER_THAN_VADER.search(text)):
        return "vader"
    # One wider score shows a list on our own scale, but one slip must not hide an AFINN file.
    scores = re.findall(r'\t"?[-+−]?(\d{1,3}(?:\.\d+)?)"? *\r?$', text, re.MULTILINE)
    wider = sum(float(score) > SCALES["afinn"][1] for score in scores)
    is_named = "afinn" in name.lower()
    is_afinn = mostly(_RESAVED_AFINN_LINE if is_named else _AFINN_LINE)
    if is_afinn and (4 * wider <= len(scores) or is_named) and re.search(r"\d", sample[0]):
        return "afinn"
    words = [line for line in sample if not line.startswith(";")]
    has_values = any(re.search(r"(?i)[\t,; ][-+−]?\d|[\t,;](pos|neg)", line) for line in words)
    if not has_values and _polarity(text, name):
        return "liu"
    return None


def _has_emotions_or_flags(sample: list[str]) -> bool:
    """What tells NRC's lines from those of any list of positive and negative words."""
    found = filter(None, map(_NRC_LINE.fullmatch, sample))
    return any(each[2].lower() in EMOTIONS or each[3] == "0" for each in found)


def _word_column(names: list[str]) -> int | None:
    return next(
        (at for at, name in enumerate(names) if re.match(r"word$|term$|english", name)), None
    )


def read_graded(text: str, name: str, format: str) -> Scores:
    """The scores of a file in one of the ``SCALES``, as it has them."""
    scores = Scores(name)
    delimiter = "\t" if "\t" in text else ";" if text.count(";") >= text.count("\n") > 0 else ","
    for number, line in islice(lines(text), is_header(text), None):
        if not line.strip(delimiter):
            continue
        with at_line(name, number, line):
            terms, written = _sentiws(line) if format == "sentiws" else _graded(line, delimiter)
            if (value := number_in(written.strip(' "'))) is None:
                low, high = SCALES[format]
                raise ValueError(f"Give a term, a tab and a score from {low} to {high}.")
            for term in {checked_term("The line", term): None for term in terms}:
                scores.add(term, value, number, line)
    return scores


def _graded(line: str, delimiter: str) -> tuple[list[str], str]:
    is_quoted = line.startswith('"') and f'"{delimiter}' in line[1:]
    term, value, *_ = [*(cells(line, delimiter) if is_quoted else line.split(delimiter)), ""]
    return [term], value


def _sentiws(line: str) -> tuple[list[str], str]:
    """A word with its part of speech, a weight, and the word's inflections."""
    if (found := _SENTIWS_LINE.fullmatch(line)) is None:
        return [], ""
    return [found[1], *re.findall(r'[^\s,;"]+', found[3] or "")], found[2]


def read_ungraded(text: str, name: str, format: str, language: str) -> tuple[Lists, list[str]]:
    """A file's positive, negative and negating words, and those left out for having both signs."""
    lists = named_lists(text, name, format)

    def entries(pattern: re.Pattern[str]) -> set[str]:
        return {entry for title in lists if pattern.match(title) for entry in lists[title]}

    positive, negative, negators = entries(_POSITIVE), entries(_NEGATIVE), entries(_NEGATION)
    if not positive and not negative:
        raise ValueError(
            f"{name} has no words in a positive or negative category. Import it as categories."
        )
    scores = {
        term: float(UNGRADED_SCORE * ((term in positive) - (term in negative)))
        for term in sorted(positive | negative)
    }
    if format == "liwc" and any(map(is_stem, scores)):  # so that its words can be seen and edited
        scores = spelled_out(scores, WordFinder(filter(str.islower, word_forms(language)))) | scores
    denials = frozenset(term.rstrip(WILDCARD) or term for term in negators - positive - negative)
    signed = Lists({term: score for term, score in scores.items() if score})
    return signed.edited(Lists(negators=denials)), sorted(positive & negative)


def named_lists(text: str, name: str, format: str) -> dict[str, list[str]]:
    """The words of each category of a file that gives no scores."""
    if format == "nrc" and "positive" not in header(text)[0][2:]:
        return _nrc_lists(text, name)
    return {"liu": _liu_list, "liwc": _liwc_lists}.get(format, _master_lists)(text, name)


def _nrc_lists(text: str, name: str) -> dict[str, list[str]]:
    """Lines of a word, an emotion and perhaps a number, which is 0 if the word lacks it."""
    lists: dict[str, list[str]] = {}
    for number, line in lines(text):
        with at_line(name, number, line):
            if found := _NRC_LINE.fullmatch(line):
                words = lists.setdefault(found[2].lower(), [])
                if number_in(found[3] or "1"):
                    words.append(checked_term("The line", found[1].strip('"')))
            elif lists and line.strip("\t,; "):  # any lines before the first entry are a preface
                raise ValueError("Give a word, an emotion, and 1 or 0.")
    return lists


def _liu_list(text: str, name: str) -> dict[str, list[str]]:
    """One of Bing Liu's two lists, or any list of words whose name or heading gives its sign."""
    sign = _polarity(text, name)
    if not sign:
        raise ValueError(
            f"{name} does not say if it is positive or negative. Put that in its name."
        )
    words = []
    for number, line in lines(text):
        if not line.startswith(";"):
            with at_line(name, number, line):
                words.append(checked_term("The line", line))
    return {"positive" if sign > 0 else "negative": words}


def _polarity(text: str, name: str) -> int:
    heading = [line for _, line in islice(lines(text), SAMPLE_LINES) if line.startswith(";")]
    found = _POLARITY.search(" ".join([*heading[:5], name, *heading[5:]]))
    return 0 if found is None else 1 if found[1].lower() == "pos" else -1


def _master_lists(text: str, name: str) -> dict[str, list[str]]:
    """The Loughran-McDonald master dictionary. A negative year marks a word that was withdrawn."""
    names, delimiter = header(text)
    if (word_at := _word_column(names)) is None:
        raise ValueError(f"{name}, line 1: the master dictionary needs a column named Word.")
    places = {column: names.index(column) for column in MASTER_CATEGORIES if column in names}
    lists: dict[str, list[str]] = {column: [] for column in places}
    for number, line in islice(lines(text), 1, None):
        with at_line(name, number, line):
            row = [cell.strip() for cell in cells(line, delimiter)]
            if len(row) <= max(word_at, *places.values(), 0):
                raise ValueError(f"It has {len(row)} cells; give all {len(names)}.")
            for column, place in places.items():
                if not re.fullmatch(r"(-?\d+(\.0*)?)?", row[place]):
                    raise ValueError(f"Give a year or 0 under {column.title()}.")
                if float(row[place] or 0) > 0:
                    lists[column].append(checked_term("The line", row[word_at]))
    return lists


def _liwc_lists(text: str, name: str) -> dict[str, list[str]]:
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
                    lists[names[key.lstrip("0")]].append(checked_term("The line", term))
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
