import pandas as pd
import pytest

from termlens.engine.digest import table_digest
from termlens.engine.table import Table

FRAME = pd.DataFrame(
    {
        "text": ["ab", "c", None, "ab"],
        "number": [1, 2, 3, 1],
        "level": pd.Categorical(["x", "y", "x", "x"]),
        "when": pd.to_datetime(["2024-01-01", "2024-01-02", None, "2024-01-01"], utc=True),
        "flag": pd.array([True, None, False, True]),
        "lists": [[1], [2], [], [1]],
    }
)


def digest(frame):
    return table_digest(Table.of(frame))


@pytest.mark.parametrize("column", FRAME)
def test_a_change_in_any_column_shows(column):
    assert digest(FRAME[[column]][:2]) != digest(FRAME[[column]][1:3])
    assert digest(FRAME[[column]][:1]) == digest(FRAME[[column]][3:])


def test_the_order_of_columns_does_not_matter_but_where_cells_end_does():
    assert digest(FRAME) == digest(FRAME.iloc[:, ::-1])
    assert digest(["ab", "c"]) != digest(["a", "bc"])
