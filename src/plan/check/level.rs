//! Follows a store's level through its flows, changes and clamp, to find where it is out of range.
//!
//! A plan's times may be finer than the grid, so a rate times a length takes 256 bits.

use std::collections::BTreeSet;

use bnum::types::I256;

use super::sheet::{Entry, Sheet, amount};
use crate::plan::grid::{FlowGrid, trusted};
use crate::plan::summary::Excursion;
use crate::scenario::{Change, Clamp, Decimal, Edge, Flow, Rate, StoreFlow, StoreId, TaskId};

/// The time at which a level crosses a limit is rounded outwards to at least so many places.
const CROSSING_PLACES: i32 = 3;

/// What a fault says of an excursion.
pub(super) struct Cause {
    /// Of the tasks that took the level out of range, the one that pushed hardest.
    pub task: Option<TaskId>,
    pub worst_at: Decimal,
}

/// The excursions of some stores, given by their places, under some tasks: by store, and then in time.
pub(super) fn excursions(
    sheet: &Sheet,
    is_wanted: impl Fn(usize) -> bool,
    counts: impl Fn(Entry) -> bool,
) -> Vec<(Excursion, Cause)> {
    let history = |id: StoreId| is_wanted(id.index()).then(|| History::new(sheet, id));
    let mut histories = Vec::from_iter(sheet.scenario.store_ids().map(history));
    if histories.iter().all(Option::is_none) {
        return Vec::new();
    }
    let mut finish = 0;
    for (task, entry, run) in sheet.runs().filter(|it| counts(it.1)) {
        let way = sheet.way(task, entry);
        for &Change { store, amount, at } in way.changes() {
            if let Some(history) = &mut histories[store.index()]
                && (at == Edge::Start || !entry.has_failed)
            {
                history.add_jump(task, amount, run[at as usize]);
            }
        }
        for &Flow { store, rate } in way.flows() {
            if let Some(history) = &mut histories[store.index()] {
                history.add_flow(Some(task), rate, run);
            }
        }
        finish = finish.max(run[1]);
    }
    let histories = Vec::from_iter(histories.into_iter().flatten());
    let times = histories.iter().flat_map(|it| &it.events).map(|it| it.0);
    let horizon = sheet.scenario.horizon.map(|it| sheet.time(it));
    let end = times.chain(horizon).fold(finish, i128::max);
    histories.into_iter().flat_map(|it| it.walk(end)).collect()
}

/// An amount or a rate, and whose it is. The last field tells equal ones apart.
type Push = (I256, Option<TaskId>, usize);

#[derive(Clone, Copy)]
enum Event {
    Jump(Push),
    FlowBegins(Push),
    FlowEnds(Push),
}

/// A stretch in which the level keeps to one line. A jump is one of no length.
struct Piece {
    times: [i128; 2],
    levels: [I256; 2],
    rate: I256,
    /// Who pushes hardest downwards, and who upwards.
    pushers: [Option<TaskId>; 2],
}

/// An excursion whose end is still to come.
struct Open {
    from: Decimal,
    task: Option<TaskId>,
    /// The greatest distance from the limit so far, the level then, and when that was.
    worst: (I256, I256, i128),
}

/// All that happens to one store.
struct History<'a> {
    sheet: &'a Sheet<'a>,
    store: StoreId,
    grid: Option<FlowGrid>,
    events: Vec<(i128, Event)>,
}

impl<'a> History<'a> {
    fn new(sheet: &'a Sheet, store: StoreId) -> Self {
        let mut history = Self {
            sheet,
            store,
            grid: sheet.grids.flows[store.index()],
            events: Vec::new(),
        };
        for &StoreFlow { rate, span } in &sheet.scenario.stores[store].flows {
            let ends = [span.end, sheet.scenario.horizon].into_iter().flatten();
            let end = ends.min().expect("a flow with no end has a horizon");
            history.add_flow(None, rate, [span.start, end].map(|it| sheet.time(it)));
        }
        history
    }

    /// An amount in such units that a rate on the grid, times the sheet's steps of time, is one too.
    fn level(&self, number: Decimal) -> I256 {
        match self.grid {
            Some(grid) => I256::from(grid.level(number)) * ten_to(self.sheet.extra_places()),
            None => amount(number, self.sheet.grids.stores[self.store.index()]).into(),
        }
    }

    fn decimal(&self, level: I256) -> Decimal {
        const SPARE_PLACES: i32 = 16;
        let Some(grid) = self.grid else {
            return decimal(level, self.sheet.grids.stores[self.store.index()].places);
        };
        let steps = level * ten_to(SPARE_PLACES) / I256::from(grid.per.seconds());
        let places = grid.level_places + self.sheet.extra_places() + SPARE_PLACES;
        trusted(decimal(steps, places))
    }

    fn add_jump(&mut self, task: TaskId, amount: Decimal, time: i128) {
        let push = (self.level(amount), Some(task), self.events.len());
        self.events.push((time, Event::Jump(push)));
    }

    fn add_flow(&mut self, task: Option<TaskId>, rate: Rate, [from, to]: [i128; 2]) {
        if from < to {
            let grid = self.grid.expect("a store that flows has a flow grid");
            let push = (grid.rate(rate).into(), task, self.events.len());
            (self.events).extend([(from, Event::FlowBegins(push)), (to, Event::FlowEnds(push))]);
        }
    }

    /// The level's pieces, in order.
    fn pieces(&mut self, [floor, capacity]: [I256; 2]) -> Vec<Piece> {
        let store = &self.sheet.scenario.stores[self.store];
        let (mut level, mut rate) = (self.level(store.initial), I256::ZERO);
        let mut pieces = Vec::new();
        let mut go_on = |times, change: I256, rate, pushes: &BTreeSet<Push>| {
            let next = match store.clamp {
                Some(Clamp::Top) => capacity.min(level + change),
                Some(Clamp::Bottom) => floor.max(level + change),
                None => level + change,
            };
            if next != level {
                pieces.push(Piece {
                    times,
                    levels: [std::mem::replace(&mut level, next), next],
                    rate,
                    pushers: [pushes.first(), pushes.last()].map(|push| push?.1),
                });
            }
        };
        self.events.sort_by_key(|event| event.0);
        let (mut last, mut flows) = (0, BTreeSet::new());
        for instant in self.events.chunk_by(|a, b| a.0 == b.0) {
            let (time, mut jumps) = (instant[0].0, BTreeSet::new());
            go_on([last, time], rate * I256::from(time - last), rate, &flows);
            for &(_, event) in instant {
                match event {
                    Event::Jump(push) => _ = jumps.insert(push),
                    Event::FlowBegins(push) => (rate, _) = (rate + push.0, flows.insert(push)),
                    Event::FlowEnds(push) => (rate, _) = (rate - push.0, flows.remove(&push)),
                }
            }
            go_on([time; 2], jumps.iter().map(|it| it.0).sum(), rate, &jumps);
            last = time;
        }
        pieces
    }

    /// Its excursions. One that the level does not come back from lasts until `end`.
    fn walk(mut self, end: i128) -> Vec<(Excursion, Cause)> {
        let store = &self.sheet.scenario.stores[self.store];
        let limits = [store.floor, store.capacity].map(|it| self.level(it));
        let (pieces, mut found) = (self.pieces(limits), Vec::new());
        for (side, outwards) in [I256::NEG_ONE, I256::ONE].into_iter().enumerate() {
            let mut open = None;
            for piece in &pieces {
                let [before, after] = piece.levels.map(|it| (it - limits[side]) * outwards);
                let worst = (after, piece.levels[1], piece.times[1]);
                if after.is_positive() {
                    let open = open.get_or_insert_with(|| Open {
                        from: self.crossing(piece, -before, false),
                        task: piece.pushers[side],
                        worst,
                    });
                    if after > open.worst.0 {
                        open.worst = worst;
                    }
                } else if let Some(open) = open.take() {
                    found.push(self.closed(open, self.crossing(piece, before, true)));
                }
            }
            found.extend(open.map(|open| self.closed(open, self.sheet.instant(end))));
        }
        found.sort_by_key(|(excursion, _)| excursion.from);
        found
    }

    /// When the level has gone `distance` along a piece.
    fn crossing(&self, piece: &Piece, distance: I256, rounds_up: bool) -> Decimal {
        let [from, to] = piece.times;
        if from == to {
            return self.sheet.instant(from);
        }
        let finer = (CROSSING_PLACES - self.sheet.places).clamp(0, CROSSING_PLACES);
        let (scale, speed) = (ten_to(finer), piece.rate.abs());
        let slack = if rounds_up {
            speed - I256::ONE
        } else {
            I256::ZERO
        };
        let steps = I256::from(from) * scale + (distance * scale + slack) / speed;
        decimal(steps, self.sheet.places + finer)
    }

    fn closed(&self, Open { from, task, worst }: Open, to: Decimal) -> (Excursion, Cause) {
        let (level, worst_at) = (self.decimal(worst.1), self.sheet.instant(worst.2));
        let excursion = Excursion {
            store: self.store,
            from,
            to,
            worst: level,
        };
        (excursion, Cause { task, worst_at })
    }
}

fn ten_to(power: i32) -> I256 {
    I256::TEN.pow(power.unsigned_abs())
}

/// The nearest number to so many steps of 10 to the minus `places`.
pub(super) fn decimal(steps: I256, places: i32) -> Decimal {
    let edge = match places {
        1.. => Decimal::ZERO,
        _ => Decimal::from_grid(if steps.is_negative() { -1 } else { 1 }, -300),
    };
    format!("{steps}e{}", -places).parse().unwrap_or(edge)
}
