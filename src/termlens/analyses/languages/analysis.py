"""Each row's language, as a variable to filter, compare and export."""

import pandas as pd

from termlens.engine.analysis import Analysis
from termlens.engine.basics import corpus, has_text
from termlens.engine.cache import Snapshot
from termlens.engine.language_settings import LANGUAGE
from termlens.engine.languages import (
    InLanguage,
    is_mixed,
    language_counts,
    language_names,
    with_found_language,
)
from termlens.engine.state import State
from termlens.engine.variables import Items, Tags
from termlens.text.languages import check_language, name_of


def _languages(now: Snapshot) -> Items:
    texts = corpus(now)
    members = texts.language_numbers.astype(int)
    members[~has_text(now)] = -1
    return Items.of_members([*map(name_of, texts.language_codes)], members)


_VARIABLE = Tags(
    "language",
    "Language",
    _languages,
    exclusive=True,
    filter=lambda _, name: InLanguage(check_language(name)),
    untagged="No text",
)


class LanguagesAnalysis(Analysis):
    subject = "languages"
    sections = (LANGUAGE,)

    def variables(self, now: Snapshot) -> list[Tags]:
        return [_VARIABLE] if is_mixed(now) else []

    def columns(self, now: Snapshot) -> pd.DataFrame:
        """Plain strings, since each piece of a table may hold other languages."""
        return language_names(now).to_frame("language") if is_mixed(now) else super().columns(now)

    def described(self, now: Snapshot) -> dict[str, object]:
        others = language_counts(now)[1:]
        return {"Other languages": ", ".join(f"{one.name} ({one.documents:,})" for one in others)}

    def for_replay(self, now: Snapshot, state: State) -> State:
        return LANGUAGE.update(state, mixed=is_mixed(now))

    def on_other_table(self, state: State, related: bool) -> State:
        return state if related else with_found_language(state)
