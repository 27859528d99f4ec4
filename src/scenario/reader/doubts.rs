//! Columns that are used as instants, and look like what a spreadsheet leaves of dates.

use foldhash::HashMap;

use crate::scenario::Date;
use crate::scenario::error::{Fault, shown};
use crate::scenario::time::Instant;
use crate::scenario::words::{Origin, Word};

/// By where a word of a block begins, its first doubt. That is `None` once any of its cells has been
/// an ordinary time from the epoch.
#[derive(Default)]
pub(super) struct Doubts(HashMap<usize, Option<Fault>>);

impl Doubts {
    pub fn note(&mut self, word: &Word, instant: Instant, epoch: Date) {
        if instant.is_date || !matches!(word.origin, Origin::Cell { .. }) {
            return;
        }
        let guess = match word.text.contains(':') {
            true => (instant.seconds < 86_400.into()).then_some("a date that has lost its day"),
            false => epoch
                .is_near_serial_day(instant.seconds)
                .then_some("a spreadsheet's count of days"),
        };
        let doubt = |guess| {
            let cell = shown(&word.text);
            word.fault(format!("{cell} is read as a time from the epoch, but may be {guess}; if so, format its column as dates"))
        };
        let first = self
            .0
            .entry(word.span.start)
            .or_insert_with(|| guess.map(doubt));
        first.take_if(|_| guess.is_none());
    }

    pub fn take(&mut self) -> impl Iterator<Item = Fault> {
        self.0.drain().filter_map(|(_, doubt)| doubt)
    }
}
