import json
import os
import random
import signal
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest

import termlens
from termlens import ProjectWarning
from termlens.analyses.drivers.results import DRIVERS
from termlens.analyses.topics.results import TOPICS
from termlens.engine.cache import Snapshot
from termlens.project import store
from termlens.project.contents import read_project
from termlens.project.loading import load_project
from tests.panels import shown

pytestmark = pytest.mark.filterwarnings("error::termlens.ProjectWarning")


def score(ex, **terms):
    ex.lexicon = ex.lexicon.with_sentiment(terms)


def scores(path):
    return dict(read_project(path).settings["lexicon"].changes.sentiment)


def recovery(path):
    (found,) = path.parent.glob("work.recovery-*.json")
    return found


def test_each_edit_undo_and_redo_is_on_disk_when_it_returns(df, path):
    ex = termlens.explorer(df, project=path)
    assert scores(path) == {}
    score(ex, zonk=1)
    assert scores(path) == {"zonk": 1}
    ex.undo()
    assert scores(path) == {}
    ex.redo()
    assert scores(path) == {"zonk": 1}
    assert list(path.parent.iterdir()) == [path]


def test_a_fit_is_saved_when_it_ends(months, path):
    ex = termlens.explorer(months[0], outcome="churned", project=path)

    def stored(model):
        return model.frozen(Snapshot(load_project(path, months[1])))

    assert stored(DRIVERS) is None
    terms = ex.drivers.terms
    pd.testing.assert_frame_equal(
        stored(DRIVERS).findings.terms, terms.fillna({"explained_by": ""})
    )
    pd.testing.assert_frame_equal(termlens.load_results(path, months[1]).drivers.terms, terms)
    shown(ex.panels.topics)
    assert stored(TOPICS) is not None
    ex.outcome = None
    assert stored(DRIVERS) is None


def test_a_fit_that_cannot_be_made_does_not_stop_a_save(df, path):
    termlens.explorer(df.assign(churned="Yes"), outcome="churned").save(path)
    assert read_project(path).roles == {"outcome": "churned"}


def test_an_edit_that_cannot_be_saved_does_not_happen(df, path, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    ex = termlens.explorer(df, outcome="churned", project=path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        with pytest.raises(OSError, match="No space"):
            score(ex, zonk=1)
        assert len(ex.drivers.terms)
    assert "zonk" not in ex.lexicon
    assert "model was not saved" in shown(ex.panels.project)["notes"][0]
    score(ex, zonk=2)
    assert scores(path) == {"zonk": 2}


def test_a_change_of_folder_or_a_deleted_file_loses_nothing(df, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    ex = termlens.explorer(df, project=path.name)
    monkeypatch.chdir(path.parent.parent)
    path.unlink()
    score(ex, zonk=1)
    assert scores(path) == {"zonk": 1}


@pytest.mark.parametrize("name", ["absent/work.json", "."])
def test_an_impossible_place_is_refused_at_once(name, df, tmp_path):
    with pytest.raises(ValueError, match="folder"):
        termlens.explorer(df, project=tmp_path / name)


@pytest.mark.parametrize(
    "theirs", [b"half a file", b'{"format": "termlens project", "version": 9}']
)
def test_a_file_that_something_else_changed_is_not_overwritten(theirs, df, path):
    ex = termlens.explorer(df, project=path)
    path.write_bytes(theirs)
    with pytest.warns(ProjectWarning, match="unreadable"):
        score(ex, zonk=1)
    with pytest.raises(ValueError, match="left as it is"):
        ex.save(path)
    assert (path.read_bytes(), scores(recovery(path))) == (theirs, {"zonk": 1})
    path.unlink()
    score(ex, later=2)
    assert (scores(path), list(path.parent.iterdir())) == ({"zonk": 1, "later": 2}, [path])


@pytest.mark.parametrize("when", ["before", "after"])
def test_ctrl_c_during_a_save_costs_no_later_edit(when, df, path, monkeypatch):
    def interrupted(*arguments, write=store.write_file):
        if when == "after":
            write(*arguments)
        raise KeyboardInterrupt

    ex, other = (termlens.explorer(df, project=path) for _ in range(2))
    score(other, theirs=1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store, "write_file", interrupted)
        score(ex, zonk=1)
    score(ex, zonk=2)
    assert scores(path) == {"theirs": 1, "zonk": 2}
    assert list(path.parent.iterdir()) == [path]


def test_an_edit_after_closing_is_refused(df, path):
    ex = termlens.explorer(df, project=path)
    score(ex, zonk=1)
    ex.close()
    for edit in (lambda: score(ex, zonk=2), ex.undo, lambda: setattr(ex, "by", "region")):
        with pytest.raises(ValueError, match="closed"):
            edit()
    assert scores(path) == {"zonk": 1}


def test_edits_and_fits_on_several_threads_end_in_the_last_state(df, path):
    ex = termlens.explorer(df, outcome="churned", project=path)
    fits = [threading.Thread(target=getattr, args=(ex, name)) for name in ("drivers", "topics")]
    for thread in fits:
        thread.start()
    for number in range(30):
        score(ex, zonk=number)
        assert json.loads(path.read_bytes())["lexicon"]["sentiment"] == {"zonk": number}
    for thread in fits:
        thread.join()
    assert scores(path) == {"zonk": 29}
    saved = read_project(path).sections
    assert saved["drivers_model", "text"].fits and saved["topics_model", "text"].fits


OPEN_ELSEWHERE = """
import sys, termlens
ex = termlens.explorer(termlens.sample_data(50), project=sys.argv[1])
ex.lexicon = ex.lexicon.with_sentiment({"theirs": 2})
"""


def test_another_process_is_merged_with(df, path):
    ex = termlens.explorer(df, project=path)
    subprocess.run([sys.executable, "-c", OPEN_ELSEWHERE, path], check=True)
    score(ex, ours=1)
    assert scores(path) == {"ours": 1, "theirs": 2}


# Forks, so that a hundred victims cost one start-up. Each reports the edits that have returned.
KEEP_EDITING = """
import itertools, os, sys, termlens
from dataclasses import replace
df, path = termlens.sample_data(50), sys.argv[1]
termlens.explorer(df, project=path)
while sys.stdin.readline():
    if not (victim := os.fork()):
        ex = termlens.explorer(df, project=path)
        print("pid", os.getpid(), flush=True)
        for count in itertools.count(ex.workspace.state.terms.min_count + 1):
            ex.workspace.set("Edit", terms=replace(ex.workspace.state.terms, min_count=count))
            os.write(1, b"%d\\n" % count)
    os.waitpid(victim, 0)
    print("dead", flush=True)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_hundred_kills_while_saving_never_leave_an_unreadable_project(path):
    random_, pipe = random.Random(0), subprocess.PIPE
    command = [sys.executable, "-W", "ignore", "-c", KEEP_EDITING, path]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as parent:
        for _ in range(100):
            print(file=parent.stdin, flush=True)
            victim = int(parent.stdout.readline().removeprefix("pid"))
            returned = [parent.stdout.readline()]
            time.sleep(random_.uniform(0, 0.02))
            os.kill(victim, signal.SIGKILL)
            returned += iter(parent.stdout.readline, "dead\n")
            last = int(returned[-1])
            assert read_project(path).settings["terms"].min_count in (last, last + 1)
    assert list(path.parent.glob(".*.tmp")), "no kill fell inside a write"
    assert not list(path.parent.glob("*recovery*"))
