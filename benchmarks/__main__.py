import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import MISSED

# An empty cache, so that every model is really trained.
home = tempfile.TemporaryDirectory()
os.environ["EMBEDLAB_HOME"] = home.name

names = sorted(path.stem for path in Path(__file__).parent.glob("bench_*.py"))
if not (
    names := [n for n in names if n.removeprefix("bench_").startswith(tuple(sys.argv[1:]) or "")]
):
    sys.exit(f"No benchmark's name starts with {' or '.join(sys.argv[1:])}.")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
print("| Measure | Result | Target | Met |\n|---|---|---|---|")
missed = 0
for name in names:
    for row in importlib.import_module(f"benchmarks.{name}").run():
        print(row, flush=True)
        missed += row.endswith(f"| {MISSED} |")
if missed:
    sys.exit(f"\nTargets missed: {missed}.")
