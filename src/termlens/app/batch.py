"""``termlens score`` and ``termlens report``."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import pandas as pd

from termlens.app.job import Job
from termlens.core.progress import listening, report
from termlens.core.saving import check_suffix, replacing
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


def write_report(job: Job, output: str, passages: bool) -> None:
    from termlens.export.report.page import report_html

    check_suffix(output, ".html", ".htm")
    _check_apart(job, output)
    with replacing(output) as file:
        results = Results.of(job.state(job.table()))
        report("Writing the report…")
        file.write(report_html(results, passages))


def _check_apart(job: Job, output: str) -> None:
    for name in filter(None, (job.file, job.project)):
        if os.path.realpath(name) == os.path.realpath(output):
            raise ValueError(f"-o is {output!r}, which would replace an input. Give a new name.")
