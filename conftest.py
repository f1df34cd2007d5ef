"""What the tests and the docstring examples both need."""

import os
import re

import pandas as pd
import pytest

import embedlab as el
from tests.helpers import need_encoder


@pytest.fixture(autouse=True, scope="session")
def _isolated(tmp_path_factory, doctest_namespace):
    os.environ["EMBEDLAB_OFFLINE"] = "1"
    os.environ["EMBEDLAB_HOME"] = str(tmp_path_factory.mktemp("home"))
    doctest_namespace["el"] = el


def _example_code(item):
    return "".join(own.source for own in item.dtest.examples) if hasattr(item, "dtest") else ""


def pytest_collection_modifyitems(items):
    for item in items:
        if "lab" in getattr(item, "fixturenames", ()) or re.search(
            "sotu|contextual", _example_code(item)
        ):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def _example_setting(request):
    """Examples save files in the working folder, some need an encoder, and one changes settings."""
    if code := _example_code(request.node):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
        for name in re.findall(r'el.contextual\("(.*?)"', code):
            need_encoder(name)
    if "el.setup()" in code:
        request.addfinalizer(lambda: pd.reset_option("display.(max_colwidth|width|float_format)"))
