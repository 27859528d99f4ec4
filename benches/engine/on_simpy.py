"""Hold, M/M/1 and the sleepers on SimPy. Takes WORKLOAD SIZE COUNT, as the other programs do."""

import sys
import time
from random import expovariate, seed

import simpy
from simpy.events import ProcessGenerator

LOAD = 0.9


def hold(env: simpy.Environment) -> None:
    """Callbacks on timeouts, which SimPy runs faster than processes."""

    def again(_: simpy.Event) -> None:
        env.timeout(expovariate(1)).callbacks.append(again)

    env.timeout(expovariate(1)).callbacks.append(again)


def sleeper(env: simpy.Environment) -> ProcessGenerator:
    """Sleeps for ever."""
    while True:
        yield env.timeout(expovariate(1))


def arrivals(env: simpy.Environment, line: simpy.Store, count: int) -> ProcessGenerator:
    """Sends the customers in."""
    for customer in range(count):
        yield env.timeout(expovariate(LOAD))
        line.put(customer)


def server(env: simpy.Environment, line: simpy.Store) -> ProcessGenerator:
    """Serves them one at a time."""
    while True:
        yield line.get()
        yield env.timeout(expovariate(1))


def main(workload: str, size: int, count: int) -> None:
    """Prints nanoseconds per event, or per customer."""
    seed(1)
    env = simpy.Environment()
    if workload == "mm1":
        line = simpy.Store(env)
        env.process(arrivals(env, line, count))
        env.process(server(env, line))
        began = time.thread_time_ns()
        env.run()
    else:
        for _ in range(size):
            if workload == "hold":
                hold(env)
            else:
                env.process(sleeper(env))
        for _ in range(2 * size):
            env.step()
        began = time.thread_time_ns()
        for _ in range(count):
            env.step()
    print(f"{(time.thread_time_ns() - began) / count:.2f} 0")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
