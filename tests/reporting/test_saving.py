import csv
import re
from html.parser import HTMLParser
from math import inf
from xml.etree import ElementTree

import plotly.graph_objects as go
import pytest
from PIL import Image

from treeviz import TreevizError
from treeviz.reporting.charts import chart_picture, plotly_figure
from treeviz.reporting.report import Chart, Column, Report, Series, Table
from treeviz.reporting.saving import check_report_name, save_report

NAME = "<script>$a_1$ | [x](y)"


class Sample(Report):
    def headline(self):
        return f"{NAME} wins."

    def to_dict(self):
        return {}

    def tables(self):
        rows = [[NAME, 18297], ["=cmd()", -inf], ["-3", None]]
        return [Table("Agents", [Column("Agent"), Column("Nodes")], rows), Table("By ply", [Column("Ply")], [[0]])]

    def charts(self):
        lines = [Series(NAME, [1, 2, 3], [0, 57, 400]), Series("_other", [1, 2, 3], [8, inf, 204])]
        bars = [Series("share", [NAME, "2nd"], [63, 24], [2, 3])]
        return [Chart("Nodes", "Depth", "Nodes", lines, log_y=True), Chart("Cutoffs", "Move", "%", bars, "bar")]


def test_csv_holds_the_numbers_themselves_and_no_formula(tmp_path):
    files = Sample().save(tmp_path / "out.csv")
    assert [file.name for file in files] == ["out.csv", "out-by-ply.csv"]
    rows = list(csv.reader(files[0].read_text().splitlines()))
    assert rows == [["Agent", "Nodes"], [NAME, "18297"], ["'=cmd()", "-inf"], ["-3", ""]]


def test_latex_escapes_every_special_sign(tmp_path):
    text = Sample().save(tmp_path / "out.tex")[0].read_text(encoding="ascii")
    assert r"$<$script$>$\$a\_1\$ $|$ {[}x{]}(y) & 18,297 \\" in text
    assert text.count(r"\begin{tabular}") == 2


def test_markdown_links_the_figures_beside_it(tmp_path):
    document, *figures = Sample().save(tmp_path / "my report.md")
    text = document.read_text(encoding="utf-8")
    assert r"| &lt;script&gt;\$a_1\$ \| \[x\](y) | 18,297 |" in text
    assert "![Cutoffs](my%20report-cutoffs.svg)" in text
    for figure in figures:
        assert NAME in {text.text for text in ElementTree.parse(figure).iterfind(".//{*}text")}


def test_html_is_one_file_with_no_script(tmp_path):
    (file,) = Sample().save(tmp_path / "out.html")
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(file.read_text(encoding="utf-8"))
    assert [tags.count(tag) for tag in ("table", "svg", "script")] == [2, 2, 0]
    assert {NAME, "_other"} <= set(texts)


def test_each_chart_is_a_picture_of_its_own(tmp_path):
    for file in Sample().save(tmp_path / "out.png"):
        with Image.open(file) as picture:
            assert picture.size == (1280, 800)
    assert [file.read_bytes()[:4] for file in Sample().save(tmp_path / "out.pdf")] == [b"%PDF"] * 2


def test_plotly_accepts_the_figures():
    line, bar = (go.Figure(plotly_figure(chart)) for chart in Sample().charts())
    assert (line.layout.yaxis.type, bar.layout.xaxis.type) == ("log", "category")
    assert line.data[0].name.startswith("&lt;script")


@pytest.mark.parametrize(("name", "cause"), [("out.doc", "unknown file ending"), ("nowhere/out.csv", "no folder")])
def test_a_bad_name_is_refused_before_there_is_a_report(tmp_path, name, cause):
    with pytest.raises(TreevizError, match=cause):
        check_report_name(tmp_path / name)


def test_a_file_beside_the_named_one_never_replaces_an_input(tmp_path):
    (tmp_path / "out-by-ply.csv").write_text("positions")
    with pytest.raises(TreevizError, match="is an input"):
        save_report(Sample(), tmp_path / "out.csv", [tmp_path / "out-by-ply.csv"])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["positions"]


def test_if_one_file_cannot_be_written_none_is_replaced(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    (tmp_path / "out-by-ply.csv").mkdir()
    with pytest.raises(TreevizError, match="cannot write"):
        Sample().save(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "earlier"


@pytest.mark.parametrize("heights", [(0.0002, 0.003), (0.00002, 0.00009), (12, 900), (5, 200000)])
def test_a_log_axis_has_labels_enough_to_give_its_scale(heights):
    picture = chart_picture(Chart("", "", "", [Series("", ["a", "b"], heights)], log_y=True), "svg").decode()
    assert len(re.findall(r">[\d.,]+</text>", picture)) >= 3
