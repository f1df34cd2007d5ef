"""The trials' own machinery, and the benchmarks' exit status."""

import runpy
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.measure import at_most
from tests.tries import Trial


@Trial
def coin(n, _, rate, seed=0, blank=0.0):
    generator = np.random.default_rng(seed)
    for _ in range(n // 50):
        yield np.where(generator.random(50) < blank, np.nan, generator.random(50) < rate)


def test_tries_go_on_until_they_tell_five_percent_from_ten():
    passes = [np.mean([coin.is_rare(rate, seed) for seed in range(100)]) for rate in (0.05, 0.1)]
    assert passes[0] >= 0.9 and passes[1] <= 0.1


def test_a_blank_result_is_no_try():
    assert len(coin(1000, 1, blank=0.05)) < 1000 and coin(1000, 1, blank=0.05).all()
    assert not coin.is_rare(0, blank=1)
    for call in (lambda: coin(1000, 0, blank=0.5), lambda: coin.is_rare(0, blank=0.5)):
        with pytest.raises(AssertionError, match="blank"):
            call()


def test_a_benchmark_that_misses_its_figure_exits_with_an_error(monkeypatch):
    rows = [at_most("A rate", 5, 8, "%")]
    monkeypatch.setenv("EMBEDLAB_HOME", "")
    monkeypatch.setattr(sys, "argv", ["benchmarks", "scales"])
    monkeypatch.setitem(sys.modules, "benchmarks.bench_scales", SimpleNamespace(run=lambda: rows))
    runpy.run_module("benchmarks")["home"].cleanup()
    rows.append(at_most("Another", 9, 8, "%"))
    with pytest.raises(SystemExit, match="missed: 1"):
        runpy.run_module("benchmarks")
