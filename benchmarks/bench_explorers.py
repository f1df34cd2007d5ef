"""From a control's change in the browser to the redrawn chart, in a real JupyterLab."""

import statistics
import tempfile
from pathlib import Path

from benchmarks.measure import at_most
from tests.lab import START, redraw_time, running_lab

WORDS = ["freedom", "family", "nature", "market", "culture"]


def slide(page, key):
    handle = page.locator(".noUi-handle").first
    return redraw_time(handle, key=key)


def run():
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder)) as lab:
        with lab.notebook(START, "el.explore.neighbourhood(space, 'community')") as page:
            page.locator("[data-draws] canvas").wait_for()
            times = [
                [redraw_time(page.get_by_label("Word"), word) for word in WORDS],
                [slide(page, "ArrowRight") for _ in range(5)],
                [redraw_time(page.get_by_label("Up", exact=True), f"PC{n}") for n in (3, 4, 5)],
                [redraw_time(page.get_by_label("Clusters"), n) for n in "24567"],
                [redraw_time(page.get_by_role("button", name=arrow)) for arrow in "←→↓↑"],
            ]
        yield slowest("Neighbourhood", times)

        call = "el.explore.axes(space, space.words[900:930], ['affluence', 'gender'])"
        with lab.notebook(START, call) as page:
            page.locator("[data-draws] canvas").wait_for()
            times = [
                [redraw_time(page.get_by_label("Words"), f"golf, {w}") for w in WORDS],
                *(
                    [redraw_time(page.get_by_label("Method"), method)]
                    + [redraw_time(page.get_by_label("costly/cheap", exact=True)) for _ in range(4)]
                    for method in ("means", "pca", "svm", "pairs")
                ),
            ]
        yield slowest("Axes", times)


def slowest(name, times):
    median = max(map(statistics.median, times))
    return at_most(f"{name} explorer: median redraw of its slowest control", median, 250, " ms")
