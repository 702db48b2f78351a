from playwright.sync_api import expect


def test_edits_reach_what_is_shown_and_typed_text_is_kept(open_app, tmp_path):
    texts = ["parcel late", "parcel lost", "driver late", "driver rude"]
    app = open_app("voila", f"import termlens\ndisplay(termlens.explorer({texts}))")
    page, terms = app.page, app.panel("terms")

    def button(name):
        return terms.get_by_role("button", name=name, exact=True)

    app.tab("Terms")
    app.tab("Word lists")
    words = page.get_by_role("textbox", name="Stop words")
    with page.expect_download() as download:
        button("Download").click()
    download.value.save_as(tmp_path / "stop_words.csv")
    words.fill(typed := words.input_value() + "\nrude")
    app.tab("List")

    terms.get_by_role("row").filter(has_text="driver").get_by_role("checkbox").check()
    terms.get_by_label("Find a term").fill("parc")
    expect(button("driver")).to_have_count(0)
    button("parcel").click()
    expect(terms.locator(".tl-forms")).to_have_text("parcel")
    button("Stop word").click()
    expect(button("parcel")).to_have_count(0)
    terms.get_by_label("Find a term").fill("")
    expect(button("driver")).to_have_count(1)

    app.tab("Sentiment")
    app.tab("Terms")
    app.tab("Word lists")
    expect(words).to_have_value(typed)
    button("Apply").click()
    expect(button("Import")).to_be_visible()
    app.settle()
    assert {"parcel", "rude"} <= set(words.input_value().split())

    terms.locator("input[type=file]").set_input_files(tmp_path / "stop_words.csv")
    expect(terms).to_contain_text("left out 2 lines: parcel, rude")
    expect(words).to_have_value(typed.removesuffix("\nrude"))
    button("Put back").click()
    expect(button("Put back")).to_have_count(0)
    app.settle()
    assert {"parcel", "rude"} <= set(words.input_value().split())
