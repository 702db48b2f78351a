"""Every panel by keyboard alone, in JupyterLab, whose own shortcuts compete for the keys."""

import re

from playwright.sync_api import expect

CELL = """
import termlens
df = termlens.sample_data(600)
ex = termlens.explorer(df, outcome="churned", date="date", by="region", rating="rating")
ex.codebook = termlens.Codebook({"Delivery": "deliver* or parcel", "Price": "price or expensive"})
ex
"""
FOCUS = """target => {
    const held = document.activeElement;
    if (!held.closest('.termlens')) throw new Error(`The focus left for ${held.tagName}`);
    if (getComputedStyle(held).outlineStyle === 'none') throw new Error(held.outerHTML);
    return held === target;
}"""
STOPS = ":is(button, input, select, textarea):enabled:visible:not([aria-disabled])"
FIRST_ROW = "tbody tr:first-child td:not(.tl-tick) button"


def press(app, *keys):
    for key in keys:
        app.page.keyboard.press(key)


def reach(app, target, key="Tab"):
    """Press a key until ``target`` has the focus, which stays in the explorer and in sight."""
    handle = target.first.element_handle()
    for _ in range(60):
        if app.page.evaluate(FOCUS, handle):
            return
        press(app, key)
    raise AssertionError(f"{key} does not reach {target}")


def check_menus(app, area):
    """Each menu takes the focus, keeps it through a round of Tab, and gives it back on Escape."""
    dialog = app.page.locator(".termlens [role=dialog]")
    for menu in area.locator(".tl-menu:enabled").all():
        reach(app, menu)
        press(app, "Enter")
        expect(app.page.locator(".termlens [role=dialog]:focus-within")).to_be_visible()
        app.settle()  # a menu may ask the kernel for more, as Project does for its drafts
        if (stops := dialog.locator(STOPS)).count():
            reach(app, stops.last)
            press(app, "Tab")
            expect(stops.first).to_be_focused()
        press(app, "Escape")
        expect(dialog).to_have_count(0)
        expect(menu).to_be_focused()


def check_picks(app, panel):
    """The first table, chart or card lists some documents, and their chips can be removed."""
    chips = app.page.locator(".tl-chip button")
    routes = {".tl-topic-name": [], FIRST_ROW: ["ArrowDown"], "[role=application]": ["Home"]}
    routes = {path: keys for path, keys in routes.items() if panel.locator(path).count()}
    assert routes
    for path, keys in routes.items():
        reach(app, panel.locator(path))
        press(app, *keys, "Enter")
        expect(chips.first).to_be_visible()
        assert app.count() > 0
        for left in reversed(range(chips.count())):
            reach(app, chips, "Shift+Tab")
            press(app, "Enter")
            expect(chips).to_have_count(left)


def test_every_panel_works_by_keyboard_alone(open_app):
    app = open_app("lab", CELL)
    page, tab = app.page, app.page.locator(".tl-tabs [aria-selected=true]")
    page.get_by_label("Search the documents").focus()
    check_menus(app, page.locator(".tl-toolbar"))
    reach(app, tab)
    press(app, "End")  # unfolds the rest
    expect(page.get_by_role("tab", name="Templates")).to_be_visible()
    press(app, "Home")
    for name in page.locator(".tl-tabs [role=tab]").all_inner_texts():
        expect(tab).to_have_text(name)
        app.settle()
        check_menus(app, app.panel(name.lower()))
        reach(app, tab, "Shift+Tab")
        if name not in ("Report", "Templates"):  # these list nothing here
            check_picks(app, app.panel(name.lower()))
        reach(app, tab)
        press(app, "ArrowRight")

    press(app, "ArrowRight", "ArrowRight")
    app.settle()
    reach(app, app.panel("sentiment").get_by_role("application"))
    press(app, "Home", "Shift+End", "Enter")
    expect(page.locator(".tl-chip")).to_contain_text(re.compile(r"Score −\d+ to \+\d+"))

    reach(app, tab, "Shift+Tab")
    press(app, "Home", "ArrowRight")
    new_code = page.get_by_role("button", name="New code")
    reach(app, new_code)
    press(app, "Enter")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    press(app, *"App")
    reach(app, page.get_by_label("Rule", exact=True))
    press(app, *"app", "Enter")
    expect(new_code).to_be_focused()
    assert app.python("print(ex.codebook.codes[-1].rule)") == "app"
    undo = page.get_by_role("button", name="Undo", exact=True)
    reach(app, undo, "Shift+Tab")
    press(app, "Enter", "Enter")
    expect(undo).to_be_disabled()
    expect(undo).to_be_focused()
    assert not app.errors
