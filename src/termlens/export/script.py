"""An exploration as Python source that gives the same numbers with no widget.

The source holds the project and asks ``load_results`` for the rest, so it restates no method.
Users' text enters it only through ``repr``, and never in a comment.
"""

import pprint
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from termlens.engine.fitting import models, without_hidden_columns
from termlens.export.results import Results
from termlens.project.codec import Writer
from termlens.project.contents import REQUIRED, Arguments, Project

WIDTH = 96
LONGEST_LISTED = 200_000  # bytes; a longer part, such as a fitted model, takes one line

OPENING = '''"""An analysis made with termlens.

Run `python analysis.py FILE`, or set `df` and run it in a notebook.
`result` is the table with the scores added.
"""

import sys

import termlens

if "df" not in globals():
    if len(sys.argv) < 2:
        sys.exit("Give the name of the table's file, or set df first.")
    df = termlens.read_table(sys.argv[1])

# A model that is stored here is applied as it is. Any other is fitted on df.'''


def script(results: Results) -> str:
    named, _ = results.gathered(lambda each, now: each.script(now))
    lines = [OPENING, "project = {", *_project_lines(results), "}", ""]
    lines += ["results = termlens.load_results(project, df)", "result = results.to_frame()"]
    lines += [
        f"{name} = results.{path}"
        for each in named
        for name, path in each.items()
        if _can_be_had(results, path)
    ]
    return "\n".join([*lines, "print(result.head())", ""])


def _project_lines(results: Results) -> Iterator[str]:
    """A fit is written out only if fitting on the whole table would not give it back."""
    state = without_hidden_columns(results.fitted().state)
    for model in models(state):
        state = model.section.map(
            state, lambda old: old if old.scope else replace(old, fits=old.frozen)
        )
    data = b"".join(Project.of(state, Arguments()).pieces(Writer(brief=True)))
    for key, value in msgspec.json.decode(data).items():
        start = f"    {key!r}: "
        if key.endswith("_model") or len(msgspec.json.encode(value)) > LONGEST_LISTED:
            yield f"{start}{value!r},"
        elif value not in ({}, None) or key in REQUIRED:
            text = pprint.pformat(value, width=WIDTH - len(start), compact=True, sort_dicts=False)
            yield start + text.replace("\n", "\n" + " " * len(start)) + ","


def _can_be_had(results: Results, path: str) -> bool:
    try:
        getattr(results, path.partition(".")[0])
    except ValueError:  # ``to_frame`` warns of it
        return False
    return True
