"""Copies of the notebooks to work in."""

import signal
import subprocess
import sys
from pathlib import Path

import nbformat

from embedlab.course.execute import read, tagged
from embedlab.course.exercises import INSTRUCTION, has_blank
from embedlab.data.manifests import shipped

START_PAGE = "00_start.ipynb"


def for_students(path: Path) -> bytes:
    """Copy a notebook with scaffolds for solutions, and no outputs to give the answers away."""
    notebook = read(path)
    for cell in notebook.cells:
        if tagged(cell, "solution"):
            cell.source = f"{INSTRUCTION}\n{cell.metadata.pop('scaffold')}"
            cell.metadata.tags = ["exercise"]
        if cell.cell_type == "code":
            cell.outputs = []
            cell.execution_count = None
    return nbformat.writes(notebook).encode()


def has_blanks(notebook: nbformat.NotebookNode) -> bool:
    """Say whether an exercise still has a `...` in its code."""
    return any(has_blank(cell.source) for cell in notebook.cells if tagged(cell, "exercise"))


def hand_out(folder: Path, student: bool = False) -> list[str]:
    """Copy the notebooks. Any that differs from what embedlab would write is kept, and named."""
    originals = shipped("notebooks")
    kept = []
    if student and folder.resolve() == originals.resolve():
        raise ValueError(f"{folder} holds embedlab's own solved notebooks. Name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for original in sorted(originals.glob("*.ipynb")):
        target = folder / original.name
        solved = original.read_bytes()
        blank = for_students(original)
        found = target.read_bytes() if target.exists() else None
        # A student who comes back without --student must not be handed the solutions.
        if found is None or (student and found == solved):
            draft = folder / f".{original.name}.part"
            draft.write_bytes(blank if student else solved)
            draft.replace(target)
        elif found not in (solved, blank):
            kept.append(original.name)
    return kept


def open_lab(folder: Path, options: list[str]) -> int:
    """Run JupyterLab until it stops: by default on loopback, and with Jupyter's token."""
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder.resolve()}"]
    # In a container, root is often the only user.
    command += ["--allow-root", f"--LabApp.default_url=/lab/tree/{START_PAGE}"]
    if not any(option.startswith("--ip") for option in options):
        command.append("--ip=127.0.0.1")
    with subprocess.Popen([*command, *options]) as lab:
        signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
        # Ctrl+C reaches JupyterLab too, which asks before it stops.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return lab.wait()
