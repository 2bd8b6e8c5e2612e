"""The peak memory of reading a CSV: `python -m benchmarks.reading_memory`. Needs Linux.

Arrow's memory is not traced, so each file is read in a new process, whose resident size is taken.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import featsel_core as fs
from benchmarks.races.reading import KINDS, csv_bytes


def resident_megabytes(field: str) -> float:
    [kilobytes] = re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) * 1024 / 1e6


def measure(path: str) -> str:
    """The rise counts the file's own bytes, but not the libraries."""
    fs.read_table(b"a,b\n1.5,x\n2.5,y\n")
    before = resident_megabytes("VmRSS")
    size = fs.read_table(path).frame.memory_usage(deep=True).sum() / 1e6
    rise = resident_megabytes("VmHWM") - before
    return f"{size:.0f} MB | {rise:.0f} MB | {rise / size:.1f}x"


def main() -> None:
    print("| File | Table | Peak | Ratio |\n|---|---|---|---|")
    for kind in KINDS:
        for megabytes in (10, 100):
            with tempfile.NamedTemporaryFile() as file:
                Path(file.name).write_bytes(csv_bytes(kind, megabytes))
                command = [sys.executable, "-m", "benchmarks.reading_memory", file.name]
                cells = subprocess.check_output(command, text=True).strip()
            print(f"| {megabytes} MB, {kind} | {cells} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        print(measure(sys.argv[1]))
    else:
        main()
