import numpy as np
import pandas as pd
import pytest

THEMES = {
    "delivery": "parcel courier driver doorstep tracking depot van postcode signature crate",
    "billing": "invoice refund overcharge statement debit fee receipt tariff deposit voucher",
    "software": "password login crash screen update menu browser cursor keyboard download",
    "food": "soup bread salad cheese pasta dessert sauce waiter portion noodle",
}
FILLER = ["thing", "week", "people", "today", "really", "place", "little", "whole", "point", "hour"]


@pytest.fixture(scope="session")
def themed():
    """600 texts of very different lengths, each on one of four themes."""
    rng = np.random.default_rng(3)
    themes = rng.choice(list(THEMES), 600)
    texts = []
    for theme in themes:
        length = int(rng.choice([4, 8, 40]))
        words = [*rng.choice(THEMES[theme].split(), length), *rng.choice(FILLER, length // 2)]
        texts.append(" ".join(rng.permutation(words)))
    return pd.DataFrame({"text": texts, "theme": themes}, index=rng.permutation(600) + 1000)


@pytest.fixture(scope="session")
def theme_words():
    return {theme: set(words.split()) for theme, words in THEMES.items()}
