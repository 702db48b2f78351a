import pandas as pd
from playwright.sync_api import expect


def test_a_click_on_a_bar_lists_the_documents_that_its_count_claims(open_app, data_path):
    app = open_app(
        "voila",
        f"import pandas as pd, termlens\ndf = pd.read_parquet({str(data_path('complaints'))!r})\n"
        "termlens.explorer(df, outcome='relief', by='product')",
    )
    app.tab("Drivers")
    panel = app.panel("drivers")
    expect(panel).to_contain_text("controlling for product")
    app.tab("Ranked")
    row = panel.locator("tbody tr").nth(1)
    term = row.locator("button").inner_text().split(" (")[0].strip("· ⇅")
    claimed = int(row.locator('[data-column="documents"]').inner_text().replace(",", ""))
    panel.locator(".bars .point").nth(1).click(force=True)
    expect(panel.locator(".tl-drivers-about")).to_contain_text(f"“{term}")
    assert app.count() == claimed
    for document in app.page.locator(".tl-document").all()[:5]:
        assert term[:4] in " ".join(document.locator("mark").all_inner_texts()).lower()
    assert not app.errors


def test_an_outcome_and_a_model_are_chosen_on_screen(open_app):
    app = open_app("lab", "import termlens\nex = termlens.explorer(termlens.sample_data(800))\nex")
    app.tab("Drivers")
    panel = app.panel("drivers")
    panel.get_by_label("Outcome").select_option(label="rating")
    panel.get_by_role("button", name="Method").click()
    panel.get_by_role("combobox", name="Method").select_option(label="Stepwise")
    panel.get_by_role("button", name="Method").click()
    for view in ("Volcano", "Forest", "Accuracy", "Path", "Models"):
        app.tab(view)
        expect(panel.locator(".main-svg").first).to_be_visible()
    assert app.python("print(ex.drivers.summary['method'])") == "stepwise"
    panel.get_by_role("button", name="1. Elastic net").press("Enter")
    app.tab("Predictions")
    assert app.python("print(ex.drivers.summary['method'])") == "elastic_net"
    expect(app.page.locator(".tl-document").first).to_contain_text("Predicted")
    panel.get_by_role("button", name="Save").click()
    with app.page.expect_download() as download:
        panel.get_by_role("button", name="Predictions", exact=True).click()
    assert len(pd.read_csv(download.value.path())) == 800
    assert not app.errors


HELD = """
import pathlib, time, termlens
from termlens.analyses.drivers import results
from termlens.core.progress import report

def held(*arguments, fit=results.fit):
    while pathlib.Path({gate!r}).exists():
        report("Fitting…")
        time.sleep(0.02)
    return fit(*arguments)

results.fit = held
df = termlens.sample_data(500)
termlens.explorer(df, outcome="churned", columns=df.columns)
"""


def test_a_second_setting_during_a_fit_and_an_edit_after_cancel(open_app, tmp_path):
    gate = tmp_path / "hold"
    app = open_app("voila", HELD.format(gate=str(gate)))
    app.tab("Drivers")
    panel = app.panel("drivers")
    gate.touch()
    panel.get_by_role("button", name="Inputs").click()
    for name in ("region", "channel"):
        panel.get_by_label(name, exact=True).check()
        expect(panel.get_by_role("button", name="Cancel")).to_be_visible()
    gate.unlink()
    expect(panel).to_contain_text("controlling for channel and region")
    app.page.keyboard.press("Escape")

    gate.touch()
    panel.get_by_label("Target").select_option(label="No")
    panel.get_by_role("button", name="Cancel").click()
    expect(panel).to_contain_text("Cancelled")
    gate.unlink()
    panel.get_by_label("Outcome").select_option(label="rating")
    expect(panel).to_contain_text("associated with rating")
    expect(panel.get_by_label("Outcome").locator("option:checked")).to_have_text("rating")
    assert not app.errors
