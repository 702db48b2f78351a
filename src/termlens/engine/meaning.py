"""The sentence model that an exploration reads with, if it has one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from termlens.engine.basics import corpus
from termlens.engine.cache import Cache, Snapshot, derived
from termlens.engine.sections import Section
from termlens.engine.state import State
from termlens.text.meaning.choice import Meaning, choose_model, is_on
from termlens.text.meaning.encoders import OwnModel
from termlens.text.meaning.models import SentenceModel
from termlens.text.meaning.reading import Reading, read_meaning


@dataclass(frozen=True)
class MeaningSettings:
    """``own`` names the class of a user's own model, which a project cannot hold."""

    model: SentenceModel | None = None
    own: str | None = None


MEANING = Section("meaning", MeaningSettings)


@derived
def sentence_model(now: Snapshot) -> SentenceModel | OwnModel | None:
    """None while meaning is off, or its model is not on this machine. It downloads nothing."""
    settings, given = MEANING.of(now), now.state.given_model
    if settings.model is None:
        return given if settings.own and not isinstance(given, SentenceModel) else None
    return settings.model if settings.model.is_here else None


@derived
def reading(now: Snapshot) -> Reading | None:
    """The current question's passages. Their vectors are worked out when first asked for."""
    return None if (model := sentence_model(now)) is None else read_meaning(corpus(now), model)


@contextmanager
def for_selection(now: Snapshot) -> Iterator[None]:
    """Reading that a filter asked for, which is given up when the filters change."""
    with now.recording():
        _ = now.state.filters
        yield


def wanted_model(now: Snapshot, meaning: Meaning = True) -> SentenceModel | OwnModel:
    """What ``meaning=`` stands for here: True is the project's model, if it has one."""
    pinned = MEANING.of(now).model
    return pinned if meaning is True and pinned else choose_model(meaning, corpus(now))


def fetched(model: SentenceModel | OwnModel) -> SentenceModel | OwnModel:
    """Ready for use, which may take a download."""
    return model.pinned() if isinstance(model, SentenceModel) else model


def with_model(state: State, model: SentenceModel | OwnModel | None) -> State:
    """With a ``fetched`` model in use, or with meaning off."""
    if isinstance(model, SentenceModel | None):
        settings = MeaningSettings(model)
    else:
        settings = MeaningSettings(own=type(model).__name__)
    return MEANING.set(
        replace(state, given_model=state.given_model if model is None else model), settings
    )


def with_meaning(state: State, meaning: Meaning, cache: Cache | None = None) -> State:
    """Follow a caller's ``meaning=``, which allows a download. None leaves the state as it is."""
    if meaning is None:
        return state
    wanted = wanted_model(Snapshot(state, cache), meaning) if is_on(meaning) else None
    return with_model(state, None if wanted is None else fetched(wanted))


def absence(now: Snapshot) -> str | None:
    """What to say when the work was done with a model that cannot be used here."""
    settings = MEANING.of(now)
    if sentence_model(now) is not None or settings == MEANING.default:
        return None
    name = settings.model.name if settings.model else f"your own {settings.own}"
    return f"This work reads the text with {name:.200}, which is not here, so it uses words alone."
