"""What a token is, what the punctuation after it means, and how its spellings fold into one."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

from termlens.text.repair import repair
from termlens.text.segmenting import segmented
from termlens.text.strings import matching

# Marks: bit flags for what follows a token. END implies SENTENCE, which implies CLAUSE.
# ITEM is punctuation inside a sentence that parts two items, such as a semicolon.
CLAUSE, SENTENCE, END, EXCLAIM, QUESTION, ITEM = 1, 2, 4, 8, 16, 32

# Kinds of word. PRIVATE covers e-mail addresses, phone numbers, long digit strings, masks, and
# links with a query or a long token, which can identify someone.
WORD, NUMBER, EMOJI, LINK, PRIVATE = range(5)

# Words whose full stop does not end a sentence.
TITLES = "mr mrs ms dr prof st mt jr sr sra mme vs approx inc ltd corp bzw dott".split()  # noqa: SIM905
DOTLESS_I = ("tr", "az")  # languages in which "I" is the capital of "ı"
APOSTROPHES = "'’‘ʼ´`′"

_BLOCK_TAGS = "br|p|div|li|ul|ol|tr|td|th|table|h[1-6]|hr|blockquote|pre|dd|dt|title|section"
_OTHER_TAGS = (
    "a|b|i|u|s|em|strong|span|font|img|sub|sup|small|big|code|tt|strike|del|ins|mark|q|cite|abbr"
    "|html|head|body|meta|link|script|style|center|tbody|thead|tfoot|caption|col|colgroup|dl|wbr"
    "|iframe|input|form|label|button|select|option|figure|figcaption|video|source|svg|path"
    "|article|aside|header|footer|nav|main|time|[a-z]:[a-z]+"
)
_ATTRIBUTE = r"""[\w:-]{1,40}\s?=\s?(?:"[^"]{0,4000}+"|'[^']{0,4000}+'|[^\s<>]{1,4000}+)"""
# Only real tag names and attributes count, so that "a < b and c > d" loses nothing.
MARKUP = (
    r"<(?i:style[^<>]{0,200}>[^<]{0,50000}+</style"
    r"|!--[^<>]{0,4000}?--|!doctype[^<>]{0,200}"
    rf"|/?(?:{_BLOCK_TAGS}|{_OTHER_TAGS})"
    rf"(?:(?:\s+[a-z-]{{4,20}}){{0,3}}\s+{_ATTRIBUTE}(?:\s*+(?:{_ATTRIBUTE}|[a-z-]++)){{0,40}})?\s*/?)>"
)

_A = f"[{APOSTROPHES}]"
_ALNUM = r"[[\p{L}\p{N}]--ʼ]"
_INNER = r"[[\p{L}\p{N}\p{M}]--[ʼ\uFE0F\u20E3]]"
_APART = rf"(?!{_INNER})"
_JOINER = rf"(?:[-‐‑_\u00AD\u200C\u200D]|{_A})"
_PICTURE = r"[[\p{Extended_Pictographic}♡]--[©®™‼⁉▪▫◾◽]]"
_PICTURE += r"[\uFE0F\p{Emoji_Modifier}\U000E0020-\U000E007F]*+"
_URL_END = r"""(?:[^\s<>"“”()\[\]{}]|\[\w{0,40}\])*[\w/=#]"""
_HOST = r"\w[\w-]{0,62}+(?:\.[\w-]{1,63}+){1,6}"
DOMAINS = "com|org|net|gov|edu|io|co|ly|gl|app|info|biz|eu|uk|de|fr|es|nl|pt|br|ru|se|dk|ca|au|ch"
# A link to a page: with a scheme, on a common domain, or on any domain if it has a query.
PAGE_LINK = (
    rf"(?:(?i:[a-z]{{2,12}}://|www\.){_URL_END}"
    rf"|{_HOST}(?:(?<=\.(?:{DOMAINS}))(?::\d{{2,5}})?/|(?=[^\s?]{{0,200}}+\?[\w.%-]{{1,40}}=)[/?]){_URL_END})"
)
AT_SIGN = "(?:@|%(?:25)*40)"
_FRENCH_PRONOUNS = (
    rf"(?<!(?i:rendez))(?i:(?:-t)?(?:-(?:moi|toi|lui|[nv]ous|leur|les?|la|y|en|je|tu|ils?|elles?|on|ce))+"
    rf"(?!{_INNER}|-))"
)
# Text that has been through another tokeniser often has "did n't" and "it 's".
_PARTED_CONTRACTION = r"(?: (?i:n't|'(?:s|m|d|ve|re|ll))(?![\w'-]))?"
_ELIDED = {
    "fr": rf"(?i:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu){_A}(?={_ALNUM})",
    "it": rf"[\p{{L}}--ʼ]{{1,8}}{_A}(?=[aeiouhàèéìòùAEIOUHÀÈÉÌÒÙ\d])",
}

_TAG = regex.compile(MARKUP)
_GAP_MARKS = [
    (regex.compile(r"[,:、，،]"), CLAUSE),
    (regex.compile(r"[;()\[\]—–|；؛]|--|-\s|\s-"), CLAUSE | ITEM),
    (regex.compile(r"[.…。｡।۔¿¡\n\r\v\f\u2028\u2029•◦‣⁃●○■▪►]|^[*·] "), CLAUSE | SENTENCE),
    (regex.compile(r"[!！‼⁉]"), CLAUSE | SENTENCE | EXCLAIM),
    (regex.compile(r"[?？؟⁉]"), CLAUSE | SENTENCE | QUESTION),
]
_BLOCK_TAG = regex.compile(rf"</?(?i:{_BLOCK_TAGS})\b")


@cache
def _pattern(language: str) -> regex.Pattern[str]:
    """Matches a token, as group 1. Repeats that can fail are bounded, to keep time linear."""
    split_off = f"(?!{_FRENCH_PRONOUNS})" if language == "fr" else ""
    rest_of_word = rf"{_INNER}*+(?:{split_off}{_JOINER}{_ALNUM}{_INNER}*+)*+"
    contraction = _PARTED_CONTRACTION if language == "en" else ""
    tokens = [
        # The commonest case of the last pattern comes first, to save trying those between.
        rf"[a-wyzA-WYZ][a-zA-Z]*+(?=[\s/,!?;()\"*]|--|\.\.|:\s|$){contraction}",
        r"\d{1,3}+(?=[\"”,!?;*](?!\d|[\uFE0F\u20E3])|\s*$)",
        # The lookaheads only save time.
        rf"(?=[\w-]{{1,63}}+[.:][\w/]){PAGE_LINK}",
        rf"(?=[\w.+-]{{1,64}}+[@%])\w(?:[\w.+-]|(?!{AT_SIGN})%){{0,63}}+{AT_SIGN}[\w-]{{1,63}}+(?:(?:\.|%2[eE])[\w-]{{1,63}}+){{1,8}}",
        rf"\w[\w-]{{0,62}}+\.(?:com|org|net|gov|edu|io|co\.uk){_APART}",
        r"(?<!\w)@\w++",
        # Phone and card numbers, whose groups of digits may have spaces between them.
        rf"(?=(?:[-+ .()]{{0,2}}\d){{9}})(?!(?:19|20)\d\d[- ](?:19|20)\d\d\b|\d+\.\d\d?[- ]\d+\.)"
        rf"(?:\+?\d|\((?=\d{{2,5}}\)))\d{{0,12}}+(?:(?:\) ?|[-.]| \(?)\d{{1,8}}+){{1,7}}{_APART}",
        rf"[Xx\d]{{1,4}}(?:/[Xx\d]{{1,4}}){{1,2}}{_APART}",
        r"\[(?i:redacted|removed|deleted)\]",
        r"(?:>?[:;=][-'’^]?(?:\)++|\(++|D++|[\]\[PpS/\\|*O])|</?3++|\^[_.]*\^|-[_.]++-|>[_.]<|;_;|\\o/)(?![\w/])",
        rf"\p{{Regional_Indicator}}{{2}}|[#*\d]\uFE0F?\u20E3|{_PICTURE}(?:\u200D{_PICTURE})*+",
        rf"\p{{L}}(?:\.\p{{L}}){{1,8}}(?!{_INNER}|{_A}\w)\.?",
        rf"(?=\w{{2,6}}+\.)(?i:{'|'.join(TITLES)})\.(?!\.)",
        rf"(?:\p{{Lu}}{{1,3}}&\p{{Lu}}{{1,2}}|\p{{L}}{{1,2}}&\p{{L}})(?:{_A}?s)?{_APART}",
        rf"\p{{Sc}}?(?:(?<![\w.!?)])\.)?\d++(?:[.,:/]\d++)*+(?:[%‰]|\p{{Sc}}(?!\d)|{rest_of_word})",
        *([_ELIDED[language]] if language in _ELIDED else []),
        rf"{_ALNUM}{rest_of_word}{contraction}",
    ]
    # The "t" of "a-t-il" is only there for the sound.
    skipped = MARKUP + (r"|-t(?=-(?:ils?|elles?|on)\b)" if language == "fr" else "")
    can_start = r"""(?=[^\s,!?"')\]{}*/.]|\.\d|\*[\uFE0F\u20E3])"""  # only saves time
    return regex.compile(
        rf"{can_start}(?:(?:{skipped})(*SKIP)(*FAIL)|({'|'.join(tokens)}))", regex.VERSION1
    )


def split(text: str, language: str) -> list[str]:
    """``[gap, token, gap, ..., token, gap]``, which join back to the repaired ``text``."""
    return split_all([repair(text)], language)[0]


def split_all(repaired: list[str], language: str) -> list[list[str]]:
    direct = _pattern(language if language in ("en", *_ELIDED) else "").split
    return [
        direct(text, 0, False) if text.isascii() else segmented(direct(text, 0, False))
        for text in repaired
    ]


@lru_cache(maxsize=1 << 12)
def gap_mark(gap: str) -> int:
    """The mark that the text between two tokens leaves on the first."""
    plain = _TAG.sub(lambda tag: "." if _BLOCK_TAG.match(tag[0]) else "", gap)
    mark = 0
    for pattern, flags in _GAP_MARKS:
        if pattern.search(plain):
            mark |= flags
    return mark


_FOLDS = [
    (regex.compile(pattern, regex.MULTILINE), replacement)
    for pattern, replacement in [
        (r"[\u00AD\uFE0F\p{Emoji_Modifier} ]|(?<=\w)[\u200C\u200D](?=\w)", ""),
        ("‐", "-"),
        ("\u0e4d\u0e32", "\u0e33"),  # NFKC takes this Thai vowel apart
        # Arabic and Hebrew vowel marks are optional, and a tatweel only stretches a word.
        (r"(?<=.)[\u0640\u064B-\u0652\u0670\u05B0-\u05BD\u05C1\u05C2]+", ""),
        (rf"^({'|'.join(TITLES)})\.$", r"\1"),
        (r"^(\p{L}(?:\.\p{L})+)$", r"\1."),
        (r"^(>?[:;=][-'^]?|</?)([)(d3])\2+$", r"\1\2"),
    ]
]
_EMOTICON_MOUTH = regex.compile(r"^>?[:;=][-'^]?[dpos]$", regex.MULTILINE)
_ANY_APOSTROPHE = regex.compile(_A)


def needs_folding(language: str) -> str:
    """RE2 for the tokens on which ``fold`` may do more than lower ASCII letters."""
    return r"[^!-~]|`|\.$|^.\.|^[>:;=<]" + ("|I" if language in DOTLESS_I else "")


def fold(spellings: Iterable[str], language: str) -> list[str]:
    """The one form of each token under which its cases, accents and variants are counted."""
    text = _ANY_APOSTROPHE.sub("'", "\n".join(spellings))
    text = unicodedata.normalize("NFKC", text).replace("İ", "i")
    text = (text.replace("I", "ı") if language in DOTLESS_I else text).lower()
    if language == "ar":  # the hamza on an alef is often left off
        text = regex.sub("[أإآٱ]", "ا", text)
    if language == "ro":
        text = text.replace("ş", "ș").replace("ţ", "ț")
    for pattern, replacement in _FOLDS:
        text = pattern.sub(replacement, text)
    text = _EMOTICON_MOUTH.sub(lambda emoticon: emoticon[0].upper(), text)
    return unicodedata.normalize("NFC", text).split("\n") if text else []


# RE2 is slow to compile Unicode's classes, so one character stands for the rest of each.
_STAND_INS = [
    (regex.compile(rf"[^\P{{{category}}}\x00-\x7f]"), stand_in)
    for category, stand_in in {"L": "é", "N": "²", "Sc": "€"}.items()
]
# Later patterns win. They are RE2, matched against folded words with those stand-ins.
_KINDS = [
    (NUMBER, r"^[^a-zA-Zé]*[\d²][^a-zA-Zé]*$"),
    (EMOJI, r"^[^a-zA-Zé\d²]+$|^>?[:;=]|^</?3$|^\\o/$|\x{20E3}"),
    (LINK, r"^(https?://|www\.|@)|\.(com|org|net|gov|edu|io|co\.uk)(/|$)|://|\.[a-z]+(:\d+)?/"),
    (PRIVATE, r"^[^:/]+@|\d{6}|^[^a-zA-Zé]*(\d\D*){7}|://.*@"),
    (PRIVATE, r"xxxx|^[^a-zA-Zé]*xx[^a-wyzA-Zé]*('s)?$|^\[[a-zA-Zé]+\]$"),
    (PRIVATE, r"%(25)*40[a-z\d]|(://|\.[a-z]{2})\S*([?#@%].|/[\w-]{20})"),
    (NUMBER, r"^[$€][\d.,]+$|^[\d.,]+[%$€]$|^(19|20)\d\d[-/](19|20)\d\d$"),
    (NUMBER, r"^\d{1,3}(,\d{3})+(\.\d+)?$|^\d{1,3}(\.\d{3})+(,\d+)$|^\d{1,3}\.\d+$"),
]


def classify(words: pa.Array) -> NDArray[np.uint8]:
    """The kind of each folded word."""
    kinds = np.full(len(words), WORD, np.uint8)
    unusual = pc.or_(pc.invert(pc.utf8_is_alpha(words)), pc.match_substring(words, "xx"))
    rows, candidates = np.flatnonzero(unusual), _with_stand_ins(words.filter(unusual))
    for kind, pattern in _KINDS:
        kinds[rows[matching(candidates, pattern)]] = kind
    return kinds


def _with_stand_ins(words: pa.Array) -> pa.Array:
    unusual = pc.invert(pc.string_is_ascii(words))
    text = "\n".join(words.filter(unusual).to_pylist())
    for pattern, stand_in in _STAND_INS:
        text = pattern.sub(stand_in, text)
    return pc.replace_with_mask(words, unusual, pa.array(text.split("\n"), words.type))


@lru_cache(maxsize=1 << 16)
def words_of(phrase: str, language: str) -> tuple[str, ...]:
    """The folded words of a phrase that someone typed, as a corpus would hold them."""
    pieces = phrase.split(" ")
    if phrase.isascii() and language not in DOTLESS_I and all(map(str.isalpha, pieces)):
        return tuple(map(str.lower, pieces))
    if language in _ELIDED and regex.fullmatch(rf"\p{{L}}+{_A}", phrase):
        return tuple(fold([phrase], language))
    spaced = regex.sub(rf"(?<=\p{{L}}{_A}) ", "", phrase) if language in _ELIDED else phrase
    return tuple(fold(split(spaced, language)[1::2], language))
