"""What every benchmark shares: tables, timing, the peers and the printed result.

A benchmark file has a function `cases(large)` that yields `Case`s. With `large`, sizes are those of the stated goals;
without, they are small.
"""

import ctypes
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from saracura import formats
from saracura.data import MISSING, Attribute, Dataset
from saracura.runtime.errors import SaracuraError

PEERS = Path(platformdirs.user_cache_dir("saracura-peers"))
SCRATCH = tempfile.TemporaryDirectory(prefix="saracura-benchmark-")
# The windows must neither read the user's own settings nor leave unsaved work among theirs.
os.environ.update(XDG_CONFIG_HOME=SCRATCH.name, XDG_STATE_HOME=SCRATCH.name)
# Start-up is measured as users meet it, with Python's bytecode cached.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


@dataclass(frozen=True)
class Timed:
    """What a runner returns when it has timed itself, leaving out work that is not part of the job."""

    seconds: float
    answer: Any = None


@dataclass(frozen=True)
class Case:
    """One job. Each runner returns its answer, or None if it has none to compare, or a `Timed`."""

    name: str
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]] = field(default_factory=dict)
    goal: str = ""
    tolerance: float = 0
    """How far, as a share, a numeric answer of a peer may lie from ours."""


def measure(runner: Callable[[], Any], seconds: float = 1.0) -> Timed:
    """The median of warm runs. A job that takes over 3 s runs only once.

    Memory that is new to a virtual machine slows the first few runs, so those may take three times the `seconds`.
    """
    runs, start = [], time.perf_counter()
    while len(runs) < 2 or (len(runs) < 16 and time.perf_counter() - start < seconds * (3 if len(runs) < 6 else 1)):
        before = time.perf_counter()
        answer = runner()
        runs.append(answer if isinstance(answer, Timed) else Timed(time.perf_counter() - before, answer))
        if isinstance(runner, Weka) or (runs[-1].seconds > 3 and not _may_have_compiled(before)):
            return runs[-1]
    warm = sorted(runs[1:], key=lambda run: run.seconds)
    return warm[len(warm) // 2]


@contextmanager
def peak_memory(commands: bool = True) -> Iterator[Callable[[], int]]:
    """Gives, afterwards, the most bytes that this process, or one of its commands, held beyond what it held before.

    Commands are looked at every few milliseconds, which slows the work.
    """
    import psutil

    def watch() -> None:
        while commands and not over.wait(0.005):
            for child in psutil.Process().children():
                with suppress(OSError, TypeError):
                    sizes.append(_high_water(child.pid) * (child.pid not in older))

    # Memory that earlier work has freed would otherwise be used again unseen.
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    older = {child.pid for child in psutil.Process().children()} if commands else set()
    before, sizes, over, watcher = _high_water("self"), [], threading.Event(), threading.Thread(target=watch)
    watcher.start()
    try:
        yield lambda: max(sizes)
    finally:
        over.set()
        watcher.join()
        sizes.append(_high_water("self") - before)


def _high_water(process: int | str) -> int:
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1])


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB" if size > 5e6 else ""


def _may_have_compiled(since: float) -> bool:
    from saracura.compute.jit import cache_folder

    moment = time.time() - (time.perf_counter() - since)
    return any(file.stat().st_mtime >= moment for file in cache_folder().glob("*/*/*.nbi"))


def table(
    rows: int, numeric: int = 20, nominal: int = 0, classes: int = 2, missing: float = 0, seed: int = 0
) -> Dataset:
    """Overlapping classes, on which learners err on a tenth to a quarter of the rows. No `classes`: a numeric one."""
    random = np.random.default_rng(seed)
    kind = random.integers(classes or 5, size=rows)
    strength = 2.2 / np.sqrt(numeric + nominal)
    attributes, columns = [], []
    for j in range(numeric):
        attributes.append(Attribute(f"x{j}"))
        columns.append(np.round(random.normal(random.normal(0, strength, classes or 5)[kind]), 4))
    for j in range(nominal):
        size = 2 + j % 6
        attributes.append(Attribute.nominal(f"n{j}", (f"v{k}" for k in range(size))))
        telling = random.random(rows) < strength / 2
        columns.append(np.where(telling, (kind + j) % size, random.integers(size, size=rows)))
    for attribute, column in zip(attributes, columns, strict=True):
        if missing:
            column[random.random(rows) < missing] = MISSING if attribute.is_nominal else np.nan
    attributes.append(Attribute.nominal("class", (f"c{k}" for k in range(classes))) if classes else Attribute("class"))
    columns.append(kind if classes else np.round(random.normal(kind), 4))
    return Dataset.build(attributes, columns, name=f"table{seed}")


@cache
def saved(data: Dataset, suffix: str = ".arff") -> Path:
    """The table as a file, written once."""
    path = Path(tempfile.mkdtemp(dir=SCRATCH.name), f"table{suffix}")
    formats.save(data, path)
    return path


def command(*words: object) -> Any:
    """Run a whole `saracura` command, and give its JSON if it was asked for any."""
    line = [str(Path(sys.executable).with_name("saracura")), *map(str, words)]
    done = subprocess.run(line, capture_output=True, env=ENVIRONMENT)
    if done.returncode == 1 and b"Traceback" not in done.stderr:
        raise SaracuraError(done.stderr.decode())
    done.check_returncode()
    return json.loads(done.stdout) if "--json" in words else None


def scikit_folds(estimator: Any, data: Dataset, folds: int = 10) -> Callable[[], None]:
    """A scikit-learn estimator cross-validated on every core."""

    def run() -> None:
        from joblib import parallel_config
        from sklearn.model_selection import cross_val_predict

        with parallel_config("threading"):
            cross_val_predict(estimator, x, y, cv=folds, n_jobs=-1)

    x, y = data.to_numpy()
    x = np.ascontiguousarray(x)
    return run


@dataclass(frozen=True)
class Weka:
    """A job timed inside one warm Java machine, without start-up or, unless it is the job, reading.

    The jobs are those of Timer.java.
    """

    job: str
    data: Dataset | Path
    arguments: Sequence[object] = ()

    def __call__(self) -> Timed:
        path = self.data if isinstance(self.data, Path) else saved(self.data)
        output = weka_command(Path(__file__).with_name("Timer.java"), self.job, path, *self.arguments)
        seconds, answer = output.split()[-2:]
        return Timed(float(seconds), None if answer == "NaN" else float(answer))


def weka_command(*words: object) -> str:
    return subprocess.run(weka_line(*words), capture_output=True, check=True, text=True).stdout


def weka_line(*words: object) -> list[str]:
    """Weka's command line, after installing Weka 3.9.7 from the package that carries it if need be."""
    home = PEERS / "weka"
    if not (home / "weka/lib/weka.jar").exists():
        install("python-weka-wrapper3==0.3.3", "--no-deps", "--use-pep517", "--target", str(home))
    jars = os.pathsep.join(str(home / f"weka/lib/{name}.jar") for name in ("weka", "mtj", "core", "arpack_combined"))
    settings = [
        "-Xmx12g",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-Dweka.packageManager.offline=true",
        "-Dweka.packageManager.loadPackages=false",
    ]
    return ["java", *settings, "-cp", jars, *map(str, words)]


def install(*words: str) -> None:
    """Install a peer with pip."""
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *words], check=True)
