"""Where each merged word or phrase is finally counted."""

from termlens.text.rules import TermRules
from termlens.text.tokens import words_of

Words = tuple[str, ...]


def final_targets(rules: TermRules) -> dict[Words, Words]:
    """The recodes as folded words, each followed to the end of its chain.

    A cycle ends at the target of its last entry, as it would if they were renames made in turn.
    """
    steps: dict[Words, Words] = {}
    for old, new in rules.recodes.items():
        if words := words_of(old, rules.language):
            steps[words] = words_of(new, rules.language)
    places = {old: place for place, old in enumerate(steps)}
    ends: dict[Words, Words] = {}
    for at in steps:
        path: dict[Words, int] = {}
        while at in steps and at not in ends and at not in path:
            path[at] = len(path)
            at = steps[at]
        if at in path:
            end = steps[max(list(path)[path[at] :], key=places.__getitem__)]
        else:
            end = ends.get(at, at)
        ends |= dict.fromkeys(path, end)
    return {old: ends[old] for old in steps}


def joined_phrases(rules: TermRules) -> set[Words]:
    """The runs of words that count as one term: declared, merged, or merged into."""
    targets = final_targets(rules)
    declared = (words_of(phrase, rules.language) for phrase in rules.phrases)
    return {words for words in (*declared, *targets, *targets.values()) if len(words) > 1}
