import numpy as np

from termlens.core.compiling import compiled


def test_a_loop_runs_where_it_cannot_be_kept_on_disk():
    # Numba finds no cache folder for a function with no file, as for one in a read-only install.
    exec("def double(values):\n    return 2 * values[0]", names := {})
    assert compiled()(names["double"])(np.ones(1)) == 2
