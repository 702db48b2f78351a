import pytest

from termlens.engine.quoting import quote


def masked(text, language="en", common=()):
    return quote(text, 0, len(text), "", language, common.__contains__).text


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Sarah Okonkwo was kind", "[name] was kind"),
        ("I saw Dr. Patel and Mrs O'Brien.", "I saw Dr. [name] and Mrs [name]."),
        ("my name is zbigniew and I am cross", "my name is [name] and I am cross"),
        ("thanks to jennifer at the desk", "thanks to [name] at the desk"),
        ("Your agent Tamika hung up", "Your agent [name] hung up"),
        ("Oluwaseun Adeyemi never rang", "[name] never rang"),
        ("Mark was rude, so I asked for Bill", "[name] was rude, so I asked for [name]"),
        ("Ask John Q. Lindqvist or Anna van Dijk", "Ask [name] or [name]"),
        ("It was Kevin's fault", "It was [name]'s fault"),
        ("JOHN KOWALSKI LIED TO ME", "[name] LIED TO ME"),
        ("@shop me and @jdoe77 waited", "me and [name] waited"),
        ("Sent to 12 Elm Street, Springfield, IL 62704 twice", "Sent to [address] twice"),
        ("I live at 4500 N. Lake Shore Drive Apt 3B now", "I live at [address] now"),
        ("left at 221b baker st again", "left at [address] again"),
        ("Write to PO Box 1234 or SW1A 1AA", "Write to [address] or [address]"),
        ("fish &amp; chips", "fish & chips"),
    ],
)
def test_names_and_addresses_are_masked(text, wanted):
    assert masked(text) == wanted


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        ("de", "Frau Müller wohnt Hauptstraße 5, 10115 Berlin", "Frau [name] wohnt [address]"),
        ("fr", "Mme Dupont habite 12 rue de la Paix", "Mme [name] habite [address]"),
        ("es", "Carlos vive en Calle Mayor 14", "[name] vive en [address]"),
    ],
)
def test_other_languages_are_masked(language, text, wanted):
    assert masked(text, language) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "Will you fix my bill? Hope so. Mark my words.",
        "A 2 hour drive from San Francisco to Chicago, then 3 miles down the road",
        "I spoke to Citibank and Customer Service on Monday",
        "I miss Boston. The manager said no.",
    ],
)
def test_everyday_words_places_and_brands_stay(text):
    assert masked(text, common={"citibank"}) == text


def test_a_quote_is_cut_between_sentences():
    wanted = "Then Dr. Who kept the parcel for three whole weeks without a word."
    text = f"{'It began well. ' * 20}{wanted}{' It ended badly.' * 20}"
    start = text.index("kept")
    found = quote(text, start, text.index(" a word"), "")
    assert found.text == wanted.replace("Who", "[name]")
    short = quote(text, start, start + 4, "").text
    assert (short[:8], short[-6:]) == ("It began", "badly.")
