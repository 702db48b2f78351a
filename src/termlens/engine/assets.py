"""The page's code, sent to the browser once for each kernel and never fetched from a network."""

from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import anywidget
import traitlets

from termlens.engine.hosts import in_marimo

STATIC = Path(__file__).parent / "static"


class KernelOwned(anywidget.AnyWidget):
    """A widget whose traits the browser can read but never write: it sends requests instead."""

    _ipython_display_ = None  # that of ipywidgets 7 would be used in place of _repr_mimebundle_

    def set_state(self, sync_data: dict[str, Any]) -> None:
        pass


class Assets(KernelOwned):
    """Gzipped modules, which each widget's small loader imports."""

    _esm = "export default {};"
    app = traitlets.Bytes().tag(sync=True)
    plotly = traitlets.Bytes().tag(sync=True)


def read_static(name: str) -> bytes:
    try:
        return (STATIC / name).read_bytes()
    except FileNotFoundError:
        raise FileNotFoundError(
            f"termlens was installed without its page ({name}). Reinstall it with pip, "
            "or in a checkout run `npm run build` in js/."
        ) from None


_sent: WeakKeyDictionary[object, Assets] = WeakKeyDictionary()


def shared_assets(workspace: object) -> Assets:
    """One for the kernel, but in marimo one for each workspace.

    marimo closes a widget with the cell that made it, and serves all visitors from one process.
    """
    owner = workspace if in_marimo() else Assets
    if owner not in _sent or _sent[owner].comm is None:  # closed by ipywidgets.Widget.close_all
        _sent[owner] = Assets(app=read_static("app.js.gz"), plotly=read_static("plotly.js.gz"))
    return _sent[owner]
