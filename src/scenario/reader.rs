//! The reader of scenario text.
//!
//! It goes on after an error, so as to report them all, and reports each mistake once: a name
//! whose definition is faulty still counts as defined.

use std::cell::Cell;
use std::ops::Range;

use foldhash::HashSet;

use super::error::{Fault, likely, shown, suggestion};
use super::source::lines;
use super::table::{Named, Table};
use super::words::{Word, Words, is_keyword};
use super::{
    Decimal, DecimalError, Edge, Objective, OptionId, Precedence, Requirement, Scenario, TaskId,
    Value, limits,
};

type Result<T = ()> = std::result::Result<T, Fault>;

/// How many names are compared, over a whole file, in search of likely words.
const SUGGESTION_BUDGET: usize = 1_000_000;

/// So many unknown statements and no definition mean a file of another kind, which gets one error.
const FOREIGN_LINES: usize = 5;
const FOREIGN: &str =
    "this is not scenario text, and only a file named `.sm` or `.rcp` is imported";

/// From the first line that names something undefined, statements are taken stage by stage, since
/// a later line may define it.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Definitions,
    Options,
    Details,
}

struct Statement {
    keyword: &'static str,
    stage: Stage,
    read: fn(&mut Reader, &mut Words) -> Result,
}

impl Statement {
    fn named(keyword: &str) -> Option<&'static Self> {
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

static STATEMENTS: [Statement; 20] = [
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
];

pub(super) fn read(text: &str) -> std::result::Result<Scenario, Vec<Fault>> {
    read_on(Scenario::default(), text)
}

/// Adds the text's statements to a scenario.
pub(super) fn read_on(scenario: Scenario, text: &str) -> std::result::Result<Scenario, Vec<Fault>> {
    let mut reader = Reader {
        precedence_spans: vec![0..0; scenario.precedences.len()],
        scenario,
        ..Reader::default()
    };
    let mut faults = statements(&mut reader, text);
    faults.extend(cycle_faults(&reader.scenario, &reader.precedence_spans));
    if faults.is_empty() {
        Ok(reader.scenario)
    } else {
        Err(faults)
    }
}

/// The same for text that is known to have no fault, at a cost that depends on the text alone.
pub(super) fn read_valid(scenario: Scenario, text: &str) -> Scenario {
    let mut reader = Reader {
        scenario,
        // No likely names are sought.
        names_compared: SUGGESTION_BUDGET.into(),
        ..Reader::default()
    };
    assert!(
        statements(&mut reader, text).is_empty(),
        "the text was tried"
    );
    reader.scenario
}

/// Reads every statement, and gives all faults but cycles.
fn statements(reader: &mut Reader, text: &str) -> Vec<Fault> {
    let (mut faults, mut rest) = (Vec::new(), text.len());
    // Most files define each name before they use it, and are read in this one pass.
    for (offset, line) in lines(text) {
        let result = reader.line(None, offset, line);
        if reader.met_unknown_word.get() || faults.len() > limits::ERRORS {
            rest = offset;
            break;
        }
        faults.extend(result.err());
    }
    for stage in [Stage::Definitions, Stage::Options, Stage::Details] {
        for (offset, line) in lines(&text[rest..]) {
            if faults.len() > limits::ERRORS {
                break;
            }
            faults.extend(reader.line(Some(stage), rest + offset, line).err());
        }
    }
    let defines_nothing = reader.scenario.tasks.is_empty() && reader.scenario.resources.is_empty();
    if defines_nothing && reader.unknown_statements >= FOREIGN_LINES {
        faults.truncate(1);
        faults[0].message = FOREIGN.into();
    }
    faults
}

/// A fault for each cycle, given where each precedence stands in the text.
pub(super) fn cycle_faults(
    scenario: &Scenario,
    spans: &[Range<usize>],
) -> impl Iterator<Item = Fault> {
    let cycles = scenario.cycles().into_iter();
    cycles
        .map(|(closing, cycle)| Fault::new(spans[closing].clone(), scenario.describe_cycle(&cycle)))
}

#[derive(Default)]
struct Reader {
    scenario: Scenario,
    /// The single-valued things said so far, of the scenario or of a task.
    said: HashSet<(&'static str, Option<TaskId>)>,
    precedence_spans: Vec<Range<usize>>,
    names_compared: Cell<usize>,
    /// Set by a line that had an unknown keyword or name, and so has changed nothing.
    met_unknown_word: Cell<bool>,
    unknown_statements: usize,
}

impl Reader {
    /// Takes the line, unless it belongs to another stage. One that is no statement fails in the
    /// first.
    fn line(&mut self, stage: Option<Stage>, offset: usize, line: &str) -> Result {
        let mut words = Words::new(offset, line);
        let keyword = if line.len() > limits::LINE_BYTES {
            let message = format!(
                "the line is longer than the limit of {} bytes",
                limits::LINE_BYTES
            );
            Err(Fault::new(offset..offset, message))
        } else {
            words.next()
        };
        let keyword = match keyword {
            Ok(Some(keyword)) => keyword,
            Err(fault) if matches!(stage, None | Some(Stage::Definitions)) => return Err(fault),
            _ => return Ok(()),
        };
        match Statement::named(&keyword.text) {
            Some(statement) if stage.is_none_or(|stage| stage == statement.stage) => {
                (statement.read)(self, &mut words)?;
                words.end()
            }
            Some(_) => Ok(()),
            None => self.unknown(stage, &keyword, &mut words),
        }
    }

    fn unknown(&mut self, stage: Option<Stage>, keyword: &Word, words: &mut Words) -> Result {
        self.met_unknown_word.set(true);
        let Some(stage) = stage else { return Ok(()) };
        let meant = likely(
            &keyword.text,
            STATEMENTS.iter().map(|statement| statement.keyword),
        );
        if let Some(statement) = meant.and_then(Statement::named)
            && statement.stage == stage
            && stage != Stage::Details
        {
            // Only to define its name: the keyword is this line's one error.
            let _ = (statement.read)(self, words);
        }
        if stage != Stage::Definitions {
            return Ok(());
        }
        self.unknown_statements += 1;
        Err(keyword.fault(format!(
            "unknown statement {}{}",
            shown(&keyword.text),
            suggestion(meant)
        )))
    }

    fn find<T: Named>(&self, table: &Table<T>, words: &mut Words) -> Result<T::Id> {
        let word = words.word(T::NOUN)?;
        table.find(&word.text).ok_or_else(|| {
            self.met_unknown_word.set(true);
            let compared = self.names_compared.get();
            self.names_compared
                .set(compared.saturating_add(table.len()));
            let candidates = if compared < SUGGESTION_BUDGET {
                &**table
            } else {
                &[]
            };
            let hint = suggestion(likely(
                &word.text,
                candidates.iter().map(|item| &**item.key()),
            ));
            word.fault(format!("unknown {} {}{hint}", T::NOUN, shown(&word.text)))
        })
    }

    fn find_task(&self, words: &mut Words) -> Result<TaskId> {
        self.find(&self.scenario.tasks, words)
    }

    fn find_option(&self, words: &mut Words) -> Result<(TaskId, OptionId)> {
        let task = self.find_task(words)?;
        Ok((task, self.find(&self.scenario.tasks[task].options, words)?))
    }

    fn once(&mut self, keyword: &'static str, task: Option<TaskId>, words: &Words) -> Result {
        if self.said.insert((keyword, task)) {
            return Ok(());
        }
        let owner = task.map(|task| format!(" for task {}", shown(self.scenario.task_name(task))));
        Err(Fault::new(
            words.span(),
            format!("`{keyword}` is given twice{}", owner.unwrap_or_default()),
        ))
    }

    fn name(&mut self, words: &mut Words) -> Result {
        self.once("scenario", None, words)?;
        let name = words.phrase();
        words.blame(self.scenario.set_name(&name))
    }

    fn epoch(&mut self, words: &mut Words) -> Result {
        self.once("epoch", None, words)?;
        let epoch = words.number("epoch")?;
        words.blame(self.scenario.set_epoch(epoch))
    }

    fn time_limit(&mut self, words: &mut Words) -> Result {
        self.once("time_limit", None, words)?;
        let limit = words.bound("time_limit")?;
        words.blame(self.scenario.set_time_limit(limit))
    }

    fn event_limit(&mut self, words: &mut Words) -> Result {
        self.once("event_limit", None, words)?;
        let word = words.word("event_limit")?;
        let count = |limit: Decimal| {
            limit.to_count().ok_or_else(|| {
                word.fault(format!(
                    "event_limit must be a whole number from 0 to {}",
                    i64::MAX
                ))
            })
        };
        let limit = word.bound("event_limit")?.map(count).transpose()?;
        words.blame(self.scenario.set_event_limit(limit))
    }

    fn objective(&mut self, words: &mut Words) -> Result {
        self.once("objective", None, words)?;
        let which = words.keyword(&["time", "tasks"])?;
        self.scenario
            .set_objective([Objective::Time, Objective::Tasks][which]);
        Ok(())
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
        let read = |scenario: &mut Scenario, name: &str, words: &mut Words| {
            words.keyword(&["capacity"])?;
            let capacity = words.number("capacity")?;
            words.blame(scenario.add_resource(name, capacity))
        };
        self.define(words, read, |scenario, name| {
            scenario.add_resource(name, Decimal::ONE)
        })
    }

    fn store(&mut self, words: &mut Words) -> Result {
        let read = |scenario: &mut Scenario, name: &str, words: &mut Words| {
            let [capacity, initial] = words.keyed_numbers(["capacity", "initial"])?;
            let capacity = capacity.ok_or_else(|| words.missing("`capacity`"))?;
            words.blame(scenario.add_store(name, capacity, initial.unwrap_or_default()))
        };
        self.define(words, read, |scenario, name| {
            scenario.add_store(name, Decimal::ONE, Decimal::ZERO)
        })
    }

    fn task(&mut self, words: &mut Words) -> Result {
        let read = |scenario: &mut Scenario, name: &str, words: &mut Words| {
            let [duration, min] = words.keyed_numbers(["duration", "min"])?;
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
            let [duration] = words.keyed_numbers(["duration"])?;
            words.blame(scenario.add_option(task, name, duration))
        };
        self.define(words, read, |scenario, name| {
            scenario.add_option(task, name, None)
        })
    }

    fn window(&mut self, words: &mut Words) -> Result {
        let resource = self.find(&self.scenario.resources, words)?;
        let (start, end) = span(words)?;
        words.blame(self.scenario.add_resource_window(resource, start, end))
    }

    fn outage(&mut self, words: &mut Words) -> Result {
        let resource = self.find(&self.scenario.resources, words)?;
        let (start, end) = span(words)?;
        words.blame(self.scenario.add_outage(resource, start, end))
    }

    fn task_window(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        let (start, end) = span(words)?;
        words.blame(self.scenario.add_task_window(task, None, start, end))
    }

    fn option_window(&mut self, words: &mut Words) -> Result {
        let (task, option) = self.find_option(words)?;
        let (start, end) = span(words)?;
        words.blame(
            self.scenario
                .add_task_window(task, Some(option), start, end),
        )
    }

    fn task_priority(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        self.once("task_priority", Some(task), words)?;
        let priority = words.number("priority")?;
        words.blame(self.scenario.set_priority(task, priority))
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
        let demand = words.number("demand")?;
        let [setup, teardown] = words
            .keyed_numbers(["setup", "teardown"])?
            .map(Option::unwrap_or_default);
        let requirement = Requirement::new(resource, demand).with_margins(setup, teardown);
        words.blame(self.scenario.add_requirement(task, option, requirement))
    }

    fn change(&mut self, words: &mut Words) -> Result {
        let task = self.find_task(words)?;
        let store = self.find(&self.scenario.stores, words)?;
        let amount = words.number("amount")?;
        words.keyword(&["at"])?;
        let at = [Edge::Start, Edge::End][words.keyword(&["start", "end"])?];
        words.blame(self.scenario.add_change(task, store, amount, at))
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
        let (before, after) = (self.find_task(words)?, self.find_task(words)?);
        let [lag, max_lag] = words.keyed(["lag", "max_lag"])?;
        let precedence = Precedence {
            before,
            after,
            lag: lag.map_or(Ok(Decimal::ZERO), |word| word.number("lag"))?,
            max_lag: max_lag.map_or(Ok(None), |word| word.bound("max_lag"))?,
        };
        words.blame(self.scenario.check_precedence(&precedence))?;
        self.scenario.link(precedence);
        self.precedence_spans.push(words.span());
        Ok(())
    }
}

fn span(words: &mut Words) -> Result<(Decimal, Option<Decimal>)> {
    Ok((words.number("start")?, words.bound("end")?))
}

/// `true` or `false`, also as Fortran writes them.
fn truth(word: &Word) -> Result<bool> {
    match word.text.trim_matches('.').to_ascii_lowercase().as_str() {
        "true" | "t" => Ok(true),
        "false" | "f" => Ok(false),
        _ => word.among(&["true", "false"]).map(|which| which == 0),
    }
}

fn value(word: &Word) -> Result<Value> {
    match word.text.parse() {
        Ok(number) if !word.quoted => Ok(Value::Number(number)),
        Err(cause @ (DecimalError::Comma | DecimalError::OutOfRange)) if !word.quoted => Err(word
            .fault(format!(
                "value {} {cause}; put it in quotes if it is text",
                shown(&word.text)
            ))),
        _ => Ok(Value::Text(word.text.as_ref().into())),
    }
}
