"""Made-up answers with known cues, and codes with a known Markov blanket."""

from pathlib import Path

import numpy as np
import pandas as pd

BLANKET = {"helps", "hurts", "also_helps", "child", "spouse"}
CUES = {
    "price": ["expensive", "price", "costly"],
    "staff": ["rude", "waiter", "manager"],
    "speed": ["slow", "waiting", "late"],
}
FILLER = ["the", "it", "was", "really", "today", "place", "again", "we", "thought", "so", "here"]


def survey(n, seed=0, several=False, noise=0.0):
    rng = np.random.default_rng(seed)
    texts, codes = [], []
    for _ in range(n):
        chosen = sorted(rng.choice(list(CUES), rng.integers(1, 3) if several else 1, replace=False))
        cues = [rng.choice(CUES[code]) for code in chosen if rng.random() >= noise]
        texts.append(" ".join(rng.permutation([*rng.choice(FILLER, 6 - len(cues)), *cues])))
        codes.append("|".join(chosen))
    return pd.Series(texts), pd.Series(codes)


def planted_blanket(seed, rows=6_000, n_codes=79):
    """``proxy`` follows a parent and ``grandchild`` follows the child; the rest are noise."""
    rng = np.random.default_rng(seed)

    def draw(chance):
        return (rng.random(rows) < chance).astype(int)

    helps, hurts, also_helps, spouse = draw(0.3), draw(0.25), draw(0.15), draw(0.3)
    outcome = draw(1 / (1 + np.exp(0.6 - 1.5 * helps + 1.2 * hurts - 0.9 * also_helps)))
    child = draw(0.05 + 0.35 * outcome + 0.4 * spouse)
    codes = {"helps": helps, "hurts": hurts, "also_helps": also_helps, "spouse": spouse}
    codes |= {
        "child": child,
        "proxy": draw(0.05 + 0.85 * helps),
        "grandchild": draw(0.1 + 0.7 * child),
    }
    codes |= {f"noise {n}": draw(rng.uniform(0.01, 0.3)) for n in range(n_codes - len(codes))}
    table = pd.DataFrame(codes).sample(frac=1, axis=1, random_state=seed)
    return table, pd.Series(np.where(outcome, "Yes", "No"), name="recommends")


def fine_messages():
    """Short messages under 66 codes with names such as ``top_up_failed``, and some under none."""
    rows = []
    for name in ("messages.txt", "fine_messages.txt"):
        path = Path(__file__).parents[1] / "cases" / name
        for line in path.read_text(encoding="utf-8").splitlines()[1:]:
            code, texts = line.split(":", 1)
            code = code.lower().replace(" ", "_") or None
            rows += [(text.strip(), code) for text in texts.split("|")]
    return pd.DataFrame(rows, columns=["text", "code"])
