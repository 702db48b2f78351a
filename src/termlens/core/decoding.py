"""Turn the bytes of a user's file into text."""

import codecs
import re
from itertools import islice

# What spreadsheets and editors save, by Python's names. A longer list makes short files ambiguous.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jis_2004": "Japanese (EUC-JP)",
    "gb18030": "Simplified Chinese (GB18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
JUDGED_LINES = 1000
LEAST_CONFIDENCE = 0.035  # a stray accent gives less, and is most often Western European
UNREADABLE = (
    "The file is not text in a usual encoding, or it mixes several. "
    'Save it again as UTF-8 (in Excel, "CSV UTF-8").'
)


def encoding_of(data: bytes) -> str:
    """The codec that reads ``data``, which may be only the start of a file."""
    import chardet

    sample = _telling_cells(data) or data
    found = chardet.detect(
        sample,
        include_encodings=("ascii", "utf-8-sig", *ENCODINGS),
        compat_names=False,
        max_bytes=len(sample) + 1,
    )
    if (name := found["encoding"]) is None:
        raise ValueError(UNREADABLE)
    if name in ("ascii", "utf-8-sig"):
        return "utf-8"
    return name if found["confidence"] >= LEAST_CONFIDENCE else "cp1252"


def _telling_cells(data: bytes) -> bytes:
    """Some distinct cells that are not plain ASCII, since numbers and English would drown them."""
    if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return b""  # UTF-16 cannot be cut at single bytes
    lines = islice((line for line in data.splitlines() if not line.isascii()), JUDGED_LINES)
    cells = re.split(rb'[\t,;"]', b",".join(lines))
    return b"\n".join(dict.fromkeys(cell for cell in cells if not cell.isascii()))


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a file, without its byte order mark. Line ends are left as they are."""
    try:
        return data.decode(encoding or encoding_of(data)).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise ValueError(unreadable(encoding)) from error


def unreadable(encoding: str | None) -> str:
    """What to say of bytes that are no text, in the encoding that was asked for if any."""
    if encoding is None:
        return UNREADABLE
    return f"It is not text in {ENCODINGS.get(encoding, encoding)}. Choose another encoding."
