"""``python -m benchmarks [name ...]`` runs the named benchmarks, or all of them."""

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import DATA

names = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if "\ndef run(" in path.read_text("utf-8")
)
if unknown := set(sys.argv[1:]) - set(names):
    sys.exit(f"No benchmark is named {unknown.pop()!r}; choose from {', '.join(names)}.")
if not DATA.is_dir():
    sys.exit("The public data is absent; set TERMLENS_DATA to the folder that holds it.")
for name in sys.argv[1:] or names:
    import_module(f"benchmarks.{name}").run()
