import os
import shutil
import subprocess
import sys
import zipfile

from tests.conftest import ROOT


def test_a_wheel_built_from_the_sdist_works_outside_the_checkout(tmp_path):
    # In a copy, since a build rewrites the page that other tests are reading.
    made = shutil.ignore_patterns(".venv*", ".git", ".*_cache", "node_modules", "static")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=made)
    command = [sys.executable, "-m", "build", "--outdir", tmp_path, source]
    subprocess.run(command, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    (credits,) = (tmp_path / "site").glob("*.dist-info/licenses/CREDITS.md")
    assert "Plotly Technologies" in credits.read_text("utf-8")
    code = """
import termlens
ex = termlens.explorer(termlens.sample_data(100))
print(termlens.__file__, ex.sentiment.documents["score"].count() > 0, len(ex.assets.plotly) > 0)
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True
    )
    assert printed.startswith(str(tmp_path / "site"))
    assert printed.endswith("True True\n")
