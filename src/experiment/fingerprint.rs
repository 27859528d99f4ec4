//! The number by which a packed study names its plan: the CRC-32 of a canonical text of the
//! scenario, followed by one of the placements.
//!
//! Stored studies hold it, so no plan's text may ever change. That is why this does not call the
//! scenario writer, which is free to change, although the two agreed in release 0.1.0. What a
//! scenario gains later must be added here, in a way that writes nothing where it is not used.

mod physics;

use std::fmt::{self, Display, Formatter, Write};

use crate::plan::Plan;
use crate::scenario::{Date, Decimal, Edge, Objective, Requirement, Scenario, Task, Value, Window};

pub(super) fn fingerprint(plan: &Plan) -> u32 {
    let mut text = String::new();
    write_scenario(&mut text, &plan.scenario_with_pins())
        .and_then(|()| write_placements(&mut text, plan))
        .expect("a string takes any text");
    crc32fast::hash(text.as_bytes())
}

fn write_placements(out: &mut String, plan: &Plan) -> fmt::Result {
    out.push('[');
    for task in plan.scenario().task_ids() {
        if task.index() > 0 {
            out.push_str(", ");
        }
        let Some(placement) = plan.placement(task) else {
            out.push_str("None");
            continue;
        };
        out.push_str("Some(Placement { option: ");
        match placement.option {
            Some(option) => write!(out, "Some(OptionId({}))", option.index())?,
            None => out.push_str("None"),
        }
        let (start, end) = (placement.start, placement.end);
        write!(out, ", start: {start}, end: {end} }})")?;
    }
    out.write_char(']')
}

fn write_scenario(out: &mut String, scenario: &Scenario) -> fmt::Result {
    write_settings(out, scenario)?;
    if !(scenario.resources.is_empty() && scenario.stores.is_empty()) {
        begin_group(out);
    }
    for resource in &scenario.resources {
        let name = word(&resource.name);
        writeln!(out, "resource {name} capacity {}", resource.capacity)?;
        write_windows(out, format_args!("window {name}"), &resource.windows)?;
        write_windows(out, format_args!("outage {name}"), &resource.outages)?;
    }
    for store in &scenario.stores {
        let (name, capacity, initial) = (word(&store.name), store.capacity, store.initial);
        writeln!(out, "store {name} capacity {capacity} initial {initial}")?;
    }
    for task in &scenario.tasks {
        begin_group(out);
        write_task(out, scenario, task)?;
    }
    if !scenario.links.is_empty() {
        begin_group(out);
    }
    for precedence in &scenario.links {
        let before = word(scenario.task_name(precedence.before));
        let after = word(scenario.task_name(precedence.after));
        let lag = Field::unless_zero("lag", precedence.timing.lag.unwrap_or_default());
        let max_lag = Field("max_lag", precedence.timing.max_lag);
        writeln!(out, "precedence {before} {after}{lag}{max_lag}")?;
    }
    write_later_statements(out, scenario)
}

/// What release 0.1.0 could not say.
fn write_later_statements(out: &mut String, scenario: &Scenario) -> fmt::Result {
    let date = scenario.date.map(Date::unix_seconds);
    let settings = [
        Field("date", date),
        Field("time_step", scenario.time_step),
        Field("horizon", scenario.horizon),
    ];
    settings.iter().try_for_each(|it| write!(out, "{it}"))?;
    for resource in scenario
        .resources
        .iter()
        .filter(|it| it.windows.allow_nothing())
    {
        write!(out, " resource_needs {} window", word(&resource.name))?;
    }
    for task in &scenario.tasks {
        let windows = [&task.windows]
            .into_iter()
            .chain(task.options.iter().map(|it| &it.windows));
        for (place, _) in windows.enumerate().filter(|it| it.1.allow_nothing()) {
            write!(out, " task_needs {} window {place}", word(&task.name))?;
        }
        if task.needs_option {
            write!(out, " task_needs {} option", word(&task.name))?;
        }
        if let Some(pin) = &task.pin {
            let (end, option) = (
                Field("end", pin.end),
                pin.option.map_or(0, |it| it.index() + 1),
            );
            write!(
                out,
                " pin {} {}{end} option {option}",
                word(&task.name),
                pin.start
            )?;
        }
    }
    physics::write(out, scenario)
}

/// An empty line parts each group of statements from the one before.
fn begin_group(out: &mut String) {
    if !out.is_empty() {
        out.push('\n');
    }
}

fn write_settings(out: &mut String, scenario: &Scenario) -> fmt::Result {
    if !scenario.name.is_empty() {
        writeln!(out, "scenario {}", phrase(&scenario.name))?;
    }
    if !scenario.epoch.is_zero() {
        writeln!(out, "epoch {}", scenario.epoch)?;
    }
    if let Some(limit) = scenario.time_limit {
        writeln!(out, "time_limit {limit}")?;
    }
    if let Some(limit) = scenario.event_limit {
        writeln!(out, "event_limit {limit}")?;
    }
    match scenario.objective {
        Objective::Time => Ok(()),
        Objective::Tasks => writeln!(out, "objective tasks"),
    }
}

fn write_task(out: &mut String, scenario: &Scenario, task: &Task) -> fmt::Result {
    let (name, min) = (word(&task.name), Field("min", task.min_duration));
    writeln!(out, "task {name} duration {}{min}", task.duration)?;
    write_windows(out, format_args!("task_window {name}"), &task.windows)?;
    if task.priority != Decimal::ONE {
        writeln!(out, "task_priority {name} {}", task.priority)?;
    }
    if task.mandatory {
        writeln!(out, "task_mandatory {name} true")?;
    }
    for requirement in &task.requirements {
        write!(out, "require {name}")?;
        write_requirement(out, scenario, requirement)?;
    }
    for change in &task.changes {
        let store = word(&scenario.stores[change.store].name);
        let edge = match change.at {
            Edge::Start => "start",
            Edge::End => "end",
        };
        writeln!(out, "change {name} {store} {} at {edge}", change.amount)?;
    }
    for attribute in &task.attributes {
        write!(out, "attribute {name} {}", word(&attribute.name))?;
        match &attribute.value {
            Value::Number(number) => writeln!(out, " {number}")?,
            Value::Text(text) => writeln!(out, " {}", attribute_text(text))?,
        }
    }
    for option in &task.options {
        let (key, duration) = (word(&option.name), Field("duration", option.duration));
        writeln!(out, "option {name} {key}{duration}")?;
        for requirement in &option.requirements {
            write!(out, "option_require {name} {key}")?;
            write_requirement(out, scenario, requirement)?;
        }
        write_windows(
            out,
            format_args!("option_window {name} {key}"),
            &option.windows,
        )?;
    }
    Ok(())
}

fn write_requirement(out: &mut String, scenario: &Scenario, it: &Requirement) -> fmt::Result {
    let resource = word(scenario.resource_name(it.resource));
    let setup = Field::unless_zero("setup", it.setup);
    let teardown = Field::unless_zero("teardown", it.teardown);
    writeln!(out, " {resource} {}{setup}{teardown}", it.demand)
}

fn write_windows(out: &mut String, head: fmt::Arguments, windows: &[Window]) -> fmt::Result {
    windows.iter().try_for_each(|window| match window.end {
        Some(end) => writeln!(out, "{head} {} {end}", window.start),
        None => writeln!(out, "{head} {} inf", window.start),
    })
}

/// An optional field at the end of a statement.
struct Field(&'static str, Option<Decimal>);

impl Field {
    fn unless_zero(key: &'static str, value: Decimal) -> Self {
        Self(key, (!value.is_zero()).then_some(value))
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (self.1).map_or(Ok(()), |value| write!(f, " {} {value}", self.0))
    }
}

fn word(text: &str) -> String {
    quoted_if(text, text.contains(ends_word))
}

fn phrase(text: &str) -> String {
    quoted_if(
        text,
        text.contains('#') || text.trim_matches(is_space) != text,
    )
}

fn attribute_text(text: &str) -> String {
    quoted_if(text, text.contains(ends_word) || looks_numeric(text))
}

fn quoted_if(text: &str, needed: bool) -> String {
    if needed || text.is_empty() || text.starts_with(['"', '\u{201c}', '\u{201e}']) {
        format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        text.to_owned()
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn ends_word(character: char) -> bool {
    is_space(character) || character == '#'
}

/// Whether it is a number, one with commas in it, an infinity or NaN.
fn looks_numeric(text: &str) -> bool {
    let is_word = |word: &str| unsigned(text).eq_ignore_ascii_case(word);
    is_number(text)
        || text.contains(',') && is_number(&text.replace([',', '.'], ""))
        || ["inf", "infinity", "nan"].into_iter().any(is_word)
}

fn is_number(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    let text = unsigned(text);
    let (mantissa, power) = text.split_once(['e', 'E', 'd', 'D']).unwrap_or((text, "0"));
    is_digits(&mantissa.replacen('.', "", 1)) && is_digits(unsigned(power))
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::tests::released_plan;

    fn text(scenario: &Scenario) -> String {
        let mut text = String::new();
        write_scenario(&mut text, scenario).unwrap();
        text
    }

    /// A scenario in which `>` parts a word from another that could be in its place.
    const CHOICES: &str = "store s capacity 9 initial 5 floor 1>2 clamp top>bottom
        store z capacity 1 clamp bottom
        store_flow s>z 1>1/h 0>1 5>6
        resource m capacity 1 initial a>b
        resource_capacity m>n 2>3 0>1 5>6
        transition m a>c b>c 1>2
        motion m speed 1>1/min acceleration 1>2 settle 1>2 by angle>distance
        resource n capacity 1
        motion n speed 1
        task u duration 1
        task_due u 1>2 late 1>2 early 1>2
        require u m 1 in a>b
        flow u s>z 1>2
        position u m 1>2 1 1>2 at 0>1
        option u o priority 2>3
        option_require u o m 1 in a>b
        option_change u o s>z 1>2 at start>end
        option_flow u o s 1>2
        option_position u o m 1 1>2 1
        task v duration 1
        precedence>spacing u v from start>end to end>start lag -inf>0
        precedence>spacing u v
        spacing v u lag -1>-2";

    /// The text of `CHOICES`, in which the choice of that number, from 1, goes the other way.
    fn choosing(choice: usize) -> String {
        let (mut text, mut count) = (String::new(), 0);
        for word in CHOICES.split_inclusive([' ', '\n']) {
            let (word, space) = word.split_at(word.trim_end().len());
            count += usize::from(word.contains('>'));
            let (usual, other) = word.split_once('>').unwrap_or((word, word));
            text.extend([if count == choice { other } else { usual }, space]);
        }
        text
    }

    #[test]
    fn every_value_of_a_flow_a_state_or_a_motion_counts() {
        let usual = text(&Scenario::parse(&choosing(0)).unwrap());
        for choice in 1..=CHOICES.matches('>').count() {
            let other = Scenario::parse(&choosing(choice)).unwrap();
            assert_ne!(text(&other), usual, "{other}");
        }
    }

    #[test]
    fn a_scenario_has_the_text_that_the_first_release_gave_it() {
        let released = include_str!("format-1/scenario.scn");
        assert_eq!(text(released_plan().scenario()), released);
        for short in ["", "task a duration 1\n", "epoch 1\n\ntask a duration 1\n"] {
            assert_eq!(text(&Scenario::parse(short).unwrap()), short);
        }
    }

    /// Otherwise, studies of two scenarios that differ only in a new statement would merge. Once
    /// that is written here, add a scenario that uses it to `samples`.
    #[test]
    fn every_keyword_of_the_manual_counts_in_the_fingerprint() {
        let later = "horizon 9\n time_step 1\n resource r capacity 1\n resource_needs r window
            task t duration 1\n task_needs t option\n pin t 0 end 1";
        let later = format!("{later}\n{}", choosing(0));
        let samples = [
            released_plan().scenario(),
            &Scenario::parse(&later).unwrap(),
        ]
        .map(text);
        let written = Vec::from_iter(samples.iter().flat_map(|it| it.split_whitespace()));
        // Defaults, and statements that only stand for others.
        let unwritten = ["time", "false", "include", "each", "option_priority"];

        let manual = include_str!("../../docs/scenario-format.md");
        let tables = manual.split("| Statement |").skip(1);
        let rows = tables.flat_map(|it| it.lines().skip(2).take_while(|row| !row.is_empty()));
        let keywords: Vec<_> = rows
            .flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2))
            .flat_map(|syntax| syntax.split([' ', '[', ']']))
            .filter(|word| word.starts_with(char::is_lowercase) && !unwritten.contains(word))
            .collect();
        assert!(keywords.contains(&"max_lag"));
        for keyword in keywords {
            assert!(written.contains(&keyword), "`{keyword}` is left out");
        }
    }
}
