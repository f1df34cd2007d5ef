import re

import nbformat
import pytest
from playwright.sync_api import expect

from embedlab.course.execute import execute, tagged
from tests import planted
from tests.helpers import ROOT
from tests.lab import dark_theme

NOTEBOOKS = sorted((ROOT / "notebooks").glob("0[1-9]*.ipynb"))
SMALL = {"06": {"RUNS": 3}, "07": {"RUNS": 3}, "08": {"SHUFFLES": 3}}
VEGA = "application/vnd.vega.v5+json"
CANVAS = ".jp-RenderedVegaCommon5 canvas"
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def assert_clean(notebook):
    for output in outputs(notebook):
        assert output.output_type != "error" and output.get("name") != "stderr", output
        assert VEGA not in output.get("data", {}) or "image/png" in output.data


@each_notebook
def test_a_notebook_runs_without_warnings(path):
    assert_clean(execute(path, SMALL.get(path.name[:2])))


@each_notebook
def test_a_notebook_is_saved_executed_and_small(path):
    notebook = nbformat.read(path, as_version=4)
    assert_clean(notebook)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert sum(tagged(cell, "parameters") for cell in notebook.cells) == 1
    assert sum(tagged(cell, "solution") for cell in notebook.cells) >= 3
    assert path.stat().st_size < 1_500_000


@pytest.mark.parametrize("path", NOTEBOOKS[1:], ids=lambda path: path.stem)
def test_every_verdict_comes_from_an_interval(path):
    (cell,) = [c for c in nbformat.read(path, as_version=4).cells if "el.findings(" in c.source]
    rows = re.findall(
        r"<td>([^<]*)</td>\s*<td>([^<]*)</td>\s*</tr>", cell.outputs[0].data["text/html"]
    )
    assert len(rows) >= 4
    for shown, verdict in rows:
        assert verdict == "cannot be tested here" or re.search(r"\(\S+ to \S+\)", shown)


@each_notebook
def test_every_saved_chart_draws_in_jupyterlab_in_both_themes(lab, path):
    """The charts are compiled for Vega 6, and JupyterLab runs them on Vega 5."""
    saved = outputs(nbformat.read(path, as_version=4))
    charts = [output.data[VEGA] for output in saved if VEGA in output.get("data", {})]
    cells = [f"display({ {VEGA: chart}!r}, raw=True)" for chart in charts]
    hidden = nbformat.v4.new_notebook(
        cells=[
            nbformat.v4.new_code_cell(c, metadata={"jupyter": {"source_hidden": True}})
            for c in cells
        ],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    with lab.notebook(hidden) as page:
        light = drawn_charts(page, len(charts))
        with dark_theme(page):
            page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
            expect(page.locator(CANVAS)).to_have_count(0)
            page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
            assert drawn_charts(page, len(charts)) == light


def drawn_charts(page, count):
    """A checksum of each chart's picture, once all are drawn."""
    expect(page.locator(CANVAS)).to_have_count(count, timeout=60_000)
    page.wait_for_function(f"""() => [...document.querySelectorAll("{CANVAS}")]
        .every((c) => new Set(c.getContext("2d").getImageData(0, 0, c.width, c.height).data).size > 50)""")
    return list(
        map(hash, page.locator(CANVAS).evaluate_all("all => all.map((c) => c.toDataURL())"))
    )


def test_the_class_notebook_with_the_survey(survey_on_hand):
    notebook = execute(ROOT / "notebooks/03_class.ipynb", {"SHOW_SURVEY": True})
    assert_clean(notebook)
    assert "Scores follow the survey on gender" in str(outputs(notebook))
    assert "hairdresser" in str(outputs(notebook))


def test_the_saved_class_notebook_holds_none_of_the_surveys_rows():
    assert "hairdresser" not in (ROOT / "notebooks/03_class.ipynb").read_text(encoding="utf-8")


def run_and_read(number, **parameters):
    notebook = execute(NOTEBOOKS[number - 1], parameters)
    assert_clean(notebook)
    return "\n".join(o.get("text") or o.data.get("text/plain", "") for o in outputs(notebook))


def test_the_corpus_notebook_on_health_news(real_data):
    text = run_and_read(
        6,
        CORPUS=str(real_data / "corpora/fakehealth-content.tar.gz"),
        RUNS=4,
        WORDS=["obesity", "exercise", "breast", "prostate", "diet", "cancer"],
        AXES={"gender": "gender", "health": "healthy/unhealthy safe/dangerous benefits/risks"},
    )
    # The first rows of the table of estimates.
    assert re.search(r"exercise +gender .*\n +health +0\.[1-9].*\nbreast +gender +0\.[1-9]", text)


def test_the_comparison_notebook_on_usenet_posts(real_data):
    path = real_data / "corpora/20_newsgroups.tar.gz"
    assert "It gains a third sense (identity)" in run_and_read(
        7, CORPUS=str(path), RUNS=2, THIRD="identity"
    )


def test_the_time_notebook_recovers_a_generated_century(tmp_path):
    text = run_and_read(8, HISTWORDS=str(planted.write_century(tmp_path / "century.zip", 45)))
    for finding in ("Education moves toward", "The other angles", "Education's coefficient"):
        assert re.search(f"{finding}.* holds", text)
