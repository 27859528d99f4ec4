"""The host's loop, events, disturbances, checkpoints and results."""

import gc
import weakref
from datetime import datetime, timedelta, timezone
from html import unescape
from pathlib import Path

import cuesim
import numpy as np
import pandas as pd
import pytest
from cuesim import Engine, EventType, Phase, RecordKind, Stop, Table


class Thing:
    """An object whose end can be seen."""


def test_events_come_in_order_with_setups_on_request(night):
    night.on_task_setup(lambda _: None)
    assert [(e.time, e.type, night.task_name(e.task)) for e in night.events()] == [
        (0, EventType.TASK_START, "first"),
        (1200, EventType.TASK_END, "first"),
        (1200, EventType.SETUP_START, "second"),
        (1260, EventType.TASK_START, "second"),
        (1860, EventType.TASK_END, "second"),
    ]
    assert night.step() is None and night.peek() is None


def test_steps_land_on_events_and_advance_unasked(night):
    until = datetime(2027, 3, 1, 22, 40, tzinfo=timezone.utc)
    steps = list(night.steps(timedelta(minutes=15), until))
    assert steps == [(0, 900), (900, 1200), (1200, 1260), (1260, 1860), (1860, 2400)]
    assert night.to_date(night.now()) == until


def test_step_goes_on_from_where_the_host_stopped(engine):
    starts = []
    for t, t_next in engine.steps(10, until=20):
        starts.append(t)
        engine.advance_to({1: 0, 2: 4}.get(len(starts), t_next))
    assert starts[:3] == [0, 0, 4] and engine.now() == 20


def test_step_is_taken_again_after_a_rewind(engine):
    snapshot, starts = engine.clone(), []
    for t, _ in engine.steps(1, until=3):
        starts.append(t)
        if starts == [0, 1]:
            engine.rewind(snapshot)
    assert starts == [0, 1, 0, 1, 2]


def test_events_end_at_a_stop(night):
    night.on_task_end(lambda _: night.stop())
    assert [event.time for event in night.events()] == [0, 1200]


def test_long_run_counts_every_event_once(engine):
    engine.set_polled(engine.add_component("bell"))
    engine.add_alarm("bell", 1, 1)
    engine.set_time_limit(200_000)
    assert engine.run() == cuesim.Outcome(200_000, 200_000, 1, Stop.TIME_LIMIT, 0)


def test_ctrl_c_ends_a_run_that_calls_no_python(engine, press_ctrl_c_soon):
    engine.set_recording(False)
    engine.add_alarm(engine.add_component("deaf"), 0, 1)
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c_soon()
        engine.run()
    assert engine.run_events(1).executed == 1


def test_ctrl_c_ends_an_advance_that_calls_no_python(engine, press_ctrl_c_soon):
    engine.set_polled(engine.add_component("bell"))
    engine.add_alarm("bell", 0, 1)
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c_soon()
        engine.advance_to(1e15)


def test_handlers_exception_comes_out_as_itself_and_the_run_resumes(night):
    def fail(event):
        raise KeyError(event.task) from OSError("the cause")

    night.on_task_end(fail)
    with pytest.raises(KeyError) as caught:
        night.run()
    assert caught.traceback[-1].name == "fail" and str(caught.value.__cause__) == "the cause"
    assert caught.value.__notes__ == ["The engine's clock was at 1200.0."]
    night.on_task_end(None)
    assert night.run().time == 1860


def test_handler_may_replace_itself_but_not_run_or_close_its_engine(engine):
    seen = []

    def first(_):
        engine.set_handler("box", seen.append)
        gc.collect()
        for call in engine.run, engine.close:
            with pytest.raises(cuesim.BusyError):
                call()

    engine.add_component("box", first)
    engine.emit("box", 1)
    engine.emit("box", 2, "second", type=3, key=-4, source="box")
    engine.run()
    assert [event[:6] for event in seen] == [(2, 3, -4, "second", 1, 1)]


def test_async_handler_is_refused(engine):
    async def handler(_):
        pass

    with pytest.raises(TypeError, match="spawn"):
        engine.on_task_start(handler)


@pytest.mark.parametrize("payload", [None, b"", b"\0bytes" * 99, (), (1, 2, 3), 0, np.zeros(2)])
def test_payload_arrives_as_it_was_sent(engine, payload):
    engine.set_polled(engine.add_component("box"))
    engine.emit("box", 1, payload)
    got = engine.step().payload
    assert got == payload if isinstance(payload, bytes) else got is payload


@pytest.mark.parametrize(
    "end",
    [
        lambda engine, _: engine.run(),
        lambda engine, event: engine.cancel(event),
        lambda engine, _: engine.cancel_if(lambda e: isinstance(e.payload, Thing)),
        lambda engine, _: engine.set_handler("box", None, cuesim.Cancel.INCOMING),
        lambda engine, _: engine.close(),
    ],
)
def test_payload_lasts_while_pending_and_no_longer(engine, end):
    engine.add_component("box", id)
    alive = weakref.ref(thing := Thing())
    event = engine.reschedule(engine.emit("box", 1, thing), 2)
    del thing
    assert alive()
    end(engine, event)
    assert not alive()


def test_refused_event_does_not_keep_its_payload(engine):
    alive = weakref.ref(thing := Thing())
    with pytest.raises(cuesim.NotFoundError, match="nobody"):
        engine.emit("nobody", 1, thing)
    del thing
    gc.collect()
    assert not alive()


def test_each_element_of_an_array_has_a_label():
    engine = Engine()
    engine.observe_array("t", range(3, 5))
    assert engine.trace().to_pandas().set_index("label")["value"].to_dict() == {
        "t[1]": 3,
        "t[2]": 4,
    }


def test_engine_in_a_cycle_is_collected_and_flushes_its_trace():
    def model():
        engine = Engine()
        engine.add_component("box", lambda _: engine.now())
        engine.emit("box", 1, engine)
        engine.stream_trace("run.csv")
        engine.observe("x", 7)
        return weakref.ref(engine)

    alive = model()
    gc.collect()
    assert not alive() and "0,observation,x,7" in Path("run.csv").read_text()


def test_cancelling_says_whether_the_event_was_pending(engine):
    event = engine.emit_at(engine.add_component("box"), 5)
    assert engine.peek() == engine.pending()[0] and engine.peek().id == event
    assert [engine.cancel(event), engine.cancel(event)] == [True, False]


def test_predicate_that_raises_cancels_no_more(engine):
    for key in 1, 0, 2:
        engine.emit(engine.find_component("box") or engine.add_component("box"), 1, key=key)
    with pytest.raises(ZeroDivisionError):
        engine.cancel_if(lambda event: 1 / event.key)
    assert [event.key for event in engine.pending()] == [0, 2]


def test_logger_gets_lines_and_its_exception_is_raised(engine):
    lines = []
    engine.set_logger(lambda *line: lines.append(line))
    engine.log(cuesim.LogLevel.INFO, "ready")
    engine.log(cuesim.LogLevel.DEBUG, "unseen")
    assert lines == [(cuesim.LogLevel.INFO, "[0 info] ready")]
    engine.set_logger(lambda *_: 1 / 0)
    engine.emit(engine.add_component("deaf"), 1)
    with pytest.raises(ZeroDivisionError):
        engine.run()


def test_overrun_moves_the_rest_and_is_in_the_tables(night):
    night.advance_to(600)
    night.extend_task("first", timedelta(seconds=90), "=weak signal")
    night.run()
    changes = night.table(Table.CHANGES)
    assert changes.kind.tolist() == ["extended", "moved"] and changes.note[0] == "=weak signal"
    assert changes.new_start_utc[1] == pd.Timestamp("2027-03-01 22:22:30Z")
    tasks = night.table(Table.TASKS)
    assert tasks.attribute_watts[0] == 40 and tasks.start[1] == 1350
    assert night.table(Table.LOADS).load.max() == 1
    assert night.table(Table.LEVELS).level.iloc[-1] == 40


def test_measured_level_sheds_work_and_an_amendment_brings_it_back(night):
    night.advance_to(60)
    night.set_store_level("battery", 15, "telemetry")
    assert night.dropped().tolist() == [2]
    assert night.task_standing("second").phase is Phase.UNPLACED
    night.amend("store_flow battery 60/h 2min 4h")
    night.replan(effort=1, freeze=timedelta(minutes=1))
    assert night.plan().placement("second").status is cuesim.Status.PLACED


def test_restart_goes_on_exactly(night):
    night.set_polled(night.add_component("box"))
    night.emit("box", 700, b"kept")
    night.advance_to(600)
    night.set_checkpoint_data(b"\0host")
    night.save_checkpoint(Path("run.cue"))
    copies = [Engine.load_checkpoint("run.cue"), Engine.unpack(night.pack()), night.clone()]
    future = night.random("wind").normal(0, 1), list(night.events())
    assert future[1][0].payload == b"kept"
    for copy in copies:
        assert copy.checkpoint_data() == b"\0host"
        assert (copy.random("wind").normal(0, 1), list(copy.events())) == future


def test_rewinding_keeps_handlers(night):
    ends = []
    night.on_task_end(ends.append)
    snapshot = night.clone()
    night.run()
    night.rewind(snapshot)
    night.run()
    assert [event.time for event in ends] == [1200, 1860] * 2


def test_checkpoint_refuses_a_python_object(engine):
    engine.emit(engine.add_component("box"), 1, Thing())
    with pytest.raises(cuesim.StateError, match="payload"):
        engine.pack()


def test_trace_in_pandas_equals_its_file(night):
    for t, _ in night.steps(500, until=2000):
        night.observe("third", t / 3)
    night.record(RecordKind.STATE, "mode", 2, time=timedelta(seconds=5))
    night.export_trace("run.csv")
    written = pd.read_csv("run.csv", dtype={"time": float})
    pd.testing.assert_frame_equal(night.trace().to_pandas(), written)
    trace = night.trace(cuesim.Order.TIME)
    assert len(trace) == len(written)
    assert list(trace)[2] == cuesim.Record(5, RecordKind.STATE, "mode", 2)
    times, values = trace.series("third")
    assert (values == times / 3).all() and len(times) == 7


def test_empty_trace_has_its_columns(engine):
    assert engine.trace().to_pandas().columns.tolist() == ["time", "kind", "label", "value"]


def test_statistics_take_and_give_arrays(engine):
    for value in range(10):
        engine.observe("x", value)
    assert engine.histogram("x", [2.5, 5.5]).tolist() == [3, 3, 4]
    assert engine.summary("x").mean == 4.5


def test_array_of_draws_equals_single_draws():
    one, many = Engine(seed=3).random("a"), Engine(seed=3).random("a")
    for name, parameters, kind in [
        ("normal", (1, 2), float),
        ("integer", (1, 6), int),
        ("bernoulli", (0.5,), bool),
        ("choice", ([1, 0, 3],), int),
    ]:
        singles = [getattr(one, name)(*parameters) for _ in range(20)]
        array = getattr(many, name)(*parameters, size=20)
        assert array.tolist() == singles and array.dtype == kind and type(singles[0]) is kind
    assert one.uniform(0, 1, 0).shape == (0,)
    with pytest.raises(cuesim.ArgumentError):
        one.uniform(0, 1, -1)
    with pytest.raises(MemoryError):
        one.uniform(0, 1, 2**62)


def test_report_shows_whole_in_a_frame(night):
    night.observe('"></iframe><script>', 1)
    night.write_report("run.html")
    shown = night.report()._repr_html_()
    assert unescape(shown.split('"')[3]) == Path("run.html").read_text(encoding="utf-8")
    assert "<script>" not in shown
