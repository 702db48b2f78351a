"""Types for annotating code that calls termlens.

``Texts``
    A Series, a list of strings or a ``Corpus``. A ``TextColumn`` is texts not yet cut into words.
``Column``, ``Columns``
    A value for each row, as a Series, array or list; one such column or several.
``Table``
    A pandas, Polars or Arrow table, or one column of texts.
``Matrix``
    A dense or SciPy sparse matrix of numbers.
``Rows``
    Row positions, or True or False for each row.
``Codes``
    A code for each answer, or a DataFrame with a 0/1 column for each code.
``Target``
    A level of an outcome, several, or the two ends of a band.
``Date``, ``DateSpan``
    A day, month, quarter or year; one of those or a (first, last) pair.
``Shaded``
    A period to shade on a chart, as a project keeps it.
``Meaning``
    True, a model's name or folder, a ``SentenceModel``, or an ``OwnModel``: any object with
    ``encode``.
"""

from termlens.compare.shading import Shaded
from termlens.core.aliases import (
    ArrowTable,
    Codes,
    Column,
    Columns,
    DaskTable,
    Date,
    DateSpan,
    FilePath,
    Matrix,
    Rows,
    SparseMatrix,
    Table,
    Target,
)
from termlens.text.columns import TextColumn
from termlens.text.corpus import Texts
from termlens.text.meaning.choice import Meaning
from termlens.text.meaning.encoders import OwnModel

__all__ = [
    "ArrowTable",
    "Codes",
    "Column",
    "Columns",
    "DaskTable",
    "Date",
    "DateSpan",
    "FilePath",
    "Matrix",
    "Meaning",
    "OwnModel",
    "Rows",
    "Shaded",
    "SparseMatrix",
    "Table",
    "Target",
    "TextColumn",
    "Texts",
]
