"""Any run of edits, undos and save-and-open ends where the surviving edits alone would."""

import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import termlens
from termlens.analyses.topics.settings import SETTINGS
from termlens.engine.model import Fits
from tests.panels import ask
from tests.project.curation import written

DF = termlens.sample_data(150)
words = st.sampled_from(["fee", "great", "very", "not", "late delivery", "ü\"\\'", "😀"])
codes = st.sampled_from(["Price", 'A "b" \\'])


def request(panel, action, **arguments):
    return st.tuples(st.just(panel), st.just(action), st.fixed_dictionaries(arguments))


edits = st.one_of(
    request(
        "lexicon", "set_entry", term=words, list=st.just("sentiment"), value=st.floats(-99, 99)
    ),
    request("lexicon", "set_entry", term=words, list=st.sampled_from(["negator", None])),
    request("lexicon", "set_base", base=st.sampled_from(["general", "finance", None])),
    request("lexicon", "set_category", name=codes, text=words),
    request("terms", "add_stop_words", terms=st.just(["fee"]) | st.just(["agent"])),
    request("terms", "add_phrases", terms=st.just(["customer service"])),
    request("codes", "pick", row=st.sampled_from(list(DF["text"].dropna().index[:3])), name=codes),
    request(
        "toolbar",
        "set_role",
        role=st.just("outcome"),
        column=st.sampled_from(["churned", "rating", None]),
    ),
    request("toolbar", "set_role", role=st.just("id"), column=st.sampled_from(["id", None])),
    request("sentiment", "set_aggregate", aggregate=st.sampled_from(["mean", "minmax"])),
    request("topics", "set_topics", n=st.integers(2, 4)),
)
moves = st.sampled_from(["undo", "redo", "run again", "save and open", "download and open", "fit"])


def make(ex, edit):
    """Whether the edit changed anything."""
    panel, action, arguments = edit
    before = ex.workspace.state.revision
    ask(getattr(ex.panels, panel), action, **arguments)
    return ex.workspace.state.revision != before


def reopened(ex, move, path):
    if move == "run again":
        return termlens.explorer(DF, project=path), path
    other = path.with_name(f"{len(list(path.parent.iterdir()))}.json")
    if move == "save and open":
        ex.save(other)
        return termlens.explorer(DF, project=other), other
    new = termlens.explorer(DF, project=other)
    ask(new.panels.project, "open_file", ask(ex.panels.project, "download").data, name="a.json")
    return termlens.explorer(DF, project=other), other


def edited(state):
    """What a project holds besides its fits, which depend on what has been looked at."""
    sections = {key: each for key, each in state.sections.items() if not isinstance(each, Fits)}
    return written(replace(state, sections=sections))


@settings(max_examples=15, phases=[Phase.generate])
@given(st.lists(st.one_of(edits, edits, moves, moves), min_size=6, max_size=14))
def test_any_history_equals_a_direct_build(history):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "work.json")
        ex, settled, done, undone = termlens.explorer(DF, project=path), [], [], []
        for step in history:
            if step in ("undo", "redo"):
                getattr(ex, step)()
                source, target = (done, undone) if step == "undo" else (undone, done)
                target += [source.pop()] if source else []
            elif step == "fit":
                assert len(ex.topics.names) == SETTINGS.of(ex.workspace.state).options.n
            elif isinstance(step, str):
                ex, path = reopened(ex, step, path)
                settled, done, undone = settled + done, [], []
            elif make(ex, step):
                done, undone = [*done, step], []

        direct = termlens.explorer(DF)
        if "fit" in history:
            assert len(direct.topics.names)
        for edit in settled + done:
            make(direct, edit)
        for each in (ex, termlens.explorer(DF, project=path)):
            assert edited(each.workspace.state) == edited(direct.workspace.state)
        pd.testing.assert_frame_equal(each.to_frame(), direct.to_frame())
        assert each.workspace.worker.wait(60) and ex.workspace.worker.wait(60)
