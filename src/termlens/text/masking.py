"""Find what identifies a person in a text: links, contact details, numbers, addresses, names."""

from collections.abc import Callable, Iterator
from functools import cache

import regex

from termlens.text.people import find_people
from termlens.text.tokens import AT_SIGN, PAGE_LINK

_CAPITAL = r"\p{Lu}[\p{L}'’-]{1,30}"
_ORDINAL = r"\d{1,3}(?i:st|nd|rd|th)"
_STREET = "street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|terrace|crescent|parkway|pkwy|hwy"
# These end an address only after capitals: "a 2 hour drive" is none.
_ALSO_WORDS = (
    "drive|dr|court|ct|place|pl|way|close|circle|cir|square|sq|highway|trail|gardens|grove|row|mews"
)
_NO_STREET = (
    "the|a|an|of|on|in|to|at|for|from|and|or|my|our|this|that|down|up|across|off|per|with|is|was"
    "|(?:minute|min|hour|hr|day|week|month|year|mile|block|star|time|lane|way)s?"
)
_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d"
_TOWN = (
    r"(?: [NS][EW]\b)?(?:\.?,? (?i:(?:apt|apartment|suite|ste|unit|flat)\b\.? ?#?|#)\w{1,5}\b)?"
    rf"(?:\.?,?(?: {_CAPITAL},?){{1,4}} (?:\d{{5}}(?:-\d{{4}})?|{_POSTCODE})\b)?"
)
_ARTICLES = r"(?:(?:de|du|des|la|las|los|del|della|da|do|dos) |[dl]['’]){0,2}"
_NAMED = rf"{_ARTICLES}\p{{L}}[\p{{L}}-]+(?: {_CAPITAL}){{0,3}}"
_POSTCODE_FIRST = rf"(?:,? \d{{4,5}} {_CAPITAL})?"
_GAP = r"[\s\p{Pd}./()_*·−]{0,3}"
_AT = rf"(?:{AT_SIGN}|＠|&#0*64;|&#x40;|&commat;)"
# Where two overlap, the earlier wins.
_MASKS = {
    "[link]": rf"(?<![\w@.-]){PAGE_LINK}(?:\S*[\w/=])?",
    "[e-mail]": (
        rf"(?i)[\w.+%'-]{{1,100}}(?: ?{_AT} ?(?<!\s@)| ?[\[(]at[\])] ?)[\w-]{{1,100}}"
        r"(?:(?:\.|%2e| ?[\[(]dot[\])] ?)[\w-]{1,63})*"
        r"|[\w.+%-]{1,100} (?:at|@) ?[\w-]{1,63}(?:\.| dot )(?:com|org|net|edu|gov|co)\b"
    ),
    "[address]": (
        rf"\b\d{{1,6}}(?:[-/]\d{{1,4}}|[A-Za-z])?,? "
        rf"(?:(?:{_CAPITAL}|{_ORDINAL}|[NSEW]{{1,2}})\.? ){{1,4}}"
        rf"(?i:{_STREET}|{_ALSO_WORDS})\b{_TOWN}"
        rf"|\b\d{{1,6}}[A-Za-z]? (?i:(?:(?!(?:{_NO_STREET})\b)(?:\p{{L}}+|{_ORDINAL})\.? ){{1,3}}"
        rf"(?:{_STREET}))\b{_TOWN}"
        rf"|\b(?i:p\.? ?o\.? box|postfach|apartado) \d+{_TOWN}"
        rf"|\b\d{{1,4}}(?: ?bis)?,? (?i:rue|avenue|boulevard|bd|chemin|impasse|allée|quai) {_NAMED}"
        rf"{_POSTCODE_FIRST}"
        r"|\b(?:(?i:calle|avenida|avda\.|plaza|paseo|rua|travessa|viale|piazza)|Via|Corso)"
        rf" {_NAMED},? (?:n[.º°o]+ ?)?\d{{1,4}}\b{_POSTCODE_FIRST}"
        r"|\b(?:\p{Lu}[\p{L}-]{1,40}(?i:stra(?:ß|ss)e|str\.|weg|gasse|allee|platz|straat|laan)"
        rf"|{_CAPITAL} (?:Stra(?:ß|ss)e|Str\.|Weg|Allee|Platz)) ?\d{{1,4}}[a-z]?\b{_POSTCODE_FIRST}"
        rf"|\b(?:{_POSTCODE})\b"
    ),
    "[number]": (
        r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3}\b)?"  # a bank's IBAN
        rf"|[+(]{{0,2}}\w*?\d(?:{_GAP}\d){{6,}}\w*"
        r"|(?<![\p{Sc}\w])(?:[\p{L}-]{0,20}\d){5,}\w*"
        r"|\b1-8\d\d-[A-Z\d-]{7,}"
        r"|(?i:(?<=(?:ending(?: in| with)?|ends (?:in|with)|acc(?:oun)?t|card|[x*•]{2})"
        r"(?: number| no)?[ .:#-]{0,3})\d{4}\b)"
    ),
}
KINDS = (*_MASKS, "[name]")
_compiled = cache(regex.compile)  # on first use, since they take a tenth of a second


def find_private(
    text: str, language: str, is_common: Callable[[str], bool]
) -> Iterator[tuple[str, int, int]]:
    """Each private item's kind, start and end. Where two overlap, the later one should win."""
    for start, end in find_people(text, language, is_common):
        yield "[name]", start, end
    for kind, pattern in reversed(_MASKS.items()):
        for found in _compiled(pattern).finditer(text):
            yield kind, *found.span()
