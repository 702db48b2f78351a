import json
from dataclasses import replace

import pytest

import termlens
from termlens.coding.coder import MODELS
from termlens.project.contents import parse_project
from termlens.project.validation import check_models
from tests.project.fixture import unpack

LINEAR = unpack("models", 1)[4]["project"]


@pytest.mark.parametrize(
    "way",
    [
        "drivers kept findings model coefficients values",
        "drivers kept findings model predictors",
        "topics kept model origin values",
        "topics kept model vocabulary keys values",
        "topics kept model balance rarity values",
        "topics kept_clusters names",
        "coding coder codes",
        "coding coder variables grams",
        "coding coder calibration shifts values",
    ],
)
def test_a_model_that_has_lost_an_entry_is_refused(way):
    node = project = json.loads(LINEAR)
    for key in way.split():
        node = node[key]
    node.pop()
    with pytest.raises(ValueError, match=r"damaged.*do not fit together"):
        parse_project("a.json", json.dumps(project).encode())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", sorted(set(MODELS) - {"auto"}))
def test_a_coder_of_two_codes_is_sound(model, df):
    coder = termlens.fit_coder(df["text"][:60], df["churned"][:60], model=model)
    check_models(coder)
    with pytest.raises(ValueError, match="do not fit together"):
        check_models(replace(coder, codes=coder.codes[1:]))
