import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

import termlens
from tests.pages import PATIENCE


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.requested, page.errors = [], []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("pageerror", lambda error: page.errors.append(error))
        yield page


@pytest.fixture
def opened(tmp_path):
    termlens.sample_data(300).to_csv(tmp_path / "my table.csv", index=False, sep=";")
    command = ["open", "my table.csv", "--outcome", "churned", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        [sys.executable, "-m", "termlens", *command],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield process, process.stdout.readline().strip()
        process.terminate()


def download(page, label):
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value


def test_open_serves_exports_takes_an_upload_and_stops(opened, page, tmp_path):
    process, url = opened
    address = urlsplit(url)
    home = f"http://{address.netloc}"
    assert address.hostname == "127.0.0.1"
    assert page.request.get(home, max_redirects=0).status == 302

    page.goto(url)
    expect(page.locator("mark").first).to_be_in_viewport()
    assert page.locator(".termlens").bounding_box() == {
        "x": 0,
        "y": 0,
        "width": 1400,
        "height": 900,
    }
    assert list(pd.read_csv(download(page, "All rows (CSV)").path()))[-1] == "prediction"
    download(page, "Report (HTML)").save_as(tmp_path / "report.html")

    large = pd.DataFrame({"said": ["The staff were lovely. " * 300] * 1700})  # over 10 MB
    large.to_csv(tmp_path / "large.csv", index=False)
    page.locator('[data-panel="open_table"] input[type="file"]').set_input_files(
        tmp_path / "large.csv"
    )
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.locator(".tl-count")).to_contain_text("1,700 of 1,700")
    assert all(each.startswith((home, "blob:", "data:")) for each in page.requested)

    closed = psutil.Process(process.pid).children()
    page.reload()
    expect(page.locator(".tl-count")).to_contain_text(" of ")
    assert closed and not psutil.wait_procs(closed, 60)[1]

    known = psutil.Process(process.pid).children()
    page.reload(wait_until="commit")
    page.locator("#jupyter-config-data").wait_for(state="attached")
    (opening,) = set(psutil.Process(process.pid).children()) - set(known)
    opening.kill()
    expect(page.get_by_role("alert")).to_contain_text("kernel has stopped while opening")
    page.reload()
    expect(page.locator(".tl-count")).to_contain_text(" of ")

    kernels = psutil.Process(process.pid).children()
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0
    assert kernels and not psutil.wait_procs(kernels, 10)[1]
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((address.hostname, address.port))

    page.goto("about:blank")
    page.requested.clear()
    page.errors.clear()
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("figure:has(.main-svg)")).to_have_count(4)
    assert (len(page.requested), page.errors) == (1, [])
