"""Effects in percentage points, or in the outcome's own units."""

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats
from termlens.drivers.model import Findings, expit

IMPACTS = {"impact": "effect", "impact_low": "low", "impact_high": "high"}


def points(baseline: Floats, log_odds: Floats) -> Floats:
    """How far a change in log-odds moves the chance, from a ``baseline`` in log-odds."""
    return 100 * (expit(baseline + log_odds) - expit(baseline))


def completed(findings: Findings) -> pd.DataFrame:
    """The table of terms. One that was stored with no impacts gets them from its raw rates."""
    terms = findings.terms
    if "impact" not in terms:
        rate = terms["mean_without"].to_numpy().clip(1e-3, 1 - 1e-3)
        baseline, numeric = np.log(rate / (1 - rate)), findings.model.target is None
        terms = terms.assign(
            explained_by="",
            **{
                name: terms[effect] if numeric else points(baseline, terms[effect].to_numpy())
                for name, effect in IMPACTS.items()
            },
        )
    return terms.assign(explained_by=terms["explained_by"].mask(terms["explained_by"] == ""))
