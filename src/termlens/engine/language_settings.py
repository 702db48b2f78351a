"""What an exploration keeps about languages, besides the one in its term rules."""

from dataclasses import dataclass

from termlens.engine.sections import Section


@dataclass(frozen=True)
class LanguageSettings:
    """With ``by_row``, a row that is plainly in another language is read in that one.

    ``mixed`` is set for replay, so that every piece of a table has a language column or none has.
    """

    by_row: bool = True
    mixed: bool | None = None


LANGUAGE = Section("languages", LanguageSettings)
