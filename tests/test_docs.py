"""Every Python example in the README and docs, and every notebook, must run."""

import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLES = {
    page.name: "\n".join(blocks)
    for page in PAGES
    if (blocks := re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S))
}
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
CASE_STUDIES = [path for path in NOTEBOOKS if "TERMLENS_DATA" in path.read_text("utf-8")]


@pytest.mark.parametrize("page", EXAMPLES)
def test_examples_run(page, tmp_path, request):
    if re.search(r"^[^#\n]*(meaning=True|embed\()", EXAMPLES[page], re.M):
        request.getfixturevalue("english_model")
    (tmp_path / "example.py").write_text(EXAMPLES[page], "utf-8")
    done = subprocess.run(
        [sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebooks_run_with_only_the_repository(path, tmp_path, monkeypatch):
    monkeypatch.delenv("TERMLENS_DATA", raising=False)
    run_notebook(path, tmp_path)


@pytest.mark.parametrize("path", CASE_STUDIES, ids=lambda path: path.stem)
def test_case_studies_run_on_the_public_data(path, tmp_path, monkeypatch, data_path):
    name = re.search(r"(\w+)\.parquet", path.read_text("utf-8"))[1]
    monkeypatch.setenv("TERMLENS_DATA", str(data_path(name).parent))
    run_notebook(path, tmp_path)


def run_notebook(path, folder):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells), "commit it without outputs"
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": folder}}).execute()
