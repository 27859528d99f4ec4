"""Runs the programs that `run` has built, in turn, and prints the medians as Markdown."""

import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROUNDS = 7
MOST_BYTES = 100


class Program(NamedTuple):
    """A program, and how many events make a run of it long enough to time."""

    name: str
    command: list[str]
    events: int

    def run(self, workload: str, size: int) -> tuple[float, str]:
        """Nanoseconds per event, and the digest of their order."""
        command = [*self.command, workload, str(size), str(self.events)]
        cost, digest = subprocess.check_output(command, text=True).split()
        return float(cost), digest


CUESIM = Program("cuesim", ["./on_cuesim"], 2_000_000)
QUEUE = Program("C++ queue", ["./on_queue"], CUESIM.events)
CIMBA = Program("Cimba", ["./on_cimba"], CUESIM.events)
SIMCORE = Program("SimCore", ["./on_simcore"], 2_000_000)
ASYNC = Program("SimCore async", ["./on_simcore_async"], 1_000_000)
SYSTEMC = Program("SystemC", ["./on_systemc"], 500_000)
SIMPY = Program("SimPy", [sys.executable, str(Path(__file__).with_name("on_simpy.py"))], 100_000)
PYTHON = Program("cuesim", [sys.executable, str(Path(__file__).with_name("on_python.py"))], 100_000)


class Contest(NamedTuple):
    """One row of the table."""

    title: str
    workload: str
    size: int
    peer: Program
    target: float | None = None
    ours: Program = CUESIM


CONTESTS = [
    Contest("Hold, 100 pending", "hold", 100, QUEUE, 1.5),
    Contest("Hold, 10⁴", "hold", 10**4, QUEUE, 3),
    Contest("Hold, 10⁶", "hold", 10**6, QUEUE, 7),
    Contest("Ties, 10⁴", "ties", 10**4, QUEUE, 3.5),
    Contest("Timeout, 10⁴", "timeout", 10**4, QUEUE, 5),
    Contest("Bimodal delays, 10⁴", "bimodal", 10**4, QUEUE, 1.2),
    Contest("An outlier at 1e300, 10⁴", "outlier", 10**4, QUEUE, 1.2),
    Contest("All ties, 10⁴", "all_ties", 10**4, QUEUE, 1.2),
    Contest("Twelve decades, 10⁴", "decades", 10**4, QUEUE, 1.2),
    Contest("Half with no delay, 10⁴", "half_now", 10**4, QUEUE, 1.2),
    Contest("16-byte payloads, 10⁴", "bytes_16", 10**4, QUEUE),
    Contest("1 KiB payloads, 10⁴", "bytes_1024", 10**4, QUEUE, 1.1),
    Contest("Peek, advance and emit, 10⁴", "stepping", 10**4, QUEUE, 1.1),
    Contest("Hold, 100 pending", "hold", 100, CIMBA, 2.2),
    Contest("Hold, 10⁴", "hold", 10**4, CIMBA, 4),
    Contest("Hold, 10⁴", "hold", 10**4, SIMCORE, 4),
    Contest("Hold, 10⁴", "hold", 10**4, SYSTEMC),
    Contest("Hold, 10⁴", "hold", 10**4, SIMPY),
    Contest("M/M/1 as processes", "mm1", 0, CIMBA, 1.7),
    Contest("M/M/1 as processes", "mm1", 0, ASYNC, 2.8),
    Contest("M/M/1 as processes", "mm1", 0, SYSTEMC),
    Contest("M/M/1 as processes", "mm1", 0, SIMPY),
    Contest("20 machines and a pool of repairers", "repairs", 20, CIMBA),
    Contest("10⁵ sleeping processes", "sleepers", 10**5, ASYNC, 2.5),
    Contest("10⁵ sleeping processes", "sleepers", 10**5, SIMPY),
    Contest("From Python: Hold, 10⁴", "hold", 10**4, SIMPY, None, PYTHON),
    Contest("From Python: M/M/1", "mm1", 0, SIMPY, 2, PYTHON),
    Contest("From Python: 10⁵ sleeping processes", "sleepers", 10**5, SIMPY, None, PYTHON),
]


def decide(contest: Contest) -> bool:
    """Prints a row, and says whether its target is met."""
    title, workload, size, peer, target, own = contest
    rounds = []
    for _ in range(ROUNDS):
        (ours, our_order), (theirs, order) = own.run(workload, size), peer.run(workload, size)
        if peer in (QUEUE, CIMBA) and order != our_order:
            sys.exit(f"{title}: cuesim and the {peer.name} delivered in different orders")
        rounds.append((ours, theirs, theirs / ours))
    ours, theirs, ratio = map(median, zip(*rounds, strict=True))
    met = target is None or ratio >= target
    verdict = "" if target is None else f"{target}{'' if met else ', missed'}"
    print(f"| {title} | {peer.name} | {ours:.0f} | {theirs:.0f} | {ratio:.2f} | {verdict} |")
    return met


def main(chosen: list[str]) -> int:
    """Runs the chosen workloads, or all."""
    print("| Workload | Peer | cuesim, ns | Peer, ns | Times as fast | Target |")
    print("|---|---|--:|--:|--:|---|")
    met = [decide(contest) for contest in CONTESTS if not chosen or contest.workload in chosen]
    size, _ = CUESIM.run("memory", 10**6)
    print(f"\nA pending event with 16 bytes of payload takes {size} bytes (target {MOST_BYTES}).")
    return 0 if all(met) and size <= MOST_BYTES else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
