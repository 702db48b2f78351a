"""The parts of a message that are not its writer's opinion: quotations, signatures and footers.

Each line is given a letter for its kind, and an aside is a pattern in those letters.
"""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termlens.core.arrays import Ints, offsets_of, ranges
from termlens.text.strings import LETTER, UPPER, matching

_WROTE = "wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|scris|писал|пишет"
_FROM = "From|Von|De|Da|Van|Fra|Från|От"
_SENT = (
    "Sent|Subject|Gesendet|Betreff|Envoyé|Objet|Enviad[oa]|Asunto|Assunto|Inviato|Oggetto"
    "|Verzonden|Onderwerp|Sendt|Emne|Skickat|Ämne|Отправлено|Тема"
)
_ORIGINAL = (
    "(?:original|forwarded|previous) (?:message|e-?mail)|reply (?:above|below) this line"
    "|ursprüngliche nachricht|weitergeleitete nachricht|message (?:d.origine|transféré)"
    "|mensa[jg]em? (?:original|reenviado)|messaggio originale|oorspronkelijk bericht"
)
_FORMAL_CLOSE = (
    "(?:with )?(?:(?:kind|kindest|best|warm|warmest|many thanks and|thanks (?:and|&)) )?regards"
    "|(?:with )?(?:best|warm|warmest) wishes|(?:yours )?sincerely(?: yours)?|respectfully"
    "|yours (?:faithfully|truly)"
    "|(?:mit )?(?:freundlichen?|besten?|viele|liebe) gr(?:ü|ue)(?:ß|ss)en?"
    "|(?:bien )?cordialement|(?:un |cordiales )?saludos?(?: cordiales)?|atentamente|atenciosamente"
    "|(?:cordiali|distinti) saluti|(?:met )?vriendelijke groet(?:en)?|med v[eä]nn?liga? h[iä]ls\\w+"
    "|с уважением"
)
_CASUAL_CLOSE = (
    "(?:many )?thanks(?: again| in advance| so much)?|thank you(?: again)?|cheers|best|warmly"
    "|all the best|take care|yours|br|thx|have a (?:great|nice|good|lovely|wonderful) day"
)
_DEVICE = (
    r"(?:Sent (?:from|via|with|using) (?:my |the )?(?:[\w-]+ ){0,3}"
    r"(?i:iphone|ipad|android|samsung|galaxy|blackberry|(?:smart)?phone|mobile|device|outlook|mail)"
    r"|Get Outlook for|Von meinem \S+ gesendet|Envoyé de mon|Enviado d\w+ m\w+|Inviato da)"
)
_MESSAGE = "(?:e-?mail|message|communication|transmission)"
_HEADING = "(?i:(?:disclaimer|notice|important|confidential|note|warning|please)(?: not(?:e|ice))?)"
_LEGAL = (
    r"(?i:(?:confidentiality|legal|privacy) (?:notice|note|statement|disclaimer) ?(?::|$)"
    rf"|(?:this|the (?:information|contents?)\b[^.\n]* this) "
    rf"(?:electronic )?(?:mail )?{_MESSAGE}"
    r"[^.\n]*\b(?:(?:is|are|be|contains?) (?:\w+,? ){0,3}(?:confidential|privileged)"
    r"|intended (?:solely|only|exclusively|for the (?:sole|use|named|address))|for the sole use)"
    rf"|this {_MESSAGE},? \(?(?:and|including) (?:any|all|its) (?:files|attachments)[^.\n]*$"
    rf"|this {_MESSAGE} (?:has been|was) (?:scanned|checked) (?:for|by)"
    r"|if you are not the (?:intended|named) (?:recipient|addressee)"
    rf"|if you (?:have )?received? this {_MESSAGE} (?:in error|by mistake)"
    rf"|disclaimer\W+(?:this|the \w+ (?:of|in) this) {_MESSAGE}"
    rf"|(?:\w+ ){{1,4}}accepts? no (?:liability|responsibility) [^.\n]* this {_MESSAGE}"
    r"|please consider the environment before printing"
    r"|diese (?:e-?mail|nachricht)[^.\n]* vertrauliche?"
    r"|ce (?:message|courriel|mail)[^.\n]* confidentiel"
    r"|este (?:mensaje|correo)[^.\n]* confidencial)"
)
_ON = "(?:On|Am|Le|El|Em|Il|Op|Den|Pe)"
_CONTACT = "(?:Tel|Telephone|Phone|Mob|Mobile|Cell|Direct|Fax|E-?mail|[TMEP])[.]?:"
_JOB = (
    "Manager|Director|Officer|Executive|Specialist|Engineer|Analyst|Consultant|Coordinator|Lead"
    "|Assistant|Administrator|Representative|Advis[eo]r|President|Founder|CEO|Champion|Associate"
)
_NAME = rf"[{UPPER}][{LETTER}.'’-]*(?: (?:[{UPPER}][{LETTER}.'’-]*|van|von|de|der|da)){{0,3}}"

# RE2 for a word with the punctuation and spaces around it. Every aside has one.
CUES = (
    r"(?:^|>)(?:>|&gt;|--+\s*\n|Sent |Envoyé|Enviado|Inviato|Outlook|gesendet"
    rf"|\*?(?:{_FROM}) ?:|--+(?:[A-Z]|-)|[Mm]essage:?\s*\n|(?:{_WROTE})\S*:"
    r"|schrieb|écrit|schreef|skrev|[Rr]egards(?:[,.!]|\s*[\n_<])|REGARDS|[Ww]ishes(?:,|\s*[\n_<])"
    r"|Sincerely|Respectfully|(?:sincerely|faithfully|truly)(?:,|\s*\n)|Gr(?:ü|ue)(?:ß|ss)e"
    r"|[Cc]ordial|[Ss]alud|saluti|Aten|groet|[Hh][iä]ls[en]|уважением"
    r"|confiden[tc]i[ae]l\b|Confiden|CONFIDEN|DISCLAIMER|Disclaimer|privileged|solely|exclusively"
    r"|vertraulich|recipient|addressee|virus|printing"
    r"|(?:[Tt]hanks|[Yy]ou|again|advance|much|[Cc]heers|[Bb]est|Warmly|care|Yours|BR|Thx|day)"
    r"(?:, *(?:\r?\n|_x000D_|<br))|(?:[Tt]hanks|Cheers|Best|you)[.!]?(?:\r?\n|_x000D_|<br))"
    rf"|^(?:{_CONTACT}|(?:{_JOB})\s*[,|\n_<]|(?:{_JOB})$|\| )"
    r"|\w--+\s|<blockquote"
)

# A line is of the first kind that it matches. Any other is "c", for contact details, if it is
# short, and else "t", for text.
_KINDS = {
    " ": r"^$",
    "q": r"^>>+ ",  # a deeper quotation, or else a bullet
    "Q": r"^>(?:[> ]*$|[> ]*[^\d\s$£€=:._<>]|> )",
    "D": rf"(?i)^(?:[-_=*#]{{2,}} ?(?:please (?:type your )?)?(?:{_ORIGINAL})"
    rf"|(?:begin )?(?:{_ORIGINAL}):?$)|^<blockquot",
    "i": r"\b(?:I|[Ww]e|[Tt]hey|[Hh]e|[Ss]he|and) wrote:$",
    "A": rf"^{_ON} .*\d.*(?:{_WROTE})(?: [^:]*)? ?:$|@.*(?:{_WROTE})\S* ?:$"
    r"|^20\d\d-\d\d-\d\d \d.*@.*:$",
    "a": rf"(?:{_WROTE}|said)\S* ?:$",
    "o": rf"^{_ON} .*\d:\d\d",  # an attribution that was wrapped
    "E": rf"^\*?(?:{_FROM}) ?:.*(?:@| (?:{_SENT}) ?:)",
    "F": rf"^\*?(?:{_FROM}) ?:",
    "H": rf"^\*?(?:{_SENT}) ?:",
    "f": r"^\*?(?:To|Cc|Date|An|Datum|À|Para|Fecha) ?:",
    "L": rf"^[*\[(_ ]*(?:{_HEADING}\W+)?{_LEGAL}",
    "M": rf"^{_DEVICE}[^.!?]*\.?$",
    "-": r"^--$",
    "=": r"^[-_=*]{3,}$",
    "S": rf"(?i)^(?:{_FORMAL_CLOSE}) ?[,.!]?$",
    "s": rf"(?i)^(?:{_CASUAL_CLOSE}),$",
    "w": rf"(?i)^(?:{_CASUAL_CLOSE})[.!]?$",
    "P": r"(?i)^p\.? ?s\b",
    "l": r"(?i)\b(?:liability|virus(?:es)?|recipients?|addressee|prohibited|unlawful"
    r"|unauthori[sz]ed (?:use|disclosure)|the sender|registered (?:in|office))\b",
    "h": r":$",
    "c": r'^["“].*["”](?: ?[-–—].*)?$',  # a motto
    "t": r"\b(?:[Ii]t?|[Mm]y|me|is|was|were|are|[Nn]ot?|[Bb]ut|[Ss]till|never|very|too|\w+n['’]t)"
    r"(?: [a-z]|[.!?])",
    "G": rf"^(?i:{_FORMAL_CLOSE}),? {_NAME}",
    "k": rf"^(?:{_CONTACT}|(?:[{UPPER}&]\S* ){{0,4}}(?:{_JOB})(?: ?[,|–-]| at | of |$))",
    "N": rf"^[-–~]? ?{_NAME}(?: ?[,|(–-]|$)",
}
LONGEST_CONTACT = 120  # characters in a line of a signature
_SHORT_KINDS = "GNMck"
_SIGNATURE = r"[NckGf =]{0,14}(?=[\nQDAoEFLMPl-])"
_ASIDE = re.compile(
    r"(?<=h)Q+(?P<list>)"  # ">" as a bullet, under a heading
    r"|(?:o?[Aa] *)?q{0,20}Q(?: *[Qq])*"
    r"|(?:[=-] *)?(?:D|A|oa|E(?= ?[Hf\n])|F[f ]{0,4}H).*"
    r"|(?:[=-] *)?L[tlckNLh]*(?: +[lL][tlckNLh]*)*"
    rf"|M|(?:- *[NSsGk]|S|s *[Nk]|w *N|G|(?<= )N[Nc]{{0,2}}k){_SIGNATURE}"
    r"|S *N[Nk]*"  # the writer goes on after it
)

# Same-length stand-ins, so that positions hold.
_RETURNS = {"\r\n": " \n", "\r": "\n"}
_MARKUP = {
    "_x000D_": " " * 7,
    "&gt;": ">   ",
    "<br>": "   \n",
    "<br/>": "    \n",
    "<br />": "     \n",
    "<blockquote": "\n<blockquot",
    "<p>": "   ",
    "</p>": "   \n",
    "<div>": " " * 5,
    "</div>": "     \n",
}
# Where a line began, in a message that an export has put on one line.
_RUN_IN = (
    rf"([.!?)]) ( *(?:{_LEGAL}|{_DEVICE}|(?i:{_FORMAL_CLOSE}), +[{UPPER}]"
    rf"|From: [^\n:]+ (?:Sent|Subject):|[-_]{{2,}} ?(?i:{_ORIGINAL})))"
)
_RUN_IN_REPLY = r"\s(On (?:[\w,/]+ ){0,6}(?:\d+:\d\d|20\d\d,)\S* (?:\S+ ){1,8}wrote:) "


def find_asides(texts: pa.Array) -> tuple[Ints, Ints, Ints]:
    """The row, and the first and after-last character, of each aside in some texts, in order.

    A text of one line has none.
    """
    if not len(texts):
        return (np.empty(0, np.intp),) * 3
    distinct = pc.dictionary_encode(texts)
    lined = _in_lines(distinct.dictionary)
    several = np.flatnonzero(pc.match_substring(lined, "\n"))
    rows, starts, ends = _in_distinct(lined.take(several))
    rows = several[rows]
    counts, which = (
        np.bincount(rows, minlength=len(distinct.dictionary)),
        distinct.indices.to_numpy(),
    )
    at = ranges(offsets_of(counts)[which], counts[which])
    return np.repeat(np.arange(len(texts)), counts[which]), starts[at], ends[at]


def _in_lines(texts: pa.Array) -> pa.Array:
    """The texts at their own lengths, with a line feed wherever a line ends or once ended."""
    texts = _changed(texts, "\r", lambda some: _replaced(some, _RETURNS))
    texts = _changed(texts, "|".join(_MARKUP), lambda some: _replaced(some, _MARKUP))
    for pattern, lines in ((_RUN_IN, "\\1\n\\2"), (_RUN_IN_REPLY, "\n\\1\n")):
        cut = partial(pc.replace_substring_regex, pattern=pattern, replacement=lines)
        texts = _changed(texts, pattern, cut)
    return texts


def _changed(texts: pa.Array, pattern: str, change: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """Change only the texts that match, since looking is much quicker than replacing."""
    found = matching(texts, pattern)
    return pc.replace_with_mask(texts, found, change(texts.filter(found))) if found.any() else texts


def _replaced(texts: pa.Array, replacements: dict[str, str]) -> pa.Array:
    for written, plain in replacements.items():
        texts = pc.replace_substring(texts, written, plain)
    return texts


def _in_distinct(texts: pa.Array) -> tuple[Ints, Ints, Ints]:
    # Each text gains an empty last line, which stands for its end.
    split = pc.split_pattern(
        pc.binary_join_element_wise(texts, *pa.array(["\n", ""], pa.large_string())), "\n"
    )
    bounds = split.offsets.to_numpy()
    kinds = _kinds(split.values)
    kinds[bounds[1:] - 1] = ord("\n")
    found = _ASIDE.finditer(kinds.tobytes().decode())
    spans = np.array([each.span() for each in found if not each.lastgroup], np.intp).reshape(-1, 2)
    rows = np.searchsorted(bounds, spans[:, 0], "right") - 1
    places = offsets_of(np.asarray(pc.utf8_length(split.values)) + 1)
    last = np.minimum(spans[:, 1], bounds[rows + 1] - 1)
    origins = places[bounds[rows]]
    return rows, places[spans[:, 0]] - origins, places[last] - 1 - origins


def _kinds(lines: pa.Array) -> Ints:
    encoded = pc.dictionary_encode(pc.utf8_trim_whitespace(lines))
    left, places = encoded.dictionary, np.arange(len(encoded.dictionary))
    kinds = np.full(len(left), ord("c"), np.uint8)
    for letter, pattern in _KINDS.items():
        if (found := matching(left, pattern)).any():
            kinds[places[found]] = ord(letter)
            left, places = left.filter(~found), places[~found]
    is_long = np.asarray(pc.utf8_length(encoded.dictionary)) > LONGEST_CONTACT
    kinds[is_long & np.isin(kinds, list(_SHORT_KINDS.encode()))] = ord("t")
    of_line: Ints = kinds[encoded.indices.to_numpy()]
    return of_line
