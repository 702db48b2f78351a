"""``python -m tests.project.fixture`` writes projects of the current format, with their numbers.

Once a format has been released, its files here must never change: raise the version instead.
"""

import gzip
import json
import random
import tempfile
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import pandas as pd

import termlens
from termlens.coding.coder import MODELS
from termlens.engine.project.contents import VERSION
from termlens.sentiment.wordlists import cue_lists
from termlens.text.languages import LANGUAGES
from tests.panels import ask
from tests.project.curation import ROLES, curated

FILES = Path(__file__).parent / "files"
SCORES = {"great": 70, "easy": 45, "helpful": 55, "rude": -70, "late": -40, "useless": -75}
GIVEN = ["text", "reason", "weight", *ROLES.values()]
LEXICONS = ("general", "finance")
FEATURES = ("service", "sales")
FRAMES = (
    "{} the service was good and sales rose",
    "The service was {} good. Sales {} fell",
    "Rude staff, {} strong sales and not a bad service {}",
)
AWKWARD = (
    "great!!!Loved the e-bike :) 😀👍🏽 SO GOOOOD, <b>not</b> &amp; never bad?",
    "Paid $1,299.50 (5% off) on XX/XX/XXXX at www.example.com; ask a@example.com #badservice",
    "Profit was EUR 2.1 mn, against a loss of 0.4 mn; costs rose from 3% to 7%. 2/10",
    "l'hôtel dell'arte Straße İzmir cafe\u0301 won’t cannot U.S. well-known 1990s",
    "Häuser maisons canciones ragazzi huizen canções caselor husene flickorna хорошие книги",
)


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


def terms_of(texts, vectorizer):
    """Each text's terms as they are counted, in one string."""
    counts = vectorizer.fit_transform(texts).tolil()
    stems = vectorizer.terms_["stem"].to_numpy()
    return ["|".join(sorted(stems[row])) for row in counts.rows]


def write_defaults():
    """Default projects, on sentences that meet every cue word and stop word."""
    tests = FILES.parent.parent
    written = [
        json.loads(line)["text"]
        for name in ("cases/sentiment.jsonl", "sentiment/regression_sentences.jsonl")
        for line in (tests / name).read_text("utf-8").splitlines()
    ]
    lists = [*cue_lists().values(), *cue_lists("neighbours").values()]
    cues = sorted({cue for cues in lists for cue in cues})
    lists += [[*SCORES, *FEATURES, "not", "very", "rose", "fell", "costs", ",", ".", "!"]] * 80
    pick = random.Random(0).choice
    mixed = [" ".join(pick(pick(lists)) for _ in range(8)) for _ in range(1000)]
    framed = [frame.format(cue, cue) for cue in cues for frame in FRAMES]
    df = pd.DataFrame({"text": [*AWKWARD, *written, *framed, *mixed]})
    stored = {"texts": df["text"].tolist(), "projects": {}, "scores": {}, "terms": {}}
    for lexicon in LEXICONS:
        ex = termlens.explorer(df, "text", lexicon=lexicon)
        ex.workspace.set("Score", sentiment=replace(ex.workspace.state.sentiment, columns=FEATURES))
        stored["projects"][lexicon] = _saved(ex)
        stored["scores"][lexicon] = _plain(ex.to_frame().drop(columns="text"))
    for language in LANGUAGES:
        stop_words = Path(termlens.__file__).parent / f"text/stop_words/{language}.txt"
        texts = [*AWKWARD, *stop_words.read_text("utf-8").splitlines()]
        texts += written if language == "en" else []
        vectorizer = termlens.Vectorizer(language, stemming="all")
        stored["terms"][language] = dict(zip(texts, terms_of(texts, vectorizer), strict=True))
    _pack("defaults", stored)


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
        scored = ex.apply(new).join(ex.workspace.state.coding.coder.predict(new["text"]))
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
    write_defaults()
    write_models()
