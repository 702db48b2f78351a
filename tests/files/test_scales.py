import numpy as np
import pandas as pd
import pyreadstat
import pytest

from termlens import net_promoter, read_table
from termlens.tables.scales import read_scale
from termlens.tables.tick_boxes import split_answers
from termlens.tables.value_labels import apply_value_labels

NAN = np.nan
SCALES = """\
Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree
Disagree strongly|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Agree strongly
I strongly disagree|I tend to disagree|I tend to agree|I strongly agree
Very dissatisfied|Somewhat dissatisfied|Neither satisfied or dissatisfied|Somewhat satisfied|Very satisfied
Not at all satisfied|Slightly satisfied|Moderately satisfied|Very satisfied|Extremely satisfied
Not satisfied at all|Not very satisfied|Fairly satisfied|Very satisfied
Not at all likely|Not so likely|Somewhat likely|Very likely|Extremely likely
Very unlikely|Unlikely|Neutral|Likely|Very likely
Very unhelpful|Unhelpful|Neither helpful nor unhelpful|Helpful|Very helpful
Unimportant|Slightly important|Moderately important|Important|Very important
Not at all|A little|Somewhat|Very|Extremely
Definitely not|Probably not|Might or might not|Probably|Definitely
Poor|Fair|Good|Very good|Excellent
Terrible|Poor|Average|Good|Excellent
Very difficult|Difficult|OK|Easy|Very easy
Much worse|Somewhat worse|About the same|Somewhat better|Much better
Never|Rarely|Sometimes|Often|Very often|Always
Never|Once a year|Monthly|Weekly|Daily
Low|Medium|High|Very high
No|Maybe|Yes
Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll und ganz zu
Trifft gar nicht zu|Trifft nicht zu|Weder noch|Trifft zu|Trifft voll zu
sehr unzufrieden|unzufrieden|weniger zufrieden|zufrieden|sehr zufrieden
Mangelhaft|Ausreichend|Befriedigend|Gut|Sehr gut
Pas du tout d'accord|Plutôt pas d’accord|Ni d'accord ni pas d'accord|Plutôt d'accord|Tout à fait d'accord
Très insatisfait(e)|Insatisfait(e)|Neutre|Satisfait(e)|Très satisfait(e)
Jamais|Rarement|Parfois|Souvent|Toujours
Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Totalmente de acuerdo
Nada satisfecho/a|Poco satisfecho/a|Bastante satisfecho/a|Muy satisfecho/a
Muy malo|Malo|Regular|Bueno|Muy bueno
Per niente d'accordo|Poco d'accordo|Abbastanza d'accordo|Molto d'accordo
Discordo totalmente|Discordo|Não concordo nem discordo|Concordo|Concordo totalmente
Péssimo|Ruim|Regular|Bom|Ótimo
Helemaal mee oneens|Mee oneens|Neutraal|Mee eens|Helemaal mee eens
Mycket missnöjd|Ganska missnöjd|Varken nöjd eller missnöjd|Ganska nöjd|Mycket nöjd
Meget uenig|Uenig|Hverken enig eller uenig|Enig|Meget enig
Zdecydowanie się nie zgadzam|Raczej się nie zgadzam|Raczej się zgadzam|Zdecydowanie się zgadzam
strongly_disagree|disagree|neither|agree|strongly_agree
Definitely not|Probably not|Probably yes|Definitely yes
Not at all important|Not very important|Somewhat important|Very important|Essential
Never|Rarely (once a year)|Often (every week)
Molto insoddisfatto|Insoddisfatto|Né soddisfatto né insoddisfatto|Soddisfatto|Molto soddisfatto
Far below expectations|Below expectations|Meets expectations|Exceeds expectations
1 - Very dissatisfied|Dissatisfied|Neutral|Satisfied|5 - Very satisfied
Strongly disagree 1|2|3|4|Strongly agree 5
★☆☆|★★☆|★★★
1 Stern|2 Sterne|3 Sterne
1 star|2 stars|3 stars
1/5|2/5|3/5
1 - Poor|2 - Could be better|3 - Good
Bad (1)|Fine (2)|Good (3)""".splitlines()  # noqa: E501


@pytest.mark.parametrize("scale", SCALES)
def test_word_scales_have_their_order_however_the_rows_come(scale):
    labels = np.array(scale.split("|"))
    order = np.random.default_rng(0).permutation(len(labels))
    read = read_scale(pd.Series([*labels[order], labels[0].upper() + " ", "Don't know", None]))
    assert read.is_numeric
    np.testing.assert_array_equal(read.values, [*order + 1, 1, NAN, NAN])
    assert read.unanswered == {"Don't know": 1}


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["Neutral", "Agree", "Strongly agree"], [3, 4, 5]),
        (["Strongly disagree", "Neutral", "Agree", "Strongly agree"], [1, 3, 4, 5]),
        (["negative", "mixed", "positive", "very positive"], [-1, 0, 1, 2]),
        (["Ja", "nein"], [1, 0]),
        (["Not at all likely", *"159", "Extremely likely"], [0, 1, 5, 9, 10]),
        (["0 = Never", 7, "10.0", "98 - Refused", "n/a", " "], [0, 7, 10, NAN, NAN, NAN]),
        (pd.Categorical([10, 0, 9]), [10, 0, 9]),
        (pd.Categorical(["Gold", "Tin"], ["Tin", "Iron", "Gold", "Refused"], True), [3, 1]),
        (pd.Categorical(["1 week", "1 day"], ["1 day", "3 days", "1 week"], True), [3, 1]),
        (pd.Categorical(["Cold", "Hot", "1"], ["Cold", "1", "2", "Hot"], True), [0, 3, 1]),
    ],
)
def test_points(cells, values):
    np.testing.assert_array_equal(read_scale(pd.Series(cells)).values, values)


@pytest.mark.parametrize(
    "cells",
    [
        ["North", "South", "Neutral"],
        ["Rare", "Medium rare", "Medium", "Well"],
        ["Good", "Agree", "Often"],
        ["1 - Fees", "2 - Delays", "3 - Staff"],
        ["Good", "Poor", "Good value for money"],
        ["Shop 1", "Shop 2", "Shop 3"],
        ["12 months", "2 years"],
        ["18-29", "30-44", "45-60"],
        [[1], [2]],
    ],
)
def test_categories_are_no_scale(cells):
    assert not read_scale(pd.Series(cells)).is_numeric


RATINGS, AGES = list(range(11)) * 5, list(range(18, 80))


@pytest.mark.parametrize(
    ("answers", "codes"),
    [
        (RATINGS, [-99]),
        (RATINGS, [-9, -8, 77, 98, 99, 999, 9999]),
        ([1, 2, 3, 4, 5] * 9, [-1, 8, 9, 99]),
        ([-2, -1, 0, 1, 2], [-9, 99]),
        ([0, 1], [-99, 99]),
        ([*AGES, 88, 99, 99], [-9, -9, 999]),
        ([*range(0, 101, 5), 99], [-99, 999]),
        ([1200.5 + 999 * n for n in range(30)] + [999], [-99, -99]),
        ([5, 10, 99, 99] * 20, []),
        ([9, 19, 29, 49, 99, 999] * 20, []),
        ([0, 99] * 20, []),
        ([4.99, 2.5, 7.25, 99] * 20, []),
        ([*range(18, 26), 99] * 9, []),
        ([*range(-12, 30)], []),
        ([250, 40, -99, -20, 13] * 20, []),
        ([1] * 50 + [2] * 30 + [3] * 9 + [4, 5, 9], []),
        ([-1, 1] * 20, []),
    ],
)
@pytest.mark.parametrize("kind", [float, str])
def test_codes_far_outside_are_missing_and_amounts_stay(answers, codes, kind):
    read = read_scale(pd.Series(answers + codes, name="q1").astype(kind))
    np.testing.assert_array_equal(read.values, answers + [NAN] * len(codes))
    assert sum(read.unanswered.values()) == len(codes)
    assert [note.split()[0] for note in read.notes] == [str(len(codes))] * bool(codes)


@pytest.mark.parametrize(
    ("labels", "ordinal", "values"),
    [
        ({1: "Poor", 2: "Passable enough", 3: "Good", 9: "Refused"}, False, [1, 2, 3, NAN]),
        ({1: "Very happy", 2: "Happy", 3: "Not happy", 9: "No answer"}, False, [3, 2, 1, NAN]),
        ({1: "Tin", 2: "Iron", 3: "Steel", 9: "Gold"}, True, [1, 2, 3, 4]),
        ({1: "Not at all", 7: "Completely", 9: "Don't know"}, False, [1, 2, 3, NAN]),
        ({n: str(n) for n in range(11)} | {0: "Never"}, False, [1, 2, 3, 9]),
        ({1: "Disagree", 2: "Not sure", 3: "Agree", 9: "Refused"}, False, [1, 2, 3, NAN]),
        ({1: "West", 2: "East", 3: "North", 9: "Abroad"}, False, [NAN] * 4),
    ],
)
def test_value_labels_keep_the_order_of_their_codes(labels, ordinal, values):
    column = apply_value_labels(pd.Series([1.0, 2, 3, 9]), labels, ordinal, print)
    np.testing.assert_array_equal(read_scale(column).values, values)


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_spss_and_stata_scales_arrive_in_order(tmp_path, suffix):
    words = ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"]
    codes = pd.DataFrame({"sat": [3, 5, 1, 9], "nps": [10, 6, 9, 99], "region": [2, 1, 3, 1]})
    labels = {
        "sat": dict(enumerate(words, 1)) | {9: "Refused"},
        "nps": {n: str(n) for n in range(10)} | {10: "Extremely likely", 99: "Don't know"},
        "region": {1: "West", 2: "East", 3: "North"},
    }
    write, path = getattr(pyreadstat, f"write_{suffix}"), tmp_path / f"survey.{suffix}"
    write(codes, str(path), variable_value_labels=labels)
    df = read_table(path)
    assert df.sat.cat.ordered and df.sat.cat.categories.tolist() == [*words, "Refused"]
    np.testing.assert_array_equal(read_scale(df.sat).values, [3, 5, 1, NAN])
    assert not df.region.cat.ordered and df.region.tolist() == ["East", "West", "North", "West"]
    found = net_promoter(df.nps)
    assert found.score == pytest.approx(100 / 3) and found.notes[0].startswith("1 row has")


@pytest.mark.parametrize(
    ("cells", "answers"),
    [
        (["1,2", "2,10"], "1|2|10"),
        (["1, 3", 2, "3"], "1|2|3"),
        (["Price; Speed", "Price", "Speed;Staff;", None], "Price|Speed|Staff"),
        (["Price, Speed", "Price", "Speed", "Staff"], "Price|Speed|Staff"),
        (["A, B", "A, C", "B, C", "B, D"], "A|B|C|D"),
        (["App|Web", "Web"], "App|Web"),
        (["Tea, Food (hot, cold)", "Tea", "Food (hot, cold)"], "Tea|Food (hot, cold)"),
        (["Acme, Inc., Bolt", "Acme, Inc.", "Bolt"], "Acme, Inc.|Bolt"),
        (["Smith, John; Doe, Jane", "Doe, Jane"], "Smith, John|Doe, Jane"),
        ([["a", "b"], [], ["b"], None], "a|b"),
        (['["a", "b"]', '["c"]'], "a|b|c"),
    ],
)
def test_several_answers_are_split(cells, answers):
    _, found = split_answers(pd.Series(cells))
    assert {answer for cell in found for answer in cell} == set(answers.split("|"))


@pytest.mark.parametrize(
    "cells",
    [
        ["Smith, John", "Smith, Jane", "Doe, John", "Doe, Jane"],
        ["Equifax, Inc.", "Equifax", "Experian, Inc.", "Experian", "Bank of America, N.A."],
        ["Austin, Texas", "Dallas, Texas", "Texas", "New York, New York", "Reno, Nevada"],
        ["Yes, often", "Yes, sometimes", "No, never", "Yes", "No"],
        ["Payday loan", "Payday loan, title loan, or personal loan", "Mortgage"],
        ["$0 - $24,999", "$25,000 - $49,999", "1,200", "200", "1"],
        ["3,5", "4,5", "4", "5"],
        ["2,2", "1,7", "3,1"],
        ["Slow; never again", "Fine; thanks", "Good"],
    ],
)
def test_labels_with_a_separator_stay_whole(cells):
    assert split_answers(pd.Series(cells * 3)) is None


@pytest.mark.parametrize("points", [range(11), range(1, 11), range(1, 8)])
def test_minus_one_under_a_rating_is_no_answer(points):
    scale = read_scale(pd.Series([*points] * 5 + [-1, -1, -2]))
    assert scale.unanswered == {"-2": 1, "-1": 2}
    assert not read_scale(pd.Series([*range(-3, 4)] * 5)).unanswered


def test_nps_leaves_out_minus_one():
    assert read_scale(pd.Series([10, 9, 0, -1]), ends=(0, 10)).unanswered == {"-1": 1}
    assert not read_scale(pd.Series(range(-3, 4)), ends=(0, 10)).unanswered
