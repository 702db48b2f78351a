import re

import pytest
from playwright.sync_api import expect

import termlens

SURVEY = """
import pandas as pd, termlens
df = pd.read_parquet({path!r})
df["first_wave"] = df["code"].sample(300, random_state=0)
ex = termlens.explorer(df, "text", id="id")
ex
"""
SAMPLE = """
import termlens
ex = termlens.explorer(termlens.sample_data(300), id="id", outcome="churned")
ex.codebook = termlens.Codebook(["Praise", "Blame"], multiple=False)
ex
"""


def press(app, name):
    app.page.locator(".termlens").get_by_role("button", name=name).first.click()
    app.settle()


def test_write_a_rule_override_an_answer_train_and_accept(open_app, data_path):
    app = open_app("lab", SURVEY.format(path=str(data_path("patient_joe"))))
    panel, keys = app.panel("codes"), app.page.keyboard
    app.tab("Codes")
    press(app, "Import")
    press(app, "first_wave")
    expect(panel).to_contain_text("300 by person")

    press(app, "Edit destructive")
    keys.type("(another or new) near/1")
    expect(panel.locator(".tl-rule-status")).to_contain_text("missing after near/1")
    keys.type(" doctor")
    pattern = r"(?i)\b(?:(?:another|new)\W+doctor|doctor\W+(?:another|new))\b(?!')"
    matches = int(app.python(f"print(df.text.str.contains({pattern!r}).sum())"))
    expect(panel.locator(".tl-rule-status")).to_have_text(f"Matches {matches} answers")
    assert app.count() == matches
    expect(app.panel("documents").locator("mark.tl-match").first).to_be_visible()
    keys.press("Enter")

    press(app, "by rule")
    answer = app.panel("documents").locator("article").first
    row = int(answer.get_attribute("data-row"))
    expect(answer.locator(".tl-code")).to_contain_text("destructiverule")
    answer.get_by_placeholder("+ Code").focus()
    keys.type("pass")
    keys.press("Enter")
    expect(panel).to_contain_text("301 by person")
    expect(answer).to_have_attribute("data-row", str(row))
    expect(app.panel("documents").get_by_placeholder("+ Code").nth(1)).to_be_focused()

    app.tab("Machine coding")
    press(app, "Train")
    accept = panel.get_by_role("button", name="Accept")
    confident = int(re.search(r"\d+", accept.inner_text())[0])
    press(app, "Accept")
    app.tab("Codebook")
    press(app, f"{confident} by model")
    assert app.count() == confident > 50
    expect(app.panel("documents").locator(".tl-code").first).to_contain_text("model")

    app.python("table = ex.to_frame(); by_model = table[table.code_source == 'model']")
    assert float(app.python("print((by_model.codes == by_model.code).mean())")) > 0.8
    assert app.python(f"print(*table[['codes', 'code_source']].iloc[{row}])") == "passive person"
    assert not app.errors


def test_the_queue_is_coded_by_keyboard_alone_across_pages(open_app):
    app = open_app("voila", SAMPLE)
    panel, keys = app.panel("codes"), app.page.keyboard
    app.tab("Codes")
    press(app, "uncoded (")
    keys.type("12" * 9 + "01")
    expect(app.panel("documents")).to_contain_text("21–40")
    expect(app.panel("documents").get_by_placeholder("+ Code").first).to_be_focused()
    expect(panel).to_contain_text("20 by person")
    keys.type("Other")
    keys.press("Enter")
    expect(panel.locator("table")).to_contain_text("Other")
    counts = panel.locator('[data-column="answers"]').all_inner_texts()
    assert counts[:3] == ["10", "9", "1"]

    app.tab("Network")
    panel.get_by_label("Explained by").select_option(label="The commonest terms")
    app.settle()
    expect(panel).to_contain_text("Classification table")
    assert not app.errors


REVIEW = """
import termlens
ex = termlens.explorer(termlens.sample_data(300), id="id")
ex.codebook = termlens.Codebook({"Delivery": "deliver*", "Vacation": "", "Late fees": "fee*"})
ex
"""


@pytest.mark.parametrize("host", ["lab", "voila"])
def test_review_by_keyboard_undo_combine_and_delete(open_app, host):
    app = open_app(host, REVIEW)
    panel, keys = app.panel("codes"), app.page.keyboard
    app.tab("Codes")
    panel.get_by_role("button", name="Delivery", exact=True).click()
    app.settle()
    answer = app.panel("documents").locator("article").first
    row, chips = answer.get_attribute("data-row"), answer.locator(".tl-code")
    answer.get_by_placeholder("+ Code").focus()
    keys.type("1")
    expect(chips.first).to_contain_text("Deliveryperson")
    keys.type("1")
    expect(chips.filter(has_text="Delivery")).to_have_count(0)
    expect(answer).to_have_attribute("data-row", row)
    keys.press("Control+z")
    expect(chips.first).to_contain_text("Deliveryperson")
    for typed, name in ("Cat", "Cat"), ("fee", "Late fees"):
        keys.type(typed)
        keys.press("Enter")
        expect(chips.filter(has_text=re.compile(f"^{name}person"))).to_have_count(1)
    expect(chips.filter(has_text="Vacation")).to_have_count(0)

    press(app, "Edit Cat")
    panel.get_by_label("Name").fill("Vacation")
    press(app, "Combine with")
    expect(panel.locator("table")).not_to_contain_text(re.compile("Cat"))
    press(app, "Edit Vacation")
    press(app, "Delete code and its 1 hand decision")
    expect(panel.locator("table")).not_to_contain_text("Vacation")
    keys.press("Control+z")
    expect(panel.locator("table")).to_contain_text("Vacation")
    keys.press("Control+Shift+z")
    expect(panel.locator("table")).not_to_contain_text("Vacation")
    assert not app.errors


def test_a_colleagues_codebook_is_joined_after_asking(open_app, tmp_path):
    df = termlens.sample_data(300)
    theirs = termlens.Codebook({"Praise": "great"}).with_decisions(df["text"][:30], ["Blame"] * 30)
    theirs.write(tmp_path / "hers.json")
    coded = "df = ex.to_frame()[:12]\nex.codebook = ex.codebook.with_code('Praise', 'good')"
    coded += ".with_decisions(df.text, ['Praise'] * 12, ids=df.id)\nex"
    app = open_app("voila", SAMPLE.removesuffix("ex\n") + coded)
    panel = app.panel("codes")
    app.tab("Codes")
    press(app, "Import")
    panel.locator("input[type=file]").set_input_files(tmp_path / "hers.json")
    expect(panel).to_contain_text("differs from your work in 13 places")
    expect(panel.get_by_role("button", name="Join")).to_be_disabled()
    press(app, "Theirs: Blame")
    press(app, "Keep yours")
    press(app, "Join")
    expect(panel).to_contain_text("newly coded by hand: 17")
    expect(panel).to_contain_text("29 by person")
    assert not app.errors


def test_propose_by_meaning_then_code_from_a_name(open_app, english_model):
    app = open_app("voila", "import termlens\ntermlens.explorer(termlens.sample_data(400))")
    panel, browser, keys = app.panel("codes"), app.panel("documents"), app.page.keyboard
    app.tab("Codes")
    press(app, "Propose codes")
    panel.get_by_role("button", name="Turn on").click()
    panel.get_by_text("found by meaning.").wait_for()
    theme = panel.locator(".tl-theme").first
    theme.get_by_role("button", name="Rename").click()
    expect(theme.get_by_label("Name", exact=True)).to_be_focused()
    keys.type("My theme")
    keys.press("Enter")
    size = panel.get_by_title("List the answers under My theme")
    size.click()
    expect(app.page.locator(".tl-count strong")).to_have_text(size.inner_text().split()[0])
    press(app, "Keep My theme")
    press(app, "Drop all")
    expect(panel).to_contain_text("Accuracy is unmeasured")

    press(app, "New code")
    keys.type("Coffee machines")
    app.page.get_by_title("draft: Coffee machines", exact=True).wait_for()
    expect(panel.locator(".tl-rule-status")).to_have_text(f"Applies to {app.count()} answers")
    keys.press("Enter")
    why = browser.locator(".tl-why", has_text="Coffee machines").first
    expect(why).to_be_visible()
    app.settle()
    row = browser.locator("article").first.get_attribute("data-row")
    why.get_by_role("button", name="Not this").click()
    expect(browser.locator(f'[data-row="{row}"]')).to_have_count(0)
    assert not app.errors
