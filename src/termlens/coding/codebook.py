"""A codebook: apply it to texts, take in other people's coding, and keep it in a file."""

import warnings
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd

from termlens.coding.assignment import Assignment, assign_texts, import_column
from termlens.coding.codebook_file import parse_codebook, write_codebook
from termlens.coding.codeframe import Code as Code
from termlens.coding.codeframe import Codeframe
from termlens.core.sheets import read_bytes
from termlens.text.corpus import Texts


class Codebook(Codeframe):
    """Codes in order, and people's decisions. Every method that edits returns a new codebook.

    ``Codebook({"Price": "price or cost*", "Other": ""})`` makes one from names and rules; a
    nested dict makes a group. With ``multiple=False`` an answer has one code at most.
    """

    def merged(self, other: "Codebook") -> Self:
        """With another codebook's codes and decisions, which win where the two share any."""
        codes = {code.name: code for code in (*self.codes, *other.codes)}
        multiple = other.multiple or (self.multiple and bool(self.codes))
        grown = replace(self, codes=tuple(codes.values()), multiple=multiple)
        return grown.overruled(other.decisions)

    def with_decisions(self, texts: Texts, codes: Any, *, ids: Any = None) -> Self:
        """Take an already coded column as people's decisions, adding any codes that are new.

        A cell holds a code, a list of codes, or codes with ``|`` between them. A missing cell
        decides nothing. ``ids`` identifies rows from one data delivery to the next.
        """
        codebook, warning = import_column(self, texts, codes, ids)
        if warning:
            warnings.warn(warning, stacklevel=2)
        return codebook

    def assign(self, texts: Texts, *, ids: Any = None) -> Assignment:
        """Code some answers by rule and by the decisions made about them."""
        return assign_texts(self, texts, ids)

    def apply(self, texts: Texts, *, ids: Any = None) -> pd.DataFrame:
        """A 0/1 column for each code, with the texts' index."""
        return self.assign(texts, ids=ids).indicators

    @staticmethod
    def read(path: str | PathLike[str]) -> "Codebook":
        """Open a JSON codebook, or a CSV table with a column for each part of a ``Code``."""
        return Codebook.parse(Path(path).name, read_bytes(path))

    @staticmethod
    def parse(name: str, data: bytes) -> "Codebook":
        """The codebook in a file's contents; ``name`` is for messages."""
        found = parse_codebook(name, data)
        return Codebook(found.codes, found.decisions, found.multiple)

    def write(self, path: str | PathLike[str]) -> None:
        """Save as versioned JSON, which holds no answer's text."""
        write_codebook(self, path)
