"""Synthetic customer feedback with known drivers, themes, trends and group differences."""

from __future__ import annotations

import itertools
import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from random import Random
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from termlens.core.inputs import check_count

NOTE = "Synthetic sample: generated feedback to an imaginary shop. No real customer wrote it."
MAX_ROWS = 5_000_000
SEED = 11
FIRST_DAY, DAYS = "2024-01-01", 731
REGIONS = {"North": 0.22, "South": 0.33, "East": 0.27, "West": 0.18}
CHANNELS = {"Survey": 0.42, "Email": 0.22, "Chat": 0.2, "Phone": 0.16}
THEMES_PER_TEXT = {1: 0.28, 2: 0.4, 3: 0.23, 4: 0.09}
BASE_RATING, BASE_CHURN = 7.2, -2.7
UNHAPPY_UP_TO, HAPPY_FROM = 4, 8
# Shares of rows.
MISSING, TERSE, OPENED, CLOSED, MISSPELLED, HASTY, CODED = 0.03, 0.03, 0.35, 0.4, 0.06, 0.08, 0.4
# Shares of remarks.
RUN_ON, EXCLAIMED = 0.45, 0.12

_CHOICE = re.compile(r"\{(.*?)\}")


def sample_data(rows: int = 2000) -> pd.DataFrame:
    """Make synthetic feedback to an imaginary online shop, the same on every call.

    No real customer wrote it. Billing, support and refund complaints drive churn. Deliveries go
    wrong in the North and before Christmas, the West minds prices and the East returns, the app
    breaks in spring 2025, and billing complaints grow throughout.

    Parameters
    ----------
    rows : int, default 2000
        How many, up to 5,000,000.

    Returns
    -------
    DataFrame
        In order of date.

        - ``id``, ``text``, ``date``: about 3% of the texts are missing. Dates span 2024 and
          2025.
        - ``region``, ``channel``, ``product``: groups to compare.
        - ``rating`` (0 to 10), ``churned`` ("Yes" or "No"): outcomes.
        - ``weight``: a survey weight that evens out the regions.
        - ``reason``: a code for about 40% of the texts, to train a coder on.

    Examples
    --------
    >>> from termlens import sample_data
    >>> df = sample_data()
    >>> df.shape
    (2000, 10)
    >>> df[["id", "date", "region", "rating", "churned"]].head(3)
              id       date region  rating churned
    0  SYN-00001 2024-01-01   West       5     Yes
    1  SYN-00002 2024-01-01  North       7      No
    2  SYN-00003 2024-01-01  North       6      No
    """
    check_count("rows", rows, most=MAX_ROWS)
    phrases = tomllib.loads((files("termlens.tables") / "sample.toml").read_text("utf-8"))
    themes = pd.DataFrame(phrases["themes"]).T
    rng = np.random.default_rng(SEED)
    table = _customers(rows, list(phrases["products"]), rng)

    raised, gripes = _experiences(table, themes, rng)
    rating = BASE_RATING + _total(themes["rating"], raised, gripes) + rng.normal(0, 1.1, rows)
    table["rating"] = rating.round().clip(0, 10).astype(np.int64)
    leaves = BASE_CHURN + _total(themes["churn"], raised, gripes) + rng.logistic(size=rows) > 0
    table["churned"] = np.where(leaves, "Yes", "No")
    table["weight"] = (
        rng.lognormal(0, 0.2, rows) / table["region"].map(REGIONS) / len(REGIONS)
    ).round(2)

    writer = _Writer(phrases)
    style = rng.random(rows)
    texts = [
        None if luck < MISSING else writer.terse(score) if luck < MISSING + TERSE
        else writer.text(product, score, [(t, bad[t]) for t in order if t >= 0])
        for luck, product, score, order, bad in zip(
            style, table["product"], table["rating"], raised.tolist(), gripes.tolist(), strict=True
        )
    ]  # fmt: skip
    table.insert(1, "text", pd.Series(texts))
    coded = (style >= MISSING + TERSE) & (rng.random(rows) < CODED)
    table["reason"] = pd.Series(themes.index[raised[:, 0]]).where(coded)
    table.attrs["note"] = NOTE
    return table


def _customers(rows: int, products: list[str], rng: np.random.Generator) -> pd.DataFrame:
    days = pd.to_timedelta(np.sort(rng.integers(DAYS, size=rows)), unit="D")
    return pd.DataFrame(
        {
            "id": [f"SYN-{number:05}" for number in range(1, rows + 1)],
            "date": pd.Timestamp(FIRST_DAY) + days,
            "region": rng.choice(list(REGIONS), rows, p=list(REGIONS.values())),
            "channel": rng.choice(list(CHANNELS), rows, p=list(CHANNELS.values())),
            "product": rng.choice(products, rows),
        }
    )


def _trouble(table: pd.DataFrame) -> pd.DataFrame:
    """The planted patterns: log-odds added to a theme coming up, and to its being a complaint."""
    date = table["date"]
    return pd.DataFrame(
        {
            "Delivery": 1.7 * (table["region"] == "North") + 1.1 * (date.dt.month >= 11),
            "App": 2.2 * date.between("2025-03-10", "2025-05-20"),
            "Billing": 1.6 * ((date - pd.Timestamp(FIRST_DAY)).dt.days / DAYS - 0.5),
            "Support": 1.0 * (table["channel"] == "Phone"),
            "Price": 1.7 * (table["region"] == "West"),
            "Returns": 1.4 * (table["region"] == "East"),
            "Setup": 1.0 * (table["product"] == "Office chair"),
            "Quality": 0.6 * (table["product"] == "E-bike"),
        }
    )


def _experiences(
    table: pd.DataFrame, themes: pd.DataFrame, rng: np.random.Generator
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Each row's themes in order of mention, padded with -1, and which themes went badly."""
    trouble = _trouble(table).reindex(columns=themes.index, fill_value=0.0).to_numpy()
    urge = np.log(themes["share"].to_numpy(float)) + trouble + rng.gumbel(size=trouble.shape)
    raised = np.argsort(-urge, axis=1)[:, : max(THEMES_PER_TEXT)]
    counts = rng.choice(list(THEMES_PER_TEXT), (len(table), 1), p=list(THEMES_PER_TEXT.values()))
    raised[np.arange(raised.shape[1]) >= counts] = -1
    patience = rng.normal(0.3, 1.3, (len(table), 1))
    gripes = themes["gripe"].to_numpy(float) + trouble + rng.logistic(size=trouble.shape) > patience
    return raised, gripes


def _total(
    effects: pd.Series[Any], raised: NDArray[np.intp], gripes: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """The sum of each row's effects, given one for praise and one for a complaint per theme."""
    went_badly = np.take_along_axis(gripes, raised, axis=1).astype(np.intp)
    each = np.array(effects.tolist())[raised, went_badly]
    return np.asarray(each.sum(axis=1, where=raised >= 0))


def _wordings(templates: Sequence[str]) -> list[list[str]]:
    """Every way to word each template."""
    parts = ([part.split("|") for part in _CHOICE.split(template)] for template in templates)
    return [["".join(words) for words in itertools.product(*choices)] for choices in parts]


def _polarity(rating: int) -> str:
    return "unhappy" if rating <= UNHAPPY_UP_TO else "happy" if rating >= HAPPY_FROM else "middling"


class _Writer:
    """Puts a customer's experiences into words."""

    def __init__(self, phrases: dict[str, Any]) -> None:
        self._phrases = phrases
        self._random = Random(SEED).random
        self._openers = _wordings(phrases["openers"])
        self._closers = {polarity: _wordings(said) for polarity, said in phrases["closers"].items()}
        self._remarks = {}
        for number, (name, theme) in enumerate(phrases["themes"].items()):
            for bad, side in enumerate(("praise", "complaint")):
                shared = _wordings(theme[side])
                for product, own in phrases["products"].items():
                    extra = _wordings(own[side]) if name == "Quality" else []
                    self._remarks[product, number, bad] = shared + extra

    def terse(self, rating: int) -> str:
        return self._pick([self._phrases["terse"][_polarity(rating)]])

    def text(self, product: str, rating: int, experiences: list[tuple[int, bool]]) -> str:
        sentences = [self._pick(self._openers)] if self._random() < OPENED else []
        previous = None
        for theme, bad in experiences:
            remark = self._pick(self._remarks[product, theme, bad])
            if previous is not None and self._random() < RUN_ON:
                sentences[-1] += (", and " if bad == previous else ", but ") + remark
                previous = None
            else:
                sentences.append(remark)
                previous = bad
        if self._random() < CLOSED:
            sentences.append(self._pick(self._closers[_polarity(rating)]))
        text = " ".join(map(self._punctuate, sentences))
        return self._roughen(text.replace("ITEM", self._phrases["products"][product]["item"]))

    def _pick(self, templates: list[list[str]]) -> str:
        # Only random() is promised to give the same numbers in every version of Python.
        wordings = templates[int(self._random() * len(templates))]
        return wordings[int(self._random() * len(wordings))]

    def _punctuate(self, sentence: str) -> str:
        stop = "!" if self._random() < EXCLAIMED else "."
        return sentence[0].upper() + sentence[1:] + (stop if sentence[-1].isalnum() else "")

    def _roughen(self, text: str) -> str:
        if self._random() < MISSPELLED:
            for right, wrong in self._phrases["misspellings"].items():
                text = text.replace(right, wrong)
        return text.lower().rstrip(".") if self._random() < HASTY else text
