"""A kernel's cache may cost time, but never a result. Each run is a new process, as it is for a user."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from saracura.compute.jit import compiling, fast, kernel
from saracura.compute.jobs import parallel_map

SCRIPT = """
import numpy as np
from numba.core import event
from saracura.compute.jit import compiling, fast, kernel

@kernel
def increase(values):
    for i in range(len(values)):
        values[i] += 1

values = np.arange(10)
with compiling(True), event.install_recorder("numba:compile") as compilations:
    fast(increase, 1)(values)
print(values.sum(), "compiled" if compilations.buffer else "loaded")
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"
DAMAGE = {
    "truncated index": ("*.nbi", lambda data: data[: len(data) // 2]),
    "truncated code": ("*.nbc", lambda data: data[: len(data) // 2]),
    "zeros in the code": ("*.nbc", lambda data: data[:200] + bytes(1000) + data[1200:]),
}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)

    def run_script(before="", code="import script"):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-c", f"{before}\n{code}"]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    return run_script


@pytest.mark.parametrize(("pattern", "damage"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_entry_is_rebuilt(run, tmp_path, pattern, damage):
    assert run() == "55 compiled"
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert [run(), run()] == ["55 compiled", "55 loaded"]


def test_a_full_disk_costs_only_time(run):
    pytest.importorskip("resource")
    assert [run(FULL_DISK), run(), run()] == ["55 compiled", "55 compiled", "55 loaded"]


def test_a_cache_that_cannot_be_made_costs_only_time(run, tmp_path):
    (tmp_path / "cache").touch()
    assert run() == "55 compiled" and not list(tmp_path.rglob("*.nbi"))
    assert run(code="from saracura import warm_up; warm_up.compile_all(); print(warm_up.is_compiled())") == "False"


@kernel
def take_first(values):
    return values[0]


def is_compiled(_):
    # Compiled code gives a Python float, and plain Python one of numpy's.
    return type(fast(take_first, 1)(np.zeros(1))) is float


def test_a_choice_to_compile_reaches_parallel_maps_but_no_other_thread(monkeypatch):
    monkeypatch.setattr("saracura.compute.jobs.count_cores", lambda: 2)
    entered, done = threading.Event(), threading.Event()

    def forbid_compiling():
        with compiling(False):
            entered.set()
            done.wait()

    with compiling(True):
        threading.Thread(target=forbid_compiling, daemon=True).start()
        entered.wait()
        found = list(parallel_map(is_compiled, range(4)))
        done.set()
    assert found == [True] * 4
    with compiling(False):
        assert not any(parallel_map(is_compiled, range(4)))
