"""Peers that live outside this environment: R's packages, and minepy under an older Python."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.race import PeerMissing, Timed

MINEPY_PYTHON = os.environ.get("MINEPY_PYTHON", ".peers/minepy/bin/python")


def in_r(package, code, frame) -> Timed:
    """Run R `code` on the data frame `d`. It sets the numeric vector `answer`, and is timed."""
    loads = ["Rscript", "-e", f"library({package})"]
    if not shutil.which("Rscript") or subprocess.run(loads, capture_output=True).returncode:
        raise PeerMissing(f"install R's {package} (on Debian, r-cran-{package})")
    script = f"""
        suppressMessages(library({package})); d <- read.csv(commandArgs(TRUE)[1])
        seconds <- system.time({{ {code} }})[["elapsed"]]
        cat("\\n[", seconds, ", [", paste(as.numeric(answer), collapse = ","), "]]")"""
    return _run("Rscript", script, frame)


def in_minepy(code, frame) -> Timed:
    """Run Python `code` on the record array `d`. It sets the list `answer`, and is timed."""
    if not Path(MINEPY_PYTHON).exists():
        raise PeerMissing("run `make minepy`, which needs micromamba")
    lines = [
        "import json, sys, time, minepy, numpy",
        "d = numpy.genfromtxt(sys.argv[1], delimiter=',', names=True)",
        "start = time.perf_counter()",
        code,
        "print(json.dumps([time.perf_counter() - start, answer]))",
    ]
    return _run(MINEPY_PYTHON, "\n".join(lines), frame)


def _run(program, script, frame) -> Timed:
    with tempfile.TemporaryDirectory() as folder:
        source, table = Path(folder, "peer"), Path(folder, "table.csv")
        source.write_text(script)
        frame.to_csv(table, index=False)
        printed = subprocess.check_output([program, source, table], text=True)
    seconds, answer = json.loads(printed.splitlines()[-1])
    return Timed(answer, seconds)
