"""A list of tick boxes as one widget: a widget for each box would make every edit slow."""

from pathlib import Path

import anywidget
import traitlets


class Ticks(anywidget.AnyWidget):
    items = traitlets.List(traitlets.Unicode()).tag(sync=True)
    unticked = traitlets.List(traitlets.Unicode()).tag(sync=True)

    _esm = Path(__file__).with_name("ticks.js").read_text(encoding="utf-8")
