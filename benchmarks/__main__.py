import importlib
import os
import platform
import sys
from pathlib import Path

names = sorted(path.stem for path in Path(__file__).parent.glob("bench_*.py"))
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
print("| Measure | Result | Target | Met |\n|---|---|---|---|")
for name in names:
    if name.removeprefix("bench_").startswith(tuple(sys.argv[1:]) or ""):
        for row in importlib.import_module(f"benchmarks.{name}").run():
            print(row, flush=True)
