"""The bar above the panels: search, the active filters, the counts, column roles and undo."""

from dataclasses import replace
from operator import itemgetter

from termlens.core.errors import on_screen
from termlens.engine.basics import corpus, has_text, weights
from termlens.engine.cache import Snapshot
from termlens.engine.language_settings import LANGUAGE
from termlens.engine.languages import InLanguage, is_mixed, language_counts, with_language
from termlens.engine.messages import action
from termlens.engine.non_answers import IsNonAnswer, wordings
from termlens.engine.paging import Tables
from termlens.engine.panel import NoOptions, Panel
from termlens.engine.search import Search
from termlens.engine.selection import FEATURE, TERM, active_filters, selected
from termlens.engine.state import ROLES, Role
from termlens.project.opening import check_role
from termlens.text.languages import NAMES, check_language, name_of
from termlens.text.non_answers import NonAnswers
from termlens.widgets.messages import ToolbarContent

SHOWN_HISTORY = 50


class ToolbarPanel(Panel[NoOptions]):
    name = "toolbar"

    def render(self, now: Snapshot, options: NoOptions, table: Tables) -> ToolbarContent:
        state = now.state
        filters = active_filters(now)
        now.part("revision")  # the history has changed whenever this has
        content: ToolbarContent = {
            "rows": len(state.table),
            "documents": has_text(now).sum(),
            "nonAnswers": {
                "count": corpus(now).is_non_answer.sum(),
                "wordings": wordings(now),
                "entries": corpus(now).non_answers,
                "builtIn": state.non_answers == "default",
            },
            "search": next((each.query for each in filters if isinstance(each, Search)), ""),
            "chips": [{"slot": each.slot, "label": each.label} for each in filters],
            "roles": {role: getattr(state, role) for role in ROLES},
            "questions": state.questions,
            "kinds": state.table.kinds,
            "labels": state.table.labels,
            "language": {
                "code": state.language,
                "choices": sorted(
                    ({state.language: state.language} | NAMES).items(), key=itemgetter(1)
                ),
                "byRow": LANGUAGE.part(now, "by_row"),
                "mixed": is_mixed(now),
                "counts": language_counts(now),
            },
            "note": state.table.frame.attrs.get("note"),
            "done": [step.label for step in self.workspace.done[-SHOWN_HISTORY:]],
            "undone": [step.label for step in self.workspace.undone[-SHOWN_HISTORY:]],
        }
        try:  # a filter that fails must keep its chip, so that it can be removed
            content["selected"] = selected(now).sum()
            content["chips"] = [{"slot": each.slot, "label": each.caption(now)} for each in filters]
            if (weight := weights(now)) is not None:
                content["weighted"] = weight[selected(now)].sum()
        except ValueError as error:
            content["problem"] = on_screen(error)
        return content

    @action
    def search(self, query: str) -> None:
        typed = Search(query)
        self.workspace.filter(*([typed] if query.strip() else []), without=(typed.slot,))

    @action
    def select_term(self, term: str | None) -> None:
        self.workspace.select(term=term)

    @action
    def select_feature(self, feature: str | None) -> None:
        self.workspace.select(feature=feature)

    @action
    def show_non_answers(self) -> None:
        self.workspace.select(term=None, feature=None, filters=(IsNonAnswer(),))

    @action
    def show_language(self, language: str) -> None:
        self.workspace.filter(InLanguage(check_language(language)))

    @action
    def remove_filter(self, slot: str) -> None:
        if slot in (TERM, FEATURE):
            self.workspace.select(**{slot: None})
        else:
            self.workspace.filter(without=(slot,))

    @action
    def clear_selection(self) -> None:
        self.workspace.select(term=None, feature=None, filters=())

    @action
    def switch_question(self, column: str) -> None:
        if column not in self.workspace.state.questions:
            raise ValueError(f"{column!r:.80} is not one of the questions.")
        self.workspace.select(text=column)

    @action(edits=True)
    def set_role(self, role: Role, column: str | None) -> None:
        if column is not None:
            column = check_role(self.workspace.state.table, role, column)
        label = f"Clear the {role} column" if column is None else f"Use “{column}” as {role}"
        self.workspace.edit(label, lambda state: replace(state, **{role: column}))  # type: ignore[arg-type]

    @action(edits=True)
    def set_language(self, language: str) -> None:
        label = f"Read the text as {name_of(language)}"
        self.workspace.edit(label, lambda state: with_language(state, language))

    @action(edits=True)
    def set_language_by_row(self, on: bool) -> None:
        label = "Read each document in its own language" if on else "Read all in one language"
        self.workspace.edit(label, lambda state: LANGUAGE.update(state, by_row=on))

    @action(edits=True)
    def set_non_answers(self, entries: list[str] | None) -> None:
        """None stands for the language's own list."""
        typed = dict.fromkeys(filter(None, map(str.strip, entries or ())))
        chosen: NonAnswers = "default" if entries is None else tuple(typed)
        self.workspace.edit("Edit the non-answers", lambda old: replace(old, non_answers=chosen))

    @action(edits=True)
    def undo(self, steps: int = 1) -> None:
        for _ in range(min(steps, SHOWN_HISTORY)):
            self.workspace.undo()

    @action(edits=True)
    def redo(self, steps: int = 1) -> None:
        for _ in range(min(steps, SHOWN_HISTORY)):
            self.workspace.redo()
