import numpy as np
import pytest

from termlens import Corpus, Vectorizer, suggest_phrases, suggest_spellings
from termlens.text.column_language import column_languages
from tests.text.short_reviews import REVIEWS

SENTENCES = {
    "da": "Jeg fik ikke noget svar af dem, og nu ved jeg ikke hvad der sker efter mit køb hos jer.",
    "de": "Die Lieferung war spät und ich habe von der Firma auch keine Antwort auf die Frage.",
    "en": "The parcel was late and they did not tell me what had happened to it or to my money.",
    "es": "El paquete llegó tarde y no me dijeron lo que pasó con los productos, pero es muy caro.",
    "fr": "Le colis est arrivé en retard et je ne sais pas ce qui se passe avec les produits.",
    "it": "Il pacco è arrivato tardi e non mi hanno detto che cosa è successo con gli articoli.",
    "nl": "Het pakket was te laat en ik heb van het bedrijf ook geen antwoord op mijn vraag.",
    "no": "Jeg fikk ikke noe svar av dem, og nå vet jeg ikke hva som skjer med meg etter kjøpet.",
    "pt": "A encomenda chegou tarde e eu não sei o que foi feito com os produtos da minha loja.",
    "ro": "Coletul a ajuns târziu și nu mi s-a spus ce este cu produsele pe care le-am cerut.",
    "ru": "Посылка пришла поздно, и я не знаю, что с ней было, но они мне не ответили на это.",
    "sv": "Paketet kom sent och jag har inte fått något svar från dem om vad som är fel med det.",
}


@pytest.mark.parametrize("language", SENTENCES)
def test_each_language_is_told_from_english(language):
    texts = [SENTENCES[language]]
    assert column_languages(texts) == [language]
    for usual in (language, "de", "en"):
        assert Corpus(texts, usual).languages.tolist() == [language]


@pytest.mark.parametrize(
    "texts",
    [
        [],
        [None, "12", ":)"],
        ["price", "no", "n/a", "die", "war", "pain", "men", "ok", "fast delivery", "café"],
        ["no"] * 50 + ["na", "si", "price", "la", "so so", "me", "a lot"],
        ["Los Angeles", "Las Vegas", "El Paso", "Boston", "Denver", "New York", "San Diego"],
        ["hat", "war", "die", "good", "bad", "man", "also good", "was bad"],
        ["iPhotos", "OS X", "w1 w2 w3", "pizza", "tiramisu", "lasagna"],
        REVIEWS["en"],
    ],
)
def test_doubt_raises_no_alarm(texts):
    assert column_languages(texts) == ["en"]
    assert not Corpus(texts).parts


@pytest.mark.parametrize(
    "text",
    [
        "Paczka przyszła późno i nie dostałem żadnej odpowiedzi, więc proszę o zwrot pieniędzy.",
        "Το δέμα ήρθε αργά και δεν πήρα καμία απάντηση.",
    ],
)
def test_a_language_that_is_not_built_in(text):
    assert column_languages([text]) == ["pl" if text.startswith("P") else "el"]


@pytest.mark.parametrize("rows", [20, None])
@pytest.mark.parametrize(
    ("name", "language"),
    [("german_tweets", "de"), ("french_tweets", "fr"), ("spanish_tweets", "es"), ("wine", "en")],
)
def test_real_text(data, name, language, rows):
    assert column_languages(data(name)["text"][:rows]) == [language]


@pytest.mark.parametrize(
    "text",
    [
        "Paket saya datang terlambat dan penjual tidak pernah membalas pesan. Barangnya rusak, "
        "kemasannya basah, dan ukurannya terlalu kecil sehingga saya minta uang dikembalikan "
        "secepatnya karena sudah menunggu hampir tiga minggu.",
        "Mzigo wangu ulichelewa sana na muuzaji hakujibu ujumbe wowote. Bidhaa ilikuwa "
        "imeharibika, sanduku lilikuwa limelowa, kwa hivyo nataka kurudishiwa pesa zangu haraka "
        "maana nimesubiri wiki tatu nzima.",
    ],
)
def test_a_language_with_no_accents_is_not_taken_for_english(text):
    assert column_languages([text]) in (["ms"], ["und"])


@pytest.mark.parametrize(
    "text",
    [
        "stainless steel kitchen knife block, wooden handle, dishwasher safe. pump leaking, "
        "replaced gasket, tested pressure, unit running. customer called, refund issued, ticket "
        "closed, courier late",
        "cust called re acct bal, xfer failed, adv retry tmrw. cust upset, escalated supv, refund "
        "reqd, card decl, addr updated, email sent, callback sched, stmt missing, pymt posted",
    ],
)
def test_english_with_no_small_words_is_english(text):
    assert column_languages([text]) == ["en"]


@pytest.mark.parametrize("language", REVIEWS)
def test_short_reviews(language):
    texts, code = REVIEWS[language], "ms" if language == "id" else language
    assert column_languages(texts) == [code]
    assert not Corpus(texts, language).parts
    assert (Corpus(texts, "en").languages == code).mean() >= 0.8


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("Preis Qualität Lieferung Service Freundlichkeit Auswahl Beratung", "de"),
        ("Prix Qualité Accueil Livraison Choix Rapidité", "fr"),
        ("precio calidad servicio rapidez atención limpieza", "es"),
    ],
)
def test_answers_of_one_word_are_read_together(words, language):
    assert column_languages(words.split()) == [language]


def test_answers_too_short_to_tell_take_the_columns_language():
    assert set(Corpus(["ok", "Super", "Top Service", "10/10", None], "de").languages) == {"de"}


@pytest.mark.parametrize(
    "name", ["airline_tweets", "aspects", "clothing_reviews", "complaints", "tweeteval", "wine"]
)
def test_english_rows_are_not_mistaken(data, name):
    assert (Corpus(data(name)["text"]).languages != "en").mean() < 0.001


MIXED = [
    *(text for texts in REVIEWS.values() for text in texts),
    "Keine Angabe, kein Kommentar",
    "Qu'est-ce que c'est que l'hôtel ? Dites-le-moi.",
    "wifi很好, e-mail-很快 https://example.com/商品 3天",
    None,
]


@pytest.mark.parametrize("usual", ["en", "fr", "zh"])
def test_a_row_is_read_alike_among_any_others(usual):
    def read(corpus):
        words = np.split(corpus.spellings[corpus.ids], corpus.offsets[1:-1])
        return list(zip(corpus.languages, map(list, words), strict=True))

    whole = read(Corpus(MIXED, usual))
    for rows in np.array_split(np.random.default_rng(0).permutation(len(MIXED)), 9):
        assert read(Corpus([MIXED[row] for row in rows], usual)) == [whole[row] for row in rows]


@pytest.mark.parametrize("usual", ["en", "fr", "it", "ja"])
def test_tokens_of_a_mixed_column_lie_where_they_were_written(usual):
    corpus = Corpus(MIXED, usual)
    rows = np.random.default_rng(1).permutation(len(MIXED))
    part, spans = corpus.take(rows), corpus.token_spans(rows)
    owners = np.repeat(rows, np.diff(part.offsets))
    cut = [MIXED[row][start:end] for row, start, end in zip(owners, *spans, strict=True)]
    assert cut == part.spellings[part.ids].tolist()


def terms(texts, **options):
    return set(Vectorizer(**options).fit(texts).get_feature_names_out())


def test_stop_words_are_those_of_each_row():
    german, french = "Das war auch die beste Lieferung", "C'est que l'hôtel est propre"
    assert terms([german, french]) == {"beste", "lieferung", "hôtel", "propre"}
    assert {"war", "die"} <= terms([german, "They die in the war"])
    assert "auch" in terms([german], stop_words=None) & terms([german], stop_words=["das"])


@pytest.mark.parametrize(
    ("language", "some", "stopped"),
    [
        ("zh", {"房间", "服务", "早餐"}, "的"),
        ("ja", {"部屋", "スタッフ", "配送"}, "が"),
        ("th", {"สะอาด", "พนักงาน", "อาหาร"}, "และ"),
    ],
)
def test_scripts_without_spaces_are_segmented(language, some, stopped):
    for stated in (language, "en"):
        found = terms(REVIEWS[language], language=stated)
        assert some <= found
        assert stopped not in found


def test_a_thai_vowel_stays_whole():
    assert terms(["น้ำ"], language="th") == {"น้ำ"}


def test_any_language_code_is_accepted():
    assert terms(["mzigo wangu"], language="sw", stemming="combine") == {"mzigo", "wangu"}


def test_suggestions_skip_other_languages_stop_words_and_spellings():
    english = ["They have not received the parcel"] * 40
    corpus = Corpus([*english, *["Le prix de la chambre est trop élevé http http"] * 5])
    phrases = set(suggest_phrases(corpus)["phrase"])
    assert "prix de la chambre" in phrases
    assert not phrases & {"de la", "la chambre", "http http"}
    assert suggest_spellings(Corpus([*english, "Ya tengo la parcela que compré ayer"])).empty
