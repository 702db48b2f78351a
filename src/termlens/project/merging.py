"""Join what two explorers have made of one project."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from termlens.analyses import ANALYSES
from termlens.coding.merging import Conflict, Side
from termlens.engine.digest import table_digest
from termlens.engine.fitting import models
from termlens.engine.merging import Merge, alike
from termlens.engine.model import Fits
from termlens.engine.sections import Key, Sections
from termlens.engine.state import SELECTION, State
from termlens.project.contents import OTHER_ROLES, Project
from termlens.project.loading import onto
from termlens.text.non_answers import listed


def merged(merge: Merge, base: Project, ours: Project, theirs: Project) -> Project:
    """Both sides' changes since ``base``. Our question stays on screen."""
    sides = base, ours, theirs
    roles = {
        role: merge.at("columns").setting(role)(*(side.roles.get(role) for side in sides))
        for role in OTHER_ROLES
    }
    questions = merge(*(side.questions for side in sides))
    return replace(
        ours,
        questions=questions if ours.text in questions else (ours.text, *questions),
        roles={role: name for role, name in roles.items() if name is not None},
        settings={name: merge.setting(name)(*_setting(name, sides)) for name in ours.settings},
        sections=_sections(merge, sides),
        arguments=ours.arguments if alike(base.arguments, theirs.arguments) else theirs.arguments,
    )


def _setting(name: str, sides: Iterable[Project]) -> list[Any]:
    values = [side.settings[name] for side in sides]
    if name == "non_answers" and values[0] not in values[1:]:  # both began from the default list
        return [tuple(listed(s.settings[name], s.settings["terms"].language)) for s in sides]
    return values


def _sections(merge: Merge, sides: tuple[Project, Project, Project]) -> Sections:
    kinds = {each.name: each for analysis in ANALYSES for each in analysis.all_sections}
    keys = {key: None for side in sides for key in side.sections}
    joined: dict[Key, Any] = {}

    def values(key: Key) -> list[Any]:
        return [side.sections.get(key, kinds[key[0]].default) for side in sides]

    for key in sorted(keys, key=lambda key: kinds[key[0]].follows is not None):
        (name, question), section, found = key, kinds[key[0]], values(key)
        if section.follows and (leader := (section.follows[0].name, question)) in joined:
            pairs = zip(found, values(leader), strict=True)
            found = [section.follows[1](own, led, joined[leader]) for own, led in pairs]
        is_named = question is not None and sides[1].questions != (question,)
        here = merge.at(f"“{question}”" * is_named).at(name)
        own_rule = None if alike(found[0], found[2]) else section.merge
        joined[key] = own_rule(here, *found) if own_rule else here(*found)
    return joined


def taken_in(project: Project, state: State) -> State:
    """A state with a merged project's work, looking at what it looked at."""
    new, digest = onto(project, state.table), table_digest(state.table)

    def here(fits: Fits) -> Fits:
        return fits.freezing(lambda fit: fit.frozen or fit.basis.table != digest)

    for model in models(new):
        new = model.section.map(new, here)
    return replace(new, **{name: getattr(state, name) for name in SELECTION})


@dataclass
class Dispute:
    """A merge with ``conflicts`` still to settle. Meanwhile the other's file is in ``copy``."""

    sides: tuple[Project, Project, Project]
    conflicts: list[Conflict]
    copy: Path

    def settled(self, now: Project, keys: Iterable[str], side: Side) -> Project:
        """``now``, which may have had more edits, with some conflicts decided for one side."""
        so_far = merged(Merge(), *self.sides)
        wanted = merged(Merge(dict.fromkeys(keys, side)), *self.sides)
        return merged(Merge(prefer="theirs"), so_far, now, wanted)
