import pytest

from termlens import Corpus
from termlens.text.detection import OTHER, detect_language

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
    assert detect_language(Corpus(texts, language)) is None
    assert detect_language(Corpus(texts, "de" if language == "en" else "en")) == language


@pytest.mark.parametrize(
    "texts",
    [
        [],
        [None, "12", ":)"],
        ["price", "no", "n/a", "die", "war", "pain", "men", "ok", "fast delivery", "café"],
        ["no"] * 50 + ["na", "si", "price", "la", "so so", "me", "a lot"],
        ["Los Angeles", "Las Vegas", "El Paso", "Boston", "Denver", "New York", "San Diego"],
        ["hat", "war", "die", "good", "bad", "man", "also good", "was bad"],
        [SENTENCES["en"]] * 3 + [SENTENCES["es"]],
    ],
)
def test_doubt_raises_no_alarm(texts):
    assert detect_language(Corpus(texts)) is None


@pytest.mark.parametrize(
    "text",
    [
        "Paczka przyszła późno i nie dostałem żadnej odpowiedzi, więc proszę o zwrot pieniędzy.",
        "Το δέμα ήρθε αργά και δεν πήρα καμία απάντηση.",
    ],
)
def test_a_language_that_is_not_built_in(text):
    assert detect_language(Corpus([text])) == OTHER


@pytest.mark.parametrize("rows", [20, None])
@pytest.mark.parametrize(
    ("name", "language"),
    [("german_tweets", "de"), ("french_tweets", "fr"), ("spanish_tweets", "es"), ("wine", None)],
)
def test_real_text(data, name, language, rows):
    assert detect_language(Corpus(data(name)["text"][:rows])) == language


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
    assert detect_language(Corpus([text])) == OTHER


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
    assert detect_language(Corpus([text])) is None
