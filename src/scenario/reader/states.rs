//! States that a resource's own statements name and no hold needs, as a misspelling leaves them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::SUGGESTION_BUDGET;
use crate::scenario::error::{Fault, likely, shown, suggestion};
use crate::scenario::words::Word;
use crate::scenario::{ANY_STATE, ResourceId, Scenario, limits};

/// Each state of a transition or of an `initial`, and where it is first named.
#[derive(Default)]
pub(super) struct NamedStates(BTreeMap<(ResourceId, Box<str>), Range<usize>>);

impl NamedStates {
    pub fn note(&mut self, resource: ResourceId, state: &Word) {
        if state.text != ANY_STATE {
            let key = (resource, state.text.as_ref().into());
            self.0.entry(key).or_insert_with(|| state.span.clone());
        }
    }

    /// An initial state that has a transition from it is surely meant, though no hold returns to it.
    pub fn doubts(&self, scenario: &Scenario) -> Vec<Fault> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let mut needed = vec![BTreeSet::new(); scenario.resources.len()];
        for task in &scenario.tasks {
            let of_options = task
                .options
                .iter()
                .map(|it| (&it.requirements, &it.physics));
            for (holds, physics) in of_options.chain([(&task.requirements, &task.physics)]) {
                for (place, state) in &physics.states {
                    needed[holds[*place].resource.index()].insert(&**state);
                }
            }
        }
        let mut budget = SUGGESTION_BUDGET;
        let doubts = self.0.iter().filter_map(|((id, state), span)| {
            let (resource, needed) = (&scenario.resources[*id], &needed[id.index()]);
            let is_left = resource.transitions.initial.as_deref() == Some(state)
                && resource.transitions.times.contains_key(&**state);
            if is_left || needed.contains(&**state) {
                return None;
            }
            let hint = suggestion(likely(state, needed.iter().copied().take(budget)));
            budget = budget.saturating_sub(needed.len());
            let (name, state) = (shown(&resource.name), shown(state));
            let message = format!("no hold needs resource {name} in state {state}{hint}");
            Some(Fault::new(span.clone(), message))
        });
        doubts.take(limits::ERRORS_OF_A_WORD).collect()
    }
}
