"""Lists and numbers as a sentence gives them."""


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def stand_ins_note(terms: list[str], column: str, shows: str) -> str:
    """``shows`` is a sentence on what the column itself shows."""
    named = [f"“{term}”" for term in terms[:3]] + [f"{len(terms) - 3:,} more"] * (len(terms) > 3)
    verb = "stands" if len(terms) == 1 else "stand"
    return f"{shows} {listed(named)} only {verb} in for {column}.".strip()


def signed(value: float) -> str:
    return f"{value:+g}".replace("-", "−") if value else "0"
