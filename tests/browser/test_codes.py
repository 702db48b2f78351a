import re

from playwright.sync_api import expect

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
    expect(answer).not_to_have_attribute("data-row", str(row))
    expect(answer.get_by_placeholder("+ Code")).to_be_focused()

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
