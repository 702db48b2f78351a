"""A visitor who tries every action and view of every panel, with made-up arguments."""

import inspect
import io
import json
import random
import zipfile
from typing import get_type_hints

import msgspec
import pandas as pd
from msgspec import inspect as types

from termlens.engine.messages import Action

ODD = [None, True, -1, 2**70, 1e308, "", " ", "\0", "(" * 300, "<b>=1</b>", [], [[]], {}, {"a": 1}]


def actions(panel):
    marked = dict(inspect.getmembers_static(type(panel), inspect.isfunction))
    return {n: m for n, m in marked.items() if isinstance(getattr(m, "action", None), Action)}


def readable(data):
    """The text in a download, of whatever format."""
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return "".join(readable(archive.read(name)) for name in archive.namelist())
    if data.startswith(b"PAR1"):
        return pd.read_parquet(io.BytesIO(data)).to_csv()
    return bytes(data).decode(errors="replace")


class Visitor:
    """``words`` are strings to try, ``files`` uploads, and ``odd`` the share of nonsense."""

    def __init__(self, ex, words, files=(b"",), odd=0.0, seed=0):
        self.ex, self.words, self.files, self.odd = ex, words, files, odd
        self.random = random.Random(seed)
        self.panels = {"explorer": ex, **vars(ex.panels)}

    def value(self, kind):
        pick = self.random.choice
        if self.random.random() < self.odd:
            return pick(ODD)
        match kind:
            case types.Metadata():
                return self.value(kind.type)
            case types.UnionType():
                return self.value(pick(kind.types))
            case types.LiteralType():
                return pick(kind.values)
            case types.BoolType():
                return pick([True, False])
            case types.IntType():
                return pick([0, 1, 2, 3, 3, 7, 10**6]) if kind.le is None else min(kind.le, 3)
            case types.FloatType():
                return pick([-50.0, 0.0, 0.9, 1.5, 50.0])
            case types.StrType() | types.AnyType():
                return pick(self.words)
            case types.TupleType():
                return [self.value(each) for each in kind.item_types]
            case types.CollectionType():
                size = max(kind.min_length or 0, pick([0, 1, 1, 2]))
                return [self.value(kind.item_type) for _ in range(size)]
            case types.DictType():
                return {pick(self.words): self.value(kind.value_type)}
            case types.DataclassType():
                return {field.name: self.value(field.type) for field in kind.fields}
            case types.NoneType():
                return None
        raise NotImplementedError(kind)

    def send(self, panel, message, buffers=()):
        """The last reply, and the text of any file with it."""
        replies = []
        panel.send = lambda reply, buffers=None: replies.append((reply, buffers))
        panel._handle_custom_msg(message, list(buffers))
        assert self.ex.workspace.worker.wait(300)
        reply, files = replies[-1]
        json.dumps(reply, allow_nan=False)
        return reply, readable(files[0]) if files else ""

    def request(self, panel, action, data=None, **arguments):
        message = {"id": "1", "action": action, "arguments": arguments}
        return self.send(panel, message, [] if data is None else [memoryview(data)])

    def arguments(self, panel, method):
        hints = get_type_hints(method, include_extras=True)
        if method.__name__ == "set_options":
            fields = types.type_info(type(panel.options)).fields
            chosen = self.random.sample(fields, min(len(fields), 2))
            return {"changes": {field.name: self.value(field.type) for field in chosen}}
        return {
            name: self.random.choice(self.files)
            if hints[name] is bytes
            else self.value(types.type_info(hints[name]))
            for name in list(inspect.signature(method).parameters)[1:]
        }

    def steps(self, panel):
        """Each choice of each view option, and then each action, as (action, arguments)."""
        for field in types.type_info(type(panel.options)).fields:
            choices = field.type.values if isinstance(field.type, types.LiteralType) else ()
            for choice in choices:
                yield "set_options", {"changes": {field.name: choice}}
                yield "set_options", self.arguments(panel, type(panel).set_options)
                for name in list(panel._tables._listings):
                    yield "download_table", {"name": name}
            yield "reset", {}
        methods = list(actions(panel).items())
        for name, method in self.random.sample(methods, len(methods)):
            yield name, self.arguments(panel, method)

    def tour(self):
        """Yields each request, its reply, its download's text, and what is then on screen."""
        for name, panel in self.panels.items():
            for action, arguments in self.steps(panel):
                reply, download = self.request(panel, action, **arguments)
                screen = []
                for each in {panel, self.ex.panels.documents, self.ex.panels.toolbar}:
                    self.request(each, "watch")
                    screen += [each.status, each.content]
                seen = msgspec.json.encode(screen).decode()
                yield f"{name}.{action}({arguments!r:.200})", reply, download, seen
            self.request(self.ex.panels.toolbar, "clear_selection")
