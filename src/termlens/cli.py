"""The ``termlens`` command."""

import argparse
import atexit
import gc
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from termlens import __version__
from termlens.app.job import READING, ROLES, Job
from termlens.app.terminal import FAULTS, in_options, message_of, say, talking
from termlens.core.loading import loading
from termlens.tables.choices import Choices

FAILED, INTERRUPTED = 1, 130


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="termlens",
        description="Explore the text in a table. With no command, open the synthetic sample.",
    )
    top.add_argument("--version", action="version", version=f"termlens {__version__}")
    _add_serving(top, suppress=False)
    commands = top.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, project: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        sub.add_argument("file", metavar="FILE", help="a table, or a folder of .txt files")
        text = "the column of text (default: the likeliest)"
        text += "; repeat it for several questions" * (name == "open")
        sub.add_argument("--text", metavar="C", action="append", help=text)
        sub.add_argument("--project", metavar="P", help=project)
        sub.add_argument("--language", metavar="L", help="such as de or fr (default: found)")
        model = "read with a sentence model: the default, downloaded once, or a name or folder"
        sub.add_argument("--meaning", metavar="MODEL", nargs="?", const=True, help=model)
        reading = sub.add_argument_group("reading FILE (by default, found from the file)")
        for choice, (kind, value, meaning) in READING.items():
            option = f"--{choice.replace('_', '-')}"
            reading.add_argument(option, type=kind, metavar=value, help=meaning)
        return sub

    explore = command("open", "explore a table in a browser", "a project file to open or start")
    score = command("score", "add scores to every row of a file", "a project file to apply")
    report = command("report", "write a report, a deck or a workbook", "a project file to apply")
    for role, meaning in ROLES.items():
        for sub in (explore, report):
            sub.add_argument(f"--{role}", metavar="C", help=meaning)
    _add_serving(explore, suppress=True)
    for sub, meaning in (
        (score, ".csv, .tsv, .parquet, .jsonl or .xlsx"),
        (report, ".html, .pptx or .xlsx"),
    ):
        sub.add_argument("-o", "--output", metavar="OUT", required=True, help=f"a {meaning} file")
    report.add_argument("--title", metavar="T", help="default: the project's, or a plain one")
    report.add_argument("--template", metavar="F", help="a .pptx or .potx file for a deck's look")
    report.add_argument("--no-passages", action="store_true", help="quote no document")
    return top


def _add_serving(to: argparse.ArgumentParser, suppress: bool) -> None:
    """``suppress`` keeps a command's defaults from undoing options given before it."""
    default: dict[str, Any] = {"default": argparse.SUPPRESS} if suppress else {}
    to.add_argument("--port", type=int, metavar="N", help="default: 8866 or above", **default)
    to.add_argument("--no-browser", action="store_true", help="only print the URL", **default)


def main(arguments: Sequence[str] | None = None) -> int:
    given = parser().parse_args(arguments)
    atexit.register(gc.freeze)  # or Python searches all its modules for garbage as it exits
    try:
        with talking():
            _run(given)
    except FAULTS as fault:
        say(f"error: {in_options(message_of(fault))}")
        return FAILED
    except KeyboardInterrupt:
        say("stopped; nothing was written.")
        return INTERRUPTED
    return 0


def _run(given: argparse.Namespace) -> None:
    values = vars(given)
    questions = tuple(values.get("text") or ())
    if len(questions) > 1 and given.command != "open":
        raise ValueError(f"{given.command} takes one --text. Run it once for each question.")
    reading: dict[str, Any] = {name: values.get(name) for name in READING}
    choices = Choices(**reading)
    roles = {role: values[role] for role in ROLES if values.get(role) is not None}
    job = Job(
        values.get("file"),
        choices,
        questions,
        values.get("project"),
        values.get("language"),
        roles,
        _model(values.get("meaning")),
    )
    if given.command == "score":
        with loading():
            from termlens.app.batch import score

        say(f"scored {score(job, given.output):,} rows into {given.output}")
    elif given.command == "report":
        with loading():
            from termlens.app.batch import write_report

        write_report(job, given.output, given.title, not given.no_passages, given.template)
        say(f"wrote {given.output}")
    else:
        from termlens.app.opening import open_in_browser

        open_in_browser(job, given.port, browser=not given.no_browser)


def _model(meaning: bool | str | None) -> bool | str | None:
    """A folder's whole path, since a page's kernel starts elsewhere."""
    is_folder = isinstance(meaning, str) and Path(meaning).is_dir()
    return str(Path(str(meaning)).absolute()) if is_folder else meaning
