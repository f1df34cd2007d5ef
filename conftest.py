"""What the tests and the docstring examples both need."""

import os

import pytest

import embedlab as el


@pytest.fixture(autouse=True, scope="session")
def _isolated(tmp_path_factory, doctest_namespace):
    os.environ["EMBEDLAB_OFFLINE"] = "1"
    os.environ["EMBEDLAB_HOME"] = str(tmp_path_factory.mktemp("home"))
    doctest_namespace["el"] = el
