"""Run a notebook, with other parameters if asked, and keep outputs that need no kernel."""

import ast
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def tagged(cell: nbformat.NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def parameter_names(notebook: nbformat.NotebookNode) -> set[str]:
    sources = (cell.source for cell in notebook.cells if tagged(cell, "parameters"))
    nodes = (node for source in sources for node in ast.walk(ast.parse(source)))
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def execute(path: Path, parameters: Mapping[str, Any] | None = None) -> nbformat.NotebookNode:
    """The executed notebook. The file is left as it is."""
    notebook = nbformat.read(path, as_version=4)
    if unknown := set(parameters or {}) - parameter_names(notebook):
        raise ValueError(f"{path.name} has no parameter named {', '.join(sorted(unknown))}.")
    for cell in notebook.cells:
        if tagged(cell, "parameters"):
            cell.source += "".join(f"\n{k} = {v!r}" for k, v in (parameters or {}).items())
    NotebookClient(
        notebook,
        kernel_name="python3",
        # Each explorer's state holds a copy of Vega, of 0.9 MB.
        store_widget_state=False,
        record_timing=False,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            # Without its kernel a widget shows an error. An explorer has a picture to stand in,
            # and a progress bar needs none.
            if output.get("data", {}).pop(WIDGET_VIEW, None) and "image/png" not in output.data:
                cell.outputs.remove(output)
    return notebook
