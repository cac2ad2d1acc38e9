import os
import pickle

import pytest

from bot.config import ConfigError
from bot.scan import parallel


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "_cores", lambda: 2)
    monkeypatch.setattr("threading.active_count", lambda: 1)


def test_work_beside_runs_in_another_process(two_cores):
    here = []
    assert parallel.beside(os.getpid, lambda: here.append(os.getpid())) != os.getpid()
    assert here == [os.getpid()]


def test_work_beside_runs_here_where_no_process_can_start(two_cores, monkeypatch):
    def refuse(*args):
        raise NotImplementedError

    monkeypatch.setattr("concurrent.futures.process.ProcessPoolExecutor", refuse)
    assert parallel.beside(os.getpid, lambda: None) == os.getpid()


@pytest.mark.parametrize("line", [None, 3])
def test_a_fault_of_the_config_comes_whole_from_another_process(line):
    error = ConfigError("stopgap.yml", line, "unknown key")
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), copy.line, copy.fault) == (ConfigError, str(error), error.line, error.fault)
