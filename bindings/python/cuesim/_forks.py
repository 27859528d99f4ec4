"""Shares work among forks of this process, which inherit it, so that it need not be pickled."""

import signal
from collections.abc import Callable, Generator
from multiprocessing import connection, get_context
from typing import TypeVar

import numpy as np

from ._errors import HandlerError

Result = TypeVar("Result")

# Each fork gets about so many batches, so that a slow one holds nobody up.
BATCHES = 32


def in_forks(
    work: Callable[[range], Result], numbers: range, processes: int
) -> Generator[Result, None, None]:
    """Yields what `work` gives for each batch of the numbers. Closing this ends the forks."""
    context = get_context("fork")
    size = max(1, len(numbers) // (processes * BATCHES))
    taken = context.Value("q", 0)

    def next_batch() -> range:
        with taken.get_lock():
            taken.value += size
            return numbers[taken.value - size : taken.value]

    def serve(pipe: connection.Connection) -> None:
        np.random.seed()  # Or every fork would draw the same numbers from NumPy and SciPy.
        while batch := next_batch():
            pipe.send(work(batch))

    forks = {}
    try:
        # The forks never hear Ctrl-C: this process does, once it has made them all, and ends them.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            for _ in range(processes):
                reader, writer = context.Pipe(duplex=False)
                with writer:
                    fork = context.Process(target=serve, args=(writer,))
                    fork.start()
                forks[reader] = fork
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        while forks:
            ready = connection.wait(list(forks))
            for reader in [each for each in forks if each in ready]:
                try:
                    yield reader.recv()
                except EOFError:
                    reader.close()
                    (fork := forks.pop(reader)).join()
                    if code := fork.exitcode:
                        raise HandlerError(
                            f"a process of the study died, with code {code}"
                        ) from None
    finally:
        for reader, fork in forks.items():
            fork.kill()
            fork.join()
            reader.close()
