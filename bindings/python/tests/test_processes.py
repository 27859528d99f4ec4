"""Processes as `async` functions."""

import asyncio
import gc
import weakref
from datetime import timedelta

import cuesim
import numpy as np
import pytest
from cuesim import Engine, Stop, until


class Thing:
    """An object whose end can be seen."""


def outcome(engine, body):
    """Runs the engine, and gives what this process returned."""
    process = engine.spawn(body)
    engine.run()
    return process.result()


async def after(engine, delay, action):
    await engine.sleep(delay)
    return action()


def test_awaiting_a_process_gives_its_result_even_after_its_end(engine):
    async def parent():
        child = engine.spawn(after(engine, timedelta(minutes=1), lambda: ["any", "value"]))
        with pytest.raises(TimeoutError):
            await child.join(timeout=5)
        assert child.is_alive and engine.current_process() is not child
        return await child, await child, engine.now()

    assert outcome(engine, parent()) == (["any", "value"], ["any", "value"], 60)


def test_exception_goes_to_those_who_wait(engine):
    async def parent():
        child = engine.spawn(after(engine, 1, lambda: 1 / 0))
        with pytest.raises(ZeroDivisionError):
            await engine.wait_any(until.delay(9), until.process_end(child))
        with pytest.raises(ZeroDivisionError):
            await child
        return engine.now()

    assert outcome(engine, parent()) == 1


def test_exception_that_nobody_awaits_leaves_the_run_with_name_and_time(engine):
    engine.spawn(after(engine, 2, lambda: {}["key"]), name="Ann")
    other = engine.spawn(after(engine, 3, lambda: "fine"))
    with pytest.raises(KeyError) as caught:
        engine.run()
    assert caught.value.__notes__ == [
        'It was raised in process 1 "Ann".',
        "The engine's clock was at 2.0.",
    ]
    assert engine.run_process(other).time == 3 and other.result() == "fine"


def test_ctrl_c_in_a_process_is_not_for_its_parent(engine):
    def press():
        raise KeyboardInterrupt

    async def parent():
        await engine.spawn(after(engine, 1, press))

    engine.spawn(parent())
    with pytest.raises(KeyboardInterrupt):
        engine.run()


def test_interrupt_ends_one_wait(engine):
    async def sleeper():
        with pytest.raises(cuesim.Interrupted) as caught:
            await engine.sleep(10)
        await engine.sleep(1)
        return caught.value.code, engine.now()

    process = engine.spawn(sleeper())
    engine.spawn(after(engine, 2, lambda: process.interrupt(7)))
    engine.run()
    assert process.result() == (7, 3)


@pytest.mark.parametrize("by_closing", [False, True])
def test_cancelled_process_cleans_up(engine, by_closing):
    pool, seen = engine.add_pool("pool", 1), []

    async def holder():
        try:
            async with engine.acquire(pool):
                await engine.sleep(10)
        except Exception:
            seen.append("caught")
        finally:
            seen.append((engine.now(), engine.pool_usage(pool).level))

    process = engine.spawn(holder())
    engine.advance_to(4)
    unstarted = engine.spawn(holder())
    if by_closing:
        engine.close()
    else:
        unstarted.cancel(), process.cancel(), engine.run()
    assert seen == [(4, 0)] and not process.is_alive and not unstarted.is_alive
    with pytest.raises(cuesim.StateError, match="was cancelled"):
        process.result()


def test_exception_in_cleaning_up_is_not_lost(engine):
    async def clumsy():
        try:
            await engine.sleep(10)
        finally:
            raise OSError("in cleaning up")

    engine.spawn(clumsy())
    engine.advance_to(1)
    with pytest.raises(OSError, match="in cleaning up"):
        engine.close()


def test_process_that_ignores_cancellation_is_abandoned(engine):
    waits = []

    async def stubborn():
        while True:
            try:
                await engine.sleep(1)
            except cuesim.Cancelled:
                waits.append(engine.now())

    process = engine.spawn(stubborn())
    engine.advance_to(0.5)
    process.cancel()
    assert engine.run().reason is Stop.EMPTY and not process.is_alive
    assert set(waits) == {0.5}


def test_engine_with_live_processes_is_collected():
    cleaned = []

    async def holder(engine):
        try:
            async with engine.acquire("pool"):
                await engine.wait_until("never", lambda: False)
        finally:
            cleaned.append(True)

    engine = Engine()
    engine.add_pool("pool", 1), engine.add_signal("never")
    engine.spawn(holder(engine)), engine.spawn(holder(engine))
    assert engine.run().reason is Stop.STALLED and "holder" in engine.process_report()
    alive = weakref.ref(engine)
    del engine
    gc.collect()
    assert not alive() and cleaned == [True, True]


def test_ended_process_leaves_nothing_behind(engine):
    alive = weakref.ref(engine.spawn(after(engine, 1, Thing)))
    engine.run()
    assert not alive()


def test_misuse_is_refused_in_words(engine):
    async def foreign():
        await asyncio.sleep(0)

    with pytest.raises(TypeError, match="only its engine's waits"):
        outcome(engine, foreign())
    with pytest.raises(TypeError, match="the call of an `async` function"):
        engine.spawn(foreign)
    with pytest.raises(cuesim.NotFoundError, match="nowhere"):
        engine.spawn(foreign(), component="nowhere")
    with pytest.raises(cuesim.StateError, match="process"):
        asyncio.run(engine.sleep(1))
    with pytest.raises(cuesim.StateError, match="process"):
        outcome(engine, Engine().sleep(1))
    with pytest.raises(cuesim.StateError, match="must await"):
        outcome(engine, after(engine, 0, lambda: engine.try_take(engine.add_queue("q"))))


def test_block_gives_back_only_what_it_still_holds(engine):
    engine.add_pool("pool", 2)
    levels = []

    async def weak():
        async with engine.acquire("pool", priority=1):
            with pytest.raises(cuesim.Preempted) as caught:
                async with engine.acquire("pool"):
                    await engine.sleep(10)
            levels.append(engine.pool_usage("pool").level)
        levels.append(engine.pool_usage("pool").level)
        return caught.value.loss

    async def strong():
        await engine.sleep(3)
        await engine.acquire("pool", priority=2, preempt=True)
        await engine.sleep(1)
        assert engine.release("pool")

    engine.spawn(strong())
    assert outcome(engine, weak()) == cuesim.Preemption(by=1, units=1, since=0, time=3)
    assert levels == [2, 1]


def test_several_pools_are_taken_at_once_or_not_at_all(engine):
    engine.add_pool("crane", 2), engine.add_pool("berth", 1)

    async def ship(wanted, timeout):
        try:
            async with engine.acquire_all(wanted, timeout=timeout):
                await engine.sleep(5)
                return [claim.units for claim in engine.pool_holders("crane")]
        except cuesim.TimedOut:
            return engine.now()

    ships = [ship({"crane": 2, "berth": 1}, None), ship(["crane", "berth"], 2)]
    ships = [engine.spawn(each) for each in [*ships, ship(["crane", "berth"], None)]]
    engine.run()
    assert [each.result() for each in ships] == [[2], 2, [1]]


def test_deadlock_names_the_functions(engine):
    async def lift(first, second):
        async with engine.acquire(first):
            await engine.sleep(1)
            await engine.acquire(second)

    engine.add_pool("a", 1), engine.add_pool("b", 1), engine.set_fail_on_deadlock()
    engine.spawn(lift("a", "b")), engine.spawn(lift("b", "a"))
    with pytest.raises(cuesim.DeadlockError, match='process 2 "lift"'):
        engine.run()


def test_items_are_taken_by_order_key_and_filter(engine):
    engine.add_queue("line")
    for key, word in enumerate(["ant", "bee", "cat", "bat"]):
        assert engine.try_put("line", word, key=key)
    assert engine.peek_item("line").payload == "ant" and len(engine.queue_items("line")) == 4

    async def taker():
        items = [await engine.take("line", key=2)]
        items += [await engine.take("line", where=lambda item: item.payload.endswith("at"))]
        items += [await engine.take("line"), await engine.take("line", key=9)]
        return [(item.payload, item.time) for item in items]

    async def putter():
        await engine.sleep(4)
        await engine.put("line", b"late", key=9)

    engine.spawn(putter())
    assert outcome(engine, taker()) == [("cat", 0), ("bat", 0), ("ant", 0), (b"late", 4)]
    assert engine.try_take("line").payload == "bee"
    assert engine.try_take("line") is None and engine.peek_item("line") is None


def test_item_that_finds_no_room_is_let_go(engine):
    engine.add_queue("full", 0)
    things = weakref.WeakSet()

    def thing():
        things.add(made := Thing())
        return made

    async def putter():
        with pytest.raises(cuesim.TimedOut):
            await engine.put("full", thing(), timeout=1)

    assert not engine.try_put("full", thing())
    outcome(engine, putter())
    gc.collect()
    assert not things


def test_exception_of_a_filter_leaves_the_run_and_the_item(engine):
    async def putter():
        await engine.put("line", {})

    engine.add_queue("line")
    faulty = engine.spawn(engine.take("line", where=lambda item: item.payload["key"]))
    engine.spawn(putter())
    with pytest.raises(KeyError):
        engine.run()
    assert faulty.is_alive and engine.try_take("line").payload == {}


def test_request_serves_several_processes_and_warns_if_it_serves_none(engine):
    request = engine.acquire(engine.add_pool("pool", 2), preempt=np.True_)

    async def user(delay):
        async with request:
            await engine.sleep(delay)
        return engine.pool_usage("pool").level

    users = [engine.spawn(user(delay)) for delay in (1, 2)]
    engine.run()
    assert [each.result() for each in users] == [1, 0]
    with pytest.warns(RuntimeWarning, match="never awaited"):
        engine.acquire("pool")


def test_signals_containers_and_events(engine):
    engine.add_signal("go"), engine.add_container("fuel", 1, 0.3), engine.add_component("radio")

    async def pilot():
        value = await engine.wait_signal("go")
        await engine.get_amount("fuel", 0.1)
        await engine.put_amount("fuel", 0.8)
        await engine.instant_end()
        return value, (await engine.receive(2, key=5)).payload, engine.container_level("fuel")

    process = engine.spawn(pilot(), component="radio")
    engine.spawn(after(engine, 1, lambda: engine.broadcast("go", 42)))
    engine.emit("radio", 2, "other key", type=2, key=4)
    engine.emit("radio", 3, "wanted", type=2, key=5)
    engine.run()
    assert process.result() == (42, "wanted", 1)
    assert [engine.try_put_amount("fuel", 0.1), engine.try_get_amount("fuel", 1)] == [False, True]


def test_every_kind_of_condition_is_met(night):
    engine = night
    engine.add_pool("pool", 3), engine.add_queue("line"), engine.add_signal("go")
    engine.add_container("in", 9, 5), engine.add_container("out", 9), engine.set_signal("go", 6)
    for key in 1, 2, 3:
        engine.try_put("line", key=key)

    async def waiter():
        engine.emit("main", 5, "mail", type=8)
        first = await engine.wait_any(until.delay(3), until.delay(2), until.event(8))
        await engine.wait_all(
            until.event(8, source="main"),
            until.item("line", key=3),
            until.item("line", where=lambda item: item.key == 2),
            until.item("line"),
            until.signal("go"),
            until.holds("go", lambda: True),
            until.units("pool", 2),
            until.amount("in", 1.5),
            until.put_amount("out", 2.5),
            until.task_start("second"),
            until.task_end("first"),
            until.instant_end(),
        )
        keys = [engine.received(index).key for index in range(1, 5)]
        assert engine.received(0).payload == "mail" and engine.received(6) is None
        return first, keys, engine.now(), engine.pool_usage("pool").level

    assert outcome(engine, waiter()) == (1, [3, 2, 1, 6], 1260, 2)
    assert [engine.container_level("in"), engine.container_level("out")] == [3.5, 2.5]


def test_process_disturbs_the_plan_that_it_follows(night):
    async def operator():
        await night.wait_all(until.task_start("first"))
        await night.sleep(60)
        night.end_task_now("first")
        night.replan()
        await night.wait_all(until.task_end("second"))
        return night.now()

    assert outcome(night, operator()) == 60 + 60 + 600
