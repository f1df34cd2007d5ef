"""What all explorers share: a chart, a message line, a table and the code that gives it."""

import html
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import altair as alt
import ipywidgets as widgets
import pandas as pd

from embedlab.core.guards import DroppedWordsWarning
from embedlab.core.linalg import one_thread
from embedlab.explore.chart import LiveChart


class View(NamedTuple):
    result: pd.DataFrame
    code: str
    tables: Mapping[str, pd.DataFrame]
    panel: str


class Explorer(widgets.VBox):
    """A subclass builds its controls, and turns their values into a View in `compute`."""

    def __init__(self, chart: alt.TopLevelMixin) -> None:
        super().__init__()
        self.chart = LiveChart(chart)
        self.message, self.panel, self._listing = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self._view: View | None = None
        self._paused = False

    @property
    def result(self) -> pd.DataFrame:
        """The table behind the last good view."""
        assert self._view
        return self._view.result.copy()

    @property
    def code(self) -> str:
        """Python that assigns the same table to `result`."""
        assert self._view
        return self._view.code

    def compute(self) -> View:
        raise NotImplementedError

    def arrange(self, controls: Sequence[widgets.Widget], side: Sequence[widgets.Widget]) -> None:
        beside = widgets.VBox(
            [*side, self.panel], layout={"flex": "1 1 300px", "max_width": "440px"}
        )
        self.children = [*controls, self.message, row(self.chart, beside), self._listing]
        self.refresh()

    def watch(self, *controls: widgets.Widget) -> None:
        for control in controls:
            control.observe(self.refresh, "value")

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Change several controls without a redraw for each."""
        before, self._paused = self._paused, True
        try:
            yield
        finally:
            self._paused = before

    def refresh(self, _: Any = None) -> None:
        if self._paused:
            return
        try:
            # Idle BLAS threads spin for a while, on the core that the browser needs to draw.
            with self.paused(), one_thread(), warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", DroppedWordsWarning)
                view = self.compute()
        except ValueError as error:
            if self._view is None:
                raise
            self._say(f"{error} The last good view is still shown.")
            return
        self._view = view
        self.chart.draw(view.tables)
        self.panel.value = view.panel
        self._listing.value = (
            '<b>The same in code</b><pre style="line-height:1.4; white-space:pre-wrap; '
            f'max-height:16em; overflow:auto">{html.escape(view.code)}</pre>'
        )
        self._say(" ".join(dict.fromkeys(str(warning.message) for warning in caught)))

    def _say(self, text: str) -> None:
        colour = "color:var(--jp-error-color1, #b00020)"
        self.message.value = (
            text and f'<span role="alert" style="{colour}">{html.escape(text)}</span>'
        )

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        # The picture stands in where no kernel runs, such as on GitHub.
        bundle = super()._repr_mimebundle_(**options)
        return bundle | {"image/png": self.chart.picture()}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell in JupyterLab to use it>"


def row(*children: widgets.Widget) -> widgets.HBox:
    return widgets.HBox(children, layout={"flex_flow": "row wrap", "grid_gap": "0 12px"})


def labelled(description: str, width: int) -> dict[str, Any]:
    """Keyword arguments for a control whose label is never cut short."""
    return {
        "description": description,
        "style": {"description_width": "initial"},
        "layout": {"width": f"{width}px"},
    }


def table_html(heading: str, table: pd.DataFrame, index: bool = False) -> str:
    cells = table.to_html(index=index, border=0, float_format="{:.2f}".format, na_rep="")
    return (
        f'<div style="line-height:1.4; margin-top:8px">{html.escape(heading)}</div>'
        f'<div class="jp-RenderedHTMLCommon" style="line-height:1.1; padding:0">{cells}</div>'
    )
