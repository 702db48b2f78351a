"""Real JupyterLab and Voila servers, and a real browser to use them with."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

PATIENCE = 180_000  # ms; a loaded machine is slow, and only a failure waits this long
CHROMIUM = os.environ.get("TERMLENS_CHROMIUM") or shutil.which("chromium")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
FOLDED = ("Topics", "Templates")
ROOT = Path(__file__).parent.parent
_SETTLED = """() => isSettled(
    [...document.querySelectorAll('.termlens [data-panel]')],
    [...document.querySelectorAll('.termlens .tl-chart')],
)"""
# ipywidgets waits two seconds for a widget's state, and gives up if it comes at the last moment.
RELOAD_IF_MISSED = """const missed = setInterval(() => {
    const output = document.querySelector('.jp-OutputArea-output.jupyter-widgets')?.textContent;
    if (output !== 'Error displaying widget: model not found') return;
    clearInterval(missed);
    location.reload();
}, 1000)"""

expect.set_options(timeout=PATIENCE)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
        yield browser
        browser.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """``kind`` is "voila", "lab" or "notebook". It serves ``folder`` on the loopback address.

    Its kernels may be ``forked`` from a warm process, where their start is not what is measured.
    """

    def __init__(self, kind, folder, *options, serving=".", forked=False):
        self.kind, self.folder, self.token = kind, Path(folder), secrets.token_hex(16)
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        settings = self.folder / ".settings" / "@jupyterlab" / "apputils-extension"
        settings.mkdir(parents=True, exist_ok=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        jupyter = [
            *("--allow-root", "--ip=127.0.0.1", f"--IdentityProvider.token={self.token}"),
            "--LabApp.expose_app_in_browser=True",
            "--JupyterNotebookApp.expose_app_in_browser=True",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        command = {
            "voila": ["voila", serving, "--Voila.ip=127.0.0.1", "--show_tracebacks=True"],
            "lab": ["jupyterlab", *jupyter],
            "notebook": ["notebook", *jupyter],
        }[kind]
        paths = filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)])
        if forked and sys.platform == "linux":
            command.insert(0, "tests.forking")
        self.log = self.folder / ".server.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", *command, *options, "--no-browser", f"--port={port}"],
                cwd=folder,
                stdout=log,
                stderr=log,
                env=os.environ
                | {
                    "PYTHONPATH": os.pathsep.join(paths),
                    "TERMLENS_DRAFTS": str(self.folder / ".drafts"),
                    "JUPYTERLAB_SETTINGS_DIR": str(self.folder / ".settings"),
                    "JUPYTERLAB_WORKSPACES_DIR": str(self.folder / ".workspaces"),
                },
            )
        while True:
            assert self.process.poll() is None, self.log.read_text()
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()

    def stop_kernel(self, kernel):
        path = "voila/api/shutdown" if self.kind == "voila" else "api/kernels"
        request = urllib.request.Request(
            f"{self.url}/{path}/{kernel}?token={self.token}&_xsrf=x",
            method="POST" if self.kind == "voila" else "DELETE",
            headers={"Cookie": "_xsrf=x"},
        )
        with suppress(OSError):
            urllib.request.urlopen(request).close()


class App:
    """A notebook of some cells, run in a page. ``received`` counts the websocket's bytes."""

    def __init__(self, browser, server, *cells, width=1400, height=900, dark=False, wait=True):
        self.server, self.received, self.errors, self.kernels = server, 0, [], set()
        self.context = browser.new_context(viewport={"width": width, "height": height})
        self.context.add_init_script(path=ROOT / "tests" / "settled.js")
        self.page = self.context.new_page()
        if server.kind == "voila":
            self.page.add_init_script(RELOAD_IF_MISSED)
        self.page.set_default_timeout(PATIENCE)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("websocket", self._watch)
        name = f"{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
        notebook.metadata.kernelspec = {
            "name": "python3",
            "display_name": "Python 3",
            "language": "python",
        }
        nbformat.write(notebook, server.folder / name)
        if server.kind == "voila":
            self.page.goto(f"{server.url}/voila/render/{name}" + "?theme=dark" * dark)
        else:
            route = f"doc/workspaces/{name[:8]}/tree" if server.kind == "lab" else "notebooks"
            self.page.goto(f"{server.url}/{route}/{name}?token={server.token}")
            self.run_all()
            if dark:
                self.command("apputils:change-theme", theme="JupyterLab Dark")
        if wait:
            self.page.locator(".termlens, .jp-OutputArea-output pre").first.wait_for()
            assert self.page.locator(".termlens").count() or not self._traceback(), (
                self._traceback()
            )
            self.settle()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()
        for kernel in self.kernels:
            self.server.stop_kernel(kernel)

    def _traceback(self):
        outputs = self.page.locator(".jp-OutputArea-output pre").all_inner_texts()
        return "".join(text for text in outputs if "Traceback" in text)

    def _watch(self, websocket):
        def count(frame):
            self.received += len(frame)

        if "/kernels/" in websocket.url:
            self.kernels.add(websocket.url.split("/kernels/")[1].split("/")[0])
        websocket.on("framereceived", count)

    def command(self, name, **arguments):
        self.page.evaluate("([n, a]) => { jupyterapp.commands.execute(n, a) }", [name, arguments])

    def run_all(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'"
        )
        if self.server.kind == "lab":
            self.page.evaluate("jupyterapp.shell.collapseLeft()")
        self.command("notebook:run-all-cells")

    def python(self, code):
        """Run code in the kernel (not under Voila, which allows none), and give what it printed."""
        return self.page.evaluate(
            """async code => {
                const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
                const future = kernel.requestExecute({code});
                let printed = '';
                future.onIOPub = ({content}) => { printed += content.text ?? '' };
                const {content} = await future.done;
                if (content.status !== 'ok') throw new Error(`${content.ename}: ${content.evalue}`);
                return printed.trim();
            }""",
            code,
        )

    def settle(self):
        """Wait until every panel is current, every request answered and chart drawn."""
        self.page.evaluate("window.seen = null")
        self.page.wait_for_function(_SETTLED, polling=20)

    def panel(self, name):
        return self.page.locator(f'.termlens [data-panel="{name}"]')

    def tab(self, label):
        """Open a panel or one of its views, and wait for it."""
        root = self.page.locator(".termlens")
        if label in FOLDED and (more := root.get_by_role("tab", name="More…")).count():
            more.first.click()
        root.get_by_role("tab", name=label, exact=True).first.click()
        self.settle()

    def count(self):
        """The number of selected documents, as the page gives it."""
        self.settle()
        return int(self.page.locator(".tl-count strong").first.inner_text().replace(",", ""))

    def screenshot(self, path):
        self.settle()
        self.page.locator(".termlens").first.screenshot(path=path)
