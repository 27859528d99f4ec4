#!/usr/bin/env python3
"""Print a scenario from one of five fields, with about SIZE tasks.

The same arguments give the same text, all in whole numbers. None is built around a known plan, so
only `outage` guarantees that every mandatory task fits.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from random import Random

Lines = Iterator[str]

HOUR = 60
DAY = 24 * HOUR


def task(name: str, duration: int, priority: int = 1, *, mandatory: bool = False) -> Lines:
    yield f"task {name} duration {duration}"
    if priority != 1:
        yield f"task_priority {name} {priority}"
    if mandatory:
        yield f"task_mandatory {name} true"


def resources(**capacities: int) -> Lines:
    return (f"resource {name} capacity {capacity}" for name, capacity in capacities.items())


# Step: least and most minutes, what it holds, and the least and most wait after earlier steps.
COUNTDOWN: dict[str, tuple[int, int, list[str], dict[str, tuple[int, int]]]] = {
    "rollout": (60, 90, ["transporter 1 teardown 45", "pad_crew 2"], {}),
    "power_up": (20, 30, ["avionics 1"], {"rollout": (0, 240)}),
    "purge": (20, 35, ["propellant 1", "pad_crew 1"], {"rollout": (10, 240)}),
    "align": (30, 45, ["avionics 1"], {"power_up": (5, 60)}),
    "destruct_test": (15, 25, ["avionics 1", "range 1"], {"power_up": (0, 120)}),
    "clear_pad": (
        15,
        20,
        ["pad_crew 3"],
        {"align": (0, 60), "destruct_test": (0, 90), "purge": (0, 45)},
    ),
    "chill": (10, 15, ["oxygen_farm 1"], {"clear_pad": (10, 30)}),
    "load_oxygen": (35, 50, ["oxygen_farm 1 teardown 60", "propellant 1"], {"chill": (0, 2)}),
    "load_fuel": (30, 40, ["propellant 1"], {"clear_pad": (10, 60)}),
    "pressurise": (15, 25, ["propellant 1"], {"load_fuel": (0, 10)}),
    "balloon": (10, 10, ["weather 1 teardown 30"], {}),
    "poll": (
        5,
        5,
        ["director 1"],
        {"load_oxygen": (0, 10), "pressurise": (0, 30), "balloon": (30, 60)},
    ),
    "terminal_count": (10, 10, ["director 1", "avionics 1"], {"poll": (4, 14), "align": (0, 200)}),
    "ascent": (10, 15, ["range 1 setup 30 teardown 45", "director 1"], {"terminal_count": (0, 0)}),
    "safe_pad": (40, 60, ["pad_crew 2"], {"ascent": (20, 60)}),
}
# Check: the step that it follows, the most wait, and what it holds.
CHECKS = {
    "photo_survey": ("rollout", 60, "pad_crew 2"),
    "telemetry_test": ("power_up", 45, "avionics 1"),
    "leak_check": ("purge", 20, "propellant 1"),
    "radar_test": ("destruct_test", 30, "range 1"),
    "debris_walk": ("safe_pad", 30, "pad_crew 3"),
}


def launch(size: int, rng: Random) -> Lines:
    """A launch campaign, in minutes. Countdowns overlap on three pads, and share crews and a range.

    The waits after `clear_pad` and `poll` are built-in holds. Each vehicle has a primary window and
    two backups. Every step is mandatory; checks that add confidence are optional.
    """
    yield "objective tasks"
    yield from resources(transporter=1, pad_crew=4, avionics=1, propellant=2, oxygen_farm=1)
    yield from resources(weather=1, director=1, range=1)
    yield "store free_pads capacity 3 initial 3"
    for vehicle in range(max(1, round(size / (len(COUNTDOWN) + len(CHECKS))))):
        prefix = f"v{vehicle}_"
        for step, (least, most, needs, waits) in COUNTDOWN.items():
            yield from task(prefix + step, rng.randint(least, most), mandatory=True)
            yield from (f"require {prefix}{step} {need}" for need in needs)
            for earlier, (lag, max_lag) in waits.items():
                yield f"precedence {prefix}{earlier} {prefix}{step} lag {lag} max_lag {max_lag}"
        yield f"change {prefix}rollout free_pads -1 at start"
        yield f"change {prefix}safe_pad free_pads 1 at end"
        opens = 8 * HOUR + vehicle * 4 * HOUR + rng.randint(0, 3 * HOUR)
        yield f"task_window {prefix}rollout {max(0, opens - 12 * HOUR)} inf"
        for _ in range(3):
            yield f"task_window {prefix}ascent {opens} {opens + rng.randint(20, 60)}"
            opens += rng.randint(90, 240)
        for check, (step, max_lag, need) in CHECKS.items():
            yield from task(prefix + check, rng.randint(20, 50), rng.randint(1, 9))
            yield f"require {prefix}{check} {need}"
            yield f"precedence {prefix}{step} {prefix}{check} max_lag {max_lag}"


# Craft: its head count, and the hours of the day between which it works.
CRAFTS = {
    "operators": (4, 0, 24),
    "mechanics": (8, 2, 22),
    "electricians": (5, 6, 22),
    "welders": (4, 6, 18),
    "inspectors": (3, 8, 20),
}
REFUELLING = ("cool_down", "lift_head", "unload_core", "reload_core", "set_head", "heat_up")
# The steps of the refuelling between which a work order may be done.
PLANT_STATES = ((0, 5), (0, 3), (2, 3), (2, 5), (1, 4))


def outage(size: int, rng: Random) -> Lines:
    """A reactor's refuelling outage, in hours. All work is mandatory, and the makespan counts.

    A work order is a chain within one state of the plant, and each step has crews of several sizes.
    The dose budget is released in four parts, each by a review.
    """
    days = 15 + size // 5
    yield from resources(crane=1)
    for craft, (heads, begins, ends) in CRAFTS.items():
        yield from resources(**{craft: heads})
        if ends - begins < 24:
            yield from (f"window {craft} {24 * d + begins} {24 * d + ends}" for d in range(days))
            yield f"window {craft} {24 * days} inf"  # An outage that overruns works all hours.
    for index, step in enumerate(REFUELLING):
        yield from task(step, rng.randint(8, 16), mandatory=True)
        yield f"require {step} operators 2"
        if 0 < index < len(REFUELLING) - 1:
            yield f"require {step} crane 1 setup 1"
        if index:
            yield f"precedence {REFUELLING[index - 1]} {step}"
    dose = 0
    for order in range(max(1, (size - 10) // 5)):
        previous, before = (REFUELLING[index] for index in rng.choice(PLANT_STATES))
        in_containment = rng.random() < 0.6
        for step, craft, work in (
            ("isolate", "operators", rng.randint(2, 4)),
            ("open", "mechanics", rng.randint(8, 24)),
            ("repair", rng.choice(("mechanics", "electricians", "welders")), rng.randint(10, 24)),
            ("inspect", "inspectors", rng.randint(3, 10)),
            ("close", "mechanics", rng.randint(8, 24)),
        ):
            name = f"w{order}_{step}"
            yield from outage_step(name, craft, work)
            yield f"precedence {previous} {name} lag {rng.choice((0, 0, 0, 4))}"
            if step in ("open", "close") and rng.random() < 0.35:
                yield f"require {name} crane 1 setup 1"
            if in_containment:
                received = work * rng.randint(1, 4)
                dose += received
                yield f"change {name} dose {-received} at start"
            previous = name
        yield f"precedence {previous} {before}"
    part = dose // 4 + 1
    yield f"store dose capacity {4 * part} initial {part}"
    for review in range(1, 4):
        yield from task(f"review{review}", 2, mandatory=True)
        yield f"task_window review{review} {review * (15 + size // 3)} inf"
        yield f"require review{review} inspectors 1"
        yield f"change review{review} dose {part} at end"


def outage_step(name: str, craft: str, work: int) -> Lines:
    """`work` is in person-hours. Each added worker saves less time than the last."""
    smallest = 1 if work <= 10 else 2
    crews = range(smallest, min(smallest + 2, CRAFTS[craft][0]) + 1)
    hours = {crew: -(-work * (5 + crew - smallest) // (5 * crew)) for crew in crews}
    yield from task(name, hours[smallest], mandatory=True)
    for crew, duration in hours.items():
        if duration != hours.get(crew - 1):
            yield f"option {name} crew{crew} duration {duration}"
            yield f"option_require {name} crew{crew} {craft} {crew}"


# A tariff's first and last hour, what a run in it saves, and the runs on offer to each tank.
TARIFFS = (
    (0, 7, 2, (6, 3, 3)),
    (7, 16, 1, (5, 4, 4)),
    (16, 20, 0, (2, 2, 2)),
    (20, 24, 1, (2, 1, 1)),
)
# Percent of a day's demand in each three hours.
DEMAND_CURVE = (4, 6, 19, 14, 12, 16, 20, 9)
# Tank: its capacity, its mean daily demand, and what one run delivers, in cubic metres.
TANKS = {"clearwell": (520, 620, 120), "hill": (240, 420, 60), "tower": (200, 380, 60)}
# Pump: the minutes of one run, and its kilowatts.
INTAKE_PUMPS = {"intake_large": (60, 160), "intake_small": (95, 90)}
BOOSTER_PUMPS = {"booster_large": (40, 100), "booster_small": (70, 50)}


def pumping(size: int, rng: Random) -> Lines:
    """A water works, in minutes. Intake pumps fill a clearwell, and boosters lift it to two tanks.

    Demands are mandatory and fixed in time. A run earns only what its tariff saves on the peak's,
    during which the power cap is also lower.
    """
    yield "objective tasks"
    yield from resources(power=250, **dict.fromkeys(INTAKE_PUMPS | BOOSTER_PUMPS, 1))
    for tank, (capacity, _, _) in TANKS.items():
        yield f"store {tank} capacity {capacity} initial {capacity * rng.randint(35, 60) // 100}"
    for day in range(max(1, round(size / 61))):
        midnight = day * DAY
        for column, (tank, (_, mean, _)) in enumerate(TANKS.items()):
            for period, percent in enumerate(DEMAND_CURVE):
                name, due = f"d{day}_draw_{tank}{period}", midnight + (3 * period + 1) * HOUR
                drawn = mean * percent * rng.randint(85, 115) // 10_000
                yield from task(name, HOUR, 0, mandatory=True)
                yield f"task_window {name} {due} {due + HOUR}"
                yield f"change {name} {tank} {-drawn} at start"
            for begins, ends, saving, offers in TARIFFS:
                for run in range(offers[column]):
                    name = f"d{day}_pump_{tank}{begins}_{run}"
                    yield from pump_run(name, tank, saving)
                    yield f"task_window {name} {midnight + begins * HOUR} {midnight + ends * HOUR}"
        name = f"d{day}_curtailment"
        yield from task(name, 4 * HOUR, 0, mandatory=True)
        yield f"task_window {name} {midnight + 16 * HOUR} {midnight + 20 * HOUR}"
        yield f"require {name} power {rng.choice((60, 90, 110))}"
        name = f"d{day}_backwash"
        yield from task(name, rng.randint(30, 50), 0, mandatory=True)
        yield f"task_window {name} {midnight + 8 * HOUR} {midnight + 15 * HOUR}"
        yield f"change {name} clearwell {-rng.randint(40, 80)} at start"
        yield from (f"require {name} {pump} 1" for pump in INTAKE_PUMPS)


def pump_run(name: str, tank: str, saving: int) -> Lines:
    """A motor rests for ten minutes between runs."""
    volume = TANKS[tank][2]
    pumps = INTAKE_PUMPS if tank == "clearwell" else BOOSTER_PUMPS
    yield from task(name, min(minutes for minutes, _ in pumps.values()), saving)
    yield f"change {name} {tank} {volume} at end"
    if tank != "clearwell":
        yield f"change {name} clearwell {-volume} at start"
    for pump, (minutes, kilowatts) in pumps.items():
        yield f"option {name} {pump} duration {minutes}"
        yield f"option_require {name} {pump} {pump} 1 teardown 10"
        yield f"option_require {name} {pump} power {kilowatts}"


# Stage: its units, least and most minutes, most setup, and the least and most wait before it.
ROUTE = {
    "melt": (("furnace1", "furnace2"), 55, 80, 12, (0, 0)),
    "refine": (("ladle_furnace1", "ladle_furnace2"), 30, 55, 8, (5, 15)),
    "degas": (("degasser",), 25, 40, 10, (0, 0)),
    "cast": (("caster1", "caster2"), 45, 70, 35, (5, 10)),
    "roll": (("mill",), 20, 40, 15, (30, 180)),
}


def steel(size: int, rng: Random) -> Lines:
    """A melt shop and its mill, in minutes, with more orders than it can fill.

    Liquid steel cannot wait, and slabs are rolled while hot. Ladles, scrap and the slab yard are
    stores. Every order is optional, and pays only once it is rolled.
    """
    orders = max(1, round(size / 4.5))
    horizon = 4 * HOUR + 32 * orders
    yield "objective tasks"
    yield from resources(**{unit: 1 for units, *_ in ROUTE.values() for unit in units})
    yield "store ladles capacity 3 initial 3"
    yield "store slab_yard capacity 300"
    yield f"store scrap capacity {150 + 90 * orders} initial {150 + 90 * orders}"
    for caster in ROUTE["cast"][0]:
        for shift in range(0, horizon, 12 * HOUR):
            mould_change = shift + rng.randint(3 * HOUR, 11 * HOUR)
            yield f"outage {caster} {mould_change} {mould_change + 45}"
    for order in range(orders):
        tonnes, alloyed = rng.randint(80, 140), rng.random() < 0.5
        price = rng.randint(5, 9) if alloyed else rng.randint(3, 6)
        due = min(horizon, rng.randint(6 * HOUR, horizon + 4 * HOUR))
        released = max(0, due - rng.randint(7 * HOUR, 12 * HOUR))
        previous = None
        for stage, (units, least, most, setup, (lag, max_lag)) in ROUTE.items():
            if stage == "degas" and not alloyed:
                continue
            name, minutes = f"o{order}_{stage}", rng.randint(least, most)
            yield from task(name, minutes, tonnes * price if stage == "roll" else 0)
            yield f"task_window {name} {released} {due}"
            for unit in units if rng.random() < 0.7 else [rng.choice(units)]:
                yield f"option {name} {unit} duration {minutes + rng.randint(0, 10)}"
                margin = rng.randint(setup // 3, setup)
                yield f"option_require {name} {unit} {unit} 1 setup {margin}"
            if previous:
                yield f"precedence {previous} {name} lag {lag} max_lag {max_lag}"
            previous = name
        yield f"change o{order}_melt scrap {-tonnes} at start"
        yield f"change o{order}_melt ladles -1 at end"
        yield f"change o{order}_cast ladles 1 at end"
        yield f"change o{order}_cast slab_yard {tonnes} at end"
        yield f"change o{order}_roll slab_yard {-tonnes} at start"


TELESCOPES = ("north", "south", "east")
# Instrument: its share of the data link, and whether an arc lamp must calibrate it first.
INSTRUMENTS = {
    "echelle": (2, True),
    "integral_field": (5, True),
    "imager": (6, False),
    "polarimeter": (3, False),
}
NIGHT = 10 * HOUR


def observatory(size: int, rng: Random) -> Lines:
    """Three telescopes that feed shared instruments, in minutes, about twice oversubscribed.

    An exposure earns by its length and rank, and may be cut short. A spectrum needs an arc just
    before it, which earns nothing. Each night has one mandatory transit, which is fixed in time.
    """
    nights = max(1, round(size / 60))
    yield from resources(link=10, laser=1, lamp=1, **dict.fromkeys([*TELESCOPES, *INSTRUMENTS], 1))
    for night in range(nights):
        dusk = night * DAY + HOUR
        yield from (f"window {telescope} {dusk} {dusk + NIGHT}" for telescope in TELESCOPES)
        engineering = dusk + rng.randrange(NIGHT - HOUR)
        yield f"outage {rng.choice(TELESCOPES)} {engineering} {engineering + HOUR}"
        ingress, minutes = dusk + rng.randint(HOUR, 7 * HOUR), rng.randint(60, 120)
        name = f"transit{night}"
        yield from task(name, minutes, 5, mandatory=True)
        yield f"task_window {name} {ingress} {ingress + minutes}"
        yield from pointing(name, "echelle", TELESCOPES, [(ingress, ingress + minutes)], rng)
    for target in range(max(1, (size - nights) * 2 // 3)):
        name, minutes = f"target{target}", rng.randint(30, 130)
        yield f"task {name} duration {minutes} min {minutes * rng.randint(40, 90) // 100}"
        yield f"task_priority {name} {rng.choice((1, 1, 2, 2, 3, 5, 8))}"
        rises, visible = rng.randint(30, NIGHT - HOUR), minutes + rng.randint(30, 180)
        chosen = sorted(rng.sample(range(nights), min(nights, rng.randint(1, 3))))
        spans = [(night * DAY + rises, night * DAY + rises + visible) for night in chosen]
        yield from (f"task_window {name} {opens} {closes}" for opens, closes in spans)
        telescopes = tuple(rng.sample(TELESCOPES, rng.randint(1, 3)))
        yield from pointing(name, rng.choice(list(INSTRUMENTS)), telescopes, spans, rng)
        if rng.random() < 0.25:
            yield f"require {name} laser 1 setup 10"


def pointing(
    name: str,
    instrument: str,
    telescopes: tuple[str, ...],
    spans: list[tuple[int, int]],
    rng: Random,
) -> Lines:
    """What an exposure within `spans` holds, and its arc if it needs one."""
    data_rate, needs_arc = INSTRUMENTS[instrument]
    yield f"require {name} {instrument} 1 teardown 2"
    yield f"require {name} link {data_rate} teardown 5"
    for telescope in telescopes:
        yield f"option {name} {telescope}"
        yield f"option_require {name} {telescope} {telescope} 1 setup {rng.randint(4, 12)}"
    if needs_arc:
        arc = f"{name}_arc"
        yield from task(arc, rng.randint(6, 15), 0)
        yield from (f"task_window {arc} {opens - 20} {closes}" for opens, closes in spans)
        yield f"require {arc} {instrument} 1"
        yield f"require {arc} lamp 1 setup 3"
        yield f"precedence {arc} {name} max_lag 15"


GENERATORS: dict[str, Callable[[int, Random], Lines]] = {
    generator.__name__: generator for generator in (launch, outage, pumping, steel, observatory)
}


def lines(name: str, size: int, seed: int) -> Lines:
    yield f"scenario {name}, size {size}, seed {seed}"
    yield from GENERATORS[name](size, Random(seed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=GENERATORS)
    parser.add_argument("size", type=int, metavar="SIZE")
    parser.add_argument("seed", type=int, metavar="SEED")
    arguments = parser.parse_args()
    if arguments.size < 1:
        parser.error("SIZE must be at least 1")
    print(*lines(arguments.name, arguments.size, arguments.seed), sep="\n")


if __name__ == "__main__":
    main()
