import numpy as np
import pandas as pd
import pytest

from termlens import find_templates
from termlens.text import templates

WORDS = np.array(
    [a + b + c + d for a in "bdgklmp" for b in "aeiou" for c in "lnrst" for d in "aeio"]
)
LETTER = (
    "I am writing to ask that the library in {} stays open, because my family has used it for "
    "{} years and there is nowhere else nearby for children to read. Yours, {}"
)


def prose(rng, words):
    return " ".join(rng.choice(WORDS, words))


def test_a_letter_with_blanks_is_one_template_with_its_dates_and_wording():
    rng = np.random.default_rng(0)
    letters = [LETTER.format(prose(rng, 1), n, prose(rng, 2)) for n in range(60)]
    texts = [*(prose(rng, 30) for _ in range(300)), *letters, None, *["Too expensive"] * 40]
    texts = pd.Series(texts).rename("row {}".format)
    dates = pd.Series(pd.date_range("2020-01-01", periods=len(texts)), texts.index)
    found = find_templates(texts, dates)
    assert found.documents.index.equals(texts.index)
    assert list(np.flatnonzero(found.documents.template.notna())) == list(range(300, 360))
    (row,) = found.summary.itertuples()
    assert (row.documents, row.share, row.trend) == (60, 0.15, "rising")
    assert (row.first_date, row.last_date) == (dates.iloc[300], dates.iloc[359])
    assert row.text == LETTER.format(*["[…]"] * 3).replace("Yours,", "Yours")
    assert all(any(part in each for each in letters) for part in row.varies.split(" · "))
    assert texts[row.example] in letters


@pytest.mark.parametrize("sampled", [10**6, 1])
def test_edited_copies_and_boilerplate_are_found_and_kept_apart(monkeypatch, sampled):
    monkeypatch.setattr(templates, "SAMPLED_RUNS", sampled)
    rng = np.random.default_rng(1)
    texts, truth = [prose(rng, 80) for _ in range(300)], [0] * 300
    for number in range(1, 9):
        words = rng.choice(WORDS, 120)
        edits = (np.where(rng.random(120) < 0.04, rng.choice(WORDS, 120), words) for _ in range(25))
        texts += map(" ".join, edits)
        truth += [number] * 25
    footer = prose(rng, 60)
    texts += [f"{prose(rng, 250)} {footer}" for _ in range(30)]
    found = find_templates(texts).documents
    table = pd.crosstab(np.array(truth + [9] * 30), found.template.fillna(0).to_numpy())
    assert table.loc[0, 0] == 300
    assert table.idxmax(axis=1).is_unique
    assert table.max(axis=1)[1:].sum() >= 0.97 * 230
    assert found.shared[-30:].max() < 0.4 < found.shared[300:500].median()


def test_overlapping_texts_do_not_chain_into_one_template():
    words = np.random.default_rng(2).choice(WORDS, 4000)
    found = find_templates([" ".join(words[at : at + 40]) for at in range(0, 3960, 20)])
    assert found.summary.documents.max() <= 7


@pytest.mark.parametrize("texts", [[], [None], ["", "?"], ["1 2 3 XXXX " * 9] * 2, ["word " * 50]])
def test_nothing_to_find(texts):
    found = find_templates(texts, ["2020-01-01"] * len(texts) or None)
    assert found.summary.empty
    assert found.documents.template.isna().sum() == len(texts)


def test_the_privacy_letters_are_the_largest_template_of_the_complaints(data):
    table = data("complaints")
    found = find_templates(table.text, table.date)
    largest = found.summary.iloc[0]
    assert "right to privacy" in largest.text
    assert largest.trend == "rising"
    privacy = table.text.str.contains("right to privacy", case=False)
    assert found.documents.template[privacy].notna().mean() > 0.9
