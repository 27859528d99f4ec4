"""FMPy runs the FMUs: alone, in a closed loop, and in each way that version 3 can be stepped."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import fmpy  # type: ignore[import-untyped]
import numpy as np
import pytest
from fmpy.fmi1 import FMICallException  # type: ignore[import-untyped]
from fmpy_support import BUILD, COMMAND, STATION, STATION_FMUS, export, instance_of, run

EARLY = {"early_return_allowed": True}
EVENTS = {"event_mode_used": True}
every_way = pytest.mark.parametrize(
    ("version", "options"), [(2, {}), (3, {}), (3, EARLY), (3, EVENTS), (3, EARLY | EVENTS)]
)

# Sums of 0.1 fall short of 0.8 and of 1.1, pass 0.3 and 1.5, and are 2e-9 from 3000.
TENTHS = """
time_limit 3001
resource oven capacity 2
store tank capacity 9
task a duration 0.5\n pin a 0.3\n require a oven 1 teardown 0.3\n change a tank 4 at end
task b duration 2998.5\n pin b 1.5
task c duration 1\n pin c 0.2000001
resource dish capacity 1
task d duration 0.5\n require d dish 1
"""

HANDOVER = """
resource main capacity 1\n resource spare capacity 1\n resource crew capacity 1
store tank capacity 100 initial 50
task stir duration 100\n require stir spare 1\n require stir crew 1
task pour duration 10\n task_window pour 0 30\n require pour main 1\n require pour crew 1
change pour tank -30 at start
"""

Exporter = Callable[[int], Path]


@pytest.fixture(scope="module")
def tenths(tmp_path_factory: pytest.TempPathFactory) -> Exporter:
    folder = tmp_path_factory.mktemp("tenths")
    return cache(lambda version: export(folder, TENTHS, version))


@pytest.fixture(scope="module")
def handover(tmp_path_factory: pytest.TempPathFactory) -> Exporter:
    folder = tmp_path_factory.mktemp("handover")
    return cache(lambda version: export(folder, HANDOVER, version))


def simulate(fmu: Path, options: dict[str, bool], **settings: object) -> np.ndarray:
    """What `fmpy.simulate_fmu` records."""
    early, events = "early_return_allowed" in options, "event_mode_used" in options
    result = fmpy.simulate_fmu(fmu, early_return_allowed=early, use_event_mode=events, **settings)
    return np.asarray(result)


@every_way
def test_default_experiment_gives_the_commands_trace(
    version: int, options: dict[str, bool], tmp_path: Path
) -> None:
    ours, theirs = tmp_path / "fmu.csv", tmp_path / "run.csv"
    result = simulate(STATION_FMUS[version], options, start_values={"trace_file": str(ours)})
    run(COMMAND, "run", STATION, "--trace", theirs)
    assert ours.read_bytes() == theirs.read_bytes()
    assert result["time"][[0, -1]].tolist() == [100, 1005]
    assert result["disk.level"][-1] == 8


@every_way
def test_closed_loop_gives_the_c_hosts_trace(
    version: int, options: dict[str, bool], tmp_path: Path
) -> None:
    """The plant is a battery that drains half as fast again as planned, and a storm."""
    ours, theirs = tmp_path / "fmu.csv", tmp_path / "host.csv"
    with instance_of(STATION_FMUS[version], **options) as it:
        it["trace_file"], it["battery.use_measured"] = str(ours), True
        it.initialize(100)
        time, charge = 100.0, 50.0
        while time < 1100:
            watts = it["watts.sum"]
            it["battery.measured"], it["dish.out"] = charge, 250 <= time < 340
            end = it.step(time, 10)
            charge -= 1.5 * watts * (end - time) / 3600
            time = end
        it.raw.terminate()
    stepping = "landing" if "early_return_allowed" in options else "fixed"
    run(BUILD / "bindings/fmi/tests/fmi.host", STATION, theirs, stepping)
    trace = ours.read_text(encoding="utf-8")
    assert trace == theirs.read_text(encoding="utf-8")
    assert "355,start,second" in trace
    # Flown blind, the battery would fall to 2.15.
    assert "fourth dropped: battery was measured" in trace
    assert charge > 10


@every_way
def test_outputs_change_at_their_own_points_though_those_are_sums_of_tenths(
    version: int, options: dict[str, bool], tenths: Exporter
) -> None:
    changes: dict[str, list[int]] = {f"{task}.running": [] for task in "abc"}
    changes |= {"oven.load": [], "tank.level": []}
    with instance_of(tenths(version), **options) as it:
        it.initialize(0)
        time, values = 0.0, dict.fromkeys(changes, 0.0)
        for count in range(1, 30_002 if not options else 20):
            reached = it.step(time, 0.1)
            time += 0.1
            if reached != time:
                assert reached in (0.2000001, 1.2000001)
                it.step(reached, time - reached)
            for name in changes if count < 20 else ["b.running"]:
                if it[name] != values[name]:
                    values[name] = it[name]
                    changes[name].append(count)
    assert changes == {
        "a.running": [3, 8],
        "b.running": [15] if options else [15, 30_000],
        "c.running": [3, 13],
        "oven.load": [3, 11],
        "tank.level": [8],
    }


@every_way
def test_resource_that_is_out_from_the_start_only_puts_its_tasks_off(
    version: int, options: dict[str, bool], tenths: Exporter
) -> None:
    with instance_of(tenths(version), **options) as it:
        it["dish.out"] = True
        it.initialize(0)
        time, running = 0.0, []
        for count in range(1, 12):
            it["dish.out"] = count <= 3
            end = time + 0.1
            while time < end:
                time = it.step(time, end - time)
            running += [count] * int(it["d.running"])
    assert running == [4, 5, 6, 7]


@pytest.mark.parametrize("version", [2, 3])
def test_initial_outputs_follow_each_input_that_is_tried(version: int, tenths: Exporter) -> None:
    with instance_of(tenths(version)) as it:
        it.enter_initialization(0)
        for is_out in False, True, False:
            it["dish.out"], it["tank.use_measured"], it["tank.measured"] = is_out, is_out, 3
            assert (it["d.running"], it["tank.level"]) == ((0, 3) if is_out else (1, 0))


@every_way
def test_time_limit_ends_the_simulation(
    version: int, options: dict[str, bool], tenths: Exporter
) -> None:
    result = simulate(tenths(version), options, stop_time=9000, output_interval=1000)
    assert result["time"][-1] == (
        3001 if version == 2 or "early_return_allowed" in options else 4000
    )


def test_event_limit_ends_the_simulation_at_the_last_event(tmp_path: Path) -> None:
    text = "event_limit 2\ntask a duration 3\ntask b duration 8"
    with instance_of(export(tmp_path, text, 3)) as it:
        it.initialize(0)
        assert it.raw.doStep(0, 5) == (False, True, False, 0)
        assert it["a.running"]


def test_steps_return_early_at_the_times_that_were_foretold() -> None:
    times = []
    with instance_of(STATION_FMUS[3], **EARLY, **EVENTS) as it:
        it.initialize(0)
        time = 0.0
        while (foretold := it.next_event) is not None:
            time = it.step(time, 5000)
            assert time == foretold
            times.append(time)
        assert it.raw.doStep(time, 10) == (False, False, False, time + 10)
    passes = [(125, 185), (300, 400), (600, 650), (900, 1000)]
    edges = [edge for start, end in passes for edge in (start - 15, start, end, end + 5)]
    assert times == sorted([100, 145, *edges])


def test_outputs_jump_only_in_event_mode_if_that_is_used() -> None:
    with instance_of(STATION_FMUS[3], **EARLY, **EVENTS) as it:
        it.initialize(150)
        assert it.raw.doStep(150, 100) == (True, False, True, 185)
        assert (it["first.running"], it["disk.level"]) == (1, 0)
        assert it["battery.level"] == pytest.approx(43.1)
        it.raw.enterEventMode()
        assert (it["first.running"], it["disk.level"]) == (0, 2)
        it["dish.out"] = True
        it.leave_event_mode()
        assert it.next_event == 190
        assert it.step(185, 100) == 190
        assert it.next_event is None


def test_input_that_fails_a_task_returns_at_once() -> None:
    with instance_of(STATION_FMUS[3], **EARLY) as it:
        it.initialize(150)
        it["dish.out"] = True
        assert it.raw.doStep(150, 100) == (False, False, True, 150)
        assert not it["first.running"]


@every_way
def test_input_table_takes_a_resource_out_and_gives_it_back(
    version: int, options: dict[str, bool]
) -> None:
    rows = [(100, False), (250, True), (333, False)]
    table = np.array(rows, dtype=[("time", float), ("dish.out", bool)])
    result = simulate(STATION_FMUS[version], options, input=table, output_interval=1)
    running = result["time"][result["second.running"]]
    assert (running[0], running[-1]) == (348, 448 if "event_mode_used" in options else 447)


@every_way
def test_serialised_state_goes_on_in_another_copy_of_the_fmu(
    version: int, options: dict[str, bool]
) -> None:
    state = "FMUstate" if version == 2 else "FMUState"
    with instance_of(STATION_FMUS[version], **options) as first:
        first.initialize(290)
        first["dish.out"] = True
        saved = getattr(first.raw, f"serialize{state}")(getattr(first.raw, f"get{state}")())
    with instance_of(STATION_FMUS[version], **options) as it:
        name = "deSerializeFMUstate" if version == 2 else "deserializeFMUState"
        getattr(it.raw, f"set{state}")(getattr(it.raw, name)(saved))
        assert (it["time"], it["dish.load"]) == (290, 1)
        it.step(290, 1)
        assert it["dish.load"] == 0


def test_vast_step_that_returns_early_brings_no_later_event_forward() -> None:
    with instance_of(STATION_FMUS[3], **EARLY) as it:
        it.initialize(100)
        assert it.step(100, 1e20) == 110
        assert it.step(110, 1) == 111
        assert (it["heat.running"], it["disk.level"]) == (1, 0)


@pytest.mark.parametrize("version", [2, 3])
def test_short_step_cannot_be_taken_twice_after_a_long_one(version: int) -> None:
    with instance_of(STATION_FMUS[version]) as it:
        it.initialize(100)
        it.step(100, 500)
        it.step(600, 1)
        with pytest.raises(FMICallException):
            it.step(600, 1)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize(("start", "task"), [(100, "heat"), (125, "first")])
def test_start_time_that_misses_an_event_by_rounding_is_at_it(
    version: int, start: float, task: str
) -> None:
    with instance_of(STATION_FMUS[version]) as it:
        it.initialize(float(np.nextafter(start, 0)))
        assert it[f"{task}.running"]


@every_way
@pytest.mark.parametrize(("measured", "expected"), [(40, (1, 10)), (20, (0, 20))])
def test_level_that_is_measured_as_a_resource_comes_back_counts_before_a_task_starts(
    version: int,
    options: dict[str, bool],
    measured: float,
    expected: tuple[float, float],
    handover: Exporter,
) -> None:
    with instance_of(handover(version), **options) as it:
        it["main.out"] = it["spare.out"] = True
        it.initialize(0)
        time = it.step(0, 5)
        if it.uses_event_mode:
            it.raw.enterEventMode()
        it["main.out"], it["tank.use_measured"], it["tank.measured"] = False, True, measured
        if it.uses_event_mode:
            it.leave_event_mode()
        while time < 6:
            time = it.step(time, 6 - time)
        assert (it["pour.running"], it["tank.level"]) == expected


@pytest.mark.parametrize("version", [2, 3])
def test_task_that_comes_back_has_the_room_that_an_outage_of_that_instant_leaves(
    version: int, handover: Exporter
) -> None:
    with instance_of(handover(version)) as it:
        it["main.out"] = it["spare.out"] = True
        it.initialize(0)
        it["spare.out"] = False
        it.step(0, 15)
        assert it["stir.running"]
        it["main.out"], it["spare.out"] = False, True
        it.step(15, 1)
        assert (it["pour.running"], it["stir.running"]) == (1, 0)


def test_log_has_the_categories_that_are_chosen() -> None:
    messages = []

    def logger(_environment: object, _status: int, category: bytes, text: bytes) -> None:
        messages.append(f"{category.decode()} {text.decode()}")

    with instance_of(STATION_FMUS[3], logger=logger) as it:
        it.initialize(100)
        assert messages == []
        it.raw.setDebugLogging(True, ["logStatusWarning"])
        it["dish.out"] = True
        it.step(100, 10)
        assert len(messages) == 4
        assert messages[0].startswith("logStatusWarning [100 warning] first dropped: dish is out")
        it.raw.setDebugLogging(True, ["logEvents"])
        it.step(110, 100)
        assert messages[4].startswith("logEvents [145 delivery]")
