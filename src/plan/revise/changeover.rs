//! The slews and transitions of a run, as the planner's own rule times them.

use std::sync::Arc;

use super::run::Run;
use crate::plan::constraint::LaneKind;
use crate::plan::time::{DAWN, FOREVER, Span};
use crate::scenario::{Decimal, Scenario};

/// What a resource has to do before a hold of it can begin.
#[derive(Debug, PartialEq)]
pub(crate) struct Changeover {
    pub resource: usize,
    /// Whose hold came before. `None` if the resource is in its initial state.
    pub previous: Option<usize>,
    pub task: usize,
    /// When the hold begins, setup included.
    pub end: Decimal,
    /// The least time that it takes, which is above zero.
    pub length: Decimal,
    pub ends: Ends,
}

/// What a changeover goes from, and to.
#[derive(Debug, PartialEq)]
pub(crate) enum Ends {
    States([Arc<str>; 2]),
    Positions([[f64; 3]; 2]),
}

impl Run {
    pub(super) fn changeovers(&self, scenario: &Scenario) -> Vec<Changeover> {
        let (time, mut all) = (self.compiled.grids.time, Vec::new());
        for (place, lane) in self
            .compiled
            .problem
            .constraints
            .sequence
            .lanes()
            .iter()
            .enumerate()
        {
            let holds = self.contents.states().sequence.holds(place);
            let initial = scenario
                .resources
                .get(lane.resource)
                .and_then(|it| it.transitions.initial.clone());
            for (span, &own) in holds.overlapping(Span::new(DAWN, FOREVER)) {
                let (before, _) = holds.around(span, own);
                let length = match before {
                    Some(it) if lane.are_alike(it.item, own) => 0,
                    Some(it) => lane.change((it.item, lane.end_of(it)), (own, span.from)),
                    None => lane.first_start(own),
                };
                let Some(task) = own.task().filter(|_| length > 0) else {
                    continue;
                };
                let ends = match &lane.kind {
                    LaneKind::States(states) => {
                        let name = |state| Arc::from(states.name(state));
                        let from = before.map(|it| name(it.item.what)).or(initial.clone());
                        from.map(|from| Ends::States([from, name(own.what)]))
                    }
                    LaneKind::Motion(travel) => before.map(|it| {
                        Ends::Positions([
                            travel.position(it.item.what, it.span.to),
                            travel.position(own.what, span.from),
                        ])
                    }),
                };
                all.extend(ends.map(|ends| Changeover {
                    resource: lane.resource,
                    previous: before.and_then(|it| it.item.task()),
                    task,
                    end: time.decimal(span.from),
                    length: time.decimal(length),
                    ends,
                }));
            }
        }
        all
    }
}
