"""From a control's change in the browser to the redrawn chart, in a real JupyterLab."""

import statistics
import tempfile
from pathlib import Path

import embedlab as el
from benchmarks.measure import at_most
from tests.lab import START, redraw_time, running_lab

WORDS = ["freedom", "family", "nature", "market", "culture"]
DEBATES = "t = el.load_timeline('un-debates')"


def setting(page, label, values):
    return [redraw_time(page.get_by_label(label, exact=True), value) for value in values]


def sliding(page):
    return [redraw_time(page.locator(".noUi-handle").first, key="ArrowRight") for _ in range(5)]


# Each gives the times of the controls that fit something anew, and of those that do not.
def neighbourhood(page):
    fitting = [setting(page, "Word", WORDS), sliding(page), setting(page, "Clusters", "24567")]
    poles = [redraw_time(page.get_by_role("button", name=arrow)) for arrow in "←→↓↑"]
    return fitting, [setting(page, "Up", ["PC3", "PC4", "PC5"]), poles]


def axes(page):
    words, fitting = setting(page, "Words", [f"golf, {word}" for word in WORDS]), []
    # Pairs that every method leans on, so that each tick moves the words.
    pairs = el.check(el.load("starter"), "affluence", "svm").influence.index[:3]
    for method in ("means", "pca", "svm", "pairs"):
        fitting.append(
            setting(page, "Method", [method])
            + [redraw_time(page.get_by_label(pair, exact=True)) for pair in pairs]
        )
    return fitting, [words]


def compare(page):
    words = setting(page, "Word", WORDS)
    measures = setting(page, "Measure", ["query_rank", "shift"])
    shifts = setting(page, "Word", ["peace", "trade", "war", "youth", "justice"])
    return [words, measures, shifts], [setting(page, "Measure", ["drift", "query_rank", "shift"])]


def timeline(page):
    words = setting(page, "Words", [f"climate, {word}" for word in WORDS])
    return [words, setting(page, "Axis", ["morality", "gender"])], [sliding(page)]


def uses(page):
    return [setting(page, "Senses", "24567")], [
        setting(page, "Colour by", ["party", "year", "sense"])
    ]


CELLS = {
    neighbourhood: "el.explore.neighbourhood(space, 'community')",
    axes: "el.explore.axes(space, space.words[900:930], ['affluence', 'gender'])",
    compare: f"{DEBATES}; el.explore.compare(t[1946], t[2012], 'climate')",
    timeline: f"{DEBATES}; el.explore.timeline(t, ['class'], ['affluence', 'morality', 'gender'])",
    uses: "el.explore.uses(el.alacarte(space, el.read_corpus('sotu')).uses('community'))",
}


def run():
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        for explore, cell in CELLS.items():
            with lab.notebook(START, cell) as page:
                page.locator("[data-draws] canvas").wait_for()
                page.wait_for_timeout(3000)
                kinds = zip(explore(page), ("fits anew", "fits nothing"), (200, 120), strict=True)
            for times, kind, target in kinds:
                slowest = max(map(statistics.median, times))
                name = f"`explore.{explore.__name__}`: its slowest control that {kind}"
                yield at_most(name, slowest, target, " ms")
