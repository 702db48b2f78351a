"""Tell whether a project's live fits are those that fitting again would give.

Each fit is saved with a digest of all the work that it was up to date with. While that work is
unchanged, the fit can score the rows of a reopened project, which is far quicker than a new one.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from termlens.analyses.report.deliveries import DELIVERIES
from termlens.analyses.report.settings import REPORT
from termlens.engine.cache import Cache, Snapshot
from termlens.engine.fitting import models, without_live_fits
from termlens.engine.model import Fit, Fits, Model
from termlens.engine.state import State
from termlens.project.codec import Writer
from termlens.project.contents import Arguments, Project

_NO_INPUTS = (REPORT.name, DELIVERIES.name)


def with_fits_signed(state: State, cache: Cache, writer: Writer) -> State:
    """With the digest of its work on each fit that is known to be up to date."""
    sections, digest = dict(state.sections), ""
    for question in state.questions:
        for model, fit, now in _live_fits(replace(state, text=question), cache):
            if fit is not None and model.latest(now) is fit:
                digest, old = digest or _work_digest(state, writer), model.section.of(now)
                fits = (*old.frozen, replace(fit, work=digest))
                sections[model.section.name, question] = replace(old, fits=fits)
    return replace(state, sections=sections) if digest else state


def resumed(state: State, cache: Cache) -> State:
    """With saved fits frozen where they would have to be worked out again, and are up to date."""
    sections, digest = dict(state.sections), ""
    for question in state.questions:
        live = list(_live_fits(replace(state, text=question), cache))
        # One model may read another, so a question's are taken all together or not at all.
        works = {fit.work if fit else "" for _, fit, _ in live}
        if len(works) != 1 or "" in works or all(model.latest(now) for model, _, now in live):
            continue
        if (digest := digest or _work_digest(state, Writer(brief=True))) in works:
            for model, _, now in live:
                fits: Fits = model.section.of(now)
                sections[model.section.name, question] = fits.freezing(lambda _: True)
    return replace(state, sections=sections) if digest else state


def _live_fits(
    state: State, cache: Cache
) -> Iterator[tuple[Model[Any, Any], Fit | None, Snapshot]]:
    """Each wanted model that follows the edits, and its recorded fit."""
    now = Snapshot(state, cache)
    for model in models(state):
        if model.applies_as_fitted and model.is_wanted(now) and model.frozen(now) is None:
            yield (
                model,
                next((fit for fit in model.section(state).fits if not fit.frozen), None),
                now,
            )


def _work_digest(state: State, writer: Writer) -> str:
    """Of all that a fit might read but the table, whichever question is on screen."""
    inputs = without_live_fits(state).sections
    sections = {key: each for key, each in inputs.items() if key[0] not in _NO_INPUTS}
    work = replace(state, text=state.questions[0], sections=sections)
    pieces = Project.of(work, Arguments()).pieces(writer)
    return hashlib.sha256(b"".join(pieces)).hexdigest()[:16]
