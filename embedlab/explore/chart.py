"""The one chart widget: its spec is built once, and only its rows change."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import altair as alt
import anywidget
import pandas as pd
import traitlets
import vl_convert

from embedlab.plot.display import picture


@cache
def script() -> str:
    source = Path(__file__).with_name("chart.js").read_text(encoding="utf-8")
    return vl_convert.javascript_bundle(source)


class LiveChart(anywidget.AnyWidget):
    spec = traitlets.Dict().tag(sync=True)
    # As JSON text: ipywidgets would walk through every cell of a dict at each redraw.
    tables = traitlets.Unicode("{}").tag(sync=True)
    # The words under the reader's brush. Emptying it removes the brush.
    brushed = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(self, chart: alt.TopLevelMixin) -> None:
        self._esm = script()
        super().__init__(spec=chart.to_dict())

    def draw(self, tables: Mapping[str, pd.DataFrame]) -> None:
        parts = (f'"{name}":{table.to_json(orient="records")}' for name, table in tables.items())
        self.tables = "{" + ",".join(parts) + "}"

    @property
    def rows(self) -> dict[str, list[dict]]:
        return json.loads(self.tables)

    def picture(self) -> str:
        datasets: dict[str, Any] = self.spec.get("datasets", {}) | self.rows
        return picture(self.spec | {"datasets": datasets})


def named_tables(names: tuple[str, ...]) -> dict[str, alt.NamedData]:
    return {name: alt.NamedData(name=name) for name in names}
