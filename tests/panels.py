"""Use a panel through its messages and traits, as its twin in the browser does."""

from types import UnionType
from typing import get_args, get_type_hints

import msgspec

from termlens.engine.messages import Download


class Refused(Exception):
    """The kernel answered a request with an error."""


def check_type(sent, hint):
    """Fail unless data is as annotated. mypy cannot see into DataFrames and arrays."""
    faults = []
    for each in get_args(hint) if isinstance(hint, UnionType) else [hint]:
        try:
            return msgspec.convert(sent, each)
        except msgspec.ValidationError as error:
            if "Expected `float`, got `null`" in str(error):  # NaN travels as null
                return None
            faults.append(f"{each}: {error}")
    raise AssertionError("\n".join(faults))


def ask(panel, action, data=None, **arguments):
    """Send a request, wait for the worker, and give the result or the ``Download``."""
    replies = []
    panel.send = lambda reply, buffers=None: replies.append((reply, buffers))
    request = {"id": "1", "action": action, "arguments": arguments}
    panel._handle_custom_msg(request, [] if data is None else [memoryview(data)])
    assert panel.workspace.worker.wait(300)
    reply, buffers = replies[-1]
    if "error" in reply:
        raise Refused(reply["error"])
    if buffers:
        return Download(reply["download"], buffers[0])
    if "result" in reply:
        check_type(reply["result"], get_type_hints(getattr(panel, action))["return"])
    return reply.get("result")


def shown(panel, **options):
    """The panel's content once it is current, after setting any options."""
    if options:
        ask(panel, "set_options", changes=options)
    ask(panel, "watch")
    if panel.status["phase"] != "ready":
        raise Refused(panel.status.get("message"))
    check_type(panel.content, get_type_hints(panel.render)["return"])
    return panel.content


def open_table(ex, data, name):
    """Upload a file with Open table…, and give the page's notice."""
    preview = ask(ex.panels.open_table, "preview", data, name=name)
    return ask(ex.panels.open_table, "confirm", questions=preview.get("questions", []))
