//! The reader of scenario text.
//!
//! It goes on after an error, so as to report them all, and reports each mistake once: a name
//! whose definition is faulty still counts as defined.

mod doubts;
mod physics;
mod positions;
mod settings;
mod statements;
mod states;

use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use foldhash::HashSet;

use super::error::{Fault, Faults, ReadError, likely, shown, suggestion};
use super::expansion::{self, Expansion};
use super::table::{Named, Table};
use super::words::{Word, Words};
use super::{OptionId, Scenario, TaskId};
use doubts::Doubts;
use positions::Position;
use statements::{STATEMENTS, Statement};
use states::NamedStates;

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
    /// What needs a detail: a position its hold and its motion, and an endless flow the horizon.
    Dependents,
}

/// Adds the text's statements to a scenario.
pub(super) fn read_on(
    scenario: Scenario,
    text: &mut Expansion,
) -> std::result::Result<Scenario, ReadError> {
    let mut reader = Reader {
        link_spans: vec![0..0; scenario.links.len()],
        scenario,
        ..Reader::default()
    };
    let mut faults = reader.read_all(text);
    reader.doubts.take().for_each(|it| text.doubts.push(it));
    faults.extend(cycle_faults(&reader.scenario, &reader.link_spans));
    if faults.is_empty() {
        let doubts = reader.states.doubts(&reader.scenario);
        doubts.into_iter().for_each(|it| text.doubts.push(it));
        Ok(reader.scenario)
    } else {
        Err(text.locate(faults))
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
    let faults = reader.read_all(&mut Expansion::new(text, None));
    assert!(faults.is_empty(), "the text was tried");
    reader.scenario
}

/// A fault for each cycle, given where each link stands in the text.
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
    link_spans: Vec<Range<usize>>,
    names_compared: Cell<usize>,
    /// Set by a line that had an unknown keyword or name, or lacks what a later one may give, and so has changed nothing.
    met_unknown_word: Cell<bool>,
    unknown_statements: usize,
    doubts: Doubts,
    states: NamedStates,
    waiting_positions: Vec<Position>,
}

impl Reader {
    /// Reads every statement, and gives all faults but cycles.
    fn read_all(&mut self, text: &mut Expansion) -> Vec<Fault> {
        let mut faults = Faults::default();
        text.epochs(&mut faults, &mut |words| {
            ControlFlow::Continue(self.line(None, words))
        });
        text.date = self.scenario.date;
        // Whatever a faulty block would have defined is missing, and must not be blamed too.
        let mut of_blocks = Faults::default();
        text.check(&mut of_blocks);
        if !of_blocks.is_empty() {
            return [faults, of_blocks]
                .into_iter()
                .flat_map(Vec::from)
                .collect();
        }
        // Most files define each name before they use it, and are read in this one pass.
        let mut done = 0;
        text.statements(&mut faults, &mut |words| {
            let result = self.line(None, words);
            done += usize::from(!self.met_unknown_word.get());
            match self.met_unknown_word.get() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(result),
            }
        });
        for stage in [
            Stage::Definitions,
            Stage::Options,
            Stage::Details,
            Stage::Dependents,
        ] {
            if self.met_unknown_word.get() && !faults.is_full() {
                let mut count = 0;
                text.statements(&mut faults, &mut |words| {
                    count += 1;
                    ControlFlow::Continue(if count > done {
                        self.line(Some(stage), words)
                    } else {
                        Ok(())
                    })
                });
            }
        }
        self.add_waiting_positions(|it| faults.push(it));
        let mut faults = Vec::from(faults);
        let defines_nothing = self.scenario.tasks.is_empty() && self.scenario.resources.is_empty();
        if defines_nothing && self.unknown_statements >= FOREIGN_LINES && text.is_plain() {
            faults.truncate(1);
            faults[0].message = FOREIGN.into();
        }
        faults
    }

    /// Takes the line, unless it belongs to another stage. One that is no statement fails in the
    /// first.
    fn line(&mut self, stage: Option<Stage>, mut words: Words) -> Result {
        let keyword = match words.statement() {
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
            STATEMENTS
                .iter()
                .map(|it| it.keyword)
                .chain(expansion::KEYWORDS),
        );
        if let Some(statement) = meant.and_then(Statement::named)
            && statement.stage == stage
            && matches!(stage, Stage::Definitions | Stage::Options)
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
        self.named(table, &words.word(T::NOUN)?)
    }

    fn named<T: Named>(&self, table: &Table<T>, word: &Word) -> Result<T::Id> {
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
}
