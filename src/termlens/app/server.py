"""Voila on the loopback address, behind a token, serving one notebook."""

import asyncio
import contextlib
import html
import logging
import secrets
import signal
import socket
import threading
import webbrowser
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import RequestHandler
from traitlets.config import Config
from voila.app import Voila

HERE = Path(__file__).parent
LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(8866, 8916)
ABANDONED_SECONDS = 12 * 3600  # a browser that was killed never says that its page has closed
STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)]


class _ThisPython(KernelSpecManager):
    """Ignores installed kernels, which may run a Python without termlens."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


class _Server(Voila):  # type: ignore[misc]
    sockets: list[socket.socket]

    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths.insert(0, str(HERE / "template"))

    def listen(self) -> None:
        try:
            asyncio.run(self._serve())
        finally:
            self.stop()

    async def _serve(self) -> None:
        stopped, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopped.set))
        server = HTTPServer(self.app)
        server.add_sockets(self.sockets)
        url = f"http://{LOOPBACK}:{self.port}/?token={self.token}"
        print(url, flush=True)
        if self.open_browser:
            self._browse(url)
        await stopped.wait()
        server.stop()
        await self.kernel_manager.shutdown_all()

    def _browse(self, url: str) -> None:
        """Open the page through a private file, since other users can read a command line."""
        page = Path(self.connection_dir, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={html.escape(url)}">')
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


def _set_xsrf_cookie(request: RequestHandler, **_: object) -> None:
    """Without it a closing page is not allowed to stop its kernel."""
    request.xsrf_token  # noqa: B018


def claim_port(port: int | None) -> list[socket.socket]:
    """Listen on ``port``, or else on the first of the usual ones that is free."""
    if port is None:
        for usual in USUAL_PORTS:
            with contextlib.suppress(OSError):
                return bind_sockets(usual, LOOPBACK)
    try:
        return bind_sockets(port or 0, LOOPBACK)
    except (OSError, OverflowError) as error:
        raise ValueError(
            f"--port is {port}, which cannot be used ({error}). Choose another, or leave it out."
        ) from error


def serve(sockets: list[socket.socket], browser: bool) -> None:
    """Print the page's address, and serve it until interrupted."""
    settings = {
        "VoilaConfiguration": {
            "kernel_spec_manager_class": _ThisPython,
            "allow_template_override": "NO",
            "file_allowlist": [],
            "prelaunch_hook": _set_xsrf_cookie,
            "extension_allowlist": ["anywidget", "@jupyter-widgets/jupyterlab-manager"]
            + [f"@voila-dashboards/widgets-manager{version}" for version in (7, 8)],
        },
        "MappingKernelManager": {
            "cull_idle_timeout": ABANDONED_SECONDS,
            "transport_encryption": "auto",  # or other users of this machine could listen in
        },
    }
    server = _Server(
        config=Config(settings),
        config_file_paths=[],
        notebook_path=str(HERE / "termlens.ipynb"),
        port=sockets[0].getsockname()[1],
        token=secrets.token_hex(24),
        open_browser=browser,
        log_level=logging.ERROR,
        tornado_settings={"allow_remote_access": False},
    )
    logging.getLogger("tornado.general").setLevel(logging.ERROR)
    server.sockets = sockets
    server.initialize([])
    server.start()
