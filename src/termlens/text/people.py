"""Find people's names in a passage, from given names, titles, roles and capitals."""

import tomllib
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files

import regex

from termlens.text.dictionary import word_forms

MOST_WORDS = 4
_WORD = regex.compile(r"(?<![\w@#])@?\p{L}\w*(?:(?:-(?=\p{Lu})|['’](?=\p{L}{3}))\w+)*")
_INTRODUCED = regex.compile(
    r"(?i)(?:name(?: is| was|['’]s|:)|name of|hei(?:ß|ss)e|name ist|m['’]appelle|me llamo"
    r"|mi chiamo|nome é|nombre es) $"
)
_MET = regex.compile(
    r"(?i)(?:(?:sp(?:oke|eak|eaking)|talk(?:ed|ing)?|dealt) (?:to|with)|(?:helped|served) by"
    r"|thank you|thanks to|kudos to|shout ?out to),? $"
)
_OPENS = regex.compile(r"(?:^|[.!?:\n\"“]|@\w+)\s*$")
_PARTICLES = frozenset(["van", "von", "de", "del", "da", "di", "bin", "al"])
_MASK = regex.compile(r"X{2,}")


@cache
def _lists() -> dict[str, frozenset[str]]:
    lists = tomllib.loads((files("termlens.text") / "people.toml").read_text("utf-8"))
    return {name: frozenset(words.split()) for name, words in lists.items()}


def find_people(
    text: str, language: str, is_common: Callable[[str], bool]
) -> Iterator[tuple[int, int]]:
    """The start and end of each name or personal handle.

    ``is_common`` tells the lower-case words that many documents use. Those are taken for brands
    and places, unless they are given names or follow a title.
    """
    lists, forms = _lists(), word_forms(language)
    words = list(_WORD.finditer(text))

    def is_everyday(word: str) -> bool:
        # German capitalises every noun.
        return word.lower() in forms or (language == "de" and word.capitalize() in forms)

    def is_only_a_name(word: str) -> bool:
        return forms.get(word, "").lower() in ("", word) if language == "en" else word not in forms

    def is_rare(word: str) -> bool:
        return not (is_everyday(word) or is_common(word.lower()) or _MASK.fullmatch(word))

    def continues(at: int) -> bool:
        """Whether the word at this place can be more of the name that is before it."""
        word, gap = words[at][0], text[words[at - 1].end() : words[at].start()]
        after_initial = len(words[at - 1][0]) == 1 and gap == ". " and is_rare(word)
        if not (gap == " " or after_initial):
            return False
        if words[at - 1][0].islower() or (word.isupper() and len(word) > 1):
            return is_rare(word) and words[at - 1][0].isupper() == word.isupper() and len(word) > 3
        return word[0].isupper() and word != "I"

    def is_surnamed(at: int) -> bool:
        following = words[at + 1][0] if at + 1 < len(words) and continues(at + 1) else ""
        return len(following) == 1 or (bool(following) and is_rare(following))

    def starts(at: int) -> bool:
        word, start = words[at][0], words[at].start()
        folded, before = word.lower().partition("-")[0], text[max(start - 40, 0) : start]
        previous = words[at - 1][0].lower() if at else ""
        gap = text[words[at - 1].end() : start].strip() if at else ""
        capital = word[0].isupper() and not word.isupper()
        if word[0] == "@":
            return is_rare(word[1:]) and not is_common(word.lower())
        if previous in lists["places"] and gap in ("", "."):
            return False
        if folded in lists["given"]:
            return capital or is_surnamed(at) or (len(word) > 3 and is_only_a_name(folded))
        if (previous in lists["titles"] and gap in ("", ".")) or _INTRODUCED.search(before):
            # "miss" is a verb too, and "ms" and "dr" are units and streets.
            titled = previous not in ("miss", "ms", "dr") or words[at - 1][0][0].isupper()
            return (capital and titled) or (titled and is_rare(word))
        if not capital:
            return False
        cued = (previous in lists["roles"] and gap in ("", ",")) or bool(_MET.search(before))
        following = words[at + 1][0] if at + 1 < len(words) and continues(at + 1) else ""
        if folded in lists["ambiguous"]:
            verb = text.startswith((" was ", " is ", " said ", " helped "), words[at].end())
            inside = not _OPENS.search(before) and not is_common(folded) and language != "de"
            return cued or is_surnamed(at) or verb or inside
        unknown = word not in forms and len(following) > 2 and is_rare(following)
        return is_rare(word) and (cued or unknown)

    at = 0
    while at < len(words):
        last = at
        if words[at][0].lower() not in lists["titles"] and starts(at):
            while words[at][0][0] != "@" and last + 1 < min(at + MOST_WORDS, len(words)):
                particle = words[last + 1][0] in _PARTICLES
                step = last + 1 + particle
                if step == len(words) or not (
                    words[step][0][0].isupper() if particle else continues(step)
                ):
                    break
                last = step
            yield words[at].start(), words[last].end()
        at = last + 1
