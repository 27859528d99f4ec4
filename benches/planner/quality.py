"""How good the plans are, beside CP-SAT's in the same time. Each function yields table rows."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

from rig import NOT_RUN, Rig, Score

HEADER = ("Input", "Time each", "Greedy", "cuesim", "CP-SAT (cuesim on the same sample)")

PEER_SAMPLE = 8
"""CP-SAT takes a second to start, so it gets only this many instances of a set."""

Row = tuple[str, ...]
Results = dict[Path, Score]


def compare(
    rig: Rig,
    name: str,
    paths: list[Path],
    seconds: float,
    figure: Callable[[Results], str],
    peer_sample: int = PEER_SAMPLE,
) -> Row:
    greedy = {path: rig.ours(path, "--effort", 0) for path in paths}
    ours = {path: rig.ours(path, "--seconds", seconds) for path in paths}
    if not rig.with_peer:
        return (name, f"{seconds} s", figure(greedy), figure(ours), NOT_RUN)
    sample = paths[:: -(-len(paths) // peer_sample)]
    peer = figure({path: rig.peer(path, seconds) for path in sample})
    if sample != paths:
        peer += f" on {len(sample)} ({figure({path: ours[path] for path in sample})})"
    return (name, f"{seconds} s", figure(greedy), figure(ours), peer)


def best_known(rig: Rig, scenario: Path) -> int:
    if scenario.is_relative_to(rig.data / "psplib"):
        table, key, column, name = "psplib/bounds.csv", "instance", "upper", scenario.stem
    else:
        table, key, column = "makespan/best.csv", "scenario", "best"
        name = f"{scenario.parent.name}/{scenario.name}"
    with (rig.data / table).open(newline="") as file:
        return next(int(row[column]) for row in csv.DictReader(file) if row[key] == name)


def excesses(rig: Rig, results: Results) -> list[float]:
    """By how much each makespan exceeds the best known, in percent."""
    for path, score in results.items():
        if score.placed < rig.task_count(path):
            raise SystemExit(f"a plan of {path} leaves tasks out")
    return [100 * float(score.makespan / best_known(rig, p) - 1) for p, score in results.items()]


def above_best_known(rig: Rig, folder: str, seconds: float) -> Row:
    paths = rig.instances(folder)
    label = f"{Path(folder).name}, {len(paths)} files, above best known"
    return compare(rig, label, paths, seconds, lambda r: f"{fmean(excesses(rig, r)):.2f}%")


def j120(rig: Rig) -> Iterator[Row]:
    yield above_best_known(rig, "psplib/j120", 0.1)
    yield above_best_known(rig, "psplib/j120", 1)


def j30(rig: Rig) -> Iterator[Row]:
    paths = rig.instances("psplib/j30")
    label = f"j30, {len(paths)} files, optimal"
    yield compare(rig, label, paths, 0.1, lambda r: str(excesses(rig, r).count(0)))


def rg300(rig: Rig) -> Iterator[Row]:
    yield above_best_known(rig, "psplib/rg300", 1)


def job_shop(rig: Rig) -> Iterator[Row]:
    yield above_best_known(rig, "makespan/job_shop", 1)


def flexible_shop(rig: Rig) -> Iterator[Row]:
    yield above_best_known(rig, "makespan/flexible_shop", 1)


def time_lags(rig: Rig, folder: str) -> Row:
    """Here it is hard to place every task at all, so only complete plans count for the makespan."""

    def figure(results: Results) -> str:
        complete = {p: score for p, score in results.items() if score.placed == rig.task_count(p)}
        excess = f"; {fmean(excesses(rig, complete)):.2f}%" if complete else ""
        return f"{len(complete)}{excess}"

    paths = rig.instances(f"makespan/{folder}")
    label = f"{folder}, {len(paths)} files: complete plans; above best known"
    return compare(rig, label, paths, 1, figure, peer_sample=len(paths))


def lags30(rig: Rig) -> Iterator[Row]:
    yield time_lags(rig, "lags30")


def lags100(rig: Rig) -> Iterator[Row]:
    yield time_lags(rig, "lags100")


def with_physics(rig: Rig, name: str, path: Path, *caps: float) -> Iterator[Row]:
    """A row for each cap on time. CP-SAT has no model of flows or motion."""
    total = rig.mandatory_count(path)

    def figure(score: Score) -> str:
        return f"{score.mandatory}; " * (total > 0) + f"{float(score.value):,.0f}"

    label = f"{name}: " + f"of {total} mandatory tasks; " * (total > 0) + "value"
    greedy = figure(rig.ours(path, "--effort", 0))
    for seconds in caps:
        yield (label, f"{seconds} s", greedy, figure(rig.ours(path, "--seconds", seconds)), NOT_RUN)


def imaging(rig: Rig) -> Iterator[Row]:
    for folder in rig.instances("imaging"):
        yield from with_physics(rig, f"Imaging, {folder.name}", folder / "imaging.scn", 1, 2)


def week(rig: Rig) -> Iterator[Row]:
    yield from with_physics(rig, "A satellite's week", rig.data / "week/week.scn", 5)


def dsn(rig: Rig) -> Iterator[Row]:
    def hours(results: Results) -> str:
        return f"{float(sum(score.value for score in results.values())) / 3600:,.0f}"

    paths = rig.instances("dsn")
    yield compare(rig, f"Deep Space Network, hours in {len(paths)} weeks", paths, 1, hours)


def small_scenarios(rig: Rig) -> list[Path]:
    return [rig.synthetic(50, seed) for seed in range(1, 31, rig.every)]


def mixed50(rig: Rig) -> Iterator[Row]:
    optima = {path: rig.optimum(path) for path in small_scenarios(rig)}

    def share(results: Results) -> str:
        shares = [100 * float(score.value / optima[p].value) for p, score in results.items()]
        short = sum(score.mandatory < optima[p].mandatory for p, score in results.items())
        return f"{fmean(shares):.2f}%" + (f", {short} short of mandatory tasks" if short else "")

    label = f"Every rule, 50 tasks, {len(optima)} seeds, share of the optimum"
    yield compare(rig, label, list(optima), 0.5, share)


def mixed200(rig: Rig) -> Iterator[Row]:
    def total(scores: list[Score]) -> str:
        value = float(sum(score.value for score in scores))
        return f"{sum(score.mandatory for score in scores)}; {value:,.0f}"

    paths = [rig.synthetic(200, seed) for seed in range(1, 6, rig.every)]
    greedy = [rig.ours(path, "--effort", 0) for path in paths]
    ours = [rig.ours(path, "--seconds", 1) for path in paths]
    label = "Every rule, 200 tasks, {} seeds: mandatory tasks; value"
    if not rig.with_peer:
        yield (label.format(len(paths)), "1 s", total(greedy), total(ours), NOT_RUN)
        return
    for seconds, count in ((10, len(paths)), (60, min(2, len(paths)))):
        peer = [rig.peer(path, seconds) for path in paths[:count]]
        ahead = sum(a[:2] >= b[:2] for a, b in zip(ours, peer, strict=False))
        yield (
            label.format(count),
            f"1 s, CP-SAT {seconds} s",
            total(greedy[:count]),
            f"{total(ours[:count])} (no worse in {ahead})",
            total(peer),
        )
