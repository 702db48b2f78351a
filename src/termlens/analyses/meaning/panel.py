"""The toolbar's Meaning menu, which says what would be downloaded before it is."""

from typing import TypedDict

from termlens.analyses.codes.filters import SLOT
from termlens.engine.cache import Snapshot
from termlens.engine.hosts import is_published
from termlens.engine.meaning import absence, fetched, sentence_model, wanted_model, with_model
from termlens.engine.messages import action
from termlens.engine.paging import Tables
from termlens.engine.panel import NoOptions, Panel
from termlens.text.meaning.models import SentenceModel


class MeaningContent(TypedDict):
    on: bool
    absence: str | None


class Offer(TypedDict):
    """``megabytes`` is None if the size of the download is not known."""

    name: str
    is_here: bool
    megabytes: int | None


class MeaningPanel(Panel[NoOptions]):
    name = "meaning"

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> MeaningContent:
        return {"on": sentence_model(now) is not None, "absence": absence(now)}

    @action(slow=True)
    def offer(self) -> Offer:
        """The model in use, or the one that turning meaning on would use."""
        now = self.workspace.snapshot()
        model = sentence_model(now) or wanted_model(now)
        if not isinstance(model, SentenceModel):
            return {"name": type(model).__name__, "is_here": True, "megabytes": None}
        size = model.download_bytes
        return {
            "name": model.name,
            "is_here": model.is_here,
            "megabytes": size and round(size / 1e6),
        }

    @action(edits=True, slow=True)
    def turn_on(self) -> None:
        model = wanted_model(self.workspace.snapshot().unrecorded())
        if is_published() and isinstance(model, SentenceModel) and not model.is_here:
            raise ValueError("This app has no sentence model. Its owner can add one.")
        ready = fetched(model)
        self.workspace.filter(without=(SLOT,))  # a list by code would wait for the reading
        self.workspace.edit("Read the text for meaning", lambda state: with_model(state, ready))

    @action(edits=True)
    def turn_off(self) -> None:
        self.workspace.edit("Read the words alone", lambda state: with_model(state, None))
