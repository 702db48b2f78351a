import io

import numpy as np
import pandas as pd
import pytest

from termlens import Code, Codebook, Corpus, explorer, sample_data
from termlens.analyses.compare.banner_views import chapter
from tests.panels import Refused, ask, shown

CODES = [Code("Refund", "refund", "Money"), Code("App", "app"), Code("Price", "price", "Money")]


@pytest.fixture(scope="module")
def df():
    df = sample_data()
    used = np.array(["Web", "Web; Shop", "Shop; Phone", "Phone", "Phone; Web"])[df.index % 5]
    return df.assign(weight=df.weight.where(df.index % 9 > 0, 0), used=used)


def start(df, **options):
    ex = explorer(df, "text", **({"by": "region", "weight": "weight"} | options))
    ex.codebook = Codebook(CODES)
    return ex


def banner(ex, **options):
    return shown(ex.panels.compare, view="banner", **options)["shown"]


def test_nets_stand_over_their_codes_with_weighted_shares(df):
    ex = start(df)
    view, frame = banner(ex), ex.to_frame()[Corpus(df["text"]).n_tokens > 0]
    rows = {row["name"]: row for row in view["table"]["rows"]}
    assert [row["kind"] for row in rows.values()] == ["net", "member", "member", "single", "none"]
    money = frame["code: Refund"] | frame["code: Price"]
    for place, head in enumerate(view["heads"]):
        inside = frame["weight"] * (frame["region"] == head["group"] if place else 1)
        assert rows["Money"]["shares"][place] == f"{np.average(money, weights=inside):.1%}"
        assert head["documents"] == (inside > 0).sum()


def test_a_click_lists_the_documents_that_a_cell_counts(df):
    ex = start(df)
    ex.panels.compare.banner(["region", "used"])
    view = banner(ex)
    assert "several answers" in " ".join(view["notes"])
    for number, row in enumerate(view["table"]["rows"]):
        for place in (0, 1, -1):
            head = view["heads"][place]
            group = [head["column"], head["group"]] if place else None
            ask(ex.panels.compare, "pick_banner", group=group, row=[row["name"], row["kind"]])
            assert len(ex.selected) == row["documents"][place]
            after = banner(ex)
            assert after["table"]["rows"][number] == row | {"picked": True}
            assert after["heads"][place]["picked"]


def test_the_columns_are_saved_and_checked(df, tmp_path):
    ex = start(df)
    ask(ex.panels.compare, "set_banner", columns=["used"])
    ex.save(tmp_path / "p.json")
    again = explorer(df, project=tmp_path / "p.json")
    assert {head["column"] for head in banner(again)["heads"]} == {"", "used"}
    with pytest.raises(Refused, match="no column of groups"):
        ask(ex.panels.compare, "set_banner", columns=["text"])
    ex.panels.compare.banner([])
    assert [head["group"] for head in banner(ex)["heads"]] == ["Total"]


def test_the_report_and_the_download_have_the_figures_on_screen():
    texts = ["refund"] * 60 + ["app"] * 40 + ["refund"] * 20 + ["app"] * 80 + ["app"] * 5
    shop = ["=East"] * 100 + ["West"] * 100 + ["Zed"] * 5
    df = pd.DataFrame({"text": [f"{text} w{n}x" for n, text in enumerate(texts)], "shop": shop})
    ex = start(df, by="shop", weight=None)
    assert banner(ex)["table"]["rows"][1]["letters"] == ["", "B", "", ""]
    table = chapter(ex.panels.compare.workspace.snapshot()).table
    assert list(table) == ["Code", "Total", "shop: =East (A)", "shop: West (B)", "shop: Zed (C)"]
    assert table.iloc[0].tolist() == ["Base", "205", "100", "100", "5*"]
    assert table.iloc[1].tolist() == ["Money (net)", "39.0%", "60.0% B", "20.0%", "0.0%"]
    saved = io.BytesIO(ask(ex.panels.compare, "download_table", name="banner").data)
    assert pd.read_csv(saved).to_numpy().tolist() == table.to_numpy().tolist()


def test_with_no_codes_the_rows_are_the_proposed_themes(df):
    ex = explorer(df, "text", by="region")
    view = banner(ex)
    assert view["title"] == "Theme"
    for row in (view["table"]["rows"][0], view["table"]["rows"][-1]):
        ask(ex.panels.compare, "pick_banner", group=None, row=[row["name"], row["kind"]])
        assert len(ex.selected) == row["documents"][0] > 0
