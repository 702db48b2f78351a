"""Turn the bytes of a user's file into text."""

import chardet

# What spreadsheets and editors save. A longer list makes short files ambiguous.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251")
UNREADABLE = (
    "The file is not text in UTF-8, UTF-16, Windows-1252 or Windows-1251, or it mixes them. "
    'Save it again as UTF-8 (in Excel, "CSV UTF-8").'
)


def encoding_of(data: bytes) -> str:
    """The codec that reads ``data``, which may be only the start of a file."""
    found = chardet.detect(
        data, include_encodings=ENCODINGS, compat_names=False, max_bytes=len(data) + 1
    )["encoding"]
    if found is None:
        raise ValueError(UNREADABLE)
    return "utf-8" if found == "ascii" else found


def decode(data: bytes) -> str:
    """The text of a file, without its byte order mark. Line ends are left as they are."""
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        raise ValueError(UNREADABLE) from error
