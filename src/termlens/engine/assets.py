"""The page's code, sent to the browser once for each kernel and never fetched from a network."""

from functools import cache
from pathlib import Path
from typing import Any

import anywidget
import traitlets

STATIC = Path(__file__).parent / "static"


class KernelOwned(anywidget.AnyWidget):
    """A widget whose traits the browser can read but never write: it sends requests instead."""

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


@cache
def _assets() -> Assets:
    return Assets(app=read_static("app.js.gz"), plotly=read_static("plotly.js.gz"))


def shared_assets() -> Assets:
    if _assets().comm is None:  # closed by ipywidgets.Widget.close_all
        _assets.cache_clear()
    return _assets()
