//! Random measurements and amendments, each with what it does to the oracle's scenario.

use super::{Action, Host, audit};
use crate::{
    scenario::{Decimal, StoreId, TaskId},
    sim::{Phase, Simulation},
    testing::{
        SECOND, Toy, UNIT,
        toy::{Link, LinkKind, Measurement, PLACES, Time, seconds, store_name},
    },
};

/// The present, from the epoch. At an edge it is that very time.
pub(super) fn present(simulation: &Simulation) -> Time {
    let state = simulation.state();
    let (timeline, now) = (&state.timeline, state.engine.now());
    let edges = timeline.scenario().task_ids().filter_map(|task| {
        let (run, [start, end]) = (timeline.placement(task)?, timeline.times(task)?);
        (start == now)
            .then_some(run.start)
            .or((end == now).then_some(run.end))
    });
    let time = edges.min().unwrap_or(timeline.off_clock(now));
    time.to_wide_grid(PLACES).unwrap()
}

impl Host {
    /// Mostly near what the engine believes.
    pub(super) fn propose_level(&mut self, simulation: &Simulation) -> Action {
        let store = StoreId(self.below(self.toy.stores.len()) as u32);
        let error = [0.0, 0.01, 1.0, 1.0, 3.0][self.below(5)] * (self.span(2) - 1.0);
        let level = ((simulation.store_level(store) + error) * 1e6).round() / 1e6;
        let edges = |task| match simulation.state().timeline.phase(task) {
            Phase::Unplaced | Phase::Waiting | Phase::Dropped => 0,
            Phase::Running => 1,
            _ => 2,
        };
        let exact = Decimal::try_from(level)
            .unwrap()
            .to_wide_grid(UNIT.ilog10() as i32);
        let last = self.toy.stores[store.index()].measurements.last();
        let time = present(simulation).max(last.map_or(0, |it| it.time));
        self.next = self.toy.clone();
        self.next.stores[store.index()]
            .measurements
            .push(Measurement {
                time,
                level: exact.unwrap(),
                edges_passed: simulation.scenario().task_ids().map(edges).collect(),
            });
        Action::Measure(store, level)
    }

    /// One or two statements, which may well be refused.
    pub(super) fn propose_amendment(&mut self, simulation: &Simulation) -> Action {
        let mut toy = self.toy.clone();
        let (now, first) = (present(simulation), self.below(9));
        let mut text = self.statement(first, &mut toy, now, simulation);
        if self.random.chance(0.3) {
            let second = (first + 1 + self.below(8)) % 9;
            text += &self.statement(second, &mut toy, now, simulation);
        }
        self.next = toy;
        Action::Amend(text)
    }

    fn statement(
        &mut self,
        kind: usize,
        toy: &mut Toy,
        now: Time,
        simulation: &Simulation,
    ) -> String {
        let step = toy.time_step.unwrap_or(SECOND);
        let start = (now / step + 1 + self.below(4) as Time) * step;
        let span = start..start + (1 + self.below(12) as Time) * SECOND;
        let (from, to) = (seconds(span.start), seconds(span.end));
        let (t, r) = (
            self.below(self.toy.tasks.len()),
            self.below(toy.resources.len()),
        );
        match kind {
            0 => {
                toy.tasks[t].terms.windows = vec![span];
                format!("task_window t{t} {from} {to}\n")
            }
            1 => {
                // The first outlasts the teardowns of all that has ended.
                let (windows, end) = (&mut toy.resources[r].windows, span.end + 2 * SECOND);
                windows.extend(windows.is_empty().then_some(0..now));
                windows.iter_mut().for_each(|it| it.end = it.end.min(now));
                windows.extend([now..end, end + SECOND..99 * SECOND + end]);
                let [gap, after, last] = [0, 1, 99].map(|it| seconds(end + it * SECOND));
                format!("window r{r} 0 {gap}\nwindow r{r} {after} {last}\n")
            }
            2 => {
                let amount = self.random.number(0..=3);
                toy.resources[r].capacities.push((amount, span));
                format!("resource_capacity r{r} {amount} {from} {to}\n")
            }
            3 => {
                let (s, rate) = (self.below(toy.stores.len()), self.random.number(-1..=1));
                let flows = &mut toy.stores[s].flows;
                flows.iter_mut().for_each(|it| it.1.end = it.1.end.min(now));
                flows.push((rate, span));
                format!("store_flow {} {rate} {from} {to}\n", store_name(s))
            }
            4 if audit::runs(simulation)[t].is_none_or(|it| it.start > now) => {
                (toy.tasks[t].pin, toy.tasks[t].mandatory) = (Some((start, None, None)), true);
                format!("pin t{t} {from}\n")
            }
            5 if t > 0 => {
                let (other, lag) = (self.below(t), self.below(3) as Time * SECOND);
                let (kind, keyword) = [
                    (LinkKind::Precedence, "precedence"),
                    (LinkKind::SpacingFrom, "spacing"),
                ][self.below(2)];
                let waits = simulation.state().timeline.phase(TaskId(t as u32)) == Phase::Waiting;
                toy.tasks[t].links.extend(waits.then_some(Link {
                    kind,
                    ..Link::after(other, lag, None)
                }));
                let text = format!("{keyword} t{other} t{t} lag {}\n", seconds(lag));
                if waits { text } else { String::new() }
            }
            6 => {
                let text = self.propose_task(toy.tasks.len());
                toy.tasks.push(self.proposal.clone());
                text
            }
            7 if !toy.tasks[t].terms.tracks.is_empty() => {
                let (track, x) = (
                    &mut toy.tasks[t].terms.tracks[0],
                    self.random.number(-1..=1),
                );
                track.points = vec![(0, [x, 1, 1])];
                format!("position t{t} r{} {x} 1 1\n", track.resource)
            }
            _ => {
                toy.tasks[t].priority = self.random.number(0..=9);
                format!("task_priority t{t} {}\n", toy.tasks[t].priority)
            }
        }
    }
}
