import signal

import cuesim
import pytest

NIGHT = """
epoch 2027-03-01T22:00:00Z
horizon 4h
resource dish capacity 1
store battery capacity 100 initial 60 floor 10
task first duration 20min
task second duration 10min
task never duration 5h
task_window first 0 20min
require first dish 1
require second dish 1 setup 1min
flow second battery -120/h
attribute first watts 40
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def press_ctrl_c_soon():
    """A signal that raises KeyboardInterrupt, and needs no other thread to send it."""
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield lambda: signal.setitimer(signal.ITIMER_REAL, 0.05, 10)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, previous)


@pytest.fixture
def plan():
    return cuesim.Plan(cuesim.Scenario.parse(NIGHT))


@pytest.fixture
def night(plan):
    with cuesim.Engine(plan) as engine:
        yield engine


@pytest.fixture
def engine():
    with cuesim.Engine(seed=1) as engine:
        yield engine
