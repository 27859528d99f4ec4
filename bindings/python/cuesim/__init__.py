"""Plans tasks on resources, and plays them as events into a simulation.

    import cuesim

    plan = cuesim.Plan(cuesim.Scenario.load("orbit.scn"))
    engine = cuesim.Engine(plan)
    engine.run()
    print(engine.trace().to_pandas())

`Scenario` holds the tasks, `Plan` places them, and `Engine` runs them, or any model of events and
processes. `Study` replicates a model.
"""

from . import _native, until
from ._engine import Engine, Stream
from ._errors import (
    ArgumentError,
    BusyError,
    Cancelled,
    DeadlockError,
    Error,
    ExhaustedError,
    FileError,
    FormatError,
    HandleError,
    HandlerError,
    InputWarning,
    InternalError,
    Interrupted,
    InvalidPlanError,
    MissingFileError,
    NotFoundError,
    NotPendingError,
    Preempted,
    StateError,
    TimedOut,
)
from ._generated.enums import (
    Cancel,
    Clamp,
    Edge,
    EventType,
    LogLevel,
    Metric,
    Objective,
    Order,
    Per,
    Phase,
    RecordKind,
    Status,
    Stop,
    Table,
    Weighting,
)
from ._generated.results import (
    Backlog,
    BatchEstimate,
    Claim,
    Column,
    Counts,
    Duration,
    Estimate,
    Excursion,
    Figures,
    LevelUsage,
    Outcome,
    Placement,
    Placements,
    Preemption,
    Requirements,
    ResourceUse,
    Standing,
    StudyTotals,
    Summary,
    Usage,
    Utilisation,
)
from ._native import Event
from ._plan import Plan
from ._planner import Progress
from ._pools import Request
from ._processes import Process
from ._results import Record, Report, Trace
from ._scenario import Scenario
from ._study import Replication, Study

_major, _rest = divmod(_native.cuesim_version(), 10_000)
__version__ = f"{_major}.{_rest // 100}.{_rest % 100}"

__all__ = [
    "ArgumentError",
    "Backlog",
    "BatchEstimate",
    "BusyError",
    "Cancel",
    "Cancelled",
    "Claim",
    "Clamp",
    "Column",
    "Counts",
    "DeadlockError",
    "Duration",
    "Edge",
    "Engine",
    "Error",
    "Estimate",
    "Event",
    "EventType",
    "Excursion",
    "ExhaustedError",
    "Figures",
    "FileError",
    "FormatError",
    "HandleError",
    "HandlerError",
    "InputWarning",
    "InternalError",
    "Interrupted",
    "InvalidPlanError",
    "LevelUsage",
    "LogLevel",
    "Metric",
    "MissingFileError",
    "NotFoundError",
    "NotPendingError",
    "Objective",
    "Order",
    "Outcome",
    "Per",
    "Phase",
    "Placement",
    "Placements",
    "Plan",
    "Preempted",
    "Preemption",
    "Process",
    "Progress",
    "Record",
    "RecordKind",
    "Replication",
    "Report",
    "Request",
    "Requirements",
    "ResourceUse",
    "Scenario",
    "Standing",
    "StateError",
    "Status",
    "Stop",
    "Stream",
    "Study",
    "StudyTotals",
    "Summary",
    "Table",
    "TimedOut",
    "Trace",
    "Usage",
    "Utilisation",
    "Weighting",
    "until",
]
