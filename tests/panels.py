"""Use a panel through its messages and traits, as its twin in the browser does."""

from collections.abc import Collection, Sequence
from dataclasses import is_dataclass
from types import UnionType
from typing import Union, get_args, get_origin, get_type_hints, is_typeddict

import msgspec

from termlens.engine.messages import Download


class Refused(Exception):
    """The kernel answered a request with an error."""


def check_type(sent, hint, where="sent"):
    """Fail unless data is as annotated. mypy cannot see into DataFrames and arrays."""
    origin, arguments = get_origin(hint) or hint, get_args(hint)
    fault = f"{where} is {sent!r:.80}, not {hint}"
    if origin in (Union, UnionType):
        faults = []
        for each in arguments:
            try:
                return check_type(sent, each, where)
            except AssertionError as error:
                faults.append(str(error))
        raise AssertionError("\n".join(faults))
    if is_typeddict(origin):
        assert isinstance(sent, dict), fault
        assert not (lacking := origin.__required_keys__ - set(sent)), f"{where} lacks {lacking}"
        given = dict(zip(getattr(origin, "__parameters__", ()), arguments, strict=True))
        for key, kind in get_type_hints(origin).items():
            if getattr(kind, "__parameters__", ()):
                kind = kind[tuple(given[each] for each in kind.__parameters__)]
            if key in sent:
                check_type(sent[key], given.get(kind, kind), f"{where}.{key}")
    elif origin in (list, Sequence, Collection):
        assert isinstance(sent, list), fault
        for each in sent:
            check_type(each, arguments[0], f"{where}[]")
    elif hint in (int, float):  # the page has one type for both, and NaN travels as null
        assert isinstance(sent, int | float) or (hint is float and sent is None), fault
    elif hint is not object and not is_dataclass(origin):  # mypy has seen a dataclass made
        try:
            msgspec.convert(sent, hint)
        except msgspec.ValidationError:
            raise AssertionError(fault) from None
    return None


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
        check_type(reply["result"], get_type_hints(getattr(panel, action)).get("return", object))
    return reply.get("result")


def shown(panel, **options):
    """The panel's content once it is current, after setting any options."""
    if options:
        ask(panel, "set_options", changes=options)
    ask(panel, "watch")
    if panel.status["phase"] != "ready":
        raise Refused(panel.status.get("message"))
    check_type(panel.content, get_type_hints(panel.render).get("return", object))
    return panel.content


def open_table(ex, data, name):
    """Upload a file with Open table…, and give the page's notice."""
    preview = ask(ex.panels.open_table, "preview", data, name=name)
    return ask(ex.panels.open_table, "confirm", questions=preview.get("questions", []))
