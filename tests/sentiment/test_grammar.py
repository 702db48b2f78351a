"""The rules that a language turns on with its data, and the notation of that data."""

import random
import subprocess
import sys

import numpy as np
import pytest

from termlens import Corpus, Lexicon, score_sentiment
from termlens.sentiment.built_ins import BUILT_IN
from termlens.sentiment.grammar import Grammar
from termlens.sentiment.notation import spelled
from termlens.sentiment.wordlists import cue_lists, read_values

GRAMMAR = Grammar(inflections={"A": {"o": "a os", "ico": "ica -"}}, sets={"be": "is, (was|were)"})


def phrases(text, language, lexicon=None, **options):
    """Each phrase's term, and whether it is positive."""
    found = score_sentiment(Corpus([text], language), lexicon, **options).phrases
    return {term: score > 0 for term, score in zip(found["term"], found["score"], strict=True)}


@pytest.mark.parametrize(
    ("pattern", "forms"),
    [
        ("a, b\n c", ["a", "b", "c"]),
        ("(very|) good", ["very good", "good"]),
        (
            "<be> (o(k|kay))",
            [f"{be} {ok}" for be in ("is", "was", "were") for ok in ("ok", "okay")],
        ),
        (
            "muy (malo|rico)/A",
            ["muy malo", "muy mala", "muy malos", "muy rico", "muy rica", "muy r"],
        ),
        ("10/10", ["10/10"]),
    ],
)
def test_a_pattern_stands_for_its_forms(pattern, forms):
    assert sorted(spelled(pattern, GRAMMAR)) == sorted(forms)


@pytest.mark.parametrize("pattern", ["(a|b", "a|b", "<have> it", "malo/B", "mal/A"])
def test_a_bad_pattern_is_named(pattern):
    with pytest.raises(ValueError, match=r"'(\(?a\|b|<have> it|malo?)'"):
        spelled(pattern, GRAMMAR)


def test_a_written_form_wins_over_an_inflected_one(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("# A comment\n0: lieber\n50: lieb/A,\n    loben/V\n", "utf-8")
    values, verbs = read_values([path], "de")
    assert (values["lieber"], values["liebes"], values["lobt"]) == (0, 50, 50)
    assert "lobt" in verbs
    assert "liebes" not in verbs


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Das gefällt mir nicht", {"gefällt": False}),
        ("de", "Das gefällt mir aber nicht", {"gefällt": False}),
        ("de", "Er stört uns nie", {"stört": True}),
        ("de", "Bequem ist das Sofa nicht", {"bequem": False}),
        ("de", "Der Idiot kommt nicht", {"idiot": False, "nicht": False}),
        ("de", "Es schmeckt nicht furchtbar", {"schmeckt": True, "furchtbar": True}),
        ("de", "Ich glaube nicht, dass das sinnvoll ist", {"sinnvoll": False}),
        ("de", "Ich mag es und er nicht", {"mag": True, "nicht": False}),
        ("de", "Sie stürzt jeden Abend ab", {"abstürzt": False}),
        ("de", "Sie stuerzt nie ab", {"abstürzt": True}),
        ("de", "Wir reisen auf jeden Fall ab", {}),
        ("de", "Ein Getriebeschaden", {"schaden": False}),
        ("de", "Die Katastrophenfahrt", {"katastrophen": False}),
        ("de", "Die Fehlerbehebung", {}),
        ("de", "Er ist fahruntüchtig", {}),
        ("de", "Sie schicken die Bescheinigung an Müller", {}),
        ("de", "Ein Abenteuer mit Zigarette in der Werkstatt", {}),
        ("de", "Grossartig und schööön", {"großartig": True, "schön": True}),
        ("de", "Er ist schon da", {}),
        ("fr", "Je n'aime pas", {"aime": False}),
        ("fr", "J'aime pas", {"aime": False}),
        ("fr", "Ce n’est jamais propre", {"propre": False}),
        ("fr", "Je n'aime que lui", {"aime": True}),
        ("fr", "Je n'aime plus", {"aime": False}),
        ("fr", "C'est plus agréable", {"agréable": True}),
        ("fr", "Je suis decu", {"déçu": False}),
        ("fr", "Je suis deçu", {"déçu": False}),
        ("it", "Porzioni molto piccole", {"piccole": False}),
        ("it", "Non mi piace per niente", {"piace": False}),
        ("it", "Non è mai pulito", {"pulito": False}),
        ("it", "Un bagno pulitissimo", {"pulito": True}),
    ],
)
def test_what_is_found_and_which_way(language, text, expected):
    assert phrases(text, language) == expected


def test_a_superlative_form_strengthens_its_word():
    plain, raised = score_sentiment(["bequem", "superbequem"], "de").scores
    assert raised == pytest.approx(1.3 * plain)


def test_the_basic_rules_want_exact_spellings():
    assert phrases("Schoen, es stürzt ab, ein Getriebeschaden", "de", rules="basic") == {}


def test_the_users_words_follow_the_grammar():
    own = Lexicon({"ruckt": -40, "knörig": -50, "abraucht": -70, "für die füße": -60})
    assert phrases("Es ruckt nicht", "de", own) == {"ruckt": True}
    assert phrases("Ein knoerigeres Ding", "de", own) == {"knörig": False}
    assert phrases("Es raucht bald ab", "de", own) == {"abraucht": False}
    assert phrases("Fuer die Fuesse", "de", own) == {"für die füße": False}


@pytest.mark.parametrize("language", sorted(set(BUILT_IN.values()) - {"en"}))
def test_an_edit_equals_a_fresh_run_and_rows_are_independent(language):
    rng, lexicon = random.Random(0), Lexicon.builtin(language)
    scored = rng.sample(sorted(lexicon.sentiment), 60)
    scored += ["stürzt", "Getriebeschaden", "zu suess"]
    cues = [*cue_lists(language).values(), *cue_lists(language, "neighbours").values()]
    lists = [*filter(None, cues), *[scored] * 40, *[sorted(lexicon.negators), [",", "."]] * 10]
    texts = [
        " ".join(rng.choice(words) for words in rng.choices(lists, k=rng.randint(1, 7)))
        for _ in range(5000)
    ]
    corpus = Corpus(texts, language)
    before = score_sentiment(corpus).scores
    np.testing.assert_array_equal(before, score_sentiment(texts[::-1], language).scores[::-1])
    edited = lexicon.with_sentiment(dict.fromkeys([*scored[:20], "abstürzt", "zu süß"], 33))
    edited = edited.without([*scored[20:30], "schaden"])
    live = score_sentiment(corpus, edited).scores
    np.testing.assert_array_equal(live, score_sentiment(texts, edited).scores)


@pytest.mark.parametrize(
    ("language", "text", "good", "bad"),
    [
        ("de", "Die Betten waren bequem, die Handtücher aber schmutzig.", "bett", "handtuch"),
        ("fr", "Des chambres magnifiques avec une douche sale.", "chambre", "douche"),
    ],
)
def test_features_take_their_own_adjectives_in_any_number(language, text, good, bad):
    scores = score_sentiment([text], language)
    assert scores.about(good).scores[0] > 30
    assert scores.about(bad).scores[0] < -30


def test_german_features_are_its_nouns():
    texts = ["Heute war das Zimmer ganz toll.", "Wir fanden die blauen Betten eher schlecht."] * 5
    assert set(score_sentiment(texts, "de").features()["feature"]) >= {"zimmer", "betten"}
    assert "blauen" not in set(score_sentiment(texts, "de").features()["feature"])


def test_an_adjective_after_its_noun_is_no_feature_by_itself():
    texts = ["Je déteste la cuisine ouverte.", "La cuisine ouverte est magnifique."] * 5
    assert set(score_sentiment(texts, "fr").features()["feature"]) == {"cuisine", "cuisine ouverte"}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Keine Idee"),
        ("de", "Dazu kann ich nichts sagen."),
        ("fr", "J'sais pas"),
        ("es", "Nada que comentar"),
        ("it", "Non ne ho idea"),
        ("pt", "Não tenho sugestões"),
    ],
)
def test_non_answers_are_known_in_each_language(language, text):
    assert Corpus([text, f"{text} hotel"], language).is_non_answer.tolist() == [True, False]


def test_english_loads_no_other_language():
    code = """
import termlens
from termlens.sentiment import built_ins, grammar
termlens.score_sentiment(["a good room"]).features()
termlens.Lexicon({f"word{n}": 5 for n in range(900)})
print(built_ins.installed.cache_info().currsize, grammar.grammar_of.cache_info().currsize)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["2", "1"]
