"""The Topics panel: cards, maps, clusters, the word network and the scree."""

from typing import Annotated, Literal, cast

import numpy as np
from msgspec import Meta

from termlens.analyses.topics import edits, filters, summaries
from termlens.analyses.topics.messages import Controls, TopicsContent
from termlens.analyses.topics.results import TOPICS, clusters, fitted, term_clusters, topics
from termlens.analyses.topics.settings import SETTINGS
from termlens.analyses.topics.views import CORNERS, TopicsOptions, corner, map_axes, view
from termlens.core.errors import on_screen
from termlens.core.inputs import check_count
from termlens.engine.basics import corpus, has_text
from termlens.engine.cache import Snapshot
from termlens.engine.messages import Count, Download, action
from termlens.engine.model import Rows
from termlens.engine.paging import Tables, csv_download
from termlens.engine.panel import Panel
from termlens.engine.selection import selected
from termlens.text.repair import repair
from termlens.topics.cooccurrence import commonest, cooccurrence_of, documents_with
from termlens.topics.names import place_names
from termlens.topics.regions import inside

MOST_TOPICS = MOST_CLUSTERS = 50
MATRIX_TERMS = 500
OPENING_WORDS = 5

Name = Annotated[str, Meta(max_length=80)]
Term = Annotated[str, Meta(max_length=1000)]
Outline = Annotated[
    list[Annotated[float, Meta(ge=-1e30, le=1e30)]], Meta(min_length=3, max_length=10_000)
]


class TopicsPanel(Panel[TopicsOptions]):
    name = "topics"
    default_options = TopicsOptions()

    def controls(self, now: Snapshot) -> Controls:
        settings = SETTINGS.of(now)
        return {
            "settings": settings.options,
            "k": settings.n_clusters,
            "limits": {"topics": MOST_TOPICS, "clusters": MOST_CLUSTERS},
        }

    def render(self, now: Snapshot, options: TopicsOptions, table: Tables) -> TopicsContent:
        settings, controls = SETTINGS.of(now), cast(TopicsContent, self.controls(now))
        try:
            model = fitted(now).model
        except ValueError as error:
            return {**controls, "problem": on_screen(error), "fit": TOPICS.note(now)}
        places = place_names(model, settings.names)
        of_terms = options.view == "network" or (options.view, options.of) == ("map", "terms")
        counted = summaries.network_rows if of_terms else summaries.listed
        return {
            **controls,
            "notes": model.notes,
            "names": topics(now).numbered_names,
            "fit": TOPICS.note(now),
            "lost": sorted(
                {n.name for n, at in zip(settings.names, places, strict=True) if at < 0}
            ),
            "documents": has_text(now).sum(),
            "placeable": fitted(now).placeable.sum(),
            "listed": counted(now).sum(),
            "selected": selected(now).sum(),
            "weighted": now.state.weight is not None,
            **view(now, options, table),
        }

    # Picks. Those that need the topics are slow, since the topics may still be on their way.

    @action(slow=True)
    def pick_topic(self, topic: Count | None, lead: Count | None = None) -> None:
        """List a topic's documents, or with None those that have no main topic."""
        now = self.workspace.snapshot()
        self.workspace.toggle(
            filters.NoTopic()
            if topic is None
            else filters.InTopic(filters.topic_at(now, topic), lead)
        )

    @action(slow=True)
    def pick_cluster(self, cluster: Count) -> None:
        now, of_documents = self.workspace.snapshot(), self.options.of == "documents"
        found = clusters(now) if of_documents else term_clusters(now)
        check_count("cluster", cluster, 0, len(found.names) - 1)
        terms = filters.AnyTerm(tuple(found.terms[cluster]))
        self.workspace.toggle(filters.InCluster.at(now, cluster) if of_documents else terms)

    @action(slow=True)
    def pick_corner(self, number: Annotated[int, Meta(ge=0, lt=len(CORNERS))]) -> None:
        self.workspace.toggle(corner(self.workspace.snapshot(), self.options, number))

    @action(slow=True)
    def lasso(self, x: Outline, y: Outline) -> None:
        """Select everything inside an outline on the map, whether or not it is drawn."""
        if len(x) != len(y):
            raise ValueError(f"The outline has {len(x):,} x and {len(y):,} y; give them in pairs.")
        now, outline = self.workspace.snapshot(), tuple(zip(x, y, strict=True))
        axes, model = map_axes(now, self.options), fitted(now).model
        if self.options.of == "documents":
            across, up = (filters.topic_at(now, topic) for topic in axes)
            self.workspace.filter(filters.InRegion(across, up, outline))
            return
        places = model.loadings[:, axes]
        columns = np.flatnonzero(inside(places, np.array(outline)))
        columns = columns[np.argsort(-np.hypot(*places[columns].T), kind="stable")]
        self.workspace.filter(filters.AnyTerm(tuple(model.vocabulary.terms[columns])), term=None)

    @action(slow=True)
    def pick_point(self, item: Count) -> None:
        """A click on the map: a document and those like it, or a term's documents."""
        if self.options.of == "documents":
            self.more_like_this(item)
        else:
            terms = self.workspace.current(fitted).model.vocabulary.terms
            check_count("item", item, 0, len(terms) - 1)
            self.pick_term(terms[item])

    @action
    def pick_term(self, term: Term) -> None:
        again = self.workspace.state.term == term
        self.workspace.filter(without=(filters.PICKED,), term=None if again else term)

    @action
    def pick_link(self, term: Term, other: Term) -> None:
        self.workspace.toggle(filters.NearEachOther(term, other, self.options.window), term=None)

    @action
    def clear_pick(self) -> None:
        self.workspace.filter(without=(filters.PICKED,))

    @action(slow=True)
    def more_like_this(self, row: Count) -> None:
        texts = self.workspace.current(corpus)
        check_count("row", row, 0, len(texts) - 1)
        opening = " ".join(repair(texts.text(row)[:60]).split()[:OPENING_WORDS])
        like = filters.LikeDocument(row, f"{opening}…")
        self.workspace.current(like.mask)  # here, with progress, and not in every panel
        self.workspace.filter(like, without=filters.SLOTS)

    # Edits

    @action(edits=True)
    def set_topics(self, n: Annotated[int, Meta(ge=1, le=MOST_TOPICS)]) -> None:
        edits.refit(self.workspace, f"Find {n} topics", n=n)

    @action(edits=True)
    def set_method(self, name: Literal["center", "scale", "rotate", "balance"], on: bool) -> None:
        edits.refit(self.workspace, "Change how topics are found", "same", **{name: on})

    @action(edits=True)
    def set_clusters(self, k: Annotated[int, Meta(ge=2, le=MOST_CLUSTERS)]) -> None:
        edits.set_clusters(self.workspace, k)

    @action(edits=True, slow=True)
    def refit(self, on: Rows = "all") -> None:
        label = "Find topics within the selection" if on == "selection" else "Refit the topics"
        edits.refit(self.workspace, label, on)

    @action(edits=True, slow=True)
    def rename(self, topic: Count, name: Name) -> None:
        edits.rename(self.workspace, topic, name)

    @action(edits=True, slow=True)
    def forget_name(self, name: Name) -> None:
        edits.forget_name(self.workspace, name)

    @action(slow=True)
    def download_matrix(self) -> Download:
        """The co-occurrence matrix of the commonest terms, as the network is set."""
        now, options = self.workspace.snapshot(), self.options
        counts, rows = fitted(now).counts, summaries.network_rows(now)
        columns = commonest(counts, documents_with(counts, rows), MATRIX_TERMS)
        square = cooccurrence_of(counts, columns, options.window, options.measure, rows).to_frame()
        name = f"cooccurrence-{options.measure}-window-{options.window}"
        return csv_download(name, square.round(4).rename_axis("").reset_index())
