"""Who may see the page: a browser that has the run's token, or the ticket that it was opened with.

Other users of a machine can read a command line, so the browser's has only a ticket. It works
once, for a short time, and for no other user.
"""

import os
import secrets
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.auth.identity import IdentityProvider
from tornado.web import RequestHandler

TICKET_SECONDS = 120
SOCKET_TABLES = [Path("/proc/net/tcp"), Path("/proc/net/tcp6")]
WINDOWS_BROWSER = "rundll32.exe url.dll,FileProtocolHandler %s"


class Access(IdentityProvider):
    _ticket, _expires = "", 0.0

    def new_ticket(self) -> str:
        self._ticket, self._expires = secrets.token_hex(24), time.monotonic() + TICKET_SECONDS
        return self._ticket

    def get_token(self, handler: RequestHandler) -> str | None:
        given = super().get_token(handler) or ""
        if (
            time.monotonic() < self._expires
            and secrets.compare_digest(given.encode(), self._ticket.encode())
            and not _is_another_users(handler)
        ):
            self._expires = 0.0
            return str(self.token)
        return given

    def get_handlers(self) -> list[tuple[str, object]]:
        return [("/login", _NotLetIn)]


class _NotLetIn(RequestHandler):
    def get(self) -> None:
        self.set_status(403)
        self.write((Path(__file__).parent / "template" / "not-let-in.html").read_bytes())


def _is_another_users(handler: RequestHandler) -> bool:
    """Linux, where the address goes on a command line, also says who owns each connection."""
    connection: Any = handler.request.connection
    ends = connection.stream.socket.getpeername(), connection.stream.socket.getsockname()
    ports = [f"{end[1]:04X}" for end in ends]
    for table in SOCKET_TABLES:
        with suppress(OSError):
            for row in map(str.split, table.read_text().splitlines()[1:]):
                # root passes on the connections of a Windows browser under WSL
                if [row[1][-4:], row[2][-4:]] == ports and int(row[7]) not in (os.getuid(), 0):
                    return True
    return False


def browse(url: str) -> bool:
    """Open an address in the user's browser, which under WSL is that of Windows."""
    in_wsl = "WSL_DISTRO_NAME" in os.environ and "BROWSER" not in os.environ
    return (in_wsl and webbrowser.get(WINDOWS_BROWSER).open(url)) or webbrowser.open(url)
