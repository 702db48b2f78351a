"""``python -m tests.project.fixture`` writes a project of the current format, with its numbers.

Once a format has been released, its files here must never change: raise the version instead.
"""

from pathlib import Path

import termlens
from termlens.workspace.project.contents import VERSION
from tests.panels import ask
from tests.project.curation import ROLES, curated

FILES = Path(__file__).parent / "files"
SCORES = {"great": 70, "easy": 45, "helpful": 55, "rude": -70, "late": -40, "useless": -75}


def write():
    sample = termlens.sample_data(240)[["text", "reason", "weight", *ROLES.values()]]
    # A small built-in, and the rules that are fixed by definition.
    ex = curated(sample[:200], lexicon="finance", weight="weight")
    ex.lexicon = ex.lexicon.with_sentiment(SCORES)
    ask(ex.panels.sentiment, "set_rules", rules="basic")
    ask(ex.panels.drivers, "set_recipe", changes={"method": "ridge"})
    (project := FILES / f"format-{VERSION}.json").unlink(missing_ok=True)
    ex.save(project)
    scored = ex.apply(sample[180:])
    scored.to_csv(FILES / f"format-{VERSION}-scored.csv", index=False, float_format="%.10g")


if __name__ == "__main__":
    write()
