"""``termlens open`` as a process: who it lets in, and how it stops."""

import os
import signal
import subprocess
import sys
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest

from termlens.app import access

# The browser prints the address that it is given. Ctrl+C then reaches its thread and not the
# loop's, which is how it arrives on Windows.
COMMAND = """
import signal, sys, webbrowser
from termlens.cli import main

def browser(url):
    print(url, flush=True)
    sys.stdin.readline()
    signal.raise_signal(signal.SIGINT)
    return True

webbrowser.open = browser
sys.exit(main(["--port", "0"]))
"""


def get(url, path, **headers):
    address = urlsplit(url)
    connection = HTTPConnection(address.netloc)
    connection.request("GET", f"{path}?{address.query}", headers=headers)
    with connection.getresponse() as response:
        return response


def test_the_browser_gets_a_ticket_that_works_once_and_ctrl_c_wakes_the_server(monkeypatch):
    monkeypatch.delenv("WSL_DISTRO_NAME", raising=False)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", COMMAND], **pipes) as process:
        try:
            printed, opened = (process.stdout.readline().strip() for _ in range(2))
            assert opened.startswith("http://127.0.0.1:") and opened != printed
            (kernel,) = psutil.Process(process.pid).children()
            assert urlsplit(printed).query[6:] not in " ".join(kernel.cmdline())

            path = "/api/kernels/a-b-c-d-e"  # 404 for those who are let in
            first = get(opened, path)
            assert (first.status, get(opened, path).status) == (404, 403)
            assert get(printed, path).status == get(printed, path).status == 404
            assert get(printed, path, Host="example.org").status == 403

            process.stdin.close()
            assert process.wait(120) == 0
            assert not kernel.is_running()
        finally:
            process.send_signal(signal.SIGTERM)


def request_with(token):
    ends = SimpleNamespace(getpeername=lambda: ("", 0xABCD), getsockname=lambda: ("", 0x22A2))
    connection = SimpleNamespace(stream=SimpleNamespace(socket=ends))
    request = SimpleNamespace(connection=connection, headers={})
    return SimpleNamespace(get_argument=lambda *_: token, request=request)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists connections in this way")
def test_a_ticket_expires_and_is_of_no_use_to_another_user(tmp_path, monkeypatch):
    def connected_as(user):
        row = f"0: 0100007F:ABCD 0100007F:22A2 01 0:0 00:0 0 {user} 0 1"
        (tmp_path / "tcp").write_text(f"heading\n{row}\n")

    monkeypatch.setattr(access, "SOCKET_TABLES", [tmp_path / "tcp", tmp_path / "absent"])
    door = access.Access(token="secret")
    assert door.get_token(request_with("")) == ""
    ticket = door.new_ticket()
    connected_as(os.getuid() + 1)
    assert door.get_token(request_with(ticket)) != "secret"
    connected_as(os.getuid())
    assert door.get_token(request_with("é")) != "secret"
    assert door.get_token(request_with(ticket)) == "secret"
    monkeypatch.setattr(access, "TICKET_SECONDS", -1)
    assert door.get_token(request_with(door.new_ticket())) != "secret"


@pytest.mark.skipif(sys.platform != "linux", reason="WSL is Linux")
def test_under_wsl_the_address_goes_to_the_browser_of_windows(tmp_path, monkeypatch):
    (program := tmp_path / "rundll32.exe").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/got\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    monkeypatch.delenv("BROWSER", raising=False)
    assert access.browse("http://127.0.0.1:8866/?token=a")
    assert (tmp_path / "got").read_text().split()[-1] == "http://127.0.0.1:8866/?token=a"
