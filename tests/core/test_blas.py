"""Each case has a process of its own, since the setting belongs to the process."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
from concurrent.futures import ThreadPoolExecutor
from threadpoolctl import threadpool_info
from termlens.core import blas

def show():
    print(*{{each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}})

blas.THREADS = {cores}
first, second, elsewhere = blas.sparing_cores(), blas.sparing_cores(), ThreadPoolExecutor(1)
first.__enter__()
elsewhere.submit(second.__enter__).result()
first.__exit__(None, None, None)
show()
elsewhere.submit(second.__exit__, None, None, None).result()
show()
"""


@pytest.mark.skipif(os.cpu_count() < 2, reason="BLAS has one thread at most")
@pytest.mark.parametrize(("cores", "setting", "during"), [(2, "2", "1"), (8, "1", "1")])
def test_overlapping_fits_only_lower_the_setting_and_then_restore_it(cores, setting, during):
    command = [sys.executable, "-c", SCRIPT.format(cores=cores)]
    printed = subprocess.check_output(
        command, env=os.environ | {"OPENBLAS_NUM_THREADS": setting}, text=True
    )
    assert printed.splitlines() == [during, setting]
