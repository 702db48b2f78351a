"""The explorer's templates, and the rows that repeat an earlier one."""

from termlens.compare.templates import Templates
from termlens.engine.basics import corpus
from termlens.engine.cache import Snapshot, derived


@derived
def templates(now: Snapshot) -> Templates:
    return Templates(corpus(now))
