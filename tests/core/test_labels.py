"""A column as people type it gives the same result as a clean one."""

import numpy as np
import pandas as pd

from termlens import Codebook, cohen_kappa, fit_network, mean_by_group
from termlens.core.labels import factorize_labels

CLEAN = pd.Series(["New York", "South", "New York", None, "New York", "South", "South"] * 30)
TYPED = pd.Series(["New York", "South", "new  york ", " ", "New York", "SOUTH", "South"] * 30)


def test_groups():
    values = np.arange(len(CLEAN))
    for typed in (TYPED, TYPED.astype(object), TYPED.astype("category")):
        found, expected = mean_by_group(values, typed), mean_by_group(values, CLEAN)
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def test_ids_keep_their_case():
    codes, _ = factorize_labels(pd.Series(["005abC", "005aBc", "Store 1", "store 1", "A", "a"]))
    assert len(set(codes)) == 5 and codes[2] == codes[3]


def test_a_network_outcome():
    codes = pd.DataFrame({"city": CLEAN == "New York"})
    pd.testing.assert_frame_equal(
        fit_network(codes, TYPED).confusion, fit_network(codes, CLEAN).confusion
    )


def test_codes():
    agreement = cohen_kappa(TYPED, CLEAN.str.lower())
    assert (agreement.kappa, agreement.codes["code"].tolist()) == (1, ["New York", "South"])
    texts = [f"answer {number}" for number in range(len(TYPED))]
    coded = Codebook(["south"]).with_decisions(texts, TYPED).apply(texts)
    assert coded.sum().to_dict() == {"south": 90, "New York": 90}
