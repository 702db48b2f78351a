"""The sentence model, as the project and the exports know it."""

from termlens.engine.analysis import Analysis
from termlens.engine.cache import Snapshot
from termlens.engine.meaning import MEANING, absence, sentence_model


class MeaningAnalysis(Analysis):
    subject = "meaning"
    sections = (MEANING,)
    panels = ("termlens.analyses.meaning.panel:MeaningPanel",)

    def described(self, now: Snapshot) -> dict[str, object]:
        settings = MEANING.of(now)
        model = settings.model
        name = f"{model.name} {model.revision[:7]}".strip() if model else settings.own
        return {"Sentence model": None if sentence_model(now) is None else name}

    def caveats(self, now: Snapshot) -> list[str]:
        missing = absence(now)
        return [f"{missing} Ask for it with meaning= or --meaning."] if missing else []
