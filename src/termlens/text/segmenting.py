"""Words of the scripts that are written without spaces, from ICU's dictionaries."""

import regex

_UNSPACED = regex.compile(
    r"((?:[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰﾞﾟ]\p{M}*+)++)"
)
_ADDRESS = regex.compile("[@/]")


def segmented(parts: list[str]) -> list[str]:
    """``[gap, token, gap, ..., token, gap]``, with an empty gap between the words of a token."""
    if not _UNSPACED.search("".join(parts)):
        return parts
    from icu4py.breakers import WordBreaker

    found = parts[:1]
    for token, gap in zip(parts[1::2], parts[2::2], strict=True):
        runs = [token] if _ADDRESS.search(token) else _UNSPACED.split(token)
        for place, run in enumerate(runs):
            for word in WordBreaker(run, "") if place % 2 else filter(None, [run]):
                if any(map(str.isalnum, word)) or len(runs) == 1:
                    found += [word, ""]
                else:  # a hyphen between two runs
                    found[-1] += word
        found[-1] += gap
    return found
