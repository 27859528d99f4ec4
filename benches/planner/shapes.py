"""Scenarios of other shapes than the classic benchmarks'. Each function yields table rows."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import fields as generators
from quality import Results, Row
from rig import NOT_RUN, Rig, Score

FIELDS_HEADER = (
    "Input: mandatory tasks; value; makespan",
    "Tasks (mandatory)",
    "Greedy",
    "Sweep",
    "cuesim, 1 s",
    "CP-SAT, 10 s",
)

PEER_SECONDS = 10
PLANTED_RULES = ("lags", "stores", "budgets", "lags,stores,budgets")
PHYSICAL_RULES = ("flows", "states", "spacings", "lags,flows,states", "spacings,stores,states")
REMARKS = {"OPTIMAL": " (optimal)", "UNKNOWN": " (found none; greedy)"}


def at_default_effort(rig: Rig, scenario: Path) -> tuple[Score, float]:
    seconds = rig.run(scenario).seconds
    return rig.score(scenario, rig.latest), seconds


def times(rig: Rig, seconds: float) -> str:
    return f"{seconds:.2f} s" + (f", CP-SAT {PEER_SECONDS} s" if rig.with_peer else "")


def hard(rig: Rig) -> Iterator[Row]:
    def figure(score: Score) -> str:
        return f"{score.mandatory:,}; {float(score.value):,.0f}; {score.placed:,}"

    for path in rig.instances("hard"):
        greedy = rig.ours(path, "--effort", 0)
        ours, seconds = at_default_effort(rig, path)
        missed = rig.latest.read_text().count("would now fit")
        remark = f" ({missed:,} left out would fit)" if missed else ""
        peer = rig.peer_obstacle(path) or figure(rig.peer(path, PEER_SECONDS))
        label = f"{path.stem}, default effort: of {rig.mandatory_count(path):,} mandatory tasks"
        label += "; value; placed"
        yield (label, times(rig, seconds), figure(greedy), figure(ours) + remark, peer)


def planted(rig: Rig) -> Iterator[Row]:
    yield from planted_rows(rig, PLANTED_RULES)


def planted_physics(rig: Rig) -> Iterator[Row]:
    yield from planted_rows(rig, PHYSICAL_RULES)


def planted_rows(rig: Rig, families: tuple[str, ...]) -> Iterator[Row]:
    for rules in families:
        yield planted_row(rig, 200, rules, seeds=20, peer_sample=4, by_seed=True)
    for rules in families:
        yield planted_row(rig, 2000, rules, seeds=3, peer_sample=1, by_seed=False)


def planted_row(
    rig: Rig, tasks: int, rules: str, *, seeds: int, peer_sample: int, by_seed: bool
) -> Row:
    """With `by_seed`, the share of seeds in which every mandatory task is placed comes first."""
    paths = [rig.planted(tasks, seed, rules) for seed in range(1, seeds + 1, rig.every)]
    totals, greedy, ours, seconds = {}, {}, {}, []
    for path in paths:
        totals[path], greedy[path] = rig.mandatory_count(path), rig.ours(path, "--effort", 0)
        ours[path], elapsed = at_default_effort(rig, path)
        seconds.append(elapsed)

    def figure(results: Results) -> str:
        shares = [score.mandatory / totals[path] for path, score in results.items()]
        complete = f"{shares.count(1) / len(shares):.0%}; " if by_seed else ""
        return f"{complete}{fmean(shares):.2%}"

    sample = paths[:peer_sample]
    peer = next(filter(None, map(rig.peer_obstacle, sample)), None)
    if peer is None:
        peer = figure({path: rig.peer(path, PEER_SECONDS) for path in sample})
        if sample != paths:
            peer += f" on {len(sample)} ({figure({path: ours[path] for path in sample})})"
    label = f"Planted {rules.replace(',', ', ')}, {tasks:,} tasks, {len(paths)} seeds: "
    label += "seeds complete; mandatory tasks" if by_seed else "mandatory tasks"
    return (label, times(rig, fmean(seconds)), figure(greedy), figure(ours), peer)


def fields(rig: Rig) -> Iterator[Row]:
    def figure(score: Score) -> str:
        return f"{score.mandatory}; {float(score.value):,.0f}; {float(score.makespan):,.0f}"

    for name in generators.GENERATORS:
        for size in (60, 300):
            for seed in range(1, 4, rig.every):
                path = rig.written(f"{name}-{size}-{seed}", generators.lines(name, size, seed))
                greedy, swept = rig.ours(path, "--effort", 0), rig.swept(path)
                ours, peer = rig.ours(path, "--seconds", 1), NOT_RUN
                if rig.with_peer:
                    score, status = rig.peer_with_status(path, PEER_SECONDS)
                    peer = figure(score) + REMARKS.get(status, "")
                counts = f"{rig.task_count(path)} ({rig.mandatory_count(path)})"
                yield (path.stem, counts, figure(greedy), figure(swept), figure(ours), peer)
