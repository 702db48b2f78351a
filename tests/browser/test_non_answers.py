from playwright.sync_api import expect


def test_non_answers_are_listed_and_edited_and_asides_are_dimmed(open_app):
    mail = "Still broken.\n\nOn Mon, 3 Mar 2025, Support wrote:\n> We are glad you love it!"
    texts = [mail, "I donâ€™t recommend it", "None", "none.", "No comment", "Pass", None]
    app = open_app("voila", f"import termlens\ndisplay(termlens.explorer({texts}))")
    page, documents = app.page, app.panel("documents")
    expect(documents.locator(".tl-left-out")).to_contain_text("glad you love it")

    page.get_by_role("button", name="3 non-answers").click()
    entries = page.get_by_role("textbox", name="List of non-answers")
    entries.fill(entries.input_value() + "\npass")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("button", name="4 non-answers")).to_be_visible()
    page.get_by_role("button", name="Show these rows").click()
    expect(documents.locator(".tl-left-out")).to_have_text(["None", "none.", "No comment", "Pass"])
