//! Chooses the grid of a store whose level is worked out as a line.

use super::{DIGITS, Survey};
use crate::plan::grid::{FlowGrid, Grid};
use crate::scenario::{Decimal, Per, Rate, Store};

/// A level on a flow grid has at most this many digits, before its steps are cut into parts.
const LEVEL_DIGITS: i32 = 30;

/// What has to be known of a store to choose its flow grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct FlowSurvey {
    pub is_needed: bool,
    pub is_driven: bool,
    /// Of what each rate comes to in a day.
    rates: Survey,
    per: Per,
    /// The digits before the point of the capacity.
    capacity: i32,
}

impl FlowSurvey {
    /// But for its rates.
    pub fn of(store: &Store) -> Self {
        Self {
            is_needed: store.clamp.is_some() || !store.floor.is_zero(),
            is_driven: !store.flows.is_empty(),
            rates: Survey::EMPTY,
            per: Per::Second,
            capacity: store.capacity.magnitude(),
        }
    }

    pub fn rate(&mut self, Rate { amount, per }: Rate) {
        self.is_needed = true;
        self.per = self.per.max(per);
        let in_a_day = Decimal::from(Per::Day.seconds() / per.seconds());
        self.rates.longest = self
            .rates
            .longest
            .max(amount.magnitude() + in_a_day.magnitude());
        self.rates.lengths += 1;
    }

    /// The finest on which nothing overflows, so that a measured level seldom needs another.
    pub fn grid(&self, amounts: &Survey, time: Grid) -> Option<FlowGrid> {
        self.is_needed.then(|| {
            let shorter = Decimal::from(Per::Day.seconds() / self.per.seconds()).magnitude() - 1;
            // A capacity that is vastly above all the other numbers acts like none.
            let largest = (DIGITS - amounts.room()).max(self.capacity.min(DIGITS));
            let rate_places =
                (self.rates.room() + shorter).min(LEVEL_DIGITS - largest - time.places);
            FlowGrid {
                rate_places,
                level_places: rate_places + time.places,
                per: self.per,
                is_driven: self.is_driven,
            }
        })
    }
}
