"""Building, loading and planning scenarios."""

import pickle
import sys
import threading
from datetime import date, datetime, timedelta, timezone
from math import inf
from pathlib import Path

import cuesim
import numpy as np
import pandas as pd
import pytest
from cuesim import Edge, Per, Plan, Scenario, Status

EPOCH = datetime(2027, 3, 1, 22, tzinfo=timezone.utc)


def crowded():
    """A scenario whose search cannot prove that it is done."""
    scenario, draws = Scenario(), np.random.default_rng(1)
    scenario.add_resource("dish", 1)
    for number in range(60):
        task, opens = scenario.add_task(f"t{number}", draws.integers(5, 30)), draws.integers(300)
        scenario.add_requirement(task, "dish", 1)
        scenario.add_task_window(task, opens, opens + 60)
        scenario.set_priority(task, draws.integers(1, 9))
    return scenario


def test_built_scenario_equals_its_text():
    built = Scenario()
    built.set_epoch(EPOCH)
    built.set_horizon(timedelta(hours=4))
    built.add_resource("dish", 1)
    built.add_store_with_floor("battery", 100, 60, 10)
    built.add_task("pass", timedelta(minutes=20))
    built.add_task("dump", np.timedelta64(600 * 10**9, "ns"))
    built.add_option("pass", "north")
    built.add_task_window("pass", EPOCH + timedelta(seconds=0.1), datetime(2027, 3, 1, 23), "north")
    built.add_task_window("dump", 0, np.datetime64("2027-03-02T01:00"))
    built.add_requirement("pass", "dish", 1, setup=60, option="north")
    built.add_flow("dump", "battery", -120, Per.HOUR)
    built.add_change("pass", "battery", -5, Edge.END)
    built.add_precedence("pass", "dump", max_lag=timedelta(hours=1))
    built.set_attribute("pass", "watts", 40)
    built.set_mandatory("pass", np.False_)
    built.set_attribute("pass", "band", "X")
    assert built.text() == Scenario.parse("""
        epoch 2027-03-01T22:00:00Z
        horizon 4h
        resource dish capacity 1
        store battery capacity 100 initial 60 floor 10
        task pass duration 20min
        task dump duration 10min
        option pass north
        option_window pass north 0.1 1h
        task_window dump 0 3h
        option_require pass north dish 1 setup 60
        flow dump battery -120/h
        change pass battery -5 at end
        precedence pass dump max_lag 1h
        attribute pass watts 40
        attribute pass band X
    """).text()  # fmt: skip


def test_dates_go_both_ways_in_any_zone(plan):
    scenario = plan.scenario()
    east = datetime(2027, 3, 2, 0, 0, 1, 500, tzinfo=timezone(timedelta(hours=2)))
    assert scenario.to_clock(east) == 1.0005
    assert scenario.to_date(1.0005) == east
    assert scenario.to_clock(pd.Timestamp("2027-03-01 22:00:00.000000001")) == 1e-9
    far = scenario.to_clock(datetime(2700, 1, 1))
    assert scenario.to_clock(np.datetime64("2700")) == scenario.to_clock(date(2700, 1, 1)) == far
    with pytest.raises(cuesim.StateError, match="date"):
        Scenario().to_clock(east)


def test_positions_take_any_sequence_and_come_back_as_an_array():
    scenario = Scenario.parse("resource arm capacity 1\ntask lift duration 1\nrequire lift arm 1")
    scenario.set_motion("arm", 2, Per.SECOND)
    scenario.add_position("lift", "arm", np.array([[8, 0], [4, 0]])[:, 0])
    assert scenario.task_position("lift", "arm", 0).tolist() == [8, 4, 0]
    with pytest.raises(ValueError, match="`coordinates` must have one dimension"):
        scenario.add_position("lift", "arm", [[1, 2]])


def test_errors_have_the_librarys_message_and_pythons_type():
    Path("bad.scn").write_text("task a duration soon\n")
    with pytest.raises(ValueError, match=r"bad\.scn:1:") as caught:
        Scenario.load(Path("bad.scn"))
    assert type(caught.value) is cuesim.FormatError
    with pytest.raises(FileNotFoundError, match=r"gone\.scn"):
        Scenario.load("gone.scn")
    with pytest.raises(LookupError, match="nobody"):
        Scenario().set_priority("nobody", 1)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda s: s.add_task(7, 1), TypeError, "`name` must be text, and is 7"),
        (lambda s: s.add_task("a\0b", 1), ValueError, "`name` holds a NUL"),
        (lambda s: s.add_task("a", "1h"), TypeError, "`duration` must be a number"),
        (lambda s: s.add_task("a", float("nan")), cuesim.ArgumentError, "duration"),
        (lambda s: s.add_task("a", np.datetime64(1, "ns")), TypeError, "is a date"),
        (lambda s: s.set_priority(1.0, 1), TypeError, "`task` must be an integer"),
        (lambda s: s.set_priority(2**32 + 1, 1), OverflowError, "`task` does not fit"),
        (lambda s: s.save("a\0b"), ValueError, "`path` holds a NUL"),
        (lambda s: Plan("orbit.scn"), TypeError, "`scenario` must be a cuesim.Scenario"),
        (lambda s: cuesim.Engine(s), TypeError, "`plan` must be a cuesim.Plan"),
    ],
)
def test_wrong_argument_is_named(call, kind, words):
    with pytest.raises(kind, match=words):
        call(Scenario.parse("task only duration 1"))


def test_doubt_in_a_table_is_a_warning_at_the_callers_line():
    Path("rows.csv").write_text("name;seconds\na;1.100\n")
    Path("s.scn").write_text("each r in rows.csv\ntask {r.name} duration {r.seconds}\nend\n")
    with pytest.warns(cuesim.InputWarning, match=r"1\.100") as warned:
        Scenario.load("s.scn")
    assert warned[0].filename == __file__


def test_path_need_not_be_utf8(plan):
    plan.scenario().save(b"caf\xe9.scn")
    assert Scenario.load("caf\udce9.scn").task_count() == 3


def test_closed_object_refuses_calls_and_closes_again():
    with Scenario() as scenario:
        pass
    with pytest.raises(cuesim.HandleError, match="freed"):
        scenario.task_count()
    scenario.close()
    assert "closed" in repr(scenario)


def test_only_a_scenario_is_pickled(plan):
    assert pickle.loads(pickle.dumps(plan.scenario())).text() == plan.scenario().text()
    with pytest.raises(TypeError, match="cannot be copied"):
        pickle.dumps(plan)


def test_plan_reads_by_name_and_as_columns(plan):
    assert plan.placement("second") == cuesim.Placement(1260, 1860, Status.PLACED, 0, False)
    assert plan.placement("never").status is Status.INFEASIBLE
    assert plan.placements().starts.tolist() == [0, 1260, 0]
    assert plan.resource_use("dish").held == 1860
    assert plan.summary().rounded is False
    assert plan.out_of_range() == []
    assert "2 of 3" in str(plan)


def test_plan_in_pandas_keeps_text_and_numbers_exact():
    scenario = Scenario()
    for name in "NA", "=1+1", "007", "'quoted":
        scenario.add_task_window(scenario.add_task(name, 0.1), 1234.5678901, inf)
    table = Plan(scenario).to_pandas()
    assert table.task.tolist() == ["NA", "=1+1", "007", "'quoted"]
    assert table.end.tolist() == [1234.6678901] * 4


def test_plan_in_pandas_has_dates_and_gaps(plan):
    table = plan.to_pandas(dates=True).set_index("task")
    assert table.status.tolist() == ["placed", "placed", "infeasible"]
    assert table.start["second"] == EPOCH + timedelta(minutes=21)
    assert table.loc["never", ["start", "end"]].isna().all()
    assert table.reason["never"] == plan.reason("never")


def test_empty_plan_is_an_empty_table():
    assert Plan(Scenario()).to_pandas().shape == (0, 6)


def test_edited_plan_is_refused_and_mended(plan):
    table = plan.to_pandas(dates=True)
    table.loc[1, ["start", "end"]] -= timedelta(minutes=10)
    table.to_csv("edited.csv", index=False)
    with pytest.raises(cuesim.InvalidPlanError, match="dish"):
        Plan.load(plan.scenario(), "edited.csv")
    assert Plan.mend(plan.scenario(), "edited.csv", effort=1).placement("second").start == 1260


def test_progress_ends_a_search_only_by_false():
    seen = []
    assert Plan(crowded(), effort=3, progress=seen.append).summary().effort == 3
    assert [progress.effort for progress in seen] == [0, 1, 2, 3]
    assert Plan(crowded(), effort=50, progress=lambda p: p.effort < 2).summary().effort == 2
    with pytest.raises(ZeroDivisionError):
        Plan(crowded(), progress=lambda _: 1 / 0)


def test_search_from_a_start_is_never_worse():
    scenario = crowded()
    start = Plan(scenario, effort=2)
    assert Plan(scenario, effort=0, start=start).summary().value >= start.summary().value


def test_other_threads_run_while_planning():
    # With no switches by the clock, the thread can run only when this one lets go of the GIL.
    scenario, gate, ran, seen = crowded(), threading.Lock(), [], []
    gate.acquire()
    thread = threading.Thread(target=lambda: ran.append(gate.acquire()))
    thread.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e6)
    try:
        gate.release()
        Plan(scenario, effort=200, progress=lambda _: seen.append(bool(ran)) or not ran)
    finally:
        sys.setswitchinterval(interval)
        thread.join()
    assert seen[-1]


def test_ctrl_c_ends_a_search(press_ctrl_c_soon):
    scenario = crowded()
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c_soon()
        Plan(scenario, effort=10**9)
