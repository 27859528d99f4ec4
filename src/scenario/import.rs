//! The two formats of the project-scheduling benchmarks: PSPLIB's `.sm` and Patterson's `.rcp`.
//!
//! Jobs become mandatory tasks named `1`, `2`, …, on resources `R1`, `R2`, …. What a scenario would
//! silently lose, such as a second mode, is refused. A value means something only by its place, so
//! reading stops at the first error.

use std::ops::Range;

use super::error::{Fault, shown};
use super::reader::cycle_faults;
use super::source::lines;
use super::words::{Word, Words};
use super::{Decimal, Link, Requirement, Scenario, TaskId, Timing, limits};

type Result<T = ()> = std::result::Result<T, Fault>;

pub(super) fn patterson(text: &str) -> Result<Scenario> {
    let mut values = Values::of(text, 0..text.len(), "file");
    let jobs = values.size("number of jobs")?;
    let resources = values.size("number of resources")?;
    let mut project = Project::default();
    project.read_capacities(&mut values, resources)?;
    for job in 0..jobs {
        project.read_job(&mut values)?;
        project.read_successors(&mut values, job, jobs)?;
    }
    values.end()?;
    project.finish()
}

pub(super) fn psplib(text: &str) -> Result<Scenario> {
    let jobs = setting(text, "jobs")?.size("number of jobs")?;
    let resources = setting(text, "- renewable")?.size("number of resources")?;
    for kind in ["- nonrenewable", "- doubly constrained"] {
        setting(text, kind)?.expect(
            "number of resources",
            0,
            "only renewable resources can be imported",
        )?;
    }
    for mut row in rows(text, "PROJECT INFORMATION", None)? {
        row.expect("project number", 1, "only one project can be imported")?;
        row.size("number of jobs")?;
        row.expect("release date", 0, "a release date cannot be imported")?;
    }
    let mut project = Project::default();
    for (job, mut row) in (0..).zip(rows(text, "PRECEDENCE RELATIONS", Some(jobs))?) {
        row.job_and_mode(job)?;
        project.read_successors(&mut row, job, jobs)?;
        row.end()?;
    }
    for mut row in rows(text, "RESOURCEAVAILABILITIES", Some(1))? {
        project.read_capacities(&mut row, resources)?;
        row.end()?;
    }
    for (job, mut row) in (0..).zip(rows(text, "REQUESTS/DURATIONS", Some(jobs))?) {
        row.job_and_mode(job)?;
        project.read_job(&mut row)?;
        row.end()?;
    }
    project.finish()
}

fn begins_with(line: &str, heading: &str) -> bool {
    let mut letters = line.chars().filter(|c| !c.is_whitespace());
    let mut wanted = heading.chars().filter(|c| !c.is_whitespace());
    wanted.all(|want| {
        letters
            .next()
            .is_some_and(|letter| letter.eq_ignore_ascii_case(&want))
    })
}

fn absent(text: &str, heading: &str) -> Fault {
    let end = text.trim_end().len();
    Fault::new(
        end..end,
        format!("`{heading}` is missing: the file is cut short, or not in PSPLIB's format"),
    )
}

/// What follows the colon on the line that begins with `label`.
fn setting<'a>(text: &'a str, label: &str) -> Result<Values<'a>> {
    lines(text)
        .filter(|(_, line)| begins_with(line, label))
        .find_map(|(offset, line)| Some(offset + line.find(':')? + 1..offset + line.len()))
        .map(|span| Values::of(text, span, "line"))
        .ok_or_else(|| absent(text, label))
}

/// The rows of the table under `heading`: from its first line of numbers to the next rule of stars.
fn rows<'a>(
    text: &'a str,
    heading: &str,
    expected: Option<u32>,
) -> Result<impl Iterator<Item = Values<'a>>> {
    let (start, title) = lines(text)
        .find(|(_, line)| begins_with(line, heading))
        .ok_or_else(|| absent(text, heading))?;
    let spans = || {
        lines(&text[start..])
            .take_while(|(_, line)| !begins_with(line, "*"))
            .skip_while(|(_, line)| !line.trim_start().starts_with(|c: char| c.is_ascii_digit()))
            .filter(|(_, line)| !line.trim().is_empty())
    };
    let found = spans().count();
    if let Some(expected) = expected.filter(|&expected| expected as usize != found) {
        let message = format!("this table has {found} rows of numbers, but should have {expected}");
        return Err(Fault::new(start..start + title.len(), message));
    }
    Ok(spans().map(move |(offset, line)| {
        Values::of(text, start + offset..start + offset + line.len(), "line")
    }))
}

/// The numbers in a stretch of the text.
struct Values<'a> {
    words: Words<'a>,
    /// What the stretch is, for messages.
    extent: &'static str,
}

impl<'a> Values<'a> {
    fn of(text: &'a str, span: Range<usize>, extent: &'static str) -> Self {
        Self {
            words: Words::new(span.start, &text[span]),
            extent,
        }
    }

    fn word(&mut self, field: &str) -> Result<Word<'a>> {
        let missing = |values: &Self| {
            values
                .words
                .missing(&format!("the {} ends early: the {field}", values.extent))
        };
        self.words.next()?.ok_or_else(|| missing(self))
    }

    fn number(&mut self, field: &str) -> Result<(Decimal, Word<'a>)> {
        let word = self.word(field)?;
        Ok((word.number(field)?, word))
    }

    fn whole(&mut self, field: &str, least: u32, most: u32) -> Result<(u32, Word<'a>)> {
        let (number, word) = self.number(field)?;
        match number
            .to_count()
            .and_then(|count| u32::try_from(count).ok())
        {
            Some(count) if (least..=most).contains(&count) => Ok((count, word)),
            _ => Err(word.fault(format!(
                "the {field} must be a whole number from {least} to {most}, not {}",
                shown(&word.text)
            ))),
        }
    }

    fn size(&mut self, field: &str) -> Result<u32> {
        Ok(self.whole(field, 0, limits::NAMED_ITEMS as u32)?.0)
    }

    fn expect(&mut self, field: &str, wanted: u32, why: &str) -> Result {
        let (number, word) = self.number(field)?;
        if number != i64::from(wanted).into() {
            return Err(word.fault(format!(
                "the {field} must be {wanted}, not {}: {why}",
                shown(&word.text)
            )));
        }
        Ok(())
    }

    fn job_and_mode(&mut self, job: u32) -> Result {
        self.expect("job number", job + 1, "jobs come in order")?;
        self.expect("mode", 1, "only single-mode projects can be imported")
    }

    fn end(&mut self) -> Result {
        match self.words.next()? {
            Some(word) => Err(word.fault(format!(
                "expected the end of the {}, found {}",
                self.extent,
                shown(&word.text)
            ))),
            None => Ok(()),
        }
    }
}

#[derive(Default)]
struct Project {
    scenario: Scenario,
    /// Held back until every job is defined.
    precedences: Vec<(TaskId, TaskId)>,
    precedence_spans: Vec<Range<usize>>,
}

impl Project {
    fn read_capacities(&mut self, values: &mut Values, resources: u32) -> Result {
        for resource in 1..=resources {
            let (capacity, word) = values.number("capacity")?;
            let added = self
                .scenario
                .add_resource(&format!("R{resource}"), capacity);
            added.map_err(|error| word.fault(error.message))?;
        }
        Ok(())
    }

    /// A duration, and a demand on each resource.
    fn read_job(&mut self, values: &mut Values) -> Result {
        let scenario = &mut self.scenario;
        let (duration, word) = values.number("duration")?;
        let task = scenario
            .add_task(&(scenario.tasks.len() + 1).to_string(), duration, None)
            .and_then(|task| scenario.set_mandatory(task, true).map(|()| task))
            .map_err(|error| word.fault(error.message))?;
        for resource in scenario.resource_ids() {
            let (demand, word) = values.number("demand")?;
            if !demand.is_zero() {
                let added =
                    scenario.add_requirement(task, None, Requirement::new(resource, demand));
                added.map_err(|error| word.fault(error.message))?;
            }
        }
        Ok(())
    }

    /// A count, and that many job numbers.
    fn read_successors(&mut self, values: &mut Values, job: u32, jobs: u32) -> Result {
        let room = (limits::LINKS - self.precedences.len()) as u32;
        for _ in 0..values.whole("number of successors", 0, jobs.min(room))?.0 {
            let (successor, word) = values.whole("successor", 1, jobs)?;
            self.precedences.push((TaskId(job), TaskId(successor - 1)));
            self.precedence_spans.push(word.span);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Scenario> {
        for (before, after) in self.precedences {
            self.scenario.link(Link {
                before,
                after,
                timing: Timing::default(),
                is_required: true,
            });
        }
        let cycle = cycle_faults(&self.scenario, &self.precedence_spans).next();
        cycle.map_or(Ok(self.scenario), Err)
    }
}
