"""Studies."""

import os
import signal

import cuesim
import numpy as np
import pytest
from cuesim import Engine, Study


def model(replication):
    engine = replication.engine

    async def life():
        await engine.sleep(engine.random("life").exponential(10) + replication.point)

    engine.spawn(life())
    replication.record("hours", engine.run().time)


def two_points():
    study = Study(40, seed=5)
    study.add_point("=old"), study.add_point("new")
    return study


@pytest.mark.parametrize("sharing", [{"threads": 3}, {"processes": 3}])
def test_results_do_not_depend_on_how_the_work_is_shared(sharing):
    alone, shared, seen = two_points(), two_points(), []
    alone.run(model)
    shared.run(
        lambda replication: model(replication), progress=lambda *n: seen.append(n), **sharing
    )
    assert shared.to_pandas().equals(alone.to_pandas()) and seen[-1] == (80, 80)


def test_points_share_their_random_numbers():
    study = two_points()
    study.run(model)
    difference = study.difference("hours", "new", "=old")
    assert [difference.low, difference.high] == pytest.approx([1, 1])
    table = study.to_pandas()
    assert table.point[:2].tolist() == ["=old", "new"] and table.block[2] == 2
    assert table.hours.tolist() == study.column("hours").values.tolist()
    assert "hours" in study.report().html
    with pytest.raises(LookupError, match="other"):
        study.estimate_at("hours", "other")


@pytest.mark.parametrize("processes", [1, 2])
def test_exception_fails_its_replication_alone(processes):
    study = Study(6)
    with pytest.raises(cuesim.HandlerError, match=r"number 3.*ZeroDivisionError") as caught:
        study.run(lambda r: r.record("x", 1 / (r.number % 3)), processes=processes)
    assert isinstance(caught.value.__cause__, ZeroDivisionError) == (processes == 1)
    assert processes == 1 or "in <lambda>" in caught.value.__notes__[0]
    assert study.failures().tolist() == [3, 6] and study.estimate("x").count == 4


def test_ctrl_c_keeps_what_has_finished_for_a_new_study():
    def pressed(replication):
        if replication.number == 3:
            signal.raise_signal(signal.SIGINT)
        model(replication)

    study, resumed, whole = Study(5), Study(5), Study(5)
    with pytest.raises(KeyboardInterrupt):
        study.run(pressed)
    assert study.counts() == cuesim.StudyTotals(5, 2, 0, 1, True)
    with pytest.raises(cuesim.StateError, match="cancelled"):
        study.run(model)
    resumed.merge(bytearray(study.pack()))
    resumed.run(model), whole.run(model)
    assert resumed.estimate("hours") == whole.estimate("hours")


@pytest.mark.parametrize("processes", [1, 2])
def test_progress_cancels_by_false(processes):
    study = Study(100)
    study.run(model, processes=processes, progress=lambda finished, _: finished < 10)
    assert study.counts().cancelled and 10 <= study.counts().succeeded < 100


def test_forks_do_not_repeat_numpys_own_numbers():
    study = Study(64)
    np.random.seed(1)
    study.run(lambda r: r.record("x", np.random.rand()), processes=4)
    assert len(set(study.column("x").values)) == 64


def test_ctrl_c_ends_forks_that_would_never_end():
    with pytest.raises(KeyboardInterrupt):
        Study(1).run(lambda _: (os.kill(os.getppid(), signal.SIGINT), signal.pause()), processes=2)


def test_model_can_cancel_its_study_from_a_fork():
    study = Study(10**4)
    study.run(lambda _: study.cancel(), processes=2)
    assert study.counts().cancelled and study.counts().succeeded <= 2


def test_async_model_is_refused():
    async def waits(_):
        pass

    with pytest.raises(TypeError, match="spawn"):
        Study(1).run(waits)


def test_fork_that_dies_is_an_error_and_no_hang():
    with pytest.raises(cuesim.HandlerError, match="died, with code 1"):
        Study(4).run(lambda _: os._exit(1), processes=2)


def test_replications_branch_from_a_warm_engine(plan):
    warm, study, kept = Engine(plan), Study(3), []
    warm.advance_to(600)
    study.branch_from(warm)
    study.run(lambda r: kept.append((r.engine, r.engine.now(), r.block)), first=2)
    assert [each[1:] for each in kept] == [(600, 2), (600, 3)]
    with pytest.raises(cuesim.HandleError):
        kept[0][0].now()
