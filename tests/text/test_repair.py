import numpy as np
import pytest

from termlens.text import repair

WORDS = [
    "fine",
    "a&amp;b",
    "donâ€™t",
    "cafÃ©",
    "wasn\ufffdt",
    "voilÃ",
    "x_x000D_",
    "é",
    "it?t",
    "\n",
]


@pytest.mark.parametrize("seed", range(5))
def test_a_long_text_is_repaired_in_parts_as_it_would_be_whole(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    words = rng.choice(WORDS, 3000, p=[0.91, *[0.01] * 9])
    text = "".join(word + rng.choice([" ", ""], p=[0.8, 0.2]) for word in words)
    monkeypatch.setattr(repair, "LONG", len(text) + 1)
    whole, positions = repair.repair(text), repair.source_positions(text)
    monkeypatch.setattr(repair, "LONG", 1)
    monkeypatch.setattr(repair, "PART", 7)
    assert repair.repair(text) == whole != text
    assert np.array_equal(repair.source_positions(text), positions)
