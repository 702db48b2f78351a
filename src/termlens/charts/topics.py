"""Charts of topics: their sizes, the scree, the dendrogram and the word network."""

from __future__ import annotations

from typing import Any

import numpy as np

from termlens import charts
from termlens.charts.figure import ACCENT, CATEGORIES, NEUTRAL, POSITIVE, figure, label, labels
from termlens.core.arrays import Floats, Ints
from termlens.text.cleaning import MERGED
from termlens.topics.clusters import Clusters
from termlens.topics.network import WordNetwork
from termlens.topics.results import Topics

ROW_HEIGHT = 24
NODE_REACH = 0.025  # share of the chart around a node in which no link takes the click
LINK_WIDTHS = (1, 2, 3.5)  # weakest third of the links to strongest


def topic_colour(topic: int) -> str:
    """A topic's or a cluster's colour, the same in every chart; grey for none."""
    return CATEGORIES[topic % len(CATEGORIES)] if topic >= 0 else NEUTRAL


def topic_sizes(topics: Topics) -> charts.Figure:
    """The share of documents that have each topic as their main one."""
    summary = topics.summary
    rows = list(range(len(topics)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": summary["share"].tolist(),
        "y": rows,
        "marker": {"color": POSITIVE},
        "hovertext": labels(summary["terms"]),
        "hovertemplate": "%{x:.1%}<br>%{hovertext}<extra></extra>",
    }
    return figure(
        [bars],
        height=60 + ROW_HEIGHT * len(rows),
        xaxis={"tickformat": ".0%", "title": {"text": "Share of documents"}},
        yaxis={"tickvals": rows, "ticktext": labels(topics.names, 40), "autorange": "reversed"},
    )


def scree(topics: Topics) -> charts.Figure:
    """Draw the variance that each topic explains, and then a few dimensions past those kept.

    Parameters
    ----------
    topics : Topics
        From ``find_topics``.

    Returns
    -------
    plotly.graph_objects.Figure
        Rotation shares the variance out more evenly, so a line has the dimensions before it. A
        point's custom data is its place, from 0.

    Examples
    --------
    >>> from termlens import find_topics
    >>> from termlens.charts.topics import scree
    >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
    >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
    >>> topics = find_topics(texts, 2)
    >>> [each.name for each in scree(topics).data]
    ['Topics', 'Not kept', 'Before rotation']
    """
    shares, kept = topics.model.scree, len(topics)
    explained = topics.summary["variance_explained"].to_numpy()

    def points(name: str, start: int, values: Floats, hover: list[str]) -> dict[str, Any]:
        places = np.arange(start, start + len(values))
        return {
            "name": name,
            "x": (places + 1).tolist(),
            "y": values.tolist(),
            "customdata": places.tolist(),
            "hovertext": hover,
            "hovertemplate": "%{hovertext}: %{y:.2%}<extra></extra>",
        }

    dimensions = [f"Dimension {place + 1}" for place in range(len(shares))]
    traces = [
        points("Topics", 0, explained, labels(topics.names, 60))
        | {"type": "bar", "marker": {"color": POSITIVE}},
        points("Not kept", kept, shares[kept:], dimensions[kept:])
        | {"type": "bar", "marker": {"color": NEUTRAL}},
    ]
    if not np.allclose(explained, shares[:kept]):
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "name": "Before rotation",
                "x": list(range(1, len(shares) + 1)),
                "y": shares.tolist(),
                "line": {"color": ACCENT, "width": 2},
                "hoverinfo": "skip",
            }
        )
    return figure(
        traces,
        barmode="overlay",
        xaxis={"title": {"text": "Topic"}, "fixedrange": True},
        yaxis={"title": {"text": "Variance explained"}, "tickformat": ".2~%", "fixedrange": True},
    )


def dendrogram(clusters: Clusters, sizes: Ints | None = None) -> charts.Figure:
    """Draw how some clusters would merge further: the nearer the labels, the more alike.

    Parameters
    ----------
    clusters : Clusters
        From ``Topics.clusters``.
    sizes : ndarray of int, optional
        The counts to show, if they are not those of the whole clusters.

    Returns
    -------
    plotly.graph_objects.Figure
        With a row for each cluster.

    Examples
    --------
    >>> from termlens import find_topics
    >>> from termlens.charts.topics import dendrogram
    >>> texts = ["The parcel was late", "A lost parcel", "Late parcel again", "So late"]
    >>> texts += ["Rude staff", "The staff were slow", "Rude, rude staff"]
    >>> topics = find_topics(texts, 2)
    >>> dendrogram(topics.clusters(2)).layout.yaxis.ticktext
    ('1: late, parcel, lost', '2: staff, rude, slow')
    """
    sizes = clusters.sizes if sizes is None else sizes
    count = len(clusters.names)
    under = [[leaf] for leaf in range(count)]
    for one, other in clusters.tree[:, :2].astype(int):
        under.append(under[one] + under[other])
    rows = np.argsort(under[-1]).tolist()
    places = [(0.0, float(row)) for row in rows]
    x: list[float | None] = []
    y: list[float | None] = []
    for one, other, height, _ in clusters.tree.tolist():
        (x1, y1), (x2, y2) = places[int(one)], places[int(other)]
        x += [x1, height, height, x2, None]
        y += [y1, y1, y2, y2, None]
        places.append((height, (y1 + y2) / 2))
    leaves = {
        "type": "scatter",
        "mode": "markers",
        "x": [0] * count,
        "y": rows,
        "customdata": list(range(count)),
        "marker": {
            "color": [topic_colour(leaf) for leaf in range(count)],
            "size": (8 + 12 * np.sqrt(sizes / sizes.max(initial=1))).tolist(),
            "opacity": 1,
        },
        "hovertext": [
            f"{size:,}: {label(', '.join(terms))}"
            for size, terms in zip(sizes, clusters.terms, strict=True)
        ],
        "hoverinfo": "text",
    }
    return figure(
        [_lines(x, y, NEUTRAL, 1.5), leaves],
        height=60 + ROW_HEIGHT * count,
        showlegend=False,
        xaxis={"title": {"text": "Ward distance"}, "zeroline": False, "fixedrange": True},
        yaxis={
            "tickvals": rows,
            "ticktext": labels(clusters.names, 40),
            "range": [count - 0.4, -0.6],
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    )


def network_chart(
    network: WordNetwork, topics: Topics, chosen: tuple[str, ...] = ()
) -> charts.Figure:
    """Terms sized by their documents and coloured by topic; the ``chosen`` ones stand out.

    A node's custom data is ``[term]``, and a link's ``[term, other]``.
    """
    terms = topics.model.vocabulary.terms[network.columns]
    groups, documents = topics.model.loadings[network.columns].argmax(axis=1), network.documents
    picked = np.isin(terms, chosen)
    ends = network.positions[network.links]
    thirds = np.array_split(np.arange(len(ends))[::-1], len(LINK_WIDTHS))
    lit = picked[network.links].sum(axis=1) >= max(len(chosen), 1)
    lines = [
        _segments(ends[third], "rgba(128,128,128,0.4)", width)
        for third, width in zip(thirds, LINK_WIDTHS, strict=True)
    ]
    # Plotly takes clicks on points only, so each link has some that cannot be seen.
    along = np.array([0.3, 0.5, 0.7])[:, None]
    spots = (ends[:, :1] * along + ends[:, 1:] * (1 - along)).reshape(-1, 2)
    clear = (np.linalg.norm(spots[:, None] - network.positions, axis=2) > NODE_REACH).all(axis=1)
    spots, link_of = spots[clear], np.flatnonzero(clear) // len(along)
    pairs = terms[network.links[link_of]].tolist()
    links = {
        "type": "scatter",
        "mode": "markers",
        "x": spots[:, 0].tolist(),
        "y": spots[:, 1].tolist(),
        "customdata": pairs,
        "marker": {"size": 8, "opacity": 0, "color": NEUTRAL},
        "hovertext": [
            f"{label(one)} near {label(other)}: {times:,} documents"
            for (one, other), times in zip(pairs, network.together[link_of], strict=True)
        ],
        "hoverinfo": "text",
    }
    nodes = {
        "type": "scatter",
        "mode": "markers+text",
        "x": network.positions[:, 0].tolist(),
        "y": network.positions[:, 1].tolist(),
        "customdata": terms[:, None].tolist(),
        "text": labels((term.removesuffix(MERGED) for term in terms), 20),
        "textposition": "top center",
        "textfont": {"size": 11},
        "cliponaxis": False,
        "marker": {
            "color": [topic_colour(group) for group in groups],
            "size": (7 + 13 * np.sqrt(documents / documents.max(initial=1))).tolist(),
            "opacity": 1,
            "line": {"color": ACCENT, "width": (3 * picked).tolist()},
        },
        "hovertext": [
            f"{label(term)}: {count:,} documents"
            for term, count in zip(terms, documents, strict=True)
        ],
        "hoverinfo": "text",
    }
    axis = {"visible": False, "range": [-0.06, 1.06]}
    traces = [*lines, _segments(ends[lit], ACCENT, 3), links, nodes]
    return figure(traces, height=520, showlegend=False, xaxis=axis, yaxis=axis)


def _segments(ends: Any, colour: str, width: float) -> dict[str, Any]:
    x, y = ([at for pair in ends[:, :, axis].tolist() for at in (*pair, None)] for axis in (0, 1))
    return _lines(x, y, colour, width)


def _lines(x: list[Any], y: list[Any], colour: str, width: float) -> dict[str, Any]:
    line = {"color": colour, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip"}
