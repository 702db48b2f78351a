"""The Codes panel: write the codebook, code by hand, train a coder, and explain an outcome."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from termlens.analyses.codes import filters, machine_views, outputs, views
from termlens.analyses.codes.edits import (
    codebook_edit,
    with_combined_codes,
    with_new_code,
    with_saved_code,
)
from termlens.analyses.codes.hand_coding import HandCoding, Row
from termlens.analyses.codes.importing import Importing
from termlens.analyses.codes.learned import needs_learning
from termlens.analyses.codes.lens import CodingLens
from termlens.analyses.codes.machine_coding import MachineCoding
from termlens.analyses.codes.messages import CodedBy, CodesContent, RuleFault
from termlens.analyses.codes.network import NETWORK, FittedOn, network, source_of
from termlens.analyses.codes.proposals import proposal_view
from termlens.analyses.codes.proposing import Proposing
from termlens.analyses.codes.results import answer_keys, has_meaning, scoring_at_hand, standing_in
from termlens.analyses.codes.views import CodesOptions
from termlens.coding.codebook import Code, Codebook
from termlens.coding.codebook_file import codebook_json
from termlens.coding.drafting import code_from_answers, code_from_terms
from termlens.coding.syntax import RuleError, parse, quote
from termlens.engine.basics import term_counts
from termlens.engine.cache import Snapshot
from termlens.engine.filters import Filter
from termlens.engine.messages import Download, action
from termlens.engine.model import Rows
from termlens.engine.paging import Tables, csv_download
from termlens.engine.selection import TERM, active_filters, selected

Terms = Annotated[list[Annotated[str, Meta(max_length=200)]], Meta(min_length=1, max_length=200)]

UNNAMED = "…"  # a name with no letters says nothing of what a code means


class CodesPanel(HandCoding, Importing, MachineCoding, Proposing):
    """The Codes tab as a widget of its own: ``ex.panels.codes``.

    From Python, use ``import_codes``, and ``ex.codebook`` for the codes. Its other methods
    serve the page.

    Attributes
    ----------
    name : str
        "codes".

    Examples
    --------
    >>> from termlens import CodesPanel, explorer
    >>> isinstance(explorer(["Rude staff"]).panels.codes, CodesPanel)
    True
    """

    name = "codes"
    default_options = CodesOptions()

    def render(self, now: Snapshot, options: CodesOptions, table: Tables) -> CodesContent:
        if options.view == "network":
            return views.network_view(now, options, table)
        incoming = self._incoming
        if options.view == "codebook" and incoming and incoming.question == now.state.text:
            return views.conflicts_view(now, table, incoming)
        if options.view == "codebook" and (proposal := self._on_show(now)):
            return proposal_view(now, proposal)
        if options.view == "codebook":
            return views.codebook_view(now, options, table)
        if options.view == "coder" and has_meaning(now):
            return machine_views.learner_view(now, options, table)
        if options.view == "coder":
            return machine_views.coder_view(now, options, table)
        return views.agreement_view(now, options, table)

    def controls(self, now: Snapshot) -> Mapping[str, object]:
        """A hand code is counted at once, beside the last fit's codes, while the next is made."""
        now = now.unrecorded()
        if "sources" not in self.content or (coded := standing_in(now)) is None:
            return {}
        return views.tallies(now, coded.assignment)

    def lens(self, options: CodesOptions) -> CodingLens:
        return CodingLens(scoring_at_hand(self.workspace.snapshot().unrecorded()))

    # Listing the answers behind a number

    @action
    def try_rule(
        self, rule: str, name: str = "", description: str = "", was: str | None = None
    ) -> RuleFault | None:
        """List a code's answers while it is typed, or say which part of its rule cannot be read."""
        try:
            parse(rule)
        except RuleError as error:
            parts = rule[: error.start], rule[error.start : error.end], rule[error.end :]
            return {"message": error.problem, "parts": parts}
        typed = self._drafted(name, rule, description, was)
        typed = typed or (filters.MatchesRule(rule) if rule.strip() else None)
        self.workspace.filter(*filter(None, [typed]), without=(filters.SLOT,))
        return None

    def _drafted(self, name: str, rule: str, description: str, was: str | None) -> Filter | None:
        """None if it needs no meaning or cannot be saved, or the text is still unread."""
        state, now = self.workspace.state, self.workspace.snapshot()
        if not (name.strip() or description.strip()) or scoring_at_hand(now) is None:
            return None
        try:
            group = state.codebook.code(was).group if was else ""
            code = Code(name.strip() or UNNAMED, rule, group, description)
            codebook = with_saved_code(state, code, was).codebook
        except ValueError:
            return None
        if not needs_learning(codebook):
            return None
        return filters.Drafted(f"draft: {code.name}", codebook, (code.name,))

    @action
    def close_rule(self) -> None:
        if isinstance(
            filters.listed(self.workspace.snapshot()), filters.MatchesRule | filters.Drafted
        ):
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
        now = self.workspace.snapshot()
        waits = has_meaning(now) and needs_learning(now.state.codebook) and not scoring_at_hand(now)
        is_listed = not waits and bool(rule.strip() or has_meaning(now))
        self.workspace.filter(*[filters.HasCode(code.name)] * is_listed, without=(filters.SLOT,))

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
    def export_codebook(self) -> Download:
        return Download("codebook.json", codebook_json(self.workspace.state.codebook))

    @action(edits=True, slow=True)
    def export_columns(self) -> Download:
        now = self.workspace.snapshot()
        table = outputs.columns(now).copy()
        for name in dict.fromkeys(filter(None, (now.state.text, now.state.id))):
            table.insert(0, name, now.state.table.column(name).array, allow_duplicates=True)
        return csv_download("codes", table)

    def _edit(self, label: str, change: Callable[[Codebook], Codebook]) -> None:
        self.workspace.edit(label, codebook_edit(change))

    def _add(self, code: Code) -> str:
        self._edit(f"Add the code {code.name}", lambda codebook: with_new_code(codebook, code))
        return self.workspace.state.codebook.names[-1]
