"""``termlens score`` and ``termlens report``."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from termlens.app.job import Job
from termlens.core.progress import listening, report
from termlens.core.saving import replacing
from termlens.export.replay import Replay
from termlens.export.results import Results, warn_of
from termlens.tables.reading import read_chunks
from termlens.tables.writing import with_index, writer_for
from termlens.text.languages import name_of


def score(job: Job, output: str) -> int:
    """Write every row with its scores, a chunk at a time, and give the number of rows."""
    write, rows = writer_for(output), 0
    _check_apart(job, output)

    def scored(chunks: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        nonlocal rows
        first = next(chunks)
        replay = _replay(job, first)
        for chunk in chain([first], chunks):
            with listening(lambda *_: None):  # progress is told in rows of the whole file
                done = with_index(replay(chunk))
            yield done
            rows += len(chunk)

    with replacing(output) as file:
        write(scored(read_chunks(str(job.file), job.choices)), file)
    return rows


def _replay(job: Job, first: pd.DataFrame) -> Replay:
    results = Results.of(job.state(first))
    state, notes = results.state, []
    if job.text is None and job.project is None:
        notes.append(f"Scoring the column {state.text!r}. Name another with text=COLUMN.")
    if not len(state.lexicon):
        notes.append("The lexicon is empty, so no row gets a sentiment score.")
    if job.language is None and job.project is None and state.language != "en":
        notes.append(f"Reading the text as {name_of(state.language)}. Change it with language=L.")
    warn_of(notes + Results(replace(state, replaying=True), results.cache).caveats())
    return Replay.stored(results)


def write_report(
    job: Job, output: str, title: str | None, passages: bool, template: str | None
) -> None:
    """A web page, a deck or a workbook, by the suffix of ``output``."""
    write: Callable[[Results, BinaryIO, str | None, bool], None]
    suffix = Path(output).suffix.lower()
    if template is not None and suffix != ".pptx":
        raise ValueError("--template is for a deck. Give -o a name that ends in .pptx.")
    if suffix == ".pptx":
        from termlens.export.deck.slides import write_deck

        write = partial(write_deck, template=template)
    elif suffix == ".xlsx":
        from termlens.export.excel import write_excel as write
    elif suffix in ("", ".html", ".htm"):
        from termlens.export.report.page import write_html as write
    else:
        raise ValueError(f"Cannot write {output!r}: its name must end in .html, .pptx or .xlsx.")
    _check_apart(job, output, template)
    with replacing(output) as file:
        results = Results.of(job.state(job.frame()))
        report("Writing the report…")
        write(results, file, title, passages)


def _check_apart(job: Job, output: str, template: str | None = None) -> None:
    for name in filter(None, (job.file, job.project, template)):
        if os.path.realpath(name) == os.path.realpath(output):
            raise ValueError(f"-o is {output!r}, which would replace an input. Give a new name.")
