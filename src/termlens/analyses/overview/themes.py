"""What people talk about: the codes, or proposed themes until there are any."""

from contextlib import suppress

from scipy import sparse

from termlens.analyses.codes.filters import Drafted
from termlens.analyses.codes.proposals import first_themes
from termlens.analyses.codes.results import drafted
from termlens.coding.assignment import Assignment
from termlens.coding.codebook import Codebook
from termlens.engine.cache import Snapshot, derived
from termlens.engine.filters import Filter
from termlens.engine.state import CODEBOOK
from termlens.engine.variables import Items, Tags, variable


def has_codes(now: Snapshot) -> bool:
    return bool(CODEBOOK.part(now, "codes"))


def themes(now: Snapshot) -> Tags:
    return variable(now, Tags, "code") if has_codes(now) else PROPOSED


@derived
def proposed(now: Snapshot) -> Codebook:
    """Whatever is selected, so that a filter changes the themes' sizes and not the themes."""
    with suppress(ValueError):  # there are too few answers, or nothing recurs
        return first_themes(now)
    return now.state.codebook


def proposed_codes(now: Snapshot) -> Assignment:
    return drafted(now, proposed(now)).assignment


def _items(now: Snapshot) -> Items:
    return Items(list(proposed(now).names), sparse.csr_array(proposed_codes(now).matrix))


def _filter(now: Snapshot, name: str) -> Filter:
    return Drafted(f"theme: {name}", proposed(now), (name,))


PROPOSED = Tags("theme", "Theme", _items, exported=False, filter=_filter, untagged="No theme")
