"""The Lexicon panel: the three lists, what could join them, and category dictionaries."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from msgspec import Meta

from termlens.analyses.sentiment import edits
from termlens.analyses.sentiment.edits import ListName, with_settings
from termlens.analyses.sentiment.filters import CATEGORY, HasScoredTerm, InCategory, Moved
from termlens.analyses.sentiment.lexicon_imports import ImportPreview, imported, preview, summary
from termlens.analyses.sentiment.lexicon_views import LexiconOptions, view
from termlens.analyses.sentiment.messages import Effect, LexiconContent
from termlens.analyses.sentiment.panel import coverage
from termlens.analyses.sentiment.settings import SENTIMENT
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter
from termlens.engine.messages import Download, action
from termlens.engine.paging import Tables
from termlens.engine.panel import Panel
from termlens.engine.search import HasPhrase, Search
from termlens.engine.state import State
from termlens.sentiment.by_language import without_in
from termlens.sentiment.categories import Categories
from termlens.sentiment.category_files import categories_bytes, import_categories, typed_entries
from termlens.sentiment.formats import parse_file, parse_pasted
from termlens.sentiment.lexicon import Lexicon, lexicon_bytes, unedited
from termlens.sentiment.lists import checked_terms
from termlens.sentiment.scales import Scale
from termlens.sentiment.wildcards import is_stem

Term = Annotated[str, Meta(min_length=1, max_length=500)]
Terms = Annotated[list[Term], Meta(min_length=1, max_length=10_000)]
Pasted = Annotated[str, Meta(max_length=5_000_000)]


@dataclass(frozen=True)
class _Edit:
    label: str
    moved: Moved


class LexiconPanel(Panel[LexiconOptions]):
    name = "lexicon"
    default_options = LexiconOptions()
    _last: _Edit | None = None

    def render(self, now: Snapshot, options: LexiconOptions, table: Tables) -> LexiconContent:
        lexicon = now.state.lexicon
        picked = (each for each in now.state.filters if isinstance(each, HasScoredTerm | HasPhrase))
        return {
            "coverage": coverage(now),
            "base": lexicon.base,
            "bases": edits.base_choices(),
            "changes": len(lexicon.changes) + len(lexicon.removed),
            "effect": self._effect(now),
            "term": next(
                (each.term if isinstance(each, HasScoredTerm) else each.phrase for each in picked),
                None,
            ),
            "view": view(now, options, table),
        }

    # Entries

    @action(edits=True)
    def set_entry(self, term: Term, list: ListName | None, value: float | None = None) -> None:
        """Put a term in a list, or with no list remove it."""
        self.set_entries([term], list, value)

    @action(edits=True)
    def set_entries(self, terms: Terms, list: ListName | None, value: float | None = None) -> None:
        label = edits.describe_entries(terms, list, value)
        if list is None:
            others = corpus(self.workspace.snapshot()).language_codes[1:]
            self._edit_entries(label, lambda old: without_in(others, old, terms))
        else:
            edits.check_unbroken(terms, self.workspace.state.lexicon, self.workspace.state.language)
            self._edit_entries(label, lambda old: edits.with_entries(old, terms, list, value))

    @action(edits=True)
    def add_scores(self, scores: Annotated[dict[Term, float], Meta(min_length=1)]) -> None:
        label = f"{len(scores):,} terms added"
        if len(set(scores.values())) == 1:
            label = edits.describe_entries([*scores], "sentiment", max(scores.values()))
        self._edit_entries(label, lambda lexicon: lexicon.with_sentiment(scores))

    @action(edits=True)
    def restore(self, terms: Terms | None = None) -> None:
        """Undo the changes to some terms, or to all."""
        if terms is None:
            self._edit("Built-in lexicon restored", lambda state: unedited(state.lexicon.origin))
        else:
            subject = f"“{terms[0]}”" if len(terms) == 1 else f"{len(terms):,} terms"
            self._edit(f"{subject} restored", lambda state: edits.restored(state.lexicon, terms))

    @action(edits=True)
    def set_base(self, base: Term | None) -> None:
        label = f"Changed to the {base} lexicon" if base else "Built-in entries removed"
        self._edit(label, lambda state: state.lexicon.with_base(base))

    @action(edits=True)
    def dismiss(self, terms: Terms | None = None) -> None:
        """Stop suggesting some terms; with none, suggest all again."""

        def change(state: State) -> State:
            kept = dict.fromkeys([*SENTIMENT.of(state).dismissed, *terms] if terms else [])
            return with_settings(state, dismissed=tuple(kept))

        self.workspace.edit("Dismiss suggestions" if terms else "Bring suggestions back", change)

    @action(slow=True)
    def last_effect(self) -> str:
        effect = self._effect(self.workspace.snapshot())
        if effect is None:
            return ""
        noun = "document" if effect["moved"] == 1 else "documents"
        return f"{effect['label']}: {effect['moved']:,} {noun} moved"

    # Whole lists

    @action(edits=True, slow=True)
    def paste(self, text: Pasted, into: ListName, replacing: Terms | None = None) -> None:
        """Add typed entries, in place of the terms that the text was started from."""
        pasted = parse_pasted(text, "The list", into=into)
        if not pasted:
            raise ValueError("The list is empty. Type or paste a term on each line.")
        label = f"{len(pasted):,} {'term' if len(pasted) == 1 else 'terms'} pasted"
        replaced = checked_terms("replacing", replacing)
        self._edit_entries(label, lambda lexicon: lexicon.edited(pasted, replaced))

    @action(slow=True)
    def preview_upload(self, name: Term, data: bytes, scale: Scale | None = None) -> ImportPreview:
        """How a file would be read. Nothing changes."""
        state = self.workspace.state
        return preview(state, parse_file(data, name, language=state.language, scale=scale))

    @action(edits=True, slow=True)
    def upload(self, name: Term, data: bytes, add: bool = False, scale: Scale | None = None) -> str:
        """Replace the lexicon with a file's, or add to it, and say how the file was read."""
        file = parse_file(data, name, language=self.workspace.state.language, scale=scale)
        label = f"{name} {'added' if add else 'imported'}"
        self._edit(label, lambda state: imported(state, file, add))
        return " ".join([summary(file), *file.doubts])

    @action(slow=True)
    def download(self) -> Download:
        return Download("lexicon.csv", lexicon_bytes(self.workspace.state.lexicon))

    # Categories

    @action
    def category(self, name: Term) -> tuple[str, ...]:
        return self.workspace.state.categories.lists.get(name, ())

    @action(edits=True)
    def set_category(self, name: Term, text: Pasted, old_name: Term | None = None) -> None:
        """Save a list typed with commas or line breaks. Under a name in use, it adds to that."""
        title = name.strip()

        def change(old: Categories) -> Categories:
            typed = {title: typed_entries(text, whole=old.lists.get(old_name or title, ()))}
            if old_name == title:
                return old.with_lists(typed)
            return (old.without(old_name) if old_name else old).with_entries(typed)

        self._edit_categories(f"Save the category “{title}”", change)

    @action(edits=True)
    def remove_category(self, name: Term) -> None:
        self._edit_categories(f"Remove the category “{name}”", lambda old: old.without(name))

    @action(edits=True, slow=True)
    def upload_categories(self, name: Term, data: bytes) -> str:
        """Add a file's categories, and say which of them joined one of the same name."""
        before = len(self.workspace.state.categories)
        lists = import_categories(data, name).lists
        self._edit_categories(f"Import categories from {name}", lambda old: old.with_entries(lists))
        new = len(self.workspace.state.categories) - before
        return f"Categories: {new:,} new, and {len(lists) - new:,} added to one of the same name."

    @action(slow=True)
    def download_categories(self) -> Download:
        return Download("categories.csv", categories_bytes(self.workspace.state.categories))

    @action(edits=True)
    def set_measure(self, measure: Literal["count", "proportion"]) -> None:
        label = f"Measure categories as {measure}s"
        self.workspace.edit(label, lambda state: with_settings(state, category_measure=measure))

    # From a number to its documents

    @action
    def pick_term(self, term: Term, scored: bool) -> None:
        if is_stem(term):
            self._list_only(Search(f'"{term}"' if " " in term else term))
        else:
            self._list_only(HasScoredTerm(term) if scored else HasPhrase(term))

    @action
    def pick_moved(self) -> None:
        if self._last is not None:
            self._list_only(self._last.moved)

    @action
    def pick_category(self, name: Term | None) -> None:
        self.workspace.filter(*([InCategory(name)] if name else []), without=(CATEGORY,))

    def _list_only(self, chosen: Filter) -> None:
        """The lexicon's counts are of all documents, so no other filter may narrow them."""
        filters = () if self.workspace.state.filters == (chosen,) else (chosen,)
        self.workspace.select(filters=filters, term=None, feature=None)

    def _edit_entries(self, label: str, change: Callable[[Lexicon], Lexicon]) -> None:
        """Edit the lists as they are shown, with any negators and intensifiers that stand in."""

        def edit(state: State) -> Lexicon:
            plain, shown = change(state.lexicon), state.lexicon.with_usual_modifiers(state.language)
            wanted = plain if shown is state.lexicon else change(shown)
            return plain if plain.with_usual_modifiers(state.language) == wanted else wanted

        self._edit(label, edit)

    def _edit(self, label: str, change: Callable[[State], Lexicon]) -> None:
        def edit(state: State) -> State:
            lexicon = change(state)
            self._last = _Edit(label, Moved(state.lexicon, lexicon))
            return replace(state, lexicon=lexicon)

        self.workspace.edit(label, edit)

    def _edit_categories(self, label: str, change: Callable[[Categories], Categories]) -> None:
        self.workspace.edit(label, lambda old: replace(old, categories=change(old.categories)))
        state = self.workspace.state
        for each in state.filters:
            if isinstance(each, InCategory) and each.name not in state.categories.lists:
                self.pick_category(None)

    def _effect(self, now: Snapshot) -> Effect | None:
        """What the last edit made here did, unless the lexicon has changed again."""
        last = self._last
        if last is not None and last.moved.after == now.state.lexicon:
            return {"label": last.label, "moved": int(last.moved.mask(now).sum())}
        return None
