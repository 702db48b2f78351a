import shutil
from contextlib import ExitStack

import pytest

from tests.pages import CHROMIUM, App, Server, chromium


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        pytest.skip("chromium is not on PATH; install it, or set TERMLENS_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The server of a kind, started when it is first asked for."""
    running = {}
    with ExitStack() as stack:

        def get(kind):
            if kind not in running:
                started = Server(kind, tmp_path_factory.mktemp(kind), forked=True)
                running[kind] = stack.enter_context(started)
            return running[kind]

        yield get


@pytest.fixture
def open_app(browser, server):
    """``open_app("voila" | "lab" | "notebook", *cells)`` runs the cells and gives the ``App``."""
    used = set()

    def open_(kind, *cells, **options):
        if kind not in used:  # so that no test is offered another's drafts
            shutil.rmtree(server(kind).folder / ".drafts", ignore_errors=True)
            used.add(kind)
        return stack.enter_context(App(browser, server(kind), *cells, **options))

    with ExitStack() as stack:
        yield open_
