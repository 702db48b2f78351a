"""The Codes panel: write the codebook, code by hand, train a coder, and explain an outcome."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from msgspec import Meta

from termlens.analyses.codes import filters, outputs, views
from termlens.analyses.codes.edits import (
    codebook_edit,
    with_combined_codes,
    with_new_code,
    with_saved_code,
)
from termlens.analyses.codes.hand_coding import HandCoding, Row
from termlens.analyses.codes.importing import Importing
from termlens.analyses.codes.messages import CodedBy, CodesContent, RuleFault
from termlens.analyses.codes.network import NETWORK, FittedOn, network, source_of
from termlens.analyses.codes.results import answer_keys
from termlens.analyses.codes.settings import CODING
from termlens.analyses.codes.training import trained
from termlens.analyses.codes.views import CodesOptions
from termlens.coding.codebook import Code, Codebook
from termlens.coding.codebook_file import codebook_json
from termlens.coding.drafting import code_from_answers, code_from_terms
from termlens.coding.proposals.themes import propose_themes
from termlens.coding.syntax import RuleError, parse, quote
from termlens.core.progress import report
from termlens.engine.basics import term_counts
from termlens.engine.cache import Snapshot
from termlens.engine.messages import Download, action
from termlens.engine.model import Rows
from termlens.engine.paging import Tables, csv_download
from termlens.engine.selection import TERM, active_filters, selected
from termlens.engine.state import CODEBOOK, State

Terms = Annotated[list[Annotated[str, Meta(max_length=200)]], Meta(min_length=1, max_length=200)]


class CodesPanel(HandCoding, Importing):
    name = "codes"
    default_options = CodesOptions()

    def render(self, now: Snapshot, options: CodesOptions, table: Tables) -> CodesContent:
        if options.view == "network":
            return views.network_view(now, options, table)
        incoming = self._incoming
        if options.view == "codebook" and incoming and incoming.question == now.state.text:
            return views.conflicts_view(now, table, incoming)
        if options.view == "codebook":
            return views.codebook_view(now, options, table)
        if options.view == "coder":
            return views.coder_view(now, options, table)
        return views.agreement_view(now, options, table)

    def lens(self, options: CodesOptions) -> filters.CodingLens:
        return filters.CodingLens()

    # Listing the answers behind a number

    @action
    def try_rule(self, rule: str) -> RuleFault | None:
        """List a rule's matches while it is typed, or say which part of it cannot be read."""
        try:
            parse(rule)
        except RuleError as error:
            parts = rule[: error.start], rule[error.start : error.end], rule[error.end :]
            return {"message": error.problem, "parts": parts}
        self.workspace.filter(
            *[filters.MatchesRule(rule)] * bool(rule.strip()), without=(filters.SLOT,)
        )
        return None

    @action
    def close_rule(self) -> None:
        if any(isinstance(each, filters.MatchesRule) for each in self.workspace.state.filters):
            self.workspace.filter(without=(filters.SLOT,))

    @action
    def list_code(self, name: str, group: bool = False, source: CodedBy | None = None) -> None:
        self.workspace.filter(filters.HasCode(name, group, source))

    @action
    def list_source(self, source: CodedBy) -> None:
        self.workspace.filter(filters.CodedBy(source))

    @action
    def list_queue(self) -> bool:
        """Gives whether the list changes."""
        before = self.workspace.state.filters
        self.workspace.filter(filters.Queue(self.workspace.state.codebook.decisions))
        return self.workspace.state.filters != before

    @action
    def list_confident(self) -> None:
        self.workspace.filter(filters.Confident())

    @action
    def list_confused(self, row: Row, column: Row) -> None:
        coding = CODING.of(self.workspace.state)
        for cell in coding.tested:
            if coding.coder and (cell.row, cell.column) == (row, column):
                names = coding.coder.confusion.index
                title = f"{names[row]}, read as {names[column]}"
                self.workspace.filter(filters.Confused(title, cell.answers))

    @action
    def list_coder_term(self, term: str) -> None:
        self.workspace.filter(filters.HasCoderTerm(term))

    @action
    def list_node(self, name: str) -> None:
        now = self.workspace.snapshot()
        source, scope = source_of(now, self.options.source), NETWORK.scope(now)
        replaced = filters.SLOT if source == "codes" else TERM
        if scope and (selected(now, (replaced,)) & ~scope.mask(now)).any():
            self.workspace.filter(FittedOn(scope))
        if source == "codes":
            self.list_code(name)
        else:
            self.workspace.select(term=name)

    @action
    def list_classified(self, row: Row, column: Row) -> None:
        now = self.workspace.snapshot()
        if found := network.peek(now, source := source_of(now, self.options.source)):
            actual, predicted = (
                found.levels[min(at, len(found.levels) - 1)] for at in (row, column)
            )
            self.workspace.filter(filters.Classified(source, str(actual), str(predicted)))

    @action
    def list_disagreements(
        self, first: str | None, second: str | None, code: str | None = None
    ) -> None:
        self.workspace.filter(filters.Disagrees(first, second, code))

    @action(edits=True, slow=True)
    def refit_network(self, on: Rows) -> None:
        self.workspace.edit("Refit the network", NETWORK.refitting(self.workspace.snapshot(), on))

    @action
    def suppose(self, name: str, state: bool | None) -> None:
        """Set a code of the what-if, or with None leave it open."""
        given = self.options.given | {name: state}
        self.set_options(
            {"given": {code: each for code, each in given.items() if each is not None}}
        )

    # The codebook

    @action(edits=True)
    def save_code(
        self, name: str, rule: str, group: str, was: str | None = None, description: str = ""
    ) -> None:
        code = Code(name, rule, group, description)
        label = f"{'Add' if was is None else 'Change'} the code {code.name}"
        self.workspace.edit(label, lambda state: with_saved_code(state, code, was))
        self.workspace.filter(
            *[filters.HasCode(code.name)] * bool(rule.strip()), without=(filters.SLOT,)
        )

    @action(edits=True)
    def combine_codes(self, name: str, into: str, rule: str, description: str) -> None:
        """``rule`` and ``description`` are those of ``name`` as they stand in the editor."""
        code, keys = Code(name, rule, "", description), self.workspace.current(answer_keys)
        label = f"Combine the code {name} with {into}"
        self.workspace.edit(label, lambda state: with_combined_codes(state, code, into, keys))
        self.workspace.filter(filters.HasCode(into))

    @action(edits=True)
    def delete_code(self, name: str) -> int:
        """Gives the number of hand decisions that went with it."""
        decisions = self.workspace.state.codebook.n_decisions(name)
        self._edit(f"Delete the code {name}", lambda codebook: codebook.without(name))
        self.workspace.filter(without=(filters.SLOT,))
        return decisions

    @action(edits=True)
    def allow_several(self, allowed: bool) -> None:
        label = "Allow several codes an answer" if allowed else "Allow one code an answer"
        self._edit(label, lambda codebook: replace(codebook, multiple=allowed))

    @action(edits=True, slow=True)
    def code_from_terms(self, terms: Terms, name: str | None = None) -> str:
        counts = term_counts(self.workspace.snapshot())
        columns = [counts.column(term) for term in terms]
        if min(columns) >= 0:
            return self._add(code_from_terms(counts, columns, name))
        return self._add(Code.named(name or " / ".join(terms[:2]), " or ".join(map(quote, terms))))

    @action(edits=True, slow=True)
    def code_from_selection(self) -> str:
        """Draft a rule for the documents listed, such as a topic's or a cluster's."""
        now = self.workspace.snapshot()
        chosen = active_filters(now, (filters.SLOT,))
        if not chosen:
            raise ValueError("Select a term, a topic or a cluster first.")
        if len(chosen) == 1 and (term := now.state.term):
            return self.code_from_terms([term])
        members = selected(now, (filters.SLOT,))
        name = " and ".join(each.label for each in chosen)
        return self._add(code_from_answers(term_counts(now), members, name))

    @action(edits=True, slow=True)
    def propose(self) -> int:
        """Add proposed codes, and say how many were new."""
        proposal = [theme.code for theme in propose_themes(term_counts(self.workspace.snapshot()))]
        report("Adding the codes…")
        new = [code for code in proposal if code.name not in self.workspace.state.codebook.names]
        self._edit("Add proposed codes", lambda book: replace(book, codes=(*book.codes, *new)))
        return len(new)

    @action(edits=True, slow=True)
    def export_codebook(self) -> Download:
        return Download("codebook.json", codebook_json(self.workspace.state.codebook))

    @action(edits=True, slow=True)
    def export_columns(self) -> Download:
        now = self.workspace.snapshot()
        table = outputs.columns(now).copy()
        for name in dict.fromkeys(filter(None, (now.state.text, now.state.id))):
            table.insert(0, name, now.state.table.column(name).array, allow_duplicates=True)
        return csv_download("codes", table)

    # The coder

    @action(edits=True, slow=True)
    def train(self) -> None:
        """Edits made while it runs are kept: only the coder changes, and stays accepted."""
        now = self.workspace.snapshot()
        CODEBOOK.part(now, "names")  # a coder of codes that have since changed is of no use
        learned = trained(now.unrecorded())
        report("Saving the coder…", 1.0)

        def change(state: State) -> State:
            chosen = CODING.of(state)
            kept = {name: getattr(chosen, name) for name in ("model", "accuracy", "accepted")}
            return CODING.set(state, replace(learned, combined={}, **kept))

        self.workspace.edit("Train the coder", change)

    @action(edits=True)
    def set_model(self, model: str) -> None:
        self._set_coding(f"Choose the {model} model for coding", model=model)

    @action(edits=True)
    def set_accuracy(self, accuracy: float) -> None:
        self._set_coding(f"Ask the coder for {accuracy:.0%} accuracy", accuracy=accuracy)

    @action(edits=True)
    def accept(self, accepted: bool) -> None:
        self._set_coding(
            f"{'Accept' if accepted else 'Withdraw'} the coder's codes", accepted=accepted
        )

    def _set_coding(self, label: str, **fields: Any) -> None:
        self.workspace.edit(label, lambda state: CODING.update(state, **fields))

    def _edit(self, label: str, change: Callable[[Codebook], Codebook]) -> None:
        self.workspace.edit(label, codebook_edit(change))

    def _add(self, code: Code) -> str:
        self._edit(f"Add the code {code.name}", lambda codebook: with_new_code(codebook, code))
        return self.workspace.state.codebook.names[-1]
