"""Showing charts with no internet."""

import base64
import io
from collections.abc import Iterator
from typing import Any

import altair as alt
import vl_convert
from PIL import Image


def enable() -> None:
    """Make the notebook draw charts offline."""
    alt.renderers.register("embedlab", render)
    alt.renderers.enable("embedlab")
    alt.data_transformers.disable_max_rows()


def render(spec: dict[str, Any], **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Give what a notebook stores of a chart, and its metadata."""
    # Altair's own renderers fetch their scripts. JupyterLab has Vega 5 built in, and the picture
    # serves GitHub and other static views.
    vega = vl_convert.vegalite_to_vega(spec)
    vega["$schema"] = "https://vega.github.io/schema/vega/v5.json"
    # In its dark theme JupyterLab would turn the text white, and leave the paper white.
    vega["usermeta"] = {"embedOptions": {"theme": None}}
    vega["description"] = " ".join(described(spec))
    bundle = {"application/vnd.vega.v5+json": vega, "image/png": picture(spec)}
    return bundle, {"image/png": {"alt": vega["description"]}}


def described(spec: dict[str, Any]) -> Iterator[str]:
    """Yield a chart's titles, notes and descriptions as sentences, for those who cannot see it."""
    heading = spec.get("title", "")
    if not isinstance(heading, dict):
        heading = {"text": heading}
    for part in (heading["text"], heading.get("subtitle"), spec.get("description")):
        for line in filter(None, part if isinstance(part, list) else [part]):
            yield f"{str(line).strip().removesuffix('.')}."
    for key in ("layer", "concat", "vconcat", "hconcat"):
        for child in spec.get(key, []):
            yield from described(child)


def picture(spec: dict[str, Any]) -> str:
    """Draw a chart as a PNG, in base 64."""
    drawn = Image.open(io.BytesIO(vl_convert.vegalite_to_png(spec))).convert("RGB")
    small = io.BytesIO()
    # 256 colours look the same at a third of the size, which keeps notebooks small.
    drawn.quantize(method=Image.Quantize.MAXCOVERAGE).save(small, "PNG")
    return base64.b64encode(small.getvalue()).decode()
