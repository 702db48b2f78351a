"""Lists and numbers as a sentence gives them."""


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def signed(value: float) -> str:
    return f"{value:+g}".replace("-", "−") if value else "0"
