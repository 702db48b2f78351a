"""Write the page's types from the panels' annotations: ``python js/generate_types.py``."""

import inspect
import json
from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from pkgutil import resolve_name
from types import NoneType, UnionType
from typing import (
    Any,
    Literal,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from termlens.analyses import ANALYSES
from termlens.engine.messages import Download
from termlens.engine.panel import Panel
from termlens.widgets import explorer

FOLDER = Path(__file__).parent / "src" / "generated"
HEADER = "// Written by js/generate_types.py from the Python annotations. Do not edit.\n"
SIMPLE = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    bytes: "ArrayBuffer",
    NoneType: "null",
    Download: "null",
    object: "unknown",
    Any: "unknown",
}


class Module:
    """One TypeScript file. The engine's own types are declared once, in the ``common`` one."""

    def __init__(self, common: "Module | None" = None) -> None:
        self.common = common
        self.classes: dict[str, type] = {}
        self.declarations: dict[str, str] = {}

    def type(self, hint: Any) -> str:
        origin, arguments = get_origin(hint) or hint, get_args(hint)
        if origin in SIMPLE:
            return SIMPLE[origin]
        if isinstance(hint, TypeVar):
            return hint.__name__
        if origin is Literal:
            return " | ".join(sorted(map(json.dumps, arguments)))
        parts = [self.type(each) for each in arguments if each is not ...]
        if origin in (Union, UnionType):
            return " | ".join(sorted(set(parts)))
        if is_typeddict(origin) or is_dataclass(origin):
            return self.declare(origin) + f"<{', '.join(parts)}>" * bool(parts)
        if origin is tuple and ... not in arguments:
            return f"[{', '.join(parts)}]"
        if parts and issubclass(origin, Mapping):
            record = f"Record<{', '.join(parts)}>"
            return record if arguments[0] is str else f"Partial<{record}>"
        if parts and issubclass(origin, Collection):
            return f"({parts[0]})[]" if "|" in parts[0] else f"{parts[0]}[]"
        raise TypeError(f"{hint} has no TypeScript type.")

    def declare(self, cls: Any) -> str:
        name = cls.__name__
        if self.common and cls.__module__.startswith("termlens.engine."):
            return f"common.{self.common.declare(cls)}"
        if name not in self.classes:
            self.classes[name] = cls
            hints, optional = get_type_hints(cls), getattr(cls, "__optional_keys__", ())
            keys = [each.name for each in fields(cls)] if is_dataclass(cls) else hints
            generic = ", ".join(map(self.type, getattr(cls, "__parameters__", ())))
            self.interface(
                name + f"<{generic}>" * bool(generic),
                [f"{key}{'?' * (key in optional)}: {self.type(hints[key])}" for key in keys],
            )
        if self.classes[name] is not cls:
            raise TypeError(f"One panel's messages have two types named {name}.")
        return name

    def interface(self, name: str, members: list[str]) -> None:
        body = "".join(f"  {member};\n" for member in members)
        self.declarations[name] = f"export interface {name} {{\n{body}}}\n"

    def actions(self, panel: Any) -> None:
        members = []
        for name, method in inspect.getmembers_static(panel, lambda each: hasattr(each, "action")):
            if panel is not Panel and method is getattr(Panel, name, None):
                continue
            hints = get_type_hints(method)
            _, *parameters = inspect.signature(method).parameters.values()
            marks = {each.name: "?" * (each.default is not each.empty) for each in parameters}
            keys = "; ".join(f"{key}{mark}: {self.type(hints[key])}" for key, mark in marks.items())
            arguments = f"args{'?' * all(marks.values())}: {{ {keys} }}" if keys else ""
            members.append(f"{name}({arguments}): {self.type(hints['return'])}")
        self.interface("Actions" if panel is Panel else "Actions extends common.Actions", members)

    def messages(self, panel: Any) -> None:
        self.actions(panel)
        parts = {"content": returned(panel.render), "options": type(panel.default_options)}
        if (lens := returned(panel.lens)) != returned(Panel.lens):
            parts["details"] = returned((get_args(lens) or [lens])[0].details)
        members = [f"{key}: {self.type(hint)}" for key, hint in parts.items()]
        self.interface("Messages", [*members, "actions: Actions"])

    def text(self, imports: str = "") -> str:
        return "\n".join([HEADER + imports, *map(self.declarations.get, sorted(self.declarations))])


def returned(method: Any) -> Any:
    return get_type_hints(method)["return"]


def files() -> dict[str, str]:
    """The text of each file, by its name."""
    found = [resolve_name(name) for analysis in ANALYSES for name in analysis.panels]
    found += [each for each in vars(explorer).values() if Panel in getattr(each, "__mro__", ())[1:]]
    panels = {each.name: each for each in found if each is not explorer.Explorer}
    common, index, texts = Module(), Module(), {}
    common.actions(Panel)
    for name, panel in panels.items():
        module = Module(common)
        module.messages(panel)
        texts[f"{name}.ts"] = module.text('import type * as common from "./common";\n')
    index.interface("Panels", [f'{name}: import("./{name}").Messages' for name in sorted(panels)])
    return texts | {"common.ts": common.text(), "index.ts": index.text()}


if __name__ == "__main__":
    written = files()
    for path in FOLDER.glob("*.ts"):
        path.unlink()
    for name, text in written.items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
