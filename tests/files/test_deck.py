import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pptx import Presentation

import termlens
from termlens.analyses.sentiment.report import plainest
from termlens.charts.compare import interval_chart
from termlens.charts.figure import figure, labels
from termlens.cli import main
from termlens.engine.quoting import Quote
from termlens.engine.report import Chapter
from termlens.export.contents import Section, main_sections
from termlens.export.deck.slides import add_section
from termlens.export.deck.template import Slides
from tests.panels import ask


def reopened(chapter, quotes=(), title="A title"):
    slides = Slides(None)
    add_section(slides, Section(title, chapter, list(quotes)))
    slides.deck.save(file := io.BytesIO())
    return Presentation(file)


def shapes(deck, kind):
    return [each for slide in deck.slides for each in slide.shapes if getattr(each, f"has_{kind}")]


def words(deck):
    return "\n".join(each.text_frame.text for each in shapes(deck, "text_frame"))


def cells(shape):
    return [[cell.text.strip() for cell in row.cells] for row in shape.table.rows]


@pytest.fixture(scope="module")
def ex():
    return termlens.explorer(termlens.sample_data(600), outcome="churned", by="region")


def test_the_deck_has_each_page_with_its_figures(ex, tmp_path):
    ex.to_pptx(tmp_path / "d.pptx", title="Q1 & <Q2>")
    deck = Presentation(tmp_path / "d.pptx")
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert deck.slides[0].shapes.title.text == "Q1 & <Q2>"
    sections = main_sections(ex.panels.share.results(), True)
    titles = {slide.shapes.title.text.partition(" (1 of ")[0] for slide in deck.slides}
    assert {each.title for each in sections} <= titles
    figures = [each.chapter.chart for each in sections if each.chapter.chart is not None]
    assert figures
    for drawn, shape in zip(figures, shapes(deck, "chart"), strict=True):
        assert shape.chart.series[0].values == pytest.approx(list(drawn.data[0].x))
    quotes = [quote.text for each in sections for quote in each.quotes]
    assert quotes
    assert all(each in words(deck) for each in quotes)
    bare = Presentation(io.BytesIO(ask(ex.panels.share, "deck", passages=False).data))
    assert not any(each in words(bare) for each in quotes)


@pytest.mark.parametrize("passages", [True, False])
def test_no_format_quotes_a_name_or_an_address(tmp_path, passages):
    df = termlens.sample_data(300).dropna(subset="text")
    df["text"] = df["text"].str.rstrip(".!") + ", said Mrs Zqx of 12 Elm Street"
    ex = termlens.explorer(df, "text", by="region")
    ex.to_html(tmp_path / "r.html", passages=passages)
    ex.to_pptx(tmp_path / "r.pptx", passages=passages)
    ex.to_excel(tmp_path / "r.xlsx", passages=passages)
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    sheets = str([list(each.values) for each in book if each.title != "Documents" or not passages])
    page = (tmp_path / "r.html").read_text("utf-8")
    for text in (page, words(Presentation(tmp_path / "r.pptx")), sheets):
        assert ("Mrs [name] of [address]" in text) == passages
        assert "Mrs Zq" not in text
        assert "12 Elm" not in text


def test_text_stays_text_in_charts_and_their_workbooks():
    names = ["=1+1", "{=A1}", "a & <b>", "<r>x</r>", "http://example.org", "$5\x08\ud83d"]
    bars = {"type": "bar", "orientation": "h", "x": [1, 2, 3, 4, 5, 6], "y": list(range(6))}
    axis = {"tickvals": bars["y"], "ticktext": labels(names), "autorange": "reversed"}
    deck = reopened(
        Chapter(["a\x00b"], figure([bars | {"name": "=B1"}], yaxis=axis)), title="\x0b&"
    )
    chart = shapes(deck, "chart")[0].chart
    assert list(chart.plots[0].categories) == [*names[:5], "$5"]
    sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active
    assert [row[0].value.strip() for row in sheet[2:7]] == [*names[:5], "$5"]
    assert [row[1].value for row in sheet] == ["=B1", *bars["x"]]
    assert not any(cell.data_type == "f" or cell.hyperlink for row in sheet for cell in row)
    assert {"&", "a b"} < set(words(deck).splitlines())


@pytest.mark.parametrize(
    ("traces", "layout", "kind", "values"),
    [
        ([{"type": "bar", "x": ["a", "b"], "y": [1, 2]}, {"type": "bar", "x": ["b"], "y": [3]}],
         {"barmode": "stack"}, "COLUMN_STACKED", [(1, 2), (None, 3)]),
        ([{"type": "scatter", "x": ["2024-01-15", "2024-02-15"], "y": [np.nan, 2]}],
         {"xaxis": {"type": "date"}}, "LINE_MARKERS", [(None, 2)]),
        ([{"type": "scatter", "mode": "markers", "x": np.array([1.5, 3]), "y": np.array([4, 5])}],
         {}, "XY_SCATTER", [(4, 5)]),
    ],
)  # fmt: skip
def test_each_kind_of_figure_is_a_native_chart(traces, layout, kind, values):
    chart = shapes(reopened(Chapter([], figure(traces, **layout))), "chart")[0].chart
    assert chart.chart_type.name == kind
    assert [each.values for each in chart.series] == values


def test_estimates_keep_their_intervals():
    table = termlens.mean_by_group(pd.Series([1.0, 3, 2, 6, 9, 7]), pd.Series([*"aaabbb"]))
    chart = shapes(reopened(Chapter([], interval_chart(table, "Mean"))), "chart")[0].chart
    above = [float(each.text) for each in chart._chartSpace.xpath(".//c:plus//c:v")]
    assert np.add(chart.series[0].values, above) == pytest.approx(table["high"].tolist(), abs=1e-3)


def test_ratios_grow_from_one():
    points = {"type": "scatter", "mode": "markers", "x": [0.5, 4], "y": ["a", "b"]}
    deck = reopened(Chapter([], figure([points], xaxis={"type": "log"})))
    assert shapes(deck, "chart")[0].chart.value_axis.crosses_at == 1


def test_subplots_are_a_table():
    first = {"type": "scatter", "x": [1, 2], "y": [3, 4]}
    both = figure([first, first | {"y": [5, 6], "yaxis": "y2"}], yaxis2={"title": {"text": "B"}})
    table = shapes(reopened(Chapter([], both)), "table")[0]
    assert cells(table) == [["", "", "B"], ["1", "3", "5"], ["2", "4", "6"]]


def test_a_heat_map_is_a_table():
    trace = {"type": "heatmap", "x": ["a", "b"], "y": ["c"], "z": [[1.5, None]]}
    deck = reopened(Chapter([], figure([trace])))
    assert cells(shapes(deck, "table")[0]) == [["", "a", "b"], ["c", "1.5", ""]]


def test_what_a_slide_cannot_hold_goes_on_to_more():
    table = pd.DataFrame({f"Group {n}": [f"{row}.{n}% AB" for row in range(40)] for n in range(30)})
    sentences = [f"Finding {n}" + " with many words" * 20 for n in range(12)]
    quotes = [Quote("", f"Quote {n}" + " at length" * 40, "", "why") for n in range(9)]
    deck = reopened(Chapter(sentences, table=table), quotes)
    shown = {cell for each in shapes(deck, "table") for row in cells(each) for cell in row}
    assert shown == {*table.columns, *table.to_numpy().ravel()}
    assert all(each in words(deck) for each in sentences + [quote.text for quote in quotes])
    for shape in (each for slide in deck.slides for each in slide.shapes):
        assert shape.top + shape.height <= deck.slide_height
        assert shape.left + shape.width <= deck.slide_width


def test_a_long_banner_repeats_its_bases():
    rows = [["Documents", "1,200"], *([f"Code {n}", f"{n}%"] for n in range(40))]
    parts = shapes(reopened(Chapter([], table=pd.DataFrame(rows, columns=["", "Total"]))), "table")
    assert len(parts) > 1
    assert all(cells(each)[1] == rows[0] for each in parts)
    assert [row for each in parts for row in cells(each)[2:]] == rows[1:]


def test_a_template_gives_its_look_and_none_of_its_slides(ex, tmp_path):
    own = Presentation()
    own.slide_layouts[5].name = "Ours"
    own.slides.add_slide(own.slide_layouts[0]).shapes.title.text = "Last year's secret"
    own.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(tmp_path / "t.potx", "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"presentation.main", b"template.main"))
    ex.to_pptx(tmp_path / "d.pptx", template=tmp_path / "t.potx")
    deck, package = Presentation(tmp_path / "d.pptx"), zipfile.ZipFile(tmp_path / "d.pptx")
    assert deck.slide_width == own.slide_width
    assert deck.slides[1].slide_layout.name == "Ours"
    assert b"secret" not in b"".join(map(package.read, package.namelist()))


@pytest.mark.parametrize("name", ["missing.pptx", "text.pptx"])
def test_a_bad_template_is_refused_and_nothing_is_written(ex, tmp_path, name):
    (tmp_path / "text.pptx").write_text("no deck")
    with pytest.raises(ValueError, match="Cannot read the template"):
        ex.to_pptx(tmp_path / "d.pptx", template=tmp_path / name)
    assert not (tmp_path / "d.pptx").exists()


def test_the_command_writes_each_format_by_its_suffix(tmp_path, capsys):
    termlens.sample_data(200).to_csv(source := tmp_path / "in.csv", index=False)

    def run(name, *more):
        return main(["report", str(source), "-o", str(tmp_path / name), "--title", "Fees", *more])

    assert [run(name) for name in ("r.html", "r.PPTX", "r.xlsx", "r.pdf")] == [0, 0, 0, 1]
    assert ".html, .pptx or .xlsx" in capsys.readouterr().err
    assert "<h1>Fees</h1>" in (tmp_path / "r.html").read_text("utf-8")
    assert Presentation(tmp_path / "r.PPTX").slides[0].shapes.title.text == "Fees"
    assert openpyxl.load_workbook(tmp_path / "r.xlsx").worksheets[0]["A1"].value == "Fees"
    assert run("r.html", "--template", str(tmp_path / "r.PPTX")) == 1
    assert run("r.PPTX", "--template", str(tmp_path / "r.PPTX")) == 1


def test_warm_words_among_those_of_complaints_are_quoted_last():
    complaints = [f"Awful to sit on hold for {n} hours about my bag" for n in range(20)]
    praise = [f"The crew were {word} and the landing smooth" for word in ("kind", "very lovely")]
    texts = ["Wonderful, brilliant, on hold for hours about my bag", *praise, *complaints]
    scores = termlens.score_sentiment([f"{each} and so it went this time" for each in texts])
    assert plainest(scores, 1)[0] in (1, 2)
