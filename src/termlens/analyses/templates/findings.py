"""How much of the text is form letters."""

import numpy as np

from termlens.analyses.compare.columns import likeliest_dates
from termlens.analyses.templates.filters import InTemplate
from termlens.analyses.templates.results import templates
from termlens.core.wording import percent
from termlens.engine.cache import Snapshot
from termlens.engine.findings import Bars, Finding, Search, Subject
from termlens.engine.report import NAMED

LEAST_SHARE, FEWEST_COPIES = 0.01, 20  # for the largest to be news


def searches(now: Snapshot, subject: Subject) -> list[Search]:
    members = templates(now).members
    sizes = np.bincount(members[subject.rows] + 1, minlength=2)[1:]
    largest, total = np.argsort(-sizes, kind="stable")[:NAMED].tolist(), subject.rows.sum()
    if sizes[largest[0]] < max(LEAST_SHARE * total, FEWEST_COPIES):
        return []
    first, since = InTemplate(largest[0] + 1), ""
    if dated := likeliest_dates(now):
        times = dated[1][subject.rows & first.mask(now) & ~np.isnat(dated[1])]
        since = f", first seen in {times.min().astype('M8[D]').item():%B %Y}" if len(times) else ""
    shares = {InTemplate(at + 1).label: sizes[at] / total for at in largest if sizes[at]}
    finding = Finding(
        "template",
        f"{percent(sizes.sum() / total)} of the documents follow a form letter or share "
        f"boilerplate. The largest template has {sizes[largest[0]]:,} copies{since}.",
        {"item": first},
        Bars("Share of documents", shares, first.label),
        "templates",
    )
    return [Search([finding])]
