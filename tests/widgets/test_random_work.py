"""Random edits, refits, changes of table, undos and reopenings lose no work and mislabel no fit."""

import random
import re

import pytest

import termlens
from tests.panels import ask, open_table, shown

pytestmark = pytest.mark.filterwarnings("ignore::termlens.ProjectWarning")

# Each table and region has its own number of rows, so a model's size tells what it was fitted on.
SAMPLE = termlens.sample_data(900).dropna(subset=["text", "churned"]).drop_duplicates("text")
SAMPLE = SAMPLE[termlens.Corpus(SAMPLE["text"]).n_tokens > 0][["text", "churned", "id"]]
TABLES = {
    "jan.csv": SAMPLE[:210].assign(region=["North"] * 90 + ["South"] * 120),
    "feb.csv": SAMPLE[150:420].assign(region=["North"] * 100 + ["South"] * 170),
}
LABEL = re.compile(r"Fitted on (\d+) documents(?: \(region\W+(\w+)\))?(?: of (.+?))?(?:, |\.$)")


class Analyst:
    def __init__(self, seed, path):
        self.random, self.path = random.Random(seed), path
        self.table, self.decided, self.history = "jan.csv", {}, []
        self.ex = termlens.explorer(TABLES[self.table], outcome="churned", id="id", project=path)

    def edit(self, panel, action, **arguments):
        before = (self.table, dict(self.decided))
        revision = self.ex.workspace.state.revision
        if action == "open":
            open_table(self.ex, TABLES[arguments["name"]].to_csv(index=False).encode(), **arguments)
        else:
            ask(getattr(self.ex.panels, panel), action, **arguments)
        if self.ex.workspace.state.revision != revision:
            self.history.append(before)

    def code(self):
        rows = TABLES[self.table]
        row = self.random.choice([at for at, id in enumerate(rows["id"]) if id not in self.decided])
        name = self.random.choice(["Price", "Delivery"])
        self.edit("codes", "pick", row=row, name=name)
        self.decided[rows["id"].iloc[row]] = name

    def stop_word(self):
        self.edit("terms", "add_stop_words", terms=[self.random.choice(["app", "price", "order"])])

    def filter(self):
        ask(self.ex.panels.toolbar, "clear_selection")
        value = self.random.choice(["North", "South"])
        ask(self.ex.panels.filters, "toggle_value", column="region", value=value)

    def refit(self):
        on = self.random.choice(["all", "same", "selection", "selection"])
        if on == "selection":
            self.filter()
        self.edit(self.random.choice(["drivers", "topics"]), "refit", on=on)

    def setting(self):
        self.edit("drivers", "set_recipe", changes={"max_terms": self.random.choice([30, 40])})
        self.edit("topics", "set_topics", n=self.random.choice([2, 3]))

    def other_table(self):
        name = self.random.choice(list(TABLES))
        self.edit("open_table", "open", name=name)
        self.table = name

    def undo(self):
        if self.history:
            self.ex.undo()
            self.table, self.decided = self.history.pop()

    def reopen(self):
        self.ex.close()
        self.table, self.history = self.random.choice(list(TABLES)), []
        self.ex = termlens.explorer(TABLES[self.table], project=self.path)

    def check(self):
        coded = self.ex.to_frame().set_index("id")
        for id in self.decided.keys() & set(coded.index):
            assert (coded.at[id, "codes"], coded.at[id, "code_source"]) == (
                self.decided[id],
                "person",
            )
        stored = sum(len(way.answers) for way in self.ex.codebook.decisions)
        assert stored == len(self.decided)

        for panel in (self.ex.panels.drivers, self.ex.panels.topics):
            note = shown(panel)["fit"]
            size, region, source = LABEL.match(note["fitted"]).groups()
            (name,) = (each for each in TABLES if (each == self.table) == (source is None))
            rows = TABLES[name]
            assert int(size) == (len(rows) if region is None else (rows["region"] == region).sum())
            assert source in (None, name, "an earlier table")
            assert ("the table" in (note["changed"] or "")) == (source is not None)
            if panel.name == "drivers":
                assert self.ex.drivers.summary["rows"] == int(size)
                terms = set(self.ex.drivers.terms["term"].str.rstrip("·"))
            else:
                terms = set(self.ex.topics.terms.index.str.rstrip("·"))
            stale = terms & set(self.ex.vectorizer.extra_stop_words)
            assert not stale or "the word lists" in note["changed"]


@pytest.mark.parametrize("seed", range(4))
def test_no_hand_code_is_lost_and_no_fit_is_mislabelled(seed, tmp_path):
    analyst = Analyst(seed, tmp_path / "work.json")
    moves = [
        "code",
        "code",
        "stop_word",
        "filter",
        "refit",
        "refit",
        "setting",
        "other_table",
        "undo",
        "reopen",
    ]
    for move in analyst.random.choices(moves, k=25):
        getattr(analyst, move)()
        analyst.check()
    analyst.ex.close()
