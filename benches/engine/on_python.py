"""The workloads of on_simpy.py, on cuesim's Python package, with the same random numbers."""

import sys
import time
from random import expovariate, seed

import cuesim

LOAD = 0.9


async def sleeper(engine: cuesim.Engine) -> None:
    """Sleeps for ever."""
    while True:
        await engine.sleep(expovariate(1))


async def arrivals(engine: cuesim.Engine, line: int, count: int) -> None:
    """Sends the customers in."""
    for customer in range(count):
        await engine.sleep(expovariate(LOAD))
        await engine.put(line, customer)


async def server(engine: cuesim.Engine, line: int) -> None:
    """Serves them one at a time."""
    while True:
        await engine.take(line)
        await engine.sleep(expovariate(1))


def main(workload: str, size: int, count: int) -> None:
    """Prints nanoseconds per event, or per customer."""
    seed(1)
    engine = cuesim.Engine()
    if workload == "mm1":
        line = engine.add_queue("line")
        engine.spawn(arrivals(engine, line, count))
        engine.spawn(server(engine, line))
        began = time.thread_time_ns()
        engine.run()
    else:
        model = engine.add_component("model", lambda _: engine.emit(model, expovariate(1)))
        for _ in range(size):
            if workload == "hold":
                engine.emit(model, expovariate(1))
            else:
                engine.spawn(sleeper(engine))
        engine.run_events(2 * size)
        began = time.thread_time_ns()
        engine.run_events(count)
    print(f"{(time.thread_time_ns() - began) / count:.2f} 0")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
