"""``python -m tests.project.fixture`` writes projects of the current format, with their numbers.

Once a format has been released, its files here must never change: raise the version instead.
"""

import gzip
import json
import tempfile
from itertools import cycle
from pathlib import Path

import termlens
from termlens.analyses.codes.settings import CODING
from termlens.coding.coder import MODELS
from termlens.project.contents import VERSION
from tests.panels import ask
from tests.project.curation import ROLES, curated

FILES = Path(__file__).parent / "files"
SCORES = {"great": 70, "easy": 45, "helpful": 55, "rude": -70, "late": -40, "useless": -75}
GIVEN = ["text", "reason", "weight", *ROLES.values()]


def write_curated():
    """Every kind of edit and model, under the rules that are fixed by definition."""
    sample = termlens.sample_data(240)[GIVEN]
    ex = curated(sample[:200], lexicon="finance", weight="weight")
    ex.lexicon = ex.lexicon.with_sentiment(SCORES)
    ask(ex.panels.sentiment, "set_rules", rules="basic")
    ask(ex.panels.drivers, "set_recipe", changes={"method": "ridge"})
    (project := FILES / f"format-{VERSION}.json").unlink(missing_ok=True)
    ex.save(project)
    scored = ex.apply(sample[180:])
    scored.to_csv(FILES / f"format-{VERSION}-scored.csv", index=False, float_format="%.10g")


def write_models():
    """A project for each kind of coder, with the kinds of outcome taken in turn."""
    sample = termlens.sample_data(160)[GIVEN]
    outcomes = cycle(["churned", "rating", "region", "weight"])
    stored = []
    for model in sorted(set(MODELS) - {"auto"}):
        lexicon = termlens.Lexicon(SCORES)
        ex = curated(sample[:120], model, lexicon=lexicon, outcome=next(outcomes), by=None)
        recipe = {"method": "ridge", "length": True, "max_terms": 20}
        ask(ex.panels.drivers, "set_recipe", changes=recipe)
        new = sample[120:]
        scored = ex.apply(new).join(CODING.of(ex.workspace.state).coder.predict(new["text"]))
        stored.append({"project": _saved(ex), "scored": _plain(scored)})
    _pack("models", stored)


def _saved(ex):
    with tempfile.TemporaryDirectory() as folder:
        ex.save(path := Path(folder, "project.json"))
        return path.read_text("utf-8")


def _plain(table):
    return json.loads(table.to_json(orient="split", index=False, date_format="iso"))


def _pack(name, stored):
    packed = gzip.compress(json.dumps(stored, ensure_ascii=False).encode(), mtime=0)
    (FILES / f"format-{VERSION}-{name}.json.gz").write_bytes(packed)


def unpack(name, version):
    return json.loads(gzip.decompress((FILES / f"format-{version}-{name}.json.gz").read_bytes()))


if __name__ == "__main__":
    write_curated()
    write_models()
