"""Every view of every panel: narrow and wide, light and dark, through axe-core."""

import os
from pathlib import Path

import pytest

from tests.conftest import ROOT

AXE = ROOT / "js/node_modules/axe-core/axe.min.js"
SHOTS = os.environ.get("TERMLENS_SCREENSHOTS")  # a folder, to look through the views afterwards
CELL = """
import termlens
df = termlens.sample_data()
ex = termlens.explorer(
    df, outcome="churned", date="date", by="region", rating="rating", id="id", columns=df.columns
)
ex.codebook = termlens.Codebook({"Delivery": "deliver* or parcel", "Price": "price or expensive"})
ex
"""
# A row of a dense table is its own 24 px target, which axe's target-size rule does not see.
FAULTS = """async () => {
    const {violations} = await axe.run('.termlens', {rules: {'target-size': {enabled: false}}});
    const frames = [...document.querySelectorAll('.termlens, .tl-frame')];
    return [
        ...violations.map(each => `${each.id}: ${each.nodes[0].html.slice(0, 150)}`),
        ...frames.filter(each => each.scrollWidth > each.clientWidth + 1).map(() => 'too wide'),
        ...[...document.querySelectorAll('.termlens .tl-problem')].map(each => each.textContent),
    ];
}"""


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is absent; run npm ci in js/")
@pytest.mark.parametrize("width, dark", [(1400, False), (600, True)])
def test_every_view_is_accessible_and_fits(open_app, width, dark):
    app = open_app("voila", CELL, width=width, dark=dark)
    app.page.evaluate(AXE.read_text("utf-8") + ";0")
    faults = {}
    app.tab("More…")
    for tab in app.page.locator(".tl-tabs [role=tab]").all_inner_texts():
        app.tab(tab)
        views = app.panel(tab.lower()).locator(".tl-views").first.get_by_role("tab")
        for place, view in enumerate(views.all_inner_texts() or [""]):
            if place:
                views.nth(place).press("Enter")
                app.settle()
            faults[f"{tab} {view}"] = app.page.evaluate(FAULTS)
            if SHOTS:
                app.screenshot(Path(SHOTS, f"{width}-{tab}-{place}.png"))
    assert len(faults) > 25
    assert {view: found for view, found in faults.items() if found} == {}
    assert not app.errors
