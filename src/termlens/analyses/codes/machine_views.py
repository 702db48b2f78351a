"""What the Codes panel shows of machine coding."""

import numpy as np

from termlens.analyses.codes import messages, results
from termlens.analyses.codes.filters import SLOT, Confident
from termlens.analyses.codes.settings import CODING
from termlens.analyses.codes.training import ENOUGH_BY_HAND, by_hand, coder_note
from termlens.analyses.codes.views import CHARTED_CODES, CodesOptions, grid, learning
from termlens.charts.codes import accuracy_chart, influence_chart
from termlens.coding.assignment import MODEL
from termlens.coding.coder import MODELS, Coder
from termlens.engine.cache import Snapshot
from termlens.engine.paging import Column, Tables
from termlens.engine.selection import selected

INFLUENCE_COLUMNS = [
    Column("term", "Term"),
    Column(
        "influence", "Influence", "number", "Share of the coder's gain for this code, of 100", True
    ),
    Column("way", "Direction"),
]
QUALITY_COLUMNS = [
    Column("code", "Code"),
    Column("answers", "Examples", "count"),
    Column(
        "precision", "Precision", "percent", "When the coder gives this code, how often it is right"
    ),
    Column("recall", "Recall", "percent", "How many of this code's answers the coder finds"),
    Column("f1", "F1", "percent", "The harmonic mean of precision and recall"),
]
COMPARISON_COLUMNS = [
    Column("model", "Model"),
    Column("stop_words", "Stop words"),
    Column("stemming", "Stemming"),
    Column("ngrams", "Words in a row", "count"),
    Column("letters", "Letter runs", help="Runs of 3 to 5 letters, which carry over typing slips"),
    Column("accuracy", "Accuracy", "percent"),
    Column(
        "error",
        "Error",
        "number",
        "Brier score: lower is better. A lead within chance does not count",
    ),
]


def learner_view(now: Snapshot, options: CodesOptions, table: Tables) -> messages.LearnerView:
    within, learned = selected(now, (SLOT,)), results.learned(now)
    coder = learned.coder if learned and learned.accuracy is not None else None
    return {
        "learning": learning(now),
        "byModel": (results.assignment(now).source[within] == MODEL).sum(),
        "byCoder": (Confident().mask(now) & within).sum() if CODING.part(now, "accepted") else None,
        "details": None if coder is None else _details(coder, options, table),
    }


def coder_view(now: Snapshot, options: CodesOptions, table: Tables) -> messages.CoderView:
    settings, within = CODING.of(now), selected(now, (SLOT,))
    uncoded = results.without_model(now).uncoded
    content: messages.CoderView = {
        "model": settings.model,
        "models": MODELS,
        "accuracy": settings.accuracy,
        "accepted": settings.accepted,
        "byHand": len(by_hand(now).rows),
        "enough": ENOUGH_BY_HAND,
        "uncoded": (uncoded & within).sum(),
        "coder": None,
    }
    if (coder := settings.coder) is None:
        return content
    content["coder"] = {
        **_details(coder, options, table),
        "model": coder.model,
        "accuracy": coder.accuracy,
        "baseline": coder.baseline,
        "f1": coder.f1,
        "multiple": coder.multiple,
        "notes": coder.notes,
        "answers": coder.n_answers,
        "fit": coder_note(now),
        "fromRules": settings.from_rules,
        "confident": (Confident().mask(now) & within).sum(),
        "curve": accuracy_chart(coder, settings.accuracy),
        "confusion": grid("confusion", coder.confusion, table),
        "comparison": table("models", coder.comparison, COMPARISON_COLUMNS),
    }
    return content


def _details(coder: Coder, options: CodesOptions, table: Tables) -> messages.CoderDetails:
    code = (
        options.code
        if options.code in coder.codes
        else coder.by_code.nlargest(1, "answers")["code"].item()
    )
    influence = coder.influence[coder.influence["code"] == code]
    influence = influence.assign(way=np.where(influence["direction"] > 0, "+ towards", "− away"))
    return {
        "codes": coder.names,
        "code": code,
        "chart": influence_chart(coder, code),
        "terms": influence["term"].head(CHARTED_CODES),
        "influence": table("influence", influence, INFLUENCE_COLUMNS, size=8),
        "quality": table("accuracy by code", coder.by_code, QUALITY_COLUMNS),
    }
