"""Peers that live outside this environment: R's packages, and minepy under an older Python.

Each loads a table of numbers, prints a line to say that it is ready, and then times itself.
"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.race import PeerMissing, Timed, off_the_clock

MINEPY_PYTHON = os.environ.get("MINEPY_PYTHON", ".peers/minepy/bin/python")


def in_r(package, code, frame) -> Timed:
    """Run R `code` on the data frame `d`. It sets the numeric vector `answer`, and is timed."""
    missing = f"install R's {package} (on Debian, r-cran-{package})"
    if not shutil.which("Rscript"):
        raise PeerMissing(missing)
    script = f"""
        if (!suppressMessages(require({package}))) quit()
        d <- readBin(commandArgs(TRUE)[1], "double", {frame.size})
        d <- as.data.frame(matrix(d, nrow = {len(frame)}))
        names(d) <- make.names(readLines(commandArgs(TRUE)[2]))
        invisible(gc()); cat("ready\\n"); flush(stdout())
        seconds <- system.time({{ {code} }}, gcFirst = FALSE)[["elapsed"]]
        cat("\\n[", seconds, ", [", paste(as.numeric(answer), collapse = ","), "]]")"""
    return _run("Rscript", script, frame, missing)


def in_minepy(code, frame) -> Timed:
    """Run Python `code` on the record array `d`. It sets the list `answer`, and is timed."""
    missing = "run `make minepy`, which needs micromamba"
    if not Path(MINEPY_PYTHON).exists():
        raise PeerMissing(missing)
    lines = [
        "import json, sys, time, minepy, numpy",
        f"columns = numpy.fromfile(sys.argv[1]).reshape(-1, {len(frame)})",
        "d = numpy.rec.fromarrays(list(columns), names=open(sys.argv[2]).read().splitlines())",
        "print('ready', flush=True)",
        "start = time.perf_counter()",
        code,
        "print(json.dumps([time.perf_counter() - start, answer]))",
    ]
    return _run(MINEPY_PYTHON, "\n".join(lines), frame, missing)


def _run(program, script, frame, missing) -> Timed:
    with off_the_clock(), tempfile.TemporaryDirectory() as folder:
        source, cells, names = (Path(folder, name) for name in ("peer", "cells", "names"))
        source.write_text(script)
        frame.to_numpy(float).T.tofile(cells)
        names.write_text("".join(f"{name}\n" for name in frame))
        peer = subprocess.Popen([program, source, cells, names], stdout=subprocess.PIPE, text=True)
        ready = peer.stdout.readline()
    with peer:
        printed = peer.stdout.read()
    if peer.returncode:
        raise subprocess.CalledProcessError(peer.returncode, program)
    if not ready:
        raise PeerMissing(missing)
    seconds, answer = json.loads(printed.splitlines()[-1])
    return Timed(answer, seconds)
