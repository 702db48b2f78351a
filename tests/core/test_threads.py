import subprocess
import sys
import threading
from concurrent.futures import CancelledError

import pytest
from jupyter_client.manager import start_new_kernel

from termlens.core.threads import Pool

PRELUDE = """
import atexit, signal, sys, threading, time
atexit.register(print, "other exit handlers ran")
from termlens.core import threads
begun = threading.Event()

def endless(*_):
    begun.set()
    while True:
        pass
"""
SCRIPTS = {
    "a fit in a pool": """
from termlens.core.arrays import in_parallel
from termlens.engine.worker import Worker
Worker().submit("fit", lambda: in_parallel(endless, range(9)))
begun.wait()
""",
    "a call into BLAS that goes on and on": """
import numpy as np
threads.GRACE_SECONDS = 0.05
a = np.ones((6000, 6000), np.float32)
threads.start(lambda: begun.set() or a @ a or endless(), "fit")
begun.wait()
time.sleep(0.05)
""",
    "a call that never returns": """
threads.GRACE_SECONDS = 0.05
threads.start(lambda: begun.set() or time.sleep(9999), "fit")
begun.wait()
""",
    "Ctrl+C while waiting for a pool": """
from termlens.core.arrays import in_parallel
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts by ignoring it
main = threading.get_ident()
threading.Thread(target=lambda: begun.wait() and signal.pthread_kill(main, signal.SIGINT)).start()
try:
    in_parallel(endless, range(9))
except KeyboardInterrupt:
    pass
""",
}
EDIT_DURING_A_FIT = """
import termlens
from termlens.project.store import Store

ex = termlens.explorer(termlens.sample_data(60), project=sys.argv[1])
ex.panels.topics.render = endless
ex.panels.topics.show()
begun.wait()
ex.lexicon = ex.lexicon.with_sentiment({"zonk": -5})

def write_late(*arguments, write=Store.write):
    saving.set()
    threads.exiting.wait()
    time.sleep(0.1)
    write(*arguments)

saving, Store.write, threads.GRACE_SECONDS = threading.Event(), write_late, 0
edit = lambda: setattr(ex, "lexicon", ex.lexicon.with_sentiment({"blat": 7}))
ex.workspace.worker.submit("edit", edit)
saving.wait()
"""


def exits_cleanly(script, *arguments):
    command = [sys.executable, "-c", f"{PRELUDE}{script}sys.exit(7)", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert (done.returncode, done.stdout, done.stderr) == (7, "other exit handlers ran\n", "")


@pytest.mark.parametrize("name", SCRIPTS)
def test_python_exits_in_the_middle_of(name):
    if "Ctrl+C" in name and sys.platform == "win32":
        pytest.skip("Windows cannot send a signal to one thread")
    exits_cleanly(SCRIPTS[name])


def test_python_waits_for_an_edit_to_be_saved_but_not_for_a_fit(tmp_path):
    exits_cleanly(EDIT_DURING_A_FIT, str(tmp_path / "work.json"))
    saved = (tmp_path / "work.json").read_text()
    assert "zonk" in saved and "blat" in saved


def test_a_kernel_shuts_down_in_the_middle_of_a_fit():
    manager, client = start_new_kernel(startup_timeout=180)
    manager.shutdown_wait_time, process = 360, manager.provisioner.process
    reply = client.execute_interactive(PRELUDE + SCRIPTS["a fit in a pool"])
    client.stop_channels()
    manager.shutdown_kernel()
    assert (reply["content"]["status"], process.returncode) == ("ok", 0)


def test_a_pool_gives_results_in_order_and_passes_on_failures():
    with Pool(3) as pool:
        assert list(pool.map(pow, range(50), [2] * 50)) == [n * n for n in range(50)]
        failed = pool.submit(int, "x")
    with pytest.raises(ValueError, match="invalid literal"):
        failed.result(0)


def test_a_pool_drops_the_jobs_that_have_not_begun():
    pool, begun, go = Pool(1), threading.Event(), threading.Event()
    first, second = pool.submit(lambda: begun.set() or go.wait()), pool.submit(int)
    begun.wait()
    pool.shutdown(wait=False, cancel_futures=True)
    go.set()
    pool.shutdown()
    assert first.result(0) is True
    with pytest.raises(CancelledError):
        second.result(0)
