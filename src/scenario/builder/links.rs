//! Building precedences and spacings.

use super::Result;
use super::checks::{at_most, check_room, entry, refuse};
use crate::scenario::error::shown;
use crate::scenario::{Decimal, Link, Scenario, TaskId, Timing, limits};

impl Scenario {
    /// Makes `after` need `before`, and start from `lag` to `max_lag` after it ends. One that
    /// would close a cycle is refused.
    pub fn add_precedence(
        &mut self,
        before: TaskId,
        after: TaskId,
        lag: Decimal,
        max_lag: Option<Decimal>,
    ) -> Result {
        self.add_precedence_with(
            before,
            after,
            Timing::default().with_lags(Some(lag), max_lag),
        )
    }

    /// The same, between any two edges.
    pub fn add_precedence_with(&mut self, before: TaskId, after: TaskId, timing: Timing) -> Result {
        let link = Link {
            before,
            after,
            timing,
            is_required: true,
        };
        self.check_link(&link)?;
        if let Some(path) = self.path(after, before) {
            return refuse("after", self.describe_cycle(&path));
        }
        self.link(link);
        Ok(())
    }

    /// Makes two tasks keep to a timing if both are placed. Neither needs the other, and spacings may
    /// form cycles.
    pub fn add_spacing(&mut self, first: TaskId, second: TaskId, timing: Timing) -> Result {
        let link = Link {
            before: first,
            after: second,
            timing,
            is_required: false,
        };
        self.check_link(&link)?;
        self.link(link);
        Ok(())
    }

    /// Checks all but cycles, which a reader finds for a whole file in one pass.
    pub(in crate::scenario) fn check_link(&mut self, link: &Link) -> Result {
        entry(&mut self.tasks, link.before)?;
        let name = &entry(&mut self.tasks, link.after)?.name;
        if link.before == link.after && !link.is_required {
            return refuse(
                "after",
                format!("task {} cannot be spaced from itself", shown(name)),
            );
        }
        if let Some((lag, max_lag)) = link.timing.lag.zip(link.timing.max_lag) {
            at_most("lag", lag, "max_lag", max_lag)?;
        }
        check_room(limits::LINK_NOUN, self.links.len(), limits::LINKS)
    }
}
