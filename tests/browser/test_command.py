import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

import termlens
from tests.pages import PATIENCE


def watched_page(context):
    page = context.new_page()
    page.set_default_timeout(PATIENCE)
    page.requested, page.errors = [], []
    page.on("request", lambda request: page.requested.append(request.url))
    page.on("pageerror", lambda error: page.errors.append(error))
    return page


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        yield watched_page(context)


@contextmanager
def running(folder, *arguments, port=0):
    command = ["open", *arguments, "--outcome", "churned", "--port", str(port), "--no-browser"]
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "termlens", *command],
        cwd=folder,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.terminate()


@pytest.fixture
def opened(tmp_path, drafts_folder):
    termlens.sample_data(300).to_csv(tmp_path / "my table.csv", index=False, sep=";")
    (tmp_path / "plotly.py").write_text("raise SystemExit")  # the user's own, and not for import
    with running(tmp_path, "my table.csv") as started:
        yield started


def open_table(page, file):
    page.locator('[data-panel="open_table"] input[type="file"]').set_input_files(file)
    page.get_by_role("button", name="Open", exact=True).click()


def predictions(page):
    return pd.read_csv(download(page, "All rows (CSV)").path())["prediction"]


def score_word(page, word, score):
    page.get_by_label("Search the documents").fill(word)
    page.locator("mark.tl-match .tl-word", has_text=word).first.click()
    page.get_by_role("dialog").get_by_role("button", name=score).click()
    expect(page.get_by_role("button", name="Undo", exact=True)).to_be_enabled()


def scores(page):
    page.get_by_role("button", name="Project", exact=True).click()
    with page.expect_download() as started:
        page.get_by_role("button", name="Download project").click()
    return json.loads(started.value.path().read_bytes())["lexicon"]["sentiment"]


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
    assert page.url == f"{home}/"
    assert page.locator(".termlens").bounding_box() == {
        "x": 0,
        "y": 0,
        "width": 1400,
        "height": 900,
    }
    assert list(pd.read_csv(download(page, "All rows (CSV)").path()))[-1] == "prediction"
    download(page, "Report (HTML)").save_as(tmp_path / "report.html")
    assert download(page, "Slides (PowerPoint)").suggested_filename == "termlens-report.pptx"

    large = pd.DataFrame({"said": ["The staff were lovely. " * 300] * 1700})  # over 10 MB
    large.to_csv(tmp_path / "large.csv", index=False)
    open_table(page, tmp_path / "large.csv")
    expect(page.locator(".tl-count")).to_contain_text("1,700 of 1,700")
    assert all(each.startswith((home, "blob:", "data:")) for each in page.requested)
    assert not page.errors

    closed = psutil.Process(process.pid).children()
    page.reload()
    expect(page.locator(".tl-count")).to_contain_text("1,700 of 1,700")
    assert closed and not psutil.wait_procs(closed, 60)[1]

    known = psutil.Process(process.pid).children()
    page.route_web_socket(re.compile("channels"), lambda _: None)  # or it may open before it dies
    page.reload(wait_until="commit")
    page.get_by_text("Opening the table").wait_for()
    (opening,) = set(psutil.Process(process.pid).children()) - set(known)
    opening.kill()
    expect(page.get_by_role("alert")).to_contain_text("has stopped while opening")
    page = watched_page(page.context)
    page.goto(url)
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
    expect(page.locator("#appendix figure:has(.main-svg)")).to_have_count(4)
    expect(page.locator("figure:not(:has(.main-svg))")).to_have_count(0)
    assert (len(page.requested), page.errors) == (1, [])


def test_the_page_follows_the_systems_theme_and_says_when_its_file_has_gone(opened, page, tmp_path):
    page.emulate_media(color_scheme="dark")
    page.goto(opened[1])
    expect(page.locator(".termlens")).to_have_css("color-scheme", "dark")
    page.emulate_media(color_scheme="light")
    expect(page.locator(".termlens")).to_have_css("color-scheme", "light")

    (tmp_path / "numbers.csv").write_text("a,b\n1,2\n3,4\n")
    page.locator('[data-panel="open_table"] [type="file"]').set_input_files(
        tmp_path / "numbers.csv"
    )
    expect(page.get_by_role("dialog")).to_contain_text("No column shown here holds text")

    (tmp_path / "my table.csv").unlink()
    page.goto(opened[1] + "&theme=dark")
    expect(page.get_by_role("alert")).to_contain_text("my table.csv has been moved or deleted")
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 17, 17)")


def test_quotes_left_out_on_the_report_tab_stay_out_of_every_export(opened, page):
    def has_texts():
        return "text" in pd.read_excel(
            download(page, "Workbook (Excel)").path(), "Documents", engine="calamine"
        )

    page.goto(opened[1])
    assert has_texts()
    page.get_by_role("tab", name="Report").click()
    quotes = page.locator(".tl-report").get_by_label("Include quotes")
    quotes.uncheck()
    assert not has_texts()
    page.get_by_role("tab", name="Overview").click()
    page.get_by_role("tab", name="Report").click()
    expect(quotes).not_to_be_checked()


def test_next_months_file_is_scored_by_this_months_model(page, tmp_path):
    sample = termlens.sample_data(500)
    sample[:300].to_csv(tmp_path / "jan.csv", index=False)
    sample[100:].to_csv(tmp_path / "feb.csv", index=False)
    wine = pd.DataFrame({"notes": [f"A dry red wine, number {n}." for n in range(40)], "price": 9})
    wine.to_csv(tmp_path / "wine.csv", index=False)
    command = tmp_path, "jan.csv", "--project", "work.json"
    with running(*command) as (_, url):
        page.goto(url)
        january = predictions(page)
        open_table(page, tmp_path / "feb.csv")
        expect(page.locator(".tl-count")).to_contain_text(re.compile(r"of 3\d\d"))
        page.reload()
        expect(page.locator(".tl-count")).to_contain_text(re.compile(r"of 3\d\d"))
        page.get_by_role("tab", name="Drivers").click()
        expect(page.get_by_text("of jan.csv, and kept as it was")).to_be_visible()
        assert predictions(page)[:200].tolist() == pytest.approx(january[100:].tolist())
        open_table(page, tmp_path / "wine.csv")
        expect(page.get_by_text("saved apart, in work.wine.json")).to_be_visible()
    with running(*command) as (_, url):
        page.goto(url)
        assert predictions(page).tolist() == pytest.approx(january.tolist())


def test_two_tabs_share_their_work_and_the_next_run_offers_it_back(opened, page, tmp_path):
    process, url = opened
    other = watched_page(page.context)
    page.goto(url)
    other.goto(url)
    other.get_by_label("Search the documents").fill("courier")
    word = other.locator("mark.tl-match").first
    expect(word).to_be_visible()
    unscored = word.evaluate("mark => mark.outerHTML")
    score_word(page, "courier", "−90")
    expect(word).not_to_have_js_property("outerHTML", unscored)
    score_word(other, "agent", "+30")
    assert scores(other) == {"courier": -90, "agent": 30}
    page.get_by_role("button", name="Undo", exact=True).click()
    expect(page.get_by_role("button", name="Redo", exact=True)).to_be_enabled()
    assert scores(page) == {"agent": 30}
    other.close()
    process.terminate()
    process.wait()
    page.get_by_role("button", name="Reload the page").click()
    expect(page.get_by_role("alert")).to_contain_text("The server is not running")

    with running(tmp_path, "my table.csv", port=urlsplit(url).port) as (_, url):
        page.get_by_role("button", name="Reload the page").click()
        expect(page.get_by_text("open the whole address that it printed")).to_be_visible()
        page.goto(url)
        page.get_by_role("button", name="Restore", exact=True).click()
        expect(page.get_by_role("button", name="Restore", exact=True)).to_have_count(0)
        assert scores(page) == {"agent": 30}
