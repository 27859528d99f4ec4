"""The exceptions. Each that the library raises has the library's own message."""

from errno import ENOENT

from ._generated.enums import Code
from ._generated.results import Preemption


class Error(Exception):
    """A call has failed, or a wait has not been met."""


class ArgumentError(Error, ValueError):
    """A number, an id or a text is not one that the call accepts."""


class HandleError(Error, ValueError):
    """The object has been closed."""


class BusyError(Error, RuntimeError):
    """The engine is running, or another thread is using it."""


class HandlerError(Error):
    """A study's model has failed in some replication."""


class NotPendingError(Error, LookupError):
    """The event has been delivered or cancelled, or never was."""


class NotFoundError(Error, LookupError):
    """Nothing has that name."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder does not exist."""


class FormatError(Error, ValueError):
    """A file or a text is not in the format that it should be."""


class InvalidPlanError(Error, ValueError):
    """A plan breaks a rule of its scenario."""


class StateError(Error, RuntimeError):
    """The call makes no sense as things stand, such as a wait outside a process."""


class ExhaustedError(Error):
    """Memory, or a stated limit, has run out."""


class InternalError(Error):
    """A fault in cuesim itself. The object concerned can only be closed."""


class DeadlockError(Error):
    """Processes wait for each other in a cycle, and `set_fail_on_deadlock` is on."""


class TimedOut(Error, TimeoutError):
    """A wait has reached its timeout."""


class Interrupted(Error):
    """`Process.interrupt` has ended the wait, with this `code`."""

    def __init__(self, code: int) -> None:
        super().__init__(code)
        self.code = code

    def __str__(self) -> str:
        return f"the wait was interrupted, with code {self.code}"


class Preempted(Error):
    """The process has lost units of a `pool`. The `loss` says to whom, how many and when."""

    def __init__(self, pool: int, loss: Preemption) -> None:
        super().__init__(pool, loss)
        self.pool, self.loss = pool, loss

    def __str__(self) -> str:
        return f"the process has lost {self.loss.units} of pool {self.pool} to pre-emption"


class Cancelled(BaseException):
    """The process is being ended. As with asyncio, `except Exception` lets this pass."""


class InputWarning(UserWarning):
    """A file was read, but perhaps not as it was meant."""


_BY_STATUS: dict[int, type[Error]] = {
    Code.ERROR_ARGUMENT: ArgumentError,
    Code.ERROR_HANDLE: HandleError,
    Code.ERROR_BUSY: BusyError,
    Code.ERROR_HANDLER: HandlerError,
    Code.ERROR_NOT_PENDING: NotPendingError,
    Code.ERROR_NOT_FOUND: NotFoundError,
    Code.ERROR_IO: FileError,
    Code.ERROR_FORMAT: FormatError,
    Code.ERROR_INVALID_PLAN: InvalidPlanError,
    Code.ERROR_STATE: StateError,
    Code.ERROR_EXHAUSTED: ExhaustedError,
    Code.ERROR_INTERNAL: InternalError,
    Code.ERROR_DEADLOCK: DeadlockError,
}


def make_error(status: int, message: bytes) -> Error:
    """What the extension module raises for a call that has failed."""
    if status == Code.ERROR_IO and b"(os error %d)" % ENOENT in message:
        return MissingFileError(message.decode(errors="replace"))
    return _BY_STATUS.get(status, Error)(message.decode(errors="replace"))


def describe(error: BaseException) -> str:
    """An exception as text that the library accepts."""
    text = f"{type(error).__name__}: {error}".replace("\0", " ")
    return text.encode(errors="replace").decode()


def add_note(error: BaseException, note: str) -> None:
    """Adds a line below the exception's message, which Python shows from 3.11 on."""
    notes = vars(error).setdefault("__notes__", [])
    if note not in notes:
        notes.append(note)
