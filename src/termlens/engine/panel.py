"""What every panel does: draw from the state off the message thread, and answer requests."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Generic, Literal, TypeVar

import anywidget
import msgspec
import traitlets

from termlens.core.progress import Cancelled, listening
from termlens.engine.assets import KernelOwned, read_static, shared_assets
from termlens.engine.cache import Reads, Snapshot
from termlens.engine.filters import Lens
from termlens.engine.hosts import has_reader
from termlens.engine.messages import (
    Action,
    Download,
    Pieces,
    Request,
    action,
    bind,
    explain,
    plain,
)
from termlens.engine.paging import Paging, Tables
from termlens.engine.state import State
from termlens.engine.workspace import Workspace

Options = TypeVar("Options")
Phase = Literal["stale", "working", "ready", "failed", "cancelled"]

PROGRESS_SECONDS = 0.25  # the least time before a progress message, and between two


@dataclass(frozen=True)
class NoOptions:
    pass


class Panel(KernelOwned, Generic[Options]):
    """``render`` says what to show, and ``@action`` methods say what the page may ask for.

    A panel is drawn again when any part of the state that ``render`` read has changed, and only
    while a page is watching it. ``content`` is current only when ``status["phase"]`` is "ready".
    """

    name: ClassVar[str]  # as in js/src/panels/index.tsx
    default_options: ClassVar[Any] = NoOptions()  # a frozen dataclass of ways to view, not edits
    controls_stand_alone: ClassVar[bool] = False  # whether they may show before any other content

    kind = traitlets.Unicode().tag(sync=True)
    assets = anywidget.WidgetTrait().tag(sync=True)
    peers = traitlets.Dict().tag(sync=True)
    editable = traitlets.Bool().tag(sync=True)
    content = traitlets.Dict().tag(sync=True)
    status: "traitlets.Dict[str, Any]" = traitlets.Dict({"phase": "stale", "version": 0}).tag(
        sync=True
    )

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.options: Options = self.default_options
        self._paging: dict[str, Paging] = {}
        self._tables = Tables({})
        self._reads: Reads | None = None  # what the content was drawn from
        self._reading: Reads | None = None  # what the drawing under way has read so far
        self._table, self._tables_opened = workspace.state.table, 0
        self.comes_after: Panel[Any] | None = None  # the first drawing lets this one's finish
        self._watched = False
        self._drawings = 0  # counts requests to draw, so that only the latest is shown
        self._cancels = 0
        self._pieces = Pieces()
        self._guard = threading.RLock()
        self._esm = read_static("loader.js").decode()
        assets = shared_assets(workspace)
        super().__init__(kind=self.name, assets=assets, editable=workspace.editable)
        self.on_msg(self._receive)
        workspace.listeners.append(self._state_changed)

    def render(self, now: Snapshot, options: Options, table: Tables) -> Mapping[str, object]:
        """What the page draws, as a ``TypedDict``. It runs on the worker."""
        return {}

    def controls(self, now: Snapshot) -> Mapping[str, object]:
        """The quick part of the content, which is shown at once while the rest is being fitted."""
        return {}

    def caption(self, content: Any) -> str:
        """What a chart or table of this content is of, for a report, where no control says so."""
        return ""

    def lens(self, options: Options) -> Lens | None:
        """What the document browser should add to each document while this panel is on screen."""
        return None

    def show(self, then: Callable[[], None] | None = None) -> None:
        """Draw the panel unless it is current, and ``then`` call a function."""
        with self._guard:
            if self.status["phase"] == "stale":
                self._redraw(then)
            elif then is not None:
                then()

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        if has_reader():
            self.show()
        return super()._repr_mimebundle_(**kwargs)

    # Requests that every panel takes

    @action
    def watch(self, version: int = -1) -> None:
        """A page asks this after each drawing, so a page that has gone away costs at most one."""
        with self._guard:
            self._watched = True
            if version != self.status["version"]:  # it was still connecting when that was sent
                self.send_state(["content", "status"])
            self.show()
        self._offer_lens()

    @action
    def unwatch(self) -> None:
        self._watched = False
        if (lens := self.workspace.state.lens) is not None and lens.name == self.name:
            self.workspace.select(lens=None)

    @action
    def set_options(self, changes: dict[str, Any]) -> None:
        with self._guard:
            current = msgspec.to_builtins(self.options)
            if unknown := changes.keys() - current.keys():
                raise ValueError(f"This panel has no option {min(unknown)!r:.80}.")
            self.options = msgspec.convert(current | changes, type(self.options))
            self._paging = {name: replace(old, page=0) for name, old in self._paging.items()}
            self._redraw()
        self._offer_lens()

    @action
    def page_table(self, name: str, paging: Paging) -> None:
        with self._guard:
            self._paging = dict([*self._paging.items(), (name, paging)][-50:])
            self._redraw()

    @action(slow=True)
    def download_table(self, name: str) -> Download:
        return self._tables.download(name, self.workspace.editable)

    @action
    def cancel(self) -> None:
        with self._guard:
            self._cancels += 1
            if self.status["phase"] == "working":
                self._drawings += 1
                self._reads = self._reading
                self._set_status("cancelled")

    @action
    def retry(self) -> None:
        self._redraw()

    @action
    def reset(self) -> None:
        with self._guard:
            self.options, self._paging = self.default_options, {}
            self._redraw()

    # Drawing

    def _offer_lens(self) -> None:
        lens, shown = self.lens(self.options), self.workspace.state.lens
        if lens != shown and (lens is not None or (shown is not None and shown.name == self.name)):
            self.workspace.select(lens=lens)

    def _state_changed(self) -> None:
        with self._guard:
            if (table := self.workspace.state.table) is not self._table:
                self._table, self._tables_opened = table, self._tables_opened + 1
                self._forget_table()
                if self.status["phase"] == "working":
                    self._redraw()
            if self.status["phase"] in ("stale", "working"):  # it checks the state before it shows
                return
            if self._reads is not None and self._reads.hold_in(self.workspace.state):
                return
            if self._watched:
                self._redraw()
            else:
                self._set_status("stale")

    def _forget_table(self) -> None:
        """Searches, pages and chosen columns spoke of the old table. The open view stays."""
        view = {key: value for key, value in vars(self.options).items() if key == "view"}
        self.options, self._paging, self._reads = replace(self.default_options, **view), {}, None

    def _redraw(self, then: Callable[[], None] | None = None) -> None:
        with self._guard:
            self._watched = False
            self._drawings += 1
            drawing = self._drawings
            if self.status["phase"] != "working":
                self._set_status("working")

        def job() -> None:
            if self.comes_after is not None and not self.content:
                self.workspace.worker.wait(key=self.comes_after)
            while drawing == self._drawings and not self.workspace.closed:
                if self._draw(drawing):
                    break
            if then is not None:
                then()

        self.workspace.worker.submit(self, job)

    def _draw(self, drawing: int) -> bool:
        """Try to draw the current state; False if that changed meanwhile in a way that matters."""
        now, options, tables = self.workspace.snapshot(), self.options, Tables(self._paging)

        def tell(message: str, fraction: float | None) -> None:
            with self._guard:
                if drawing == self._drawings:
                    self._set_status("working", message=message, fraction=fraction)

        content, error = None, None
        with (
            now.recording() as reads,
            self._progress(tell, lambda: now.outdated_in(self.workspace.state)),
        ):
            self._reading = reads
            try:
                self._show_controls(drawing, self.controls(now))
                content = plain({"options": options, **self.render(now, options, tables)})
            except Cancelled:
                return False
            except Exception as failure:
                error = explain(failure)
        self.workspace.record_fits()
        with self._guard:
            if drawing != self._drawings or not reads.hold_in(self.workspace.state):
                return False
            self._reads, self._tables = reads, tables
            with self.hold_sync():
                self.content = content or {}
                self._set_status("ready" if error is None else "failed", message=error)
        return True

    def _show_controls(self, drawing: int, controls: Mapping[str, Any]) -> None:
        with self._guard:
            changed = {**self.content, **plain(controls)}
            can_show = self.controls_stand_alone or bool(self.content)
            if drawing == self._drawings and can_show and changed != self.content:
                with self.hold_sync():
                    self.content = changed
                    self._set_status("working")

    @contextmanager
    def _progress(
        self, tell: Callable[[str, float | None], None], outdated: Callable[[], bool]
    ) -> Iterator[None]:
        cancels, told = self._cancels, time.monotonic()

        def listen(message: str, fraction: float | None) -> None:
            nonlocal told
            if cancels != self._cancels or self.workspace.closed or outdated():
                raise Cancelled
            if time.monotonic() - told > PROGRESS_SECONDS:
                told = time.monotonic()
                tell(message, None if fraction is None else float(fraction))

        with listening(listen):
            yield

    def _set_status(self, phase: Phase, **details: Any) -> None:
        version, table = self.status["version"] + 1, self._tables_opened
        self.status = {"phase": phase, "version": version, "table": table, **plain(details)}

    # Requests

    def _receive(self, _: object, message: Any, buffers: list[Any]) -> None:
        try:
            request = msgspec.convert(message, Request)
        except (msgspec.ValidationError, RecursionError, UnicodeError) as error:
            self.send({"id": None, "error": f"The request could not be read: {error}"})
            return
        kind = getattr(getattr(type(self), request.action, None), "action", None)
        if not isinstance(kind, Action):
            self.send({"id": request.id, "error": f"There is no action {request.action!r:.80}."})
        elif kind.edits and not self.workspace.editable:
            self.send({"id": request.id, "error": "This explorer is read-only."})
        elif buffers and not (buffers := self._uploaded(request, buffers[0])):
            return
        elif kind.slow:
            job = partial(self._answer, request, buffers, self._cancels, self.workspace.state)
            self.workspace.worker.submit((self, "requests"), job, replacing=False)
        else:
            self._answer(request, buffers, self._cancels)

    def _uploaded(self, request: Request, piece: Any) -> list[Any]:
        """The request's file; nothing while more is to come, or if it has been refused."""
        try:
            whole = self._pieces.gather(request, piece)
        except ValueError as error:
            self.send({"id": request.id, "error": str(error)})
            return []
        return [] if whole is None else [whole]

    def _answer(
        self, request: Request, buffers: list[Any], cancels: int, asked_in: State | None = None
    ) -> None:
        """``cancels`` is how often Cancel had been pressed when the request came.

        A slow one has the state that it was ``asked_in``.
        """

        def tell(message: str, fraction: float | None) -> None:
            self.send(
                {"id": request.id, "progress": plain({"message": message, "fraction": fraction})}
            )

        method = getattr(self, request.action)
        try:
            if cancels != self._cancels:
                raise Cancelled
            attempt = nullcontext() if asked_in is None else self.workspace.attempt(asked_in)
            with self._progress(tell, lambda: False), attempt:
                result = method(**bind(method, request, buffers))
            if asked_in is not None:
                self.workspace.record_fits()
            if isinstance(result, Download):
                self.send({"id": request.id, "download": result.name}, [result.data])
            elif request.id:  # without one, the page wants no reply
                self.send({"id": request.id, "result": plain(result)})
        except Cancelled:
            self.send({"id": request.id, "cancelled": True})
        except Exception as error:
            self.send({"id": request.id, "error": explain(error)})
