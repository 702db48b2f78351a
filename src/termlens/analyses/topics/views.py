"""What each view of the Topics panel shows."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from msgspec import Meta

from termlens.analyses.topics import colouring, filters, messages, summaries
from termlens.analyses.topics.results import clusters, fitted, place_of, term_clusters, topics
from termlens.charts.topics import dendrogram, network_chart, scree, topic_colour
from termlens.charts.topics_map import MapPoints, score_map
from termlens.core.arrays import Bools, Ints
from termlens.core.errors import on_screen
from termlens.engine.basics import has_text
from termlens.engine.cache import Snapshot
from termlens.engine.filters import of_kind
from termlens.engine.messages import Count, records
from termlens.engine.paging import Column, TableData, Tables
from termlens.engine.selection import passing, selected
from termlens.engine.variable_filters import Between
from termlens.text.cleaning import MERGED
from termlens.text.repair import repair
from termlens.topics.cooccurrence import documents_with
from termlens.topics.neighbours import highest
from termlens.topics.settings import WIDEST_WINDOW, Items, Measure

DOCUMENTS_DRAWN, TERMS_DRAWN = 2000, 300
SHOWN_ANYWAY = 400  # of the selected documents, however few of them the sample would hold
HOVER_LETTERS, PASSAGE_LETTERS = 60, 400
CORNERS = ((True, False), (False, True), (True, True), (False, False))

DOCUMENTS = Column("documents", "Documents", "count", bar=True)
CARD_COLUMNS = [  # for the cards' download
    Column("name", "Topic"),
    DOCUMENTS,
    Column("share", "Share", "percent"),
    Column("sentiment", "Sentiment", "score"),
    Column("variance_explained", "Variance explained", "percent"),
    Column("terms", "Terms"),
    Column("opposite", "Opposite terms"),
]


@dataclass(frozen=True)
class TopicsOptions:
    view: Literal["cards", "map", "clusters", "network", "scree"] = "cards"
    of: Items = "documents"
    across: Count = 0
    up: Count = 1
    colour: Annotated[str, Meta(max_length=1000)] = "topic"
    words: Annotated[int, Meta(ge=10, le=150)] = 60
    window: Annotated[int, Meta(ge=2, le=WIDEST_WINDOW)] = 5
    measure: Measure = "npmi"


def map_axes(now: Snapshot, options: TopicsOptions) -> list[int]:
    last = len(fitted(now)) - 1
    return [min(options.across, last), min(options.up, last)]


def corner(now: Snapshot, options: TopicsOptions, number: int) -> filters.InRegion:
    """A quarter of the document map: above or below 0 on each axis."""
    axes = map_axes(now, options)
    reach = 1.05 * np.abs(fitted(now).scores[:, axes]).max(axis=0) + 1e-9
    x, y = np.where(CORNERS[number], reach, -reach).tolist()
    words = ", ".join(
        f"{'high' if high else 'low'} on topic {topic + 1}"
        for high, topic in zip(CORNERS[number], axes, strict=True)
    )
    across, up = (filters.topic_at(now, topic) for topic in axes)
    return filters.InRegion(across, up, ((0, 0), (x, 0), (x, y), (0, y)), words.capitalize())


def cards(now: Snapshot, options: TopicsOptions, table: Tables) -> messages.CardsContent:
    found, chosen = topics(now), of_kind(now, filters.InTopic)
    terms, quotes = found.model.vocabulary.terms, summaries.passages(now)
    *figures, rest = records(summaries.group_summary(now, found.members, len(found)))
    drawn: list[messages.Topic] = [
        {
            "documents": figures[topic]["documents"],
            "share": figures[topic]["share"],
            "sentiment": figures[topic]["sentiment"],
            "scored": figures[topic]["scored"],
            "name": found.names[topic],
            "given": found.given_names[topic],
            "colour": topic_colour(topic),
            "terms": terms[found.top_terms(topic)],
            "opposite": terms[found.opposite_terms(topic)],
            "passages": [
                {"row": row, "text": repair(text[:PASSAGE_LETTERS])}
                for row, text in quotes.loc[
                    quotes["topic"] == column, ["document", "passage"]
                ].values
            ],
        }
        for topic, column in enumerate(found.model.columns)
    ]
    added = {str(name): values for name, values in pd.DataFrame(figures).items()}
    table("topics", found.summary.assign(**added), CARD_COLUMNS)
    return {
        "cards": drawn,
        "unplaced": rest["documents"],
        "picked": place_of(now, chosen.topic) if chosen else None,
        "term": now.state.term,
    }


def score_maps(now: Snapshot, options: TopicsOptions, table: Tables) -> messages.MapContent:
    names, axes, choices = topics(now).names, map_axes(now, options), colouring.choices(now)
    colour = options.colour if options.colour in choices else "topic"
    try:
        colours, problem = colouring.colouring(now, options.of, colour), None
    except ValueError as error:  # such as dates that could be read in two ways
        colours, problem = colouring.colouring(now, options.of, "topic"), on_screen(error)
    region, outline = of_kind(now, filters.InRegion), None
    if options.of == "documents":
        points, total = _document_points(now, axes), int(np.count_nonzero(has_text(now)))
        if region and [place_of(now, region.across), place_of(now, region.up)] == axes:
            outline = region.outline
        below = _corners_table(now, options, table)
    else:
        points, total = _term_points(now, axes), len(fitted(now).model.loadings)
        below = _terms_table(now, axes, table)
    titles = (f"{axes[0] + 1}: {names[axes[0]]}", f"{axes[1] + 1}: {names[axes[1]]}")
    named = options.of == "terms"
    return {
        "figure": score_map(points, colours, titles, named=named, outline=outline or ()),
        "names": names,
        "axes": axes,
        "ranges": [_range(now, topic) for topic in dict.fromkeys(axes)],
        "colours": list(choices.items()),
        "colour": colour,
        "problem": problem,
        "drawn": len(points.items),
        "total": total,
        "table": below,
        "term": now.state.term,
        "near": _near_terms(now) if named else [],
    }


def cluster_tree(now: Snapshot, options: TopicsOptions, table: Tables) -> messages.ClustersContent:
    columns = [Column("cluster", "Cluster"), DOCUMENTS]
    if options.of == "documents":
        found, chosen = clusters(now), of_kind(now, filters.InCluster)
        figures = summaries.group_summary(now, found.members, len(found.names))[:-1]
        frame = found.table[["cluster", "terms"]].join(figures)
        frame["picked"] = np.arange(len(frame)) == (chosen and chosen.place(now))
        sizes = figures["documents"].to_numpy()
        columns += [
            Column("share", "Share", "percent"),
            Column("sentiment", "Sentiment", "score", "Mean over the documents that have a score"),
            Column("terms", "Distinctive terms"),
        ]
    else:
        found, rows = term_clusters(now), summaries.listed(now)
        sizes = found.sizes
        rules = [filters.AnyTerm(tuple(terms)) for terms in found.terms]
        frame = found.table.drop(columns="share").assign(
            documents=[np.count_nonzero(rule.mask(now) & rows) for rule in rules],
            picked=[rule in now.state.filters for rule in rules],
        )
        columns[1] = Column(
            "documents", "Documents", "count", "With any of the strongest terms", True
        )
        columns += [Column("size", "Terms", "count"), Column("terms", "Strongest terms")]
    frame["number"] = range(len(frame))
    return {"figure": dendrogram(found, sizes), "table": table("clusters", frame, columns)}


def word_links(now: Snapshot, options: TopicsOptions, table: Tables) -> messages.NetworkContent:
    found = summaries.network(now, options.words, options.window, options.measure)
    pair, term = of_kind(now, filters.NearEachOther), now.state.term
    chosen = (pair.term, pair.other) if pair else (term,) if term else ()
    one, other = fitted(now).model.vocabulary.terms[found.columns][found.links].T
    frame = pd.DataFrame(
        {"term": one, "other": other, "documents": found.together, "association": found.association}
    )
    frame.insert(0, "pair", [f"{a} — {b}" for a, b in zip(one, other, strict=True)])
    columns = [
        Column("pair", "Linked terms"),
        DOCUMENTS,
        Column("association", "Strength", "number"),
    ]
    return {
        "figure": network_chart(found, fitted(now), chosen),
        "table": table("links", frame, columns, size=10),
        "chosen": chosen,
    }


def scree_plot(now: Snapshot, options: TopicsOptions, table: Tables) -> messages.ScreeContent:
    found = topics(now)
    frame = found.summary[["name", "variance_explained"]].assign(number=range(len(found)))
    frame["documents"] = summaries.group_summary(now, found.members, len(found))["documents"]
    frame["percent"] = 100 * frame.pop("variance_explained")
    explained = Column("percent", "Variance explained, %", "number", bar=True)
    return {
        "figure": scree(found),
        "kept": len(found),
        "explained": found.model.variance.sum(),
        "table": table("variance", frame, [Column("name", "Topic"), explained, DOCUMENTS]),
    }


def view(now: Snapshot, options: TopicsOptions, table: Tables) -> messages.View:
    match options.view:
        case "cards":
            return {"cards": cards(now, options, table)}
        case "map":
            return {"map": score_maps(now, options, table)}
        case "clusters":
            return {"clusters": cluster_tree(now, options, table)}
        case "network":
            return {"network": word_links(now, options, table)}
    return {"scree": scree_plot(now, options, table)}


def _range(now: Snapshot, topic: int) -> messages.ScoreRange:
    found = Between.current(now, f"topic_{topic + 1}")
    return {"topic": topic, "low": found.low, "high": found.high}


def _first_of(order: Ints, wanted: Bools, n: int) -> Ints:
    return order[wanted[order]][:n]


def _document_points(now: Snapshot, axes: list[int]) -> MapPoints:
    """The same random sample whatever is picked, and more of a small selection."""
    order = summaries.shuffled(now)
    rows = np.union1d(
        _first_of(order, has_text(now), DOCUMENTS_DRAWN),
        _first_of(order, summaries.listed(now), SHOWN_ANYWAY),
    )
    found = fitted(now)
    texts = found.counts.corpus.texts.take(rows)
    openings = pc.utf8_slice_codeunits(texts, 0, HOVER_LETTERS + 1).to_pylist()
    hover = [repair(text[:HOVER_LETTERS]) + "…" * (len(text) > HOVER_LETTERS) for text in openings]
    return MapPoints(rows, found.scores[rows[:, None], axes], selected(now)[rows], hover)


def _term_points(now: Snapshot, axes: list[int]) -> MapPoints:
    model, chosen = fitted(now).model, of_kind(now, filters.AnyTerm)
    places = model.loadings[:, axes]
    spread = np.linspace(0, len(places) - 1, TERMS_DRAWN, dtype=int)  # fills in the middle
    columns = np.union1d(highest(np.hypot(*places.T), TERMS_DRAWN), spread)
    terms = model.vocabulary.terms[columns]
    wanted = set(terms if chosen is None else chosen.terms)
    active = np.array([term in wanted for term in terms])
    return MapPoints(columns, places[columns], active, [t.removesuffix(MERGED) for t in terms])


def _corners_table(now: Snapshot, options: TopicsOptions, table: Tables) -> TableData[Any]:
    rows = summaries.listed(now)
    quarters = [corner(now, options, number) for number in range(len(CORNERS))]
    frame = pd.DataFrame(
        {
            "area": [each.label for each in quarters],
            "documents": [np.count_nonzero(passing(now, each) & rows) for each in quarters],
            "number": range(len(quarters)),
            "picked": [each in now.state.filters for each in quarters],
        }
    )
    return table("areas", frame, [Column("area", "Quarter of the map"), DOCUMENTS])


def _terms_table(now: Snapshot, axes: list[int], table: Tables) -> TableData[Any]:
    found, chosen = fitted(now), of_kind(now, filters.AnyTerm)
    across, up = found.model.loadings[:, axes].T
    documents = documents_with(found.counts, summaries.network_rows(now))
    frame = pd.DataFrame(
        {"term": found.model.vocabulary.terms, "across": across, "up": up, "documents": documents}
    ).iloc[np.argsort(-np.hypot(across, up), kind="stable")]
    if chosen is not None:
        frame = frame[frame["term"].isin(chosen.terms)]
    columns = [
        Column("term", "Term"),
        Column("across", f"Topic {axes[0] + 1}", "number"),
        Column("up", f"Topic {axes[1] + 1}", "number"),
        DOCUMENTS,
    ]
    return table("term-scores", frame, columns, size=10)


def _near_terms(now: Snapshot) -> list[str]:
    term, found = now.state.term, fitted(now)
    if term is None or found.counts.column(term) < 0:
        return []
    return list(found.nearest_terms(term, 8)["term"])
