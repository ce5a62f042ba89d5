"""Fixtures that run recipes as a user does."""

import os
import subprocess
import sys

import pytest

from nicofilter_trainer.corpus.table import SCHEMA, read_corpus


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def train(cli, tmp_path, data, out):
    """Run a recipe, given as TOML, in this process. Returns what it printed."""

    def run(recipe, *arguments, ok=True):
        path = tmp_path / "recipe.toml"
        path.write_text(recipe, encoding="utf-8")
        return cli("train", *arguments, "--recipe", path, "--data", data, "--out", out, ok=ok).output

    return run


@pytest.fixture
def corpus(train, out):
    """Read one source, given as the inside of an inline table. Returns its rows and its bad rows."""

    def read(source, settings=""):
        train(f"[corpus]\n{settings}\nsources.only = {{ {source} }}")
        folder = out / "work" / "corpus"
        bad = (folder / "bad-rows.txt").read_text(encoding="utf-8").splitlines()
        return read_corpus(folder, SCHEMA.names).to_pylist(), bad

    return read


@pytest.fixture(scope="session")
def python():
    """Start Python in a process of its own, on one thread."""

    def start(*arguments):
        return subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            env=os.environ | {"OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    return start
