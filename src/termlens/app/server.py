"""Voila on the loopback address, behind a token, serving one notebook."""

import asyncio
import logging
import secrets
import signal
import socket
import threading
from pathlib import Path
from typing import Any, Self

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.provisioning.local_provisioner import LocalProvisioner
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.httpserver import HTTPServer
from tornado.web import RequestHandler
from traitlets.config import Config
from voila.app import Voila

from termlens.app.access import Access, browse
from termlens.app.launching import COMMAND, FirstKernel
from termlens.app.terminal import say

HERE = Path(__file__).parent
ABANDONED_SECONDS = 12 * 3600  # a browser that was killed never says that its page has closed
STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)]
WAKE_SECONDS = 0.1  # on Windows, Ctrl+C does not wake a loop that is waiting for its sockets


class _ThisPython(KernelSpecManager):
    """Ignores installed kernels, which may run a Python without termlens."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        return KernelSpec(
            argv=[*COMMAND, "-f", "{connection_file}"],
            language="python",
            metadata={"supported_encryption": ["curve"]},
        )


class _Adopting(LocalProvisioner):
    """Uses the first kernel's process, where a provisioner would start one."""

    first: FirstKernel

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> Any:
        if not self.first.is_waiting:  # in the command's own folder, like the first
            return await super().launch_kernel(cmd, **kwargs | {"cwd": None})
        self.process = self.first.become(cmd, kwargs["env"])
        self.pid = self.process.pid
        return self.connection_info


class _Kernels(AsyncMappingKernelManager):
    def pre_start_kernel(self, kernel_name: str | None, kwargs: Any) -> Any:
        manager, name, id = super().pre_start_kernel(kernel_name, kwargs)
        provisioner = _Adopting(kernel_id=id, kernel_spec=manager.kernel_spec, parent=manager)
        provisioner.first, manager.provisioner = self.parent.first, provisioner  # type: ignore[union-attr]
        return manager, name, id


def _set_xsrf_cookie(request: RequestHandler, **_: object) -> None:
    """Without it a closing page is not allowed to stop its kernel."""
    request.xsrf_token  # noqa: B018


SETTINGS = {
    "VoilaConfiguration": {
        "kernel_spec_manager_class": _ThisPython,
        "multi_kernel_manager_class": _Kernels,
        "allow_template_override": "NO",
        "attempt_fix_notebook": False,
        "file_allowlist": [],
        "prelaunch_hook": _set_xsrf_cookie,
        "resources": {"page_script": (HERE.parent / "engine/static/page.js").read_text("utf-8")},
    },
    "MappingKernelManager": {
        "cull_idle_timeout": ABANDONED_SECONDS,
        "transport_encryption": "auto",  # or other users of this machine could listen in
    },
    # A restarted kernel has no explorer, and its page would wait for one for ever.
    "KernelRestarter": {"restart_limit": 0, "time_to_dead": 0.5},
}


class Server(Voila):  # type: ignore[misc]
    """``start`` prints the page's address, and serves it until interrupted."""

    listener: socket.socket
    first: FirstKernel

    @classmethod
    def of(cls, listener: socket.socket, first: FirstKernel, browser: bool) -> Self:
        server = cls(
            config=Config(SETTINGS),
            config_file_paths=[],
            notebook_path=str(HERE / "termlens.ipynb"),
            port=listener.getsockname()[1],
            token=secrets.token_hex(24),
            identity_provider_class=Access,
            open_browser=browser,
            log_level=logging.ERROR,
            tornado_settings={"allow_remote_access": False},
        )
        for name in ("tornado.general", "tornado.access", "tornado.application"):
            logging.getLogger(name).setLevel(logging.ERROR)
        server.listener, server.first = listener, first
        server.initialize([])
        return server

    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths.insert(0, str(HERE / "template"))

    def listen(self) -> None:
        try:
            asyncio.run(self._serve())
        finally:
            self.stop()

    async def _serve(self) -> None:
        signals = []
        for number in STOP_SIGNALS:
            signal.signal(number, lambda number, _: signals.append(number))
        self.listener.setblocking(False)
        server = HTTPServer(self.app)
        server.add_socket(self.listener)
        address = "http://{}:{}/?token=".format(*self.listener.getsockname())
        print(address + self.token, flush=True)
        if self.open_browser:
            url = address + self.identity_provider.new_ticket()
            threading.Thread(target=_browse_or_say, args=[url], daemon=True).start()
        while not signals:
            await asyncio.sleep(WAKE_SECONDS)
        server.stop()
        logging.disable()  # a page that is still opening would fail aloud
        await self.kernel_manager.shutdown_all()


def _browse_or_say(url: str) -> None:
    if not browse(url):
        say("if no browser has opened, copy the address into one.")
