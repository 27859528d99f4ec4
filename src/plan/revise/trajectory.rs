//! A store's level as a run knows it: at the host's own times, and through what the host measures.
//!
//! The planner's levels lie on a grid, and forget what came before the last measurement. These are in
//! decimals, and are exact as far as 18 digits hold them.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use super::standing::Standing;
use crate::plan::grid::trusted;
use crate::scenario::{Clamp, Decimal, Edge, Rate, Scenario, Store, StoreId, Way};

/// An amount of a store, or an amount each second, kept at 27 hundredths of its size. The seconds of
/// a day have no other factor that a decimal cannot divide by, so any rate is then exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Quantity(pub Decimal);

impl Quantity {
    pub const ZERO: Self = Self(Decimal::ZERO);

    pub fn of(amount: Decimal) -> Self {
        Self(amount.product(Decimal::from_grid(27, 2)))
    }

    pub fn per_second(rate: Rate) -> Self {
        let factor = Decimal::from_grid(27 * 10_i64.pow(7) / rate.per.seconds(), 9);
        Self(rate.amount.product(factor))
    }

    pub fn amount(self) -> Decimal {
        let places = 35 - self.0.magnitude();
        let steps = self.0.to_wide_grid(places).expect("35 digits fit");
        Decimal::from_wide_grid(steps * 100 / 27, places)
    }

    pub fn to_f64(self) -> f64 {
        self.amount().to_f64()
    }

    /// What a task adds to a store at one of its edges.
    pub fn changed_by(way: Way, store: StoreId, edge: Edge) -> Self {
        let changes = way
            .changes()
            .filter(|it| (it.store, it.at) == (store, edge));
        changes.fold(Self::ZERO, |sum, it| sum + Self::of(it.amount))
    }

    /// What it adds each second while it runs.
    pub fn flow_of(way: Way, store: StoreId) -> Self {
        let flows = way.flows().filter(|it| it.store == store);
        flows.fold(Self::ZERO, |sum, it| sum + Self::per_second(it.rate))
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.plus(other.0))
    }
}

impl AddAssign for Quantity {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.minus(other.0))
    }
}

impl Neg for Quantity {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Mul<Decimal> for Quantity {
    type Output = Self;

    fn mul(self, seconds: Decimal) -> Self {
        Self(self.0.product(seconds))
    }
}

/// A level that the host has measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Measurement {
    pub time: Decimal,
    /// With any clamp applied.
    pub level: Decimal,
    /// The changes of that instant that had been made already, and so are in the level.
    pub included: Decimal,
}

impl Measurement {
    /// A level that is out of range by no more than this is taken to be so by the rounding of doubles.
    pub fn noise(&self, store: &Store) -> Decimal {
        let size = |it: Decimal| it.max(Decimal::ZERO.minus(it));
        let levels = [store.floor, store.initial, self.level].map(size);
        // A capacity may be so large as to stand for none.
        let largest = levels.into_iter().fold(Decimal::ONE, Decimal::max);
        let scale = largest.product(1000.into());
        (store.capacity.minus(store.floor).min(scale)).product(Decimal::from_grid(1, 9))
    }
}

/// A store at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Point {
    pub time: Decimal,
    /// A clamp acts on it only once all the changes of the instant have been made.
    pub level: Quantity,
    /// That of the running tasks.
    pub rate: Quantity,
}

/// A time at which a level jumps or bends. It runs straight from one corner to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    pub time: Decimal,
    /// Just before that time's changes and measurements, and just after them.
    pub before: Decimal,
    pub after: Decimal,
    /// The sum of those changes, and the change each second from then on, were there no clamp.
    pub change: Decimal,
    pub rate: Decimal,
    pub measured: Option<Decimal>,
}

/// What a store does whatever the plan.
#[derive(Debug)]
pub(crate) struct Dynamics {
    clamp: Option<(Clamp, Quantity)>,
    /// Each time at which the sum of its own flows changes, and that sum from then on.
    inflows: Vec<(Decimal, Quantity)>,
}

impl Dynamics {
    pub fn of(scenario: &Scenario, store: StoreId) -> Self {
        let store = &scenario.stores[store];
        let mut bends = Vec::new();
        for flow in &store.flows {
            let end = flow.span.end.into_iter().chain(scenario.horizon).min();
            if let Some(end) = end.filter(|&end| flow.span.start < end) {
                let rate = Quantity::per_second(flow.rate);
                bends.extend([(flow.span.start, rate), (end, -rate)]);
            }
        }
        bends.sort_unstable();
        let mut sum = Quantity::ZERO;
        let inflows = bends.chunk_by(|a, b| a.0 == b.0).map(|instant| {
            instant.iter().for_each(|it| sum += it.1);
            (instant[0].0, sum)
        });
        let limit = |clamp| match clamp {
            Clamp::Top => store.capacity,
            Clamp::Bottom => store.floor,
        };
        Self {
            clamp: store.clamp.map(|it| (it, Quantity::of(limit(it)))),
            inflows: inflows.collect(),
        }
    }

    pub fn clamped(&self, level: Quantity) -> Quantity {
        match self.clamp {
            Some((Clamp::Top, capacity)) => level.min(capacity),
            Some((Clamp::Bottom, floor)) => level.max(floor),
            None => level,
        }
    }

    /// The store's own rate from a time on, and when that next changes.
    fn inflow(&self, time: Decimal) -> (Quantity, Option<Decimal>) {
        let (past, future) =
            (self.inflows).split_at(self.inflows.partition_point(|it| it.0 <= time));
        let rate = past.last().map_or(Quantity::ZERO, |it| it.1);
        (rate, future.first().map(|it| it.0))
    }

    /// Takes a point on to the last change of the store's own rate up to `time`, if there is one ahead.
    pub fn pass_bends(&self, mut point: Point, time: Decimal) -> Point {
        while let Some(bend) = self.inflow(point.time).1.filter(|&it| it <= time) {
            point = self.straight_to(point, bend);
        }
        point
    }

    /// Takes a point on to a time, unless it is there or beyond.
    pub fn advance(&self, point: Point, time: Decimal) -> Point {
        self.straight_to(self.pass_bends(point, time), time)
    }

    fn straight_to(&self, point: Point, time: Decimal) -> Point {
        if time <= point.time {
            return point;
        }
        let flowed = (point.rate + self.inflow(point.time).0) * time.minus(point.time);
        Point {
            time,
            level: self.clamped(self.clamped(point.level) + flowed),
            ..point
        }
    }

    /// The corner at which the clamp begins to act, if it does between one corner and a later point.
    fn saturation(&self, from: &Corner, to: Point) -> Option<Corner> {
        let limit = self.clamp.filter(|it| it.1 == to.level)?.1.amount();
        let way =
            Some(limit.minus(from.after)).filter(|it| !it.is_zero() && !from.rate.is_zero())?;
        let seconds = Decimal::try_from(way.to_f64() / from.rate.to_f64()).ok()?;
        let time = trusted(from.time.plus(seconds));
        (from.time < time && time < to.time).then_some(Corner {
            time,
            before: limit,
            after: limit,
            change: Decimal::ZERO,
            measured: None,
            ..*from
        })
    }
}

/// What happens to a store at one time. A measurement comes before the changes.
#[derive(Clone, Copy)]
enum Happening {
    Measured(Measurement),
    /// To the level, and to the tasks' rate.
    Changed(Quantity, Quantity),
}

/// A store's level from `origin` on, under all that is executed or planned. The first corner is at
/// `origin`, which is the epoch or the time of the first measurement. No two of those share a time.
pub(crate) fn trajectory(
    scenario: &Scenario,
    standings: &[Standing],
    store: StoreId,
    origin: Decimal,
    measurements: &[Measurement],
) -> Vec<Corner> {
    use Happening::{Changed, Measured};
    let (dynamics, zero) = (Dynamics::of(scenario, store), Quantity::ZERO);
    let mut all = Vec::from_iter(measurements.iter().map(|&it| (it.time, Measured(it))));
    let bends = dynamics
        .inflows
        .iter()
        .map(|it| it.0)
        .filter(|&it| it > origin);
    all.extend(bends.chain([origin]).map(|it| (it, Changed(zero, zero))));
    for (task, standing) in scenario.tasks.iter().zip(standings) {
        let Some(run) = standing.placement().filter(|it| it.end >= origin) else {
            continue;
        };
        let way = task.way(run.option);
        let rate = Quantity::flow_of(way, store);
        let edges = [
            (Edge::Start, run.start, rate, run.start >= origin),
            (Edge::End, run.end, -rate, !standing.has_failed()),
        ];
        for (edge, time, bend, counts) in edges {
            let change = counts.then(|| Quantity::changed_by(way, store, edge));
            let change = change.unwrap_or(zero);
            if (change, bend) != (zero, zero) {
                all.push((time.max(origin), Changed(change, bend)));
            }
        }
    }
    all.sort_by_key(|it| it.0);
    let mut point = Point {
        time: origin,
        level: Quantity::of(scenario.stores[store].initial),
        rate: zero,
    };
    let mut corners: Vec<Corner> = Vec::with_capacity(all.len());
    for instant in all.chunk_by(|a, b| a.0 == b.0) {
        point = dynamics.advance(point, instant[0].0);
        corners.extend(corners.last().and_then(|it| dynamics.saturation(it, point)));
        let (before, mut total, mut measured) = (point.level, zero, None);
        for &(_, happening) in instant {
            match happening {
                Measured(it) => {
                    point.level = Quantity::of(it.level) - Quantity::of(it.included);
                    measured = Some(it.level);
                }
                Changed(change, bend) => (total, point.rate) = (total + change, point.rate + bend),
            }
        }
        point.level = dynamics.clamped(point.level + total);
        corners.push(Corner {
            time: point.time,
            before: before.amount(),
            after: point.level.amount(),
            change: total.amount(),
            rate: (point.rate + dynamics.inflow(point.time).0).amount(),
            measured,
        });
    }
    corners
}
