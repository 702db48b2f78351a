"""What became of each code between two versions of a codebook, which record no renames."""

from termlens.coding.codeframe import Code, Codeframe


def successors(before: Codeframe, after: Codeframe) -> dict[str, str | None]:
    """Each earlier code's later name: its own, a new one, that of a code it joined, or None."""
    found: dict[str, str | None] = {name: name for name in before.names}
    gone = [code for code in before.codes if code.name not in after.names]
    if not gone:
        return found
    earlier = {code.name: code for code in before.codes}
    given_before, given_after = (
        {name: book.given(name) for name in book.names} for book in (before, after)
    )

    def evidence(old: Code, new: Code) -> float:
        """How much of ``old`` the code ``new`` has gained."""
        was = earlier.get(new.name, Code(new.name))
        answers = given_before[old.name] - given_before.get(new.name, set())
        share = len(answers & given_after[new.name]) / len(answers) if answers else 0
        texts = [
            (old.rule, was.rule, new.rule, " or "),
            (old.description, was.description, new.description, "; "),
        ]
        gained = sum(
            _holds(now, part, joint) and not _holds(then, part, joint)
            for part, then, now, joint in texts
        )
        return gained + (share if share > 0.5 else 0)

    for old in gone:
        scores = {new.name: evidence(old, new) for new in after.codes}
        best = max(scores, key=lambda name: (scores[name], name not in earlier), default="")
        found[old.name] = best if scores.get(best) else None
    return found | _renamed_in_place(before.names, after.names, found)


def _holds(whole: str, part: str, joint: str) -> bool:
    return bool(part.strip()) and f"{joint}{part}{joint}" in f"{joint}{whole}{joint}"


def _renamed_in_place(
    before: list[str], after: list[str], found: dict[str, str | None]
) -> dict[str, str]:
    """A code is added at the end, so a new name that stands before an old code is a rename."""
    renamed: dict[str, str] = {}
    known = set(found.values())
    lost: list[str] = []
    start = 0
    for name in before:
        if (later := found[name]) is None:
            lost.append(name)
        elif (stop := after.index(later)) >= start:
            new = [each for each in after[start:stop] if each not in known]
            if len(new) == len(lost):
                renamed.update(zip(lost, new, strict=True))
            lost, start = [], stop + 1
    return renamed
