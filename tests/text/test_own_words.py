"""What is left out of the token stream, or repaired on the way in."""

from hashlib import blake2b

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termlens import Codebook, Corpus, Vectorizer, answer_keys, score_sentiment
from termlens.engine.quoting import quote
from termlens.text.languages import LANGUAGES
from termlens.text.tokens import SENTENCE

DAMAGE = ["don", "t", "the", " ", "\n", "’", "â€™", "Õ", "Ã", "©", "\ufffd", "\x92", "?", "&amp;",
          "_x000D_", "ðŸ˜¡"]  # fmt: skip


def words(text, language="en"):
    corpus = Corpus([text], language)
    return " ".join(corpus.words[corpus.words_at(slice(None))])


def written(corpus):
    """Each token, cut from its text by its character offsets."""
    every = np.arange(len(corpus.ids))
    places = zip(corpus.rows_of(every), *corpus.spans(every, every), strict=True)
    return [corpus.text(row)[start:end] for row, start, end in places]


def terms(*texts, **options):
    return set(Vectorizer(**options).fit(texts).terms_["term"])


NON_ANSWERS = ["none", " N/A ", "n.a.", "No comment.", "NO IDEA!",
               "I don’t know", "No, thanks", "Nothing at all", "None at this time, thank you",
               "I have no further comments", "nothing to add",
               "Nothing I can think of", "Sorry, not sure", "Nope. Nothing else.",
               "idk"]  # fmt: skip
ANSWERS = ["Nothing works", "No complaints", "No problems", "Nothing special", "Thanks",
           "No answer", "Not sure it fits", "None of it arrived", "No thanks to you",
           "Nothing 😡", "no good", "Nothing yet arrived"]  # fmt: skip


def test_non_answers_are_empty_documents():
    corpus = Corpus([*NON_ANSWERS, *ANSWERS, None])
    expected = [True] * len(NON_ANSWERS) + [False] * (len(ANSWERS) + 1)
    assert corpus.is_non_answer.tolist() == expected
    assert (corpus.n_tokens == 0).tolist() == [*expected[:-1], True]
    assert np.isnan(score_sentiment(NON_ANSWERS).scores).all()
    assert corpus.take([20, 0]).is_non_answer.tolist() == [False, True]


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_finds_its_own_list(language):
    entries = Corpus([], language).non_answers
    assert len(entries) > 10
    assert Corpus([entry.capitalize() + "." for entry in entries], language).is_non_answer.all()


def test_the_list_can_be_replaced_or_emptied():
    texts = ["none", "Pass, thanks", "pass me by"]
    assert Corpus(texts, non_answers=["pass"]).is_non_answer.tolist() == [False, True, False]
    assert not Corpus(texts, non_answers=None).is_non_answer.any()
    with pytest.raises(TypeError, match="non_answers is 'none'; give a list"):
        Corpus(texts, non_answers="none")


def test_a_hand_code_on_a_non_answer_still_counts():
    texts = ["don't know", "price", "none"]
    book = Codebook({"Price": "price", "Unsure": ""})
    coded = book.decide(answer_keys(texts)[:1], {"Unsure": True}).assign(texts)
    assert coded.indicators["Unsure"].tolist() == [1, 0, 0]
    assert coded.summary()["answers"].tolist() == [1, 1, 0]


def test_keys_are_made_from_the_text_as_written():
    texts = ["donâ€™t", "ok\n> quoted", "None", "the end of the\nline"]
    assert answer_keys(texts) == [blake2b(t.encode(), digest_size=8).hexdigest() for t in texts]


ASIDES = [
    "\n\nOn Mon, 3 Mar 2025, Support wrote:\n> We are glad\n>\n>> you love it",
    "\r\n\r\nOn Tue, Apr 1, 2025 at 9:14 AM Help <h@example.org>\r\nwrote:\r\n\r\n> Great news",
    "\n\nOn 3 March 2025, Acme Support wrote:\nWe are happy to help.",
    " On Mon, Mar 3, 2025 at 10:02 AM Support <s@example.org> wrote: > Glad you love it!",
    "<br><br>On 3/3/25, Sam wrote:<br>&gt; Lovely news",
    "<blockquote>Lovely news</blockquote>",
    "\n> Lovely news\n> for you",
    "\n\nAm 03.03.2025 um 10:00 schrieb Support:\n> Vielen Dank",
    "\n\nLe 3 mars 2025, Support a écrit :\nMerci",
    "\n\n-----Original Message-----\nFrom: Sam\nIt is great.",
    " -----Original Message----- From: Sam Sent: Monday It is great.",
    "\n\n---------- Forwarded message ---------\nGreat",
    "\n\nBegin forwarded message:\n\nGreat",
    "\n________________________________\nFrom: Support\nSent: Monday\nTo: Jo\n\nWe are delighted!",
    "_x000D_\n_x000D_\nFrom: Support <s@example.org>_x000D_\nTo: Jo_x000D_\n_x000D_\nIt is great",
    "\n\nBest wishes,\nSam\nCustomer Success Champion | Award-winning care",
    "\nKind regards\n\nDr. Ana de Souza\nHead of Happiness\n+44 20 7946 0958\nWe love to help!",
    "\n\nThanks,\nJo",
    "\n\nMany thanks\nJo Bloggs",
    "\nCheers,\nJo",
    "\n\nAll the best,\nJo\nExcellence Team",
    "\n\nWarm regards,",
    "\nThanks\nSam",
    '\n\nKind regards,\nsam\n\n"It is never too late"',
    "\n\n2025-03-03 10:00 GMT+01:00 Support <s@example.org>:\n> lovely",
    "\n\nAcme Ltd accepts no liability for any virus sent with this email.",
    " Best regards, Jo Bloggs",
    "\n-- \nJo Bloggs\nWinner, Best Service 2024",
    "\n\nJo Bloggs\nCustomer Success Manager | Award-winning care\nTel: 020 7946 0958",
    "\n\nSent from my iPhone",
    " Sent from my Samsung Galaxy smartphone.",
    "\n\nThis e-mail is confidential. If you received it in error, delete it.",
    " This message and any attachments are confidential and may be privileged.",
    "\n\nCONFIDENTIALITY NOTICE: Misuse is unlawful.\n\nWe accept no liability for viruses.",
    "\n\nDISCLAIMER: The information in this email is intended only for the named person.",
    "\n\nIMPORTANT: This email and any files transmitted with it\nare confidential. Misuse is bad.",
    "\n\nIf you are not the intended recipient, destroy it.",
    "\n\nRegards,\nJo\nAcme\n\nThis email is confidential.\n\nOn 1 May 2025, Al wrote:\n> Super",
]


@pytest.mark.parametrize("aside", ASIDES)
def test_asides_are_left_out(aside):
    corpus = Corpus(["Café first", "Still brökén." + aside, "last"])
    assert written(corpus) == ["Café", "first", "Still", "brökén", "last"]
    assert corpus.take([2, 1]).left_out(1) == corpus.left_out(1) != []


def test_the_writers_words_between_and_after_asides_stay():
    text = (
        "On 1 May 2025, Al wrote:\n> Fixed?\nNot yet\n> Happy?\nAngry\n\nRegards,\nJo\n\nPS hurry"
    )
    corpus = Corpus([text])
    assert written(corpus) == ["Not", "yet", "Angry", "PS", "hurry"]
    assert (corpus.marks & SENTENCE != 0).tolist() == [False, True, True, False, True]


@pytest.mark.parametrize(
    "text",
    [
        "Pros:\n> fast\n> cheap",
        "Slow.\n> 5 days to ship",
        "Awful\n>:(",
        "> all of it is quoted",
        "On 3 May 2024 I wrote:\nplease refund me. Nobody did.",
        "Late.\nOn Monday the manager wrote:\nsorry. Not good enough.",
        "Bad trip\nFrom: London\nTo: Paris\nDate: 3 May\nLost bags",
        "Quick.\n\nThanks\nGreat service",
        "Fine.\nThanks,\nbut the app is still broken",
        "Nice.\nDisclaimer: I got this free.",
        "Wrong. This email was intended for someone else, and it was confidential.",
        "Good fit\n--\nterrible zip and awful seams",
        "With regards to the fee, it is unfair.\nRegards to the chef, who was great",
        "Late. Sent from my local depot to the wrong house.",
        "Likes\n\nGreat Staff\nClean Rooms\nGood Food",
    ],
)
def test_ordinary_text_is_kept_whole(text):
    assert Corpus([text]).left_out(0) == []


@pytest.mark.parametrize(
    "garbled, repaired",
    [
        *((f"don{mark}t", "don't") for mark in
          ["â€™", "‚Äô", "\ufffd", "\x92", "ï¿½", "Ã¢â‚¬â„¢", "?", "â€", "&#39;", "&amp;apos;"]),
        ("itâ€™s", "it's"), ("it\ufffds", "it's"), ("cafÃ©", "café"), ("schÃ¶n", "schön"),
        ("caf√©", "café"), ("Ð¿Ð»Ð¾Ñ…Ð¾", "плохо"), ("ðŸ˜¡", "😡"), ("voilÃ", "voilà"),
        ("NÃO", "não"), ("IRMÃ", "irmã"), ("ação", "ação"), ("Société", "société"), ("Рё", "рё"),
    ],
)  # fmt: skip
def test_garbled_words_are_repaired_and_found_where_they_were_written(garbled, repaired):
    text = f"â€œone â€” {garbled} two_x000D_\nthree &amp; fourâ€\x9d"
    assert words(text) == f"one {repaired} two three four"
    assert written(Corpus(["x", text])) == ["x", "one", garbled, "two", "three", "four"]


@pytest.mark.parametrize("ending", ["\n", "\r\n", " \n", "_x000D_\n"])
@pytest.mark.parametrize(
    "text, wrapped",
    [
        ("None|Great job", False),
        ("no|great service", False),
        ("Not really|friendly staff", False),
        ("Nothing I can think of|Great job", False),
        ("slow app|high fees", False),
        ("- the queue at the front desk was not short|- good food", False),
        ("1. No parking anywhere near the hotel|2. Great food", False),
        ("There were no problems with the delivery|Great price as well", False),
        ("The staff were not|helpful at all", True),
        ("i would not|recommend it", True),
        ("I don't|like it", True),
        ("We had terrible customer|service there", True),
        ("We waited an hour for the|London train", True),
        ("after two hours of waiting we finally reached customer|service and gave up", True),
        ("WE WAITED FOR TWO HOURS AT THE DESK AND THE STAFF THERE WERE NOT|HELPFUL", True),
    ],
)
def test_a_line_break_ends_a_sentence_unless_the_line_was_wrapped(text, wrapped, ending):
    corpus = Corpus(["other\n", text.replace("|", ending), "text"])
    last = Corpus([text.split("|")[0]], non_answers=None).n_tokens[0]
    assert (corpus.marks[last] & SENTENCE == 0) == wrapped
    assert written(corpus) == corpus.spellings[corpus.ids].tolist()


@pytest.mark.parametrize("bridge", [False, True])
@pytest.mark.parametrize("gap", ["; ", "\n", "\r", "\n- ", " • ", " | ", " - ", " * ", "<li>"])
def test_pairs_stay_inside_an_item(gap, bridge):
    found = terms(f"slow app{gap}high fees", ngrams=2, bridge_stop_words=bridge)
    assert {term for term in found if " " in term} == {"slow app", "high fees"}


def test_acronyms_are_terms_but_pronouns_and_shouting_are_not():
    texts = ["The IT desk lost it", "IT", "US IT staff told us", "in the OR", "FIX IT NOW",
             "I LOVE IT", "they IGNORED US", "it is SO good, big OR small"]  # fmt: skip
    counts = Vectorizer().fit(texts).terms_.set_index("term")["count"]
    assert counts[["IT", "US", "OR"]].tolist() == [3, 1, 1]
    assert not {"it", "us", "SO", "so"} & set(counts.index)


def test_word_lists_reach_acronyms():
    texts = ["The IT desk lost it", "Ask IT, or information technology"]
    assert "IT" not in terms(*texts, extra_stop_words=["IT"])
    assert {"it desk", "IT"} <= terms(*texts, phrases=["it desk"])
    for recodes, term, count in (
        ({"IT": "tech"}, "tech", 2),
        ({"information technology": "IT"}, "IT", 3),
    ):
        assert (
            Vectorizer(recodes=recodes).fit(texts).terms_.set_index("term")["count"][term] == count
        )
    fitted = Vectorizer(stemming="combine").fit(texts)
    assert fitted.to_frame(["it is IT", "it"])["IT"].tolist() == [1, 0]


@pytest.mark.parametrize(
    "language, one, other",
    [("ar", "شكراً", "شكرا"), ("ar", "جـدا", "جدا"), ("ar", "أفضل", "افضل"), ("he", "שָׁלוֹם", "שלום"),
     ("tr", "KIRIK", "kırık"), ("tr", "Işık", "ışık"), ("tr", "İYİ", "iyi")],
)  # fmt: skip
def test_optional_marks_and_turkish_capitals_make_one_word(language, one, other):
    assert words(one, language) == words(other, language) == other


@pytest.mark.parametrize(
    "link",
    ["https://example.org/u?email=zebra%40example.org", "http://example.org/u/zebra",
     "www.example.org/?to=zebra@example.org", "shop.example.de/reset/zebra",
     "example.com?token=zebra",
     "example.xyz/a?id=zebra", "mailto:zebra%40example.org", "zebra%2540example%2Eorg",
     "https://example.org/?a=1&amp;user=zebra", "https://example.org/?u[id]=zebra",
     "https://zebra:pw@example.org", "https://example.org/#zebra", "ftp://example.org/zebra"],
)  # fmt: skip
def test_nothing_inside_a_link_is_a_term_or_is_quoted(link):
    text = f"Awful, see {link} today"
    assert terms(text) <= {"awful", "see", "today", "mailto"}
    assert "/zebra" in link or "zebra" not in str(terms(text, keep_links=True))
    found = quote(text, 0, 5, "")
    assert "zebra" not in found.after
    assert found.after.endswith(" today")


@given(st.lists(st.sampled_from(DAMAGE), max_size=12))
def test_words_stay_aligned_after_any_damage(pieces):
    corpus = Corpus(["".join(pieces) + " end"], non_answers=None)
    assert written(corpus)[-1] == "end"


def test_real_reviews_lose_no_text(data):
    corpus = Corpus(data("clothing_reviews")["text"])
    assert not any(map(corpus.left_out, range(len(corpus))))
