#!/usr/bin/env python3
"""Measure the planner beside CP-SAT, and print the results as Markdown tables.

DATA holds dsn/, hard/, imaging/, makespan/, psplib/ and week/. TOOLS holds check_plan.py,
cpsat_plan.py, make_planted.py, make_scenario.py and scenario_model.py; run this with a Python that
has their requirements. The sections `greedy` (check the greedy plan of every instance) and `optima`
(prove and keep the optima that `mixed50` needs, even under --no-peer) run only when named. Only
`threads` uses two cores.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import edits
import growth
import quality
import shapes
from quality import Row
from rig import Rig

ROOT = Path(__file__).resolve().parents[2]

Section = Callable[[Rig], Iterator[Row]]


def greedy(rig: Rig) -> Iterator[Row]:
    folders = ["dsn", *sorted(f"psplib/{p.name}" for p in (rig.data / "psplib").glob("*/"))]
    sets = {name: rig.instances(name) for name in folders if (rig.data / name).is_dir()}
    sets["synthetic"] = [rig.synthetic(10 + seed, seed) for seed in range(0, 200, rig.every)]
    for name, paths in sets.items():
        placed = sum(rig.ours(path, "--effort", 0).placed for path in paths)
        yield (f"Greedy plans, {name}", f"all {len(paths)} valid, with {placed:,} tasks placed")


def optima(rig: Rig) -> Iterator[Row]:
    proved = [rig.optimum(path) for path in quality.small_scenarios(rig)]
    yield ("Optima proved and kept", str(len(proved)))


QUALITY: list[Section] = [
    quality.j120,
    quality.j30,
    quality.rg300,
    quality.job_shop,
    quality.flexible_shop,
    quality.lags30,
    quality.lags100,
    quality.dsn,
    quality.imaging,
    quality.week,
    quality.mixed50,
    quality.mixed200,
    shapes.hard,
    shapes.planted,
    shapes.planted_physics,
]
FIELDS: list[Section] = [shapes.fields]
EDITS: list[Section] = [edits.mend, edits.mend_shapes]
GROWTH: list[Section] = [growth.threads, growth.scaling, growth.horizon, growth.limits]
ON_REQUEST: list[Section] = [greedy, optima]


def print_table(rig: Rig, header: Row, sections: list[Section]) -> None:
    if sections:
        print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
        for row in (row for section in sections for row in section(rig)):
            print(f"| {' | '.join(row)} |", flush=True)
        print()


def main() -> None:
    names = [section.__name__ for section in QUALITY + FIELDS + EDITS + GROWTH + ON_REQUEST]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("tools", type=Path, metavar="TOOLS")
    parser.add_argument("--only", nargs="+", choices=names, help="run these sections")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth instance")
    parser.add_argument("--cuesim", type=Path, help="measure this program instead of building one")
    parser.add_argument("--scratch", type=Path, default=ROOT / "build/planner")
    peer = parser.add_mutually_exclusive_group()
    peer.add_argument("--no-peer", action="store_true", help="leave CP-SAT out")
    peer.add_argument(
        "--keep-peer",
        action="store_true",
        help="keep CP-SAT's plans in the scratch folder, and reuse them",
    )
    arguments = parser.parse_args()
    for needed in (arguments.data / "psplib/bounds.csv", arguments.tools / "check_plan.py"):
        if not needed.is_file():
            parser.error(f"{needed} is missing")
    if arguments.cuesim is None:
        subprocess.run(["cargo", "build", "--release", "--bin", "cuesim"], cwd=ROOT, check=True)
    cuesim = arguments.cuesim or ROOT / "target/release/cuesim"
    arguments.scratch.mkdir(parents=True, exist_ok=True)
    sys.dont_write_bytecode = True
    rig = Rig(
        cuesim.resolve(),
        arguments.data,
        arguments.tools,
        arguments.scratch,
        arguments.every,
        with_peer=not arguments.no_peer,
        keep_peer=arguments.keep_peer,
    )
    wanted = arguments.only or names[: -len(ON_REQUEST)]
    for header, sections in (
        (quality.HEADER, QUALITY),
        (shapes.FIELDS_HEADER, FIELDS),
        (edits.HEADER, EDITS),
        (growth.HEADER, GROWTH + ON_REQUEST),
    ):
        print_table(rig, header, [section for section in sections if section.__name__ in wanted])


if __name__ == "__main__":
    main()
