"""Run the notebooks whose names start as given (by default all), and save their outputs."""

import sys
from pathlib import Path

import nbformat

from embedlab.course.execute import execute

for path in sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb")):
    if path.name.startswith(tuple(sys.argv[1:]) or ""):
        nbformat.write(execute(path), path)
        print(f"{path.name}: {path.stat().st_size / 1e6:.2f} MB")
