//! Each statement of scenario text, as calls of the builder.

use super::{Reader, Result, Stage};
use crate::scenario::error::shown;
use crate::scenario::time::Instant;
use crate::scenario::words::{Origin, Word, Words, is_keyword};
use crate::scenario::{
    Clamp, Decimal, DecimalError, Edge, Link, OptionId, Requirement, ResourceId, Scenario, StoreId,
    TaskId, Timing, Value,
};

pub(super) struct Statement {
    pub keyword: &'static str,
    pub stage: Stage,
    pub read: fn(&mut Reader, &mut Words) -> Result,
}

impl Statement {
    pub fn named(keyword: &str) -> Option<&'static Self> {
        STATEMENTS
            .iter()
            .find(|statement| is_keyword(keyword, statement.keyword))
    }
}

const fn statement(
    keyword: &'static str,
    stage: Stage,
    read: fn(&mut Reader, &mut Words) -> Result,
) -> Statement {
    Statement {
        keyword,
        stage,
        read,
    }
}

pub(super) static STATEMENTS: [Statement; 37] = [
    statement("task", Stage::Definitions, Reader::task),
    statement("task_window", Stage::Details, Reader::task_window),
    statement("task_priority", Stage::Details, Reader::task_priority),
    statement("task_mandatory", Stage::Details, Reader::task_mandatory),
    statement("require", Stage::Details, Reader::require),
    statement("precedence", Stage::Details, Reader::precedence),
    statement("option", Stage::Options, Reader::option),
    statement("option_window", Stage::Details, Reader::option_window),
    statement("option_require", Stage::Details, Reader::option_require),
    statement("change", Stage::Details, Reader::change),
    statement("attribute", Stage::Details, Reader::attribute),
    statement("resource", Stage::Definitions, Reader::resource),
    statement("window", Stage::Details, Reader::window),
    statement("outage", Stage::Details, Reader::outage),
    statement("store", Stage::Definitions, Reader::store),
    statement("scenario", Stage::Details, Reader::name),
    statement("epoch", Stage::Details, Reader::epoch),
    statement("time_limit", Stage::Details, Reader::time_limit),
    statement("event_limit", Stage::Details, Reader::event_limit),
    statement("objective", Stage::Details, Reader::objective),
    statement("time_step", Stage::Details, Reader::time_step),
    statement("horizon", Stage::Details, Reader::horizon),
    statement("task_needs", Stage::Details, Reader::task_needs),
    statement("resource_needs", Stage::Details, Reader::resource_needs),
    statement("pin", Stage::Details, Reader::pin),
    statement(
        "option_position",
        Stage::Dependents,
        Reader::option_position,
    ),
    statement("position", Stage::Dependents, Reader::position),
    statement("flow", Stage::Details, Reader::flow),
    statement("option_flow", Stage::Details, Reader::option_flow),
    statement("option_change", Stage::Details, Reader::option_change),
    statement("store_flow", Stage::Dependents, Reader::store_flow),
    statement("spacing", Stage::Details, Reader::spacing),
    statement("task_due", Stage::Details, Reader::task_due),
    statement(
        "resource_capacity",
        Stage::Details,
        Reader::resource_capacity,
    ),
    statement("transition", Stage::Details, Reader::transition),
    statement("option_priority", Stage::Details, Reader::option_priority),
    statement("motion", Stage::Details, Reader::motion),
];

impl Reader {
    pub(super) fn instant(&mut self, field: &str, word: &Word) -> Result<Instant> {
        let instant = word.instant(field, self.scenario.date)?;
        if let Some(epoch) = self.scenario.date {
            self.doubts.note(word, instant, epoch);
        }
        Ok(instant)
    }

    /// The next word as a time from the epoch, or `None` for infinity.
    pub(super) fn limit(
        &mut self,
        field: &'static str,
        words: &mut Words,
    ) -> Result<Option<Instant>> {
        let word = words.word(field)?;
        (word.finite().map(|it| self.instant(field, it))).transpose()
    }

    /// An instant that no date may put before the epoch.
    pub(super) fn not_before_epoch(&mut self, field: &str, word: &Word) -> Result<Decimal> {
        match self.instant(field, word)? {
            Instant {
                seconds,
                is_date: true,
            } if seconds.is_negative() => {
                Err(word.fault(format!("{field} {} is before the epoch", shown(&word.text))))
            }
            instant => Ok(instant.seconds),
        }
    }

    /// A start and an end, cut at the epoch. `None` if the span is over by then.
    pub(super) fn span(&mut self, words: &mut Words) -> Result<Option<(Decimal, Option<Decimal>)>> {
        let first = words.word("start")?;
        let start = self.instant("start", &first)?;
        let end = self.limit("end", words)?;
        if !start.is_date {
            return Ok(Some((start.seconds, end.map(|it| it.seconds))));
        }
        match end.map(|it| it.seconds) {
            Some(end) if end <= start.seconds => {
                let [start, end] = [start.seconds, end].map(|it| self.scenario.instant_text(it));
                Err(first.fault(format!(
                    "the span from {start} to {end} must end after it starts"
                )))
            }
            Some(end) if end <= Decimal::ZERO => Ok(None),
            end => Ok(Some((start.seconds.max(Decimal::ZERO), end))),
        }
    }

    /// Runs a definition. If it fails, `stand_in` defines the name anyway where it can, so that
    /// the lines that use the name are checked on their own merits.
    fn define<T, U>(
        &mut self,
        words: &mut Words,
        read: impl FnOnce(&mut Scenario, &str, &mut Words) -> Result<T>,
        stand_in: impl FnOnce(&mut Scenario, &str) -> U,
    ) -> Result {
        let name = words.word("name")?.text;
        read(&mut self.scenario, &name, words)
            .map(drop)
            .inspect_err(|_| {
                stand_in(&mut self.scenario, &name);
            })
    }

    fn resource(&mut self, words: &mut Words) -> Result {
        let mut states = std::mem::take(&mut self.states);
        let read = |scenario: &mut Scenario, name: &str, words: &mut Words| {
            let [capacity, initial] = words.keyed(["capacity", "initial"])?;
            let capacity = capacity.ok_or_else(|| words.missing("`capacity`"))?;
            let resource =
                words.blame(scenario.add_resource(name, capacity.number("capacity")?))?;
            initial.iter().for_each(|it| states.note(resource, it));
            words.blame(initial.map_or(Ok(()), |it| scenario.set_initial_state(resource, &it.text)))
        };
        let defined = self.define(words, read, |scenario, name| {
            scenario.add_resource(name, Decimal::ONE)
        });
        self.states = states;
        defined
    }

    fn store(&mut self, words: &mut Words) -> Result {
        let read = |scenario: &mut Scenario, name: &str, words: &mut Words| {
            let [capacity, initial, floor, clamp] =
                words.keyed(["capacity", "initial", "floor", "clamp"])?;
            let capacity = given(capacity, "capacity", Word::number)?;
            let initial = given(initial, "initial", Word::number)?;
            let floor = given(floor, "floor", Word::number)?.unwrap_or_default();
            let clamp = clamp.map(|it| it.among(&["top", "bottom"])).transpose()?;
            let capacity = capacity.ok_or_else(|| words.missing("`capacity`"))?;
            let store = words.blame(scenario.add_store_with_floor(
                name,
                capacity,
                initial.unwrap_or(floor),
                floor,
            ))?;
            words.blame(scenario.set_clamp(store, clamp.map(|it| [Clamp::Top, Clamp::Bottom][it])))
        };
        self.define(words, read, |scenario, name| {
            scenario.add_store(name, Decimal::ONE, Decimal::ZERO)
        })
    }

    fn task(&mut self, words: &mut Words) -> Result {
        let read = |scenario: &mut Scenario, name: &str, words: &mut Words| {
            let [duration, min] = words.keyed_as(["duration", "min"], Word::duration)?;
            let duration = duration.ok_or_else(|| words.missing("`duration`"))?;
            words.blame(scenario.add_task(name, duration, min))
        };
        self.define(words, read, |scenario, name| {
            scenario.add_task(name, Decimal::ONE, None)
        })
    }

    fn option(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        let read = |scenario: &mut Scenario, name: &str, words: &mut Words| {
            let [duration, priority] = words.keyed(["duration", "priority"])?;
            let duration = given(duration, "duration", Word::duration)?;
            let priority = given(priority, "priority", Word::number)?.unwrap_or(Decimal::ONE);
            let option = words.blame(scenario.add_option(task, name, duration))?;
            words.blame(scenario.set_option_priority(task, option, priority))
        };
        self.define(words, read, |scenario, name| {
            scenario.add_option(task, name, None)
        })
    }

    fn window(&mut self, words: &mut Words) -> Result {
        let resource = self.find(&self.scenario.resources, words)?;
        let added = match self.span(words)? {
            Some((start, end)) => self.scenario.add_resource_window(resource, start, end),
            None => self.scenario.set_resource_needs_window(resource),
        };
        words.blame(added)
    }

    fn outage(&mut self, words: &mut Words) -> Result {
        let resource = self.find(&self.scenario.resources, words)?;
        let span = self.span(words)?;
        words.blame(span.map_or(Ok(()), |(start, end)| {
            self.scenario.add_outage(resource, start, end)
        }))
    }

    fn task_window(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        let added = match self.span(words)? {
            Some((start, end)) => self.scenario.add_task_window(task, None, start, end),
            None => self.scenario.set_task_needs_window(task),
        };
        words.blame(added)
    }

    fn option_window(&mut self, words: &mut Words) -> Result {
        let (task, option) = self.find_option(words)?;
        let Some((start, end)) = self.span(words)? else {
            self.scenario.tasks[task].options[option].windows.are_needed = true;
            return Ok(());
        };
        words.blame(
            self.scenario
                .add_task_window(task, Some(option), start, end),
        )
    }

    fn task_needs(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        let set = [
            Scenario::set_task_needs_option,
            Scenario::set_task_needs_window,
        ];
        let which = words.keyword(&["option", "window"])?;
        words.blame(set[which](&mut self.scenario, task))
    }

    fn resource_needs(&mut self, words: &mut Words) -> Result {
        let resource = self.find(&self.scenario.resources, words)?;
        words.keyword(&["window"])?;
        words.blame(self.scenario.set_resource_needs_window(resource))
    }

    fn pin(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        let start = self.not_before_epoch("start", &words.word("start")?)?;
        let [end, option] = words.keyed(["end", "option"])?;
        let end = end
            .map(|it| self.not_before_epoch("end", &it))
            .transpose()?;
        let options = &self.scenario.tasks[task].options;
        let option = option.map(|it| self.named(options, &it)).transpose()?;
        self.once("pin", Some(task), words)?;
        words.blame(self.scenario.set_pin(task, start, end, option))
    }

    fn task_priority(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        self.once("task_priority", Some(task), words)?;
        let priority = words.number("priority")?;
        words.blame(self.scenario.set_priority(task, priority))
    }

    fn option_priority(&mut self, words: &mut Words) -> Result {
        let (task, option) = self.find_option(words)?;
        let priority = words.number("priority")?;
        words.blame(self.scenario.set_option_priority(task, option, priority))
    }

    fn task_due(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        self.once("task_due", Some(task), words)?;
        let time = self.instant("time", &words.word("time")?)?.seconds;
        let [late, early] = words.keyed(["late", "early"])?;
        let late = given(late, "late", Word::rate)?.unwrap_or_default();
        let early = given(early, "early", Word::rate)?.unwrap_or_default();
        words.blame(self.scenario.set_due(task, time, late, early))
    }

    fn task_mandatory(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        self.once("task_mandatory", Some(task), words)?;
        let mandatory = truth(&words.word("flag")?)?;
        words.blame(self.scenario.set_mandatory(task, mandatory))
    }

    fn require(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        self.requirement(task, None, words)
    }

    fn option_require(&mut self, words: &mut Words) -> Result {
        let (task, option) = self.find_option(words)?;
        self.requirement(task, Some(option), words)
    }

    fn requirement(&mut self, task: TaskId, option: Option<OptionId>, words: &mut Words) -> Result {
        let resource = self.find(&self.scenario.resources, words)?;
        // A stand-in keeps the task's positions from being blamed too.
        self.hold(task, option, resource, words).inspect_err(|_| {
            let stand_in = Requirement::new(resource, Decimal::ZERO);
            _ = self.scenario.add_requirement(task, option, stand_in);
        })
    }

    fn hold(
        &mut self,
        task: TaskId,
        option: Option<OptionId>,
        resource: ResourceId,
        words: &mut Words,
    ) -> Result {
        let demand = words.number("demand")?;
        let [setup, teardown, state] = words.keyed(["setup", "teardown", "in"])?;
        let setup = given(setup, "setup", Word::duration)?.unwrap_or_default();
        let teardown = given(teardown, "teardown", Word::duration)?.unwrap_or_default();
        let requirement = Requirement::new(resource, demand).with_margins(setup, teardown);
        words.blame(match state {
            Some(state) => self
                .scenario
                .add_requirement_in(task, option, requirement, &state.text),
            None => self.scenario.add_requirement(task, option, requirement),
        })
    }

    fn change(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        let (store, amount, at) = self.store_change(words)?;
        words.blame(self.scenario.add_change(task, store, amount, at))
    }

    fn option_change(&mut self, words: &mut Words) -> Result {
        let (task, option) = self.find_option(words)?;
        let (store, amount, at) = self.store_change(words)?;
        words.blame(
            self.scenario
                .add_option_change(task, option, store, amount, at),
        )
    }

    fn store_change(&self, words: &mut Words) -> Result<(StoreId, Decimal, Edge)> {
        let store = self.find(&self.scenario.stores, words)?;
        let amount = words.number("amount")?;
        words.field("at")?;
        Ok((store, amount, EDGES[words.keyword(&EDGES.map(Edge::word))?]))
    }

    fn attribute(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        let name = words.word("name")?;
        if self.scenario.attribute(task, &name.text).is_some() {
            let (attribute, task) = (shown(&name.text), shown(self.scenario.task_name(task)));
            return Err(name.fault(format!(
                "attribute {attribute} is given twice for task {task}"
            )));
        }
        let value = value(&words.word("value")?)?;
        words.blame(self.scenario.set_attribute(task, &name.text, value))
    }

    fn precedence(&mut self, words: &mut Words) -> Result {
        self.link(true, words)
    }

    fn spacing(&mut self, words: &mut Words) -> Result {
        self.link(false, words)
    }

    fn link(&mut self, is_required: bool, words: &mut Words) -> Result {
        let (before, after) = (self.find_task(words)?, self.find_task(words)?);
        let [lag, max_lag, from, to] = words.keyed(["lag", "max_lag", "from", "to"])?;
        let edge = |word: Option<Word>, default| {
            word.map_or(Ok(default), |it| {
                it.among(&EDGES.map(Edge::word)).map(|it| EDGES[it])
            })
        };
        let has_lag = lag.is_some();
        let timing = Timing {
            from: edge(from, Edge::End)?,
            to: edge(to, Edge::Start)?,
            lag: match lag {
                Some(word) if word.is_minus_infinity() => None,
                lag => Some(given(lag, "lag", Word::duration)?.unwrap_or_default()),
            },
            max_lag: given(
                max_lag.filter(|it| it.finite().is_some()),
                "max_lag",
                Word::duration,
            )?,
        };
        let link = Link {
            before,
            after,
            timing,
            is_required,
        };
        let checked = self.scenario.check_link(&link).map_err(|mut error| {
            if error.field == "lag" && !has_lag {
                error.message += "; for no least lag, write `lag -inf`";
            }
            error
        });
        words.blame(checked)?;
        self.scenario.link(link);
        self.link_spans.push(words.span());
        Ok(())
    }
}

const EDGES: [Edge; 2] = [Edge::Start, Edge::End];

/// The value of a field that may be left out.
#[inline]
pub(super) fn given<'a, T>(
    word: Option<Word<'a>>,
    field: &str,
    read: impl Fn(&Word<'a>, &str) -> Result<T>,
) -> Result<Option<T>> {
    word.map(|word| read(&word, field)).transpose()
}

/// `true` or `false`, also as Fortran writes them, and in a cell as people tick boxes.
fn truth(word: &Word) -> Result<bool> {
    match word.text.trim_matches('.').to_ascii_lowercase().as_str() {
        "true" | "t" => Ok(true),
        "false" | "f" => Ok(false),
        "yes" | "y" | "x" | "1" if word.origin != Origin::Typed => Ok(true),
        "no" | "n" | "0" if word.origin != Origin::Typed => Ok(false),
        _ => word.among(&["true", "false"]).map(|which| which == 0),
    }
}

fn value(word: &Word) -> Result<Value> {
    match word.numeric_text().parse() {
        Ok(number) if !word.quoted => Ok(Value::Number(number)),
        Err(cause @ (DecimalError::Comma | DecimalError::OutOfRange)) if !word.quoted => Err(word
            .fault(format!(
                "value {} {cause}; put it in quotes if it is text",
                shown(&word.text)
            ))),
        _ => Ok(Value::Text(word.text.as_ref().into())),
    }
}
