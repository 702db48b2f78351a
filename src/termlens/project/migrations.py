"""Projects of earlier format versions, as parsed JSON, brought to the next version."""

from collections.abc import Callable
from typing import Any

from termlens.analyses.topics.results import topics_digest

Json = dict[str, Any]

_PER_QUESTION = ("codebook", "coding", "drivers", "topics")


def _from_1(file: Json) -> Json:
    """Version 1 had one codebook and one of each model, which served all questions."""
    file, origin = dict(file), dict(file["origin"])
    file["sentiment"] = dict(file.get("sentiment") or {})
    if not file["sentiment"].pop("check_language", True):
        file["languages"] = {"by_row": False}
    live = origin.pop("live_models", [])
    table = origin.pop("table", "")
    questions = list(dict.fromkeys([file["text"], *file["questions"]]))
    shared = {name: dict(file.pop(name, {})) for name in _PER_QUESTION}
    kept_drivers, kept_topics = (shared[name].pop("kept", None) for name in ("drivers", "topics"))
    shared["drivers"]["prefer_codes"] = False
    kept_clusters, used = (
        shared["topics"].pop("kept_clusters", None),
        shared["topics"].pop("saved", False),
    )
    own: dict[str, Json] = {name: shared | {"topics_model": {"used": used}} for name in questions}

    def store(name: str, kept: Json, documents: int, model: Json) -> None:
        basis = {
            "table": table if name.replace("clusters", "topics") in live else "",
            "documents": documents,
            "selection": "a selection" if kept.get("of_selection") else "",
            "release": origin["saved_by"],
        }
        fit = {"basis": basis, "model": {"kind": name, **model}}
        # One whose question is no longer listed served them all.
        for question in [kept["question"]] if kept["question"] in own else own:
            own[question][f"{name}_model"] = {"used": True, "fits": [fit]}

    if kept := kept_drivers:
        model = {key: kept[key] for key in kept.keys() - {"question", "themes", "of_selection"}}
        model["encoders"] = _encoders(kept.get("themes"), kept["recipe"].get("predictors", []))
        store("drivers", kept, kept["findings"]["figures"]["rows"], model)
    if kept := kept_topics:
        store("topics", kept, kept["documents"], {"model": kept["model"]})
        if kept_clusters:
            digest = topics_digest(kept["model"]["singular_values"]["values"])
            store("clusters", kept, kept["documents"], kept_clusters | {"topics": digest})
    return file | own.pop(file["text"]) | {"origin": origin, "other_questions": own}


def _encoders(themes: Json | None, predictors: list[str]) -> Json:
    if themes is None:
        return {}
    encoders = {
        "clusters": {
            "kind": "cluster indicators",
            "names": themes["cluster_names"],
            "centres": themes["centres"],
        },
        "topics": {"kind": "topic scores", "names": themes["names"], "spreads": themes["spreads"]},
    }
    return {
        key: each | {"model": themes["model"]}
        for key, each in encoders.items()
        if key in predictors
    }


def _from_2(file: Json) -> Json:
    """Version 2 did not say which work a fit was up to date with, so none is taken to be."""
    return file


MIGRATIONS: list[Callable[[Json], Json]] = [_from_1, _from_2]  # from each version, starting at 1
