from dataclasses import replace

import numpy as np
import pytest

from termlens import Code, Codebook, answer_keys
from termlens.coding.merging import merge

TEXTS = [f"answer {number}" for number in range(20)]
KEYS = answer_keys(TEXTS, range(20))
BASE = (
    Codebook({"Price": "price", "Blank": "", "Staff": "", "Speed": "slow"})
    .decide(KEYS[:2], {"Staff": True})
    .decide(KEYS[2], {"Price": True})
)


def give(book, row, name, choice=True):
    return book.decide(KEYS[row], {name: choice})


INDEPENDENT = {
    "add": lambda book: give(book.with_code("New", "new"), 5, "New"),
    "rule": lambda book: book.with_code(book.names[0], "fee"),
    "describe": lambda book: book.with_code(book.names[0], description="Too dear"),
    "rename by rule": lambda book: book.renamed(book.names[0], "Cost"),
    "rename by place": lambda book: book.renamed(book.names[1], "Other"),
    "rename by decisions": lambda book: book.renamed(book.names[2], "People"),
    "delete": lambda book: book.without("Speed"),
    "give": lambda book: give(give(book, 0, book.names[0]), 6, book.names[1]),
    "refuse": lambda book: give(book, 0, book.names[2], False),
    "take back": lambda book: give(book, 2, book.names[0], None),
}


@pytest.mark.parametrize("first", INDEPENDENT)
def test_edits_that_do_not_conflict_come_out_as_if_made_in_turn(first):
    one = INDEPENDENT[first]
    assert merge(BASE, one(BASE), one(BASE)) == (one(BASE), [])
    for name, other in INDEPENDENT.items():
        if name != first:
            assert merge(BASE, one(BASE), other(BASE)) == (other(one(BASE)), []), name


def test_work_on_a_code_follows_it_into_a_combined_one():
    theirs = give(give(BASE, 7, "Speed"), 8, "Staff").with_code("Speed", "late")
    for name in ("Service", "Staff"):
        ours = BASE.combine(["Staff", "Speed"], name)
        expected = theirs.combine(["Staff", "Speed"], name), []
        assert merge(BASE, ours, theirs) == merge(BASE, theirs, ours) == expected


@pytest.mark.parametrize(
    ("ours", "theirs", "said"),
    [
        (
            BASE.with_code("Price", "fee"),
            BASE.with_code("Price", ""),
            ("The rule of “Price”", "fee", "None"),
        ),
        (
            BASE.renamed("Price", "Fee"),
            BASE.renamed("Price", "Cost"),
            ("The name of “Price”", "Fee", "Cost"),
        ),
        (
            give(BASE, 9, "Staff"),
            BASE.without("Staff"),
            ("The code “Staff”", "Given to 1 more answer", "Deleted"),
        ),
        (
            BASE.without("Speed"),
            BASE.with_code("Speed", "late"),
            ("The code “Speed”", "Deleted", "Edited"),
        ),
        (
            give(BASE, 9, "Staff"),
            give(BASE, 9, "Staff", False),
            ("An answer's codes", "Staff", "not Staff"),
        ),
        (
            give(BASE, 0, "Staff", None),
            give(BASE, 0, "Staff", False),
            ("An answer's codes", "Not decided", "No code"),
        ),
    ],
)
def test_a_conflict_is_described_and_goes_to_the_side_chosen(ours, theirs, said):
    (conflict,) = merge(BASE, ours, theirs)[1]
    assert (conflict.about, conflict.ours, conflict.theirs) == said
    assert merge(BASE, ours, theirs, "ours")[0] == ours
    assert merge(BASE, ours, theirs, {conflict.key: "theirs"})[0] == theirs


def test_a_code_in_use_is_not_deleted_unasked_nor_mistaken_for_one_added_in_its_place():
    ours, theirs = BASE.without("Speed").with_code("Fresh"), give(BASE, 9, "Speed")
    merged, conflicts = merge(BASE, ours, theirs)
    assert (merged.given("Speed"), merged.given("Fresh"), len(conflicts)) == ({KEYS[9]}, set(), 1)


def test_a_list_of_names_blanks_nothing():
    ours = replace(BASE.with_code("Price", group="Money", description="Fees"), multiple=False)
    assert ours.merged(Codebook(["price", "Speed", "New"])) == ours.with_code("New")


def test_two_coders_with_one_code_an_answer():
    start = Codebook(["a", "b"], multiple=False)
    ours = give(give(give(start.with_code("c"), 0, "a"), 1, "a"), 2, "c")
    theirs = give(give(give(start.with_code("d"), 0, "a"), 2, "d"), 3, "b")
    theirs = theirs.decide(answer_keys(TEXTS)[1], {"b": True})  # made with no id column
    listed = ours.conflicts(theirs, TEXTS)
    assert sorted(listed[["text", "ours", "theirs"]].to_numpy().tolist()) == [
        ["answer 1", "a", "b"],
        ["answer 2", "c", "d"],
    ]
    with pytest.warns(UserWarning, match="conflict in 2 places"):
        kept = ours.merged(theirs)
    for book, codes in (kept, "aacb"), (ours.merged(theirs, prefer="theirs"), "abdb"):
        assert book.assign(TEXTS[:4], ids=range(4)).documents["code"].tolist() == list(codes)


@pytest.mark.parametrize("seed", range(60))
def test_random_work_merges_alike_from_either_side(seed):
    rng = np.random.default_rng(seed)

    def worked(book, who):
        for step in range(6):
            name, other = map(str, rng.choice(book.names, 2))
            book = [
                give(book, rng.integers(6), name, rng.choice([True, False, None])),
                give(book, rng.integers(6), name),
                book.with_code(f"{who}{step}"),
                book.with_code(name, f"{who}{step}"),
                book.renamed(name, f"{who}{step}"),
                book.without(name) if len(book.codes) > 1 else book,
                book.combine([name], other),
            ][rng.choice(7, p=[0.3, 0.3, 0.1, 0.1, 0.1, 0.05, 0.05])]
        return book

    base = replace(BASE, multiple=bool(seed % 2))
    ours, theirs = worked(base, "x"), worked(base, "y")
    assert merge(base, ours, base) == merge(base, base, ours) == (ours, [])
    one, conflicts = merge(base, ours, theirs, "ours")
    other, mirrored = merge(base, theirs, ours, "theirs")
    assert (set(one.codes), one.decisions) == (set(other.codes), other.decisions)
    assert {each.key for each in conflicts} == {each.key for each in mirrored}


def test_bad_input_is_explained():
    with pytest.raises(ValueError, match="prefer"):
        BASE.merged(BASE, prefer="mine")
    with pytest.raises(TypeError, match=r"Codebook\.read"):
        BASE.merged([Code("a")])
