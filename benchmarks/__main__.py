import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

# An empty cache, so that every model is really trained.
home = tempfile.TemporaryDirectory()
os.environ["EMBEDLAB_HOME"] = home.name

names = sorted(path.stem for path in Path(__file__).parent.glob("bench_*.py"))
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
print("| Measure | Result | Target | Met |\n|---|---|---|---|")
for name in names:
    if name.removeprefix("bench_").startswith(tuple(sys.argv[1:]) or ""):
        for row in importlib.import_module(f"benchmarks.{name}").run():
            print(row, flush=True)
