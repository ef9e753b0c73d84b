import os
import sys

import key_audit
import pytest
from hypothesis import settings

key_audit.install()
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """Tests share one cache, so that each model is fitted once."""
    path = tmp_path_factory.mktemp("home")
    os.environ["WHYREC_HOME"] = str(path)
    return path


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """AppTest leaves its script as `__main__`, which a process spawned later would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("WHYREC_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
