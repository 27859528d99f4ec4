"""Interrupts and pre-emption.

Machines make parts until they break down. One repairer mends them, and drops a chore to do so.
Times are minutes. Each language here writes the same trace.
"""

from dataclasses import dataclass

import cuesim

SHIFT, MEAN_LIFE, REPAIR, CHORE = 480, 150, 20, 30

engine = cuesim.Engine(seed=1)
engine.add_pool("repairer", 1)


@dataclass
class Machine:
    name: str
    broken: bool = False
    parts: int = 0

    async def make_parts(self) -> None:
        while True:
            left = engine.random(self.name).uniform(15, 25)
            while left > 0:
                due = engine.now() + left
                try:
                    await engine.sleep(left)
                    break
                except cuesim.Interrupted:
                    left = due - engine.now()
                    await self.get_mended()
            self.parts += 1
            engine.observe("part", self.parts)

    async def get_mended(self) -> None:
        self.broken = True
        engine.record(cuesim.RecordKind.STATE, self.name, 0)
        async with engine.acquire("repairer", priority=1, preempt=True):
            await engine.sleep(REPAIR)
            self.broken = False
            engine.record(cuesim.RecordKind.STATE, self.name, 1)

    async def wear_out(self, work: cuesim.Process[None]) -> None:
        while True:
            await engine.sleep(engine.random(self.name).exponential(MEAN_LIFE))
            if not self.broken:
                work.interrupt()


@dataclass
class Chores:
    done: int = 0
    dropped: int = 0

    async def do(self) -> None:
        left: float = CHORE
        while True:
            try:
                async with engine.acquire("repairer"):
                    due = engine.now() + left
                    await engine.sleep(left)
            except cuesim.Preempted:
                self.dropped += 1
                left = due - engine.now()
            else:
                self.done += 1
                left = CHORE
                engine.observe("chore", self.done)


machines, chores = [Machine("lathe"), Machine("mill"), Machine("press")], Chores()
for machine in machines:
    engine.spawn(machine.wear_out(engine.spawn(machine.make_parts())))
engine.spawn(chores.do())
engine.advance_to(SHIFT)
engine.export_trace("shop.csv")

for machine in machines:
    print(f"the {machine.name} made {machine.parts} parts")
print(f"the repairer did {chores.done} chores, and was called away {chores.dropped} times")
