//! What a scenario says of things that take time to change: flows, states and motion.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use super::{Decimal, Rate, ResourceId, StoreId, Window};

/// The limit of a store at which its level stops, instead of passing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clamp {
    /// What would go above the capacity is lost, as in a full battery.
    Top,
    /// Draining stops at the floor, as in an empty recorder.
    Bottom,
}

/// A store changes at this rate while a task runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flow {
    pub(crate) store: StoreId,
    pub(crate) rate: Rate,
}

/// A store changes at this rate in a span, whatever the plan. The horizon cuts it short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StoreFlow {
    pub(crate) rate: Rate,
    pub(crate) span: Window,
}

/// For a span, this replaces a resource's declared capacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Capacity {
    pub(crate) amount: Decimal,
    pub(crate) span: Window,
}

/// The name that stands for any state in a transition.
pub(crate) const ANY_STATE: &str = "*";

/// How long a resource takes to change its state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Transitions {
    /// At time 0. Without it, the first state costs nothing.
    pub(crate) initial: Option<Arc<str>>,
    /// By the old state and then by the new. Either may be `ANY_STATE`.
    pub(crate) times: BTreeMap<Arc<str>, BTreeMap<Arc<str>, Decimal>>,
}

impl Transitions {
    /// Each as it was given: the old state, the new one and the time.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &str, Decimal)> {
        let rows = self.times.iter();
        rows.flat_map(|(old, row)| row.iter().map(move |(new, &time)| (&**old, &**new, time)))
    }

    /// The time that was given for just this pair.
    pub(crate) fn given(&self, old: &str, new: &str) -> Option<Decimal> {
        self.times.get(old)?.get(new).copied()
    }
}

/// How the way from one position to another is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// Along a straight line.
    #[default]
    Distance,
    /// In degrees, between two directions.
    Angle,
}

/// How a resource moves between tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub(crate) speed: Rate,
    /// For each second squared. `None` if it changes speed at once.
    pub(crate) acceleration: Option<Decimal>,
    pub(crate) settle: Decimal,
    pub(crate) metric: Metric,
}

impl Motion {
    /// At up to `speed`, which it reaches at once, with no time to settle.
    pub fn new(speed: Rate, metric: Metric) -> Self {
        Self {
            speed,
            acceleration: None,
            settle: Decimal::ZERO,
            metric,
        }
    }

    /// Speeds up and slows down by so much for each second squared.
    #[must_use]
    pub fn with_acceleration(self, acceleration: Decimal) -> Self {
        Self {
            acceleration: Some(acceleration),
            ..self
        }
    }

    /// Waits so long after each move.
    #[must_use]
    pub fn with_settle(self, settle: Decimal) -> Self {
        Self { settle, ..self }
    }
}

/// Where a resource must be at one time or, with none, always.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Waypoint {
    pub(crate) time: Option<Decimal>,
    /// Those that were not given are 0.
    pub(crate) coordinates: [Decimal; 3],
}

/// Where a resource must be for a task. The resource has a motion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Track {
    pub(crate) resource: ResourceId,
    /// One with no time, or else some whose times rise.
    pub(crate) waypoints: Vec<Waypoint>,
}

/// The flows, states and positions of a task or of an option.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Physics {
    /// Several may name one store; they add up.
    pub(crate) flows: Vec<Flow>,
    /// The place of a requirement among its owner's, rising, and the state that it needs.
    pub(crate) states: Vec<(usize, Arc<str>)>,
    /// By rising resource.
    pub(crate) tracks: Vec<Track>,
}

impl Physics {
    pub(crate) fn state(&self, requirement: usize) -> Option<&Arc<str>> {
        let place = self.states.binary_search_by_key(&requirement, |it| it.0);
        Some(&self.states[place.ok()?].1)
    }

    pub(crate) fn track(&self, resource: ResourceId) -> Option<&Track> {
        let place = self
            .tracks
            .binary_search_by_key(&resource, |it| it.resource);
        self.tracks.get(place.ok()?)
    }
}

/// [`Physics`] that takes one word where there is none, as for most tasks.
#[derive(Clone, Debug, Default)]
pub(crate) struct BoxedPhysics(Option<Box<Physics>>);

impl BoxedPhysics {
    pub(crate) const NONE: Self = Self(None);

    /// If so, it is certainly empty.
    pub(crate) fn is_none(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn to_mut(&mut self) -> &mut Physics {
        self.0.get_or_insert_default()
    }
}

impl Deref for BoxedPhysics {
    type Target = Physics;

    fn deref(&self) -> &Physics {
        static EMPTY: Physics = Physics {
            flows: Vec::new(),
            states: Vec::new(),
            tracks: Vec::new(),
        };
        self.0.as_deref().unwrap_or(&EMPTY)
    }
}

impl PartialEq for BoxedPhysics {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}
