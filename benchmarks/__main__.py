"""Run the races: `python -m benchmarks [WORD...]` runs those whose name holds a word."""

import pkgutil
import sys
from importlib import import_module

from benchmarks import races
from benchmarks.race import PeerMissing, Race, timed, traced


def row(race: Race) -> tuple[str, bool]:
    table = race.table()
    race.ours(table)  # loads the libraries and the compiled kernels
    ours, memory = timed(race.ours, table), traced(race.ours, table)[1] / 1e6
    start = f"| {race.work} | {race.peer_name} | {ours.seconds:.3g} s"
    try:
        peer = timed(race.peer, table)
    except PeerMissing as missing:
        return f"{start} | skipped: {missing} | | {race.target:g}x | | {memory:.0f} MB |", True
    ratio, agree = peer.seconds / ours.seconds, bool(race.agree(ours.answer, peer.answer))
    target = f"{race.target:g}x" + ("" if ratio >= race.target else ", missed")
    cells = f"{peer.seconds:.3g} s | {ratio:,.1f}x | {target} | {'yes' if agree else 'NO'}"
    return f"{start} | {cells} | {memory:.0f} MB |", agree


def main(words) -> int:
    print(
        "| Work | Peer | Ours | Peer's | Ratio | Target | Agree | Our peak |\n" + "|---" * 8 + "|"
    )
    all_agree = True
    for module in pkgutil.iter_modules(races.__path__):
        for race in import_module(f"{races.__name__}.{module.name}").RACES:
            name = f"{module.name} {race.work}".lower()
            if not words or any(word.lower() in name for word in words):
                line, agree = row(race)
                print(line, flush=True)
                all_agree &= agree
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
