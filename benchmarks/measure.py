"""Timing, and the rows of the table."""

import json
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

MISSED = "NO"


def seconds(job, repeats=1):
    """The median time. With repeats, a first call warms caches and imports."""
    times = []
    for _ in range(repeats + (repeats > 1)):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times[-repeats:])


def apart(function, *arguments, **environment):
    """Call a benchmark's function in a process of its own, and give its result."""
    code = (
        f"import json; from {function.__module__} import {function.__name__} as f; "
        f"print(json.dumps(f(*{arguments!r})))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment)
    return json.loads(output.splitlines()[-1])


def at_least(measure, value, target, unit="×"):
    return _row(measure, value, f"≥ {target}{unit}", unit, value >= target)


def at_most(measure, value, target, unit="×"):
    return _row(measure, value, f"≤ {target}{unit}", unit, value <= target)


def _row(measure, value, target, unit, met):
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"| {measure} | {figure}{unit} | {target} | {'yes' if met else MISSED} |"


def noted(measure, value, unit=""):
    return f"| {measure} | {value:.3g}{unit} | | |"


def peak_gigabytes(job):
    """The most memory that this process holds during the job, not counting mapped files."""
    process, peak = psutil.Process(), 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        while not running.done():
            memory = process.memory_info()
            peak = max(peak, memory.rss - memory.shared)
            time.sleep(0.01)
        running.result()
    return peak / 1e9


def real_data(name):
    """A file in the folder of other people's data, which the tests use too."""
    return Path(os.environ["EMBEDLAB_TEST_DATA"]) / name
