//! Scenario text about the future of a run.
//!
//! The text is read into a copy of the scenario that lacks all that an amendment may replace. What the
//! copy has gained is then what the text says, and is joined with what stays.

use std::mem::take;

use super::error::shown;
use super::{
    BoxedPhysics, Decimal, ReadError, Resource, ResourceId, Scenario, StoreFlow, Task, TaskId,
    TaskOption, Window, Windows,
};

/// A scenario as a text has amended it.
pub(crate) struct Amendment {
    pub(crate) scenario: Scenario,
    /// The tasks that were there before and that it changes, rising.
    pub(crate) tasks: Vec<TaskId>,
    pub(crate) outages: Vec<(ResourceId, Window)>,
}

/// Why a text is no amendment.
pub(crate) enum Refusal {
    Text(ReadError),
    /// It says something that no amendment may.
    Scope(String),
    /// It is about the past, or about a task that has started.
    TooLate(String),
}

type Result<T = ()> = std::result::Result<T, Refusal>;

/// Where the run stands.
pub(crate) struct Present<'a> {
    /// What is over by this time is the past.
    pub(crate) time: Decimal,
    /// A time that is no earlier and has few digits, at which a span that is under way is cut.
    pub(crate) cut: Decimal,
    pub(crate) has_started: &'a dyn Fn(TaskId) -> bool,
}

impl Scenario {
    pub(crate) fn amended(&self, text: &str, present: &Present) -> Result<Amendment> {
        let blank = self.without_forecasts();
        let mut new = blank.with(text).map_err(Refusal::Text)?;
        self.check_scope(&new)?;
        let mut outages = Vec::new();
        for id in self.resource_ids() {
            let added = join_resource(&mut new.resources[id], &self.resources[id], present)?;
            outages.extend(added.into_iter().map(|it| (id, it)));
        }
        for id in self.store_ids() {
            let (store, old) = (&mut new.stores[id], &self.stores[id].flows);
            let given = take(&mut store.flows);
            present.check_spans(
                given.iter().map(|it| it.span),
                "a flow of store",
                &store.name,
            )?;
            let part = |flow: &StoreFlow, span: Option<Window>| {
                Some(StoreFlow {
                    span: span?,
                    ..*flow
                })
            };
            let past = old
                .iter()
                .filter_map(|it| part(it, present.before(it.span)));
            let future = given
                .iter()
                .filter_map(|it| part(it, present.after(it.span)));
            store.flows = match given.is_empty() {
                true => old.clone(),
                false => past.chain(future).collect(),
            };
        }
        let mut tasks = self.newly_linked(&new, present)?;
        for id in new.task_ids() {
            let (task, before) = (&mut new.tasks[id], blank.tasks.get(id.index()));
            if task.pin != before.and_then(|it| it.pin.clone()) {
                present.check_pin(task)?;
            }
            let Some(before) = before else { continue };
            if says_more(task, before)? {
                if (present.has_started)(id) {
                    let name = shown(&task.name);
                    return Err(Refusal::TooLate(format!("task {name} has started")));
                }
                tasks.push(id);
            }
            join_task(task, &self.tasks[id], present)?;
        }
        tasks.sort_unstable();
        tasks.dedup();
        Ok(Amendment {
            scenario: new,
            tasks,
            outages,
        })
    }

    /// A copy with no windows, outages, capacities, stores' flows or positions.
    fn without_forecasts(&self) -> Self {
        let mut blank = self.clone();
        for id in self.resource_ids() {
            let resource = &mut blank.resources[id];
            (resource.windows, resource.outages) = Default::default();
            resource.capacities.clear();
        }
        self.store_ids()
            .for_each(|it| blank.stores[it].flows.clear());
        let clear = |windows: &mut Windows, physics: &mut BoxedPhysics| {
            take(windows);
            if !physics.tracks.is_empty() {
                physics.to_mut().tracks.clear();
            }
        };
        for id in self.task_ids() {
            let task = &mut blank.tasks[id];
            clear(&mut task.windows, &mut task.physics);
            for id in task.options.ids() {
                let option = &mut task.options[id];
                clear(&mut option.windows, &mut option.physics);
            }
        }
        blank
    }

    fn check_scope(&self, new: &Self) -> Result {
        let Self {
            name,
            epoch,
            date,
            time_step,
            horizon,
            time_limit,
            event_limit,
            objective,
            resources,
            stores,
            tasks: _,
            links: _,
            has_backward_precedence: _,
            inputs: _,
        } = new;
        let settings = [
            ("scenario", *name == self.name),
            ("epoch", (*epoch, *date) == (self.epoch, self.date)),
            ("time_step", *time_step == self.time_step),
            ("horizon", *horizon == self.horizon),
            ("time_limit", *time_limit == self.time_limit),
            ("event_limit", *event_limit == self.event_limit),
            ("objective", *objective == self.objective),
        ];
        if let Some((keyword, _)) = settings.iter().find(|it| !it.1) {
            return out_of_scope(format!("change the setting `{keyword}`"));
        }
        if let Some(resource) = resources.get(self.resources.len()) {
            return out_of_scope(format!("add resource {}", shown(&resource.name)));
        }
        match stores.get(self.stores.len()) {
            Some(store) => out_of_scope(format!("add store {}", shown(&store.name))),
            None => Ok(()),
        }
    }

    /// The tasks that have not started, and that new links bind to another of this scenario's, or
    /// make wait for a new one.
    fn newly_linked(&self, new: &Self, present: &Present) -> Result<Vec<TaskId>> {
        let is_old = |task: TaskId| task.index() < self.tasks.len();
        let has_started = |task| is_old(task) && (present.has_started)(task);
        let mut tasks = Vec::new();
        for link in &new.links[self.links.len()..] {
            if has_started(link.after) && (link.is_required || has_started(link.before)) {
                let [first, second] = [link.before, link.after].map(|it| shown(new.task_name(it)));
                return Err(Refusal::TooLate(format!(
                    "task {second} has started, so it cannot be made to follow {first}"
                )));
            }
            let bound = if has_started(link.after) {
                link.before
            } else {
                link.after
            };
            tasks.extend(is_old(bound).then_some(bound));
        }
        Ok(tasks)
    }
}

fn out_of_scope<T>(what: String) -> Result<T> {
    Err(Refusal::Scope(format!("an amendment cannot {what}")))
}

/// Gives `new` what stays of `old`, and returns the outages that it has gained.
fn join_resource(new: &mut Resource, old: &Resource, present: &Present) -> Result<Vec<Window>> {
    let Resource {
        name,
        capacity: _,
        windows,
        outages,
        capacities,
        transitions,
        motion,
    } = new;
    if (&*transitions, *motion) != (&old.transitions, old.motion) {
        let name = shown(name);
        return out_of_scope(format!(
            "change the transitions or the motion of resource {name}"
        ));
    }
    present.check_spans(windows.iter().copied(), "a window of resource", name)?;
    present.check_spans(outages.iter().copied(), "an outage of resource", name)?;
    present.check_spans(
        capacities.iter().map(|it| it.span),
        "a capacity of resource",
        name,
    )?;
    if windows.allow_all() {
        windows.clone_from(&old.windows);
    } else {
        let always = old.windows.allow_all().then_some(Window {
            start: Decimal::ZERO,
            end: None,
        });
        let past = old
            .windows
            .iter()
            .chain(&always)
            .filter_map(|&it| present.before(it));
        *windows = only(past.chain(windows.iter().filter_map(|&it| present.after(it))));
    }
    let added = Vec::from_iter(outages.iter().filter_map(|&it| present.after(it)));
    outages.clone_from(&old.outages);
    added.iter().for_each(|&it| outages.add(it));
    for mut capacity in std::mem::replace(capacities, old.capacities.clone()) {
        if let Some(span) = present.after(capacity.span) {
            capacity.span = span;
            capacities.push(capacity);
        }
    }
    Ok(added)
}

/// Windows that allow these spans and no other time.
fn only(spans: impl Iterator<Item = Window>) -> Windows {
    let mut windows = Windows::never();
    spans.for_each(|it| windows.add(it));
    windows
}

/// Whether the text has said anything of a task, which was `before` without it. Links do not count.
fn says_more(task: &Task, before: &Task) -> Result<bool> {
    let Task {
        name,
        duration: _,
        min_duration: _,
        priority,
        due,
        mandatory,
        needs_option,
        pin,
        windows,
        requirements,
        changes,
        physics,
        options,
        attributes,
        incoming: _,
        outgoing: _,
    } = task;
    let pairs = || options.iter().zip(&before.options);
    let same = |part: fn(&TaskOption, &TaskOption) -> bool| pairs().all(|(a, b)| part(a, b));
    let fixed = [
        (
            "options",
            (options.len(), *needs_option) == (before.options.len(), before.needs_option),
        ),
        (
            "requirements",
            *requirements == before.requirements && same(|a, b| a.requirements == b.requirements),
        ),
        (
            "changes",
            *changes == before.changes && same(|a, b| a.changes == b.changes),
        ),
        ("attributes", *attributes == before.attributes),
    ];
    if let Some((part, _)) = fixed.iter().find(|it| !it.1) {
        return out_of_scope(format!("add to the {part} of task {}", shown(name)));
    }
    let ranks = (*priority, due, *mandatory, pin);
    Ok(
        ranks != (before.priority, &before.due, before.mandatory, &before.pin)
            || (windows, physics, options) != (&before.windows, &before.physics, &before.options),
    )
}

/// Gives `new` the windows and the positions of `old` that the text has not replaced.
fn join_task(new: &mut Task, old: &Task, present: &Present) -> Result {
    let join = |new: (&mut Windows, &mut BoxedPhysics), kept: (&Windows, &BoxedPhysics)| {
        let ((windows, physics), name) = (new, &old.name);
        present.check_spans(windows.iter().copied(), "a window of task", name)?;
        // The task has not started, so what is past of an open window makes no difference.
        let closed = kept
            .0
            .iter()
            .filter(|it| it.end.is_some_and(|end| end < present.time));
        *windows = match windows.allow_all() {
            true => kept.0.clone(),
            false => only(closed.chain(windows.iter()).copied()),
        };
        for track in &kept.1.tracks {
            let tracks = &mut physics.to_mut().tracks;
            if let Err(place) = tracks.binary_search_by_key(&track.resource, |it| it.resource) {
                tracks.insert(place, track.clone());
            }
        }
        Ok(())
    };
    join(
        (&mut new.windows, &mut new.physics),
        (&old.windows, &old.physics),
    )?;
    old.options.ids().try_for_each(|id| {
        let (new, old) = (&mut new.options[id], &old.options[id]);
        join(
            (&mut new.windows, &mut new.physics),
            (&old.windows, &old.physics),
        )
    })
}

impl Present<'_> {
    /// What is past of a span.
    fn before(&self, span: Window) -> Option<Window> {
        let end = Some(span.end.map_or(self.cut, |end| end.min(self.cut)));
        (span.start < self.cut).then_some(Window { end, ..span })
    }

    /// What is still to come of it.
    fn after(&self, span: Window) -> Option<Window> {
        let start = span.start.max(self.cut);
        (span.end.is_none_or(|end| start < end)).then_some(Window { start, ..span })
    }

    fn check_spans(&self, spans: impl Iterator<Item = Window>, what: &str, owner: &str) -> Result {
        match spans.filter_map(|it| it.end).find(|&end| end <= self.time) {
            Some(end) => self.past(format!("{what} {} ends at {end}", shown(owner))),
            None => Ok(()),
        }
    }

    fn check_pin(&self, task: &Task) -> Result {
        match task.pin.as_deref().filter(|pin| pin.start < self.time) {
            Some(pin) => self.past(format!(
                "task {} is pinned at {}",
                shown(&task.name),
                pin.start
            )),
            None => Ok(()),
        }
    }

    fn past(&self, what: String) -> Result {
        Err(Refusal::TooLate(format!(
            "{what}, which is in the past: it is now {} from the epoch",
            self.time
        )))
    }
}
