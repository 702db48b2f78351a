"""Python's CSV parser, with no limit on the length of a cell."""

import csv
import io
from collections import deque
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from _csv import Reader


def _own_parser() -> Any:
    """A second instance of the module, since its limit would otherwise be the user's too."""
    spec: Any = find_spec("_csv")
    spec.loader.exec_module(parser := module_from_spec(spec))
    parser.field_size_limit(2**31 - 1)
    return parser


_parser = _own_parser()
CsvError: type[csv.Error] = _parser.Error


def csv_rows(text: str, delimiter: str, **options: Any) -> "Reader":
    """As ``csv.reader``, but it raises ``CsvError``."""
    rows: Reader = _parser.reader(io.StringIO(text, newline=""), delimiter=delimiter, **options)
    return rows


def ends_in_quotes(text: str, delimiter: str, **options: Any) -> bool:
    """Whether the last cell opens with a quotation mark that is never closed."""
    return deque(csv_rows(f"{text}\nend", delimiter, **options), maxlen=1)[0] != ["end"]
