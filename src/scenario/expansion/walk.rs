//! One pass through the lines that a scenario expands to.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use smallvec::SmallVec;

use super::files::File;
use super::outline::{Block, Item, Source, too_deep};
use super::periods::Periods;
use super::rows::{Query, Rows};
use super::template::{Piece, Template, Value};
use super::{Expansion, Verdict};
use crate::scenario::error::{Fault, Faults, shown};
use crate::scenario::limits;
use crate::scenario::source::lines;
use crate::scenario::words::{Origin, Word, Words};

/// Toward the limit on size, each repeat of a block and each include counts as so many bytes more.
const OVERHEAD: usize = 16;

/// The statements that have a limit on their number, and what a message calls them.
const COUNTED: [(&[&str], &str, usize); 4] = [
    (&["task"], "task", limits::NAMED_ITEMS),
    (&["resource"], "resource", limits::NAMED_ITEMS),
    (&["store"], "store", limits::NAMED_ITEMS),
    (&["precedence", "spacing"], limits::LINK_NOUN, limits::LINKS),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    /// Only `epoch` statements are read. What is wrong with the blocks is left to the next pass.
    Epochs,
    /// Nothing is read, but all is expanded and measured.
    Check,
    Statements,
}

/// Where a block has got to.
struct Turn<'o> {
    block: &'o Block,
    /// From 0.
    index: usize,
    of: Of<'o>,
    outer: Option<&'o Turn<'o>>,
    depth: usize,
}

#[derive(Clone, Copy)]
enum Of<'o> {
    Table(&'o Query, &'o Rows, &'o [u32]),
    Periods(Periods),
}

type Filled<'t> = SmallVec<[Word<'t>; 8]>;

pub(super) struct Walk<'w, 'a> {
    expansion: &'w mut Expansion<'a>,
    pass: Pass,
    faults: &'w mut Faults,
    read: &'w mut dyn FnMut(Words) -> Verdict,
    /// The files that are being included, by their first bytes.
    chain: Vec<usize>,
    /// Of blocks and includes.
    depth: usize,
    bytes: usize,
    counts: [usize; COUNTED.len()],
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn run(
        expansion: &'w mut Expansion<'a>,
        pass: Pass,
        faults: &'w mut Faults,
        read: &'w mut dyn FnMut(Words) -> Verdict,
    ) {
        let file = expansion.files.own();
        let mut walk = Self {
            expansion,
            pass,
            faults,
            read,
            chain: vec![0],
            depth: 0,
            bytes: 0,
            counts: [0; COUNTED.len()],
        };
        _ = walk.items(&file, &file.outline.items, None);
    }

    fn items(&mut self, file: &File, items: &[Item], turn: Option<&Turn>) -> ControlFlow<()> {
        for item in items {
            let seeks_epochs = self.pass == Pass::Epochs;
            match item {
                Item::Lines(bytes) => self.lines(file, bytes.clone())?,
                Item::Statement { words, is_epoch }
                    if *is_epoch == seeks_epochs || self.pass == Pass::Check =>
                {
                    self.statement(words, turn)?;
                }
                Item::Include(name) => self.include(file, name, turn)?,
                Item::Block(block) if block.may_set_epoch || !seeks_epochs => {
                    self.block(file, block, turn)?
                }
                Item::Statement { words, .. } => self.spend(1, words[0].span.clone())?,
                Item::Block(block) => self.spend(1, block.span.clone())?,
            }
        }
        ControlFlow::Continue(())
    }

    fn lines(&mut self, file: &File, bytes: Range<usize>) -> ControlFlow<()> {
        let first = file.base + bytes.start;
        if self.pass != Pass::Statements {
            return self.spend(bytes.len(), first..first);
        }
        for (offset, line) in lines(&file.text[bytes]) {
            if let Err(fault) = (self.read)(Words::new(first + offset, line))? {
                self.note(fault)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn statement(&mut self, templates: &[Template], turn: Option<&Turn>) -> ControlFlow<()> {
        let words = match filled(templates, turn) {
            Ok(words) => words,
            Err(fault) => {
                self.spend(OVERHEAD, fault.span.clone())?;
                return self.refuse(with_cells(fault, templates, turn));
            }
        };
        let span = words[0].span.clone();
        self.spend(words.iter().map(|it| it.text.len() + 1).sum(), span.clone())?;
        if self.pass == Pass::Check {
            return self.count(&words[0]);
        }
        match (self.read)(Words::of(&words))? {
            Ok(()) => ControlFlow::Continue(()),
            Err(fault) => self.note(with_cells(fault, templates, turn)),
        }
    }

    fn include(&mut self, from: &File, name: &Template, turn: Option<&Turn>) -> ControlFlow<()> {
        self.spend(OVERHEAD, name.span.clone())?;
        let file = fill(name, turn).and_then(|word| {
            let path = from.beside(&word.text);
            let file = path.and_then(|path| self.expansion.files.include(&path));
            let file = file.map_err(|cause| name.fault(cause))?;
            match self.chain.contains(&file.base) {
                true => Err(name.fault(format!(
                    "the includes form a cycle: {} is being read already",
                    shown(&word.text)
                ))),
                false => Ok(file),
            }
        });
        let file = match file {
            Ok(file) => file,
            Err(fault) => return self.refuse(with_cells(fault, std::slice::from_ref(name), turn)),
        };
        self.descend(name.span.clone())?;
        self.chain.push(file.base);
        self.items(&file, &file.outline.items, None)?;
        self.chain.pop();
        self.depth -= 1;
        ControlFlow::Continue(())
    }

    fn block(&mut self, file: &File, block: &Block, outer: Option<&Turn>) -> ControlFlow<()> {
        self.spend(OVERHEAD, block.span.clone())?;
        let (templates, repeated) = match &block.source {
            Source::Faulty => return ControlFlow::Continue(()),
            Source::Periods(every) => {
                let periods = filled(&every.0, outer)
                    .and_then(|words| Periods::new(&words, self.expansion.date));
                (
                    &every.0,
                    periods.map(|it| self.repeat(file, block, Of::Periods(it), it.count(), outer)),
                )
            }
            Source::Table(query) => {
                let repeated = filled(&query.words, outer).and_then(|words| {
                    let path = file
                        .beside(&words[0].text)
                        .map_err(|cause| words[0].fault(cause))?;
                    let rows: Rc<Rows> = self.expansion.tables.rows(query, path)?;
                    let kept = rows.with(words[1..].iter().map(|it| &*it.text));
                    // A value from an outer block's row may well have no match.
                    if kept.is_empty()
                        && !rows.is_empty()
                        && words[1..].iter().all(|it| it.origin == Origin::Typed)
                    {
                        let doubt = format!("this block keeps no row of {}", rows.path.display());
                        self.expansion
                            .doubts
                            .push(Fault::new(block.span.clone(), doubt));
                    }
                    Ok(self.repeat(
                        file,
                        block,
                        Of::Table(query, &rows, kept),
                        kept.len(),
                        outer,
                    ))
                });
                (&query.words, repeated)
            }
        };
        repeated.unwrap_or_else(|fault| self.refuse(with_cells(fault, templates, outer)))
    }

    fn repeat(
        &mut self,
        file: &File,
        block: &Block,
        of: Of,
        count: usize,
        outer: Option<&Turn>,
    ) -> ControlFlow<()> {
        self.spend(count.saturating_mul(OVERHEAD), block.span.clone())?;
        self.descend(block.span.clone())?;
        let depth = outer.map_or(0, |it| it.depth + 1);
        for index in 0..count {
            self.items(
                file,
                &block.body,
                Some(&Turn {
                    block,
                    index,
                    of,
                    outer,
                    depth,
                }),
            )?;
        }
        self.depth -= 1;
        ControlFlow::Continue(())
    }

    fn descend(&mut self, span: Range<usize>) -> ControlFlow<()> {
        self.depth += 1;
        self.stop_if(self.depth > limits::DEPTH, || too_deep(span))
    }

    /// Counts bytes toward the limit on size. The check has counted no fewer than any other pass.
    fn spend(&mut self, bytes: usize, span: Range<usize>) -> ControlFlow<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.stop_if(self.bytes > limits::FILE_BYTES, || {
            let limit = limits::FILE_BYTES >> 20;
            Fault::new(
                span,
                format!("the scenario expands to more than the limit of {limit} MiB"),
            )
        })
    }

    fn count(&mut self, keyword: &Word) -> ControlFlow<()> {
        let is_among = |keywords: &[&str]| keywords.iter().any(|it| keyword.is(it));
        let Some(which) = COUNTED.iter().position(|it| is_among(it.0)) else {
            return ControlFlow::Continue(());
        };
        self.counts[which] += 1;
        let (_, noun, limit) = COUNTED[which];
        self.stop_if(self.counts[which] > limit, || {
            keyword.fault(format!("too many {noun}s: the limit is {limit}"))
        })
    }

    fn stop_if(&mut self, must: bool, fault: impl FnOnce() -> Fault) -> ControlFlow<()> {
        if must {
            self.refuse(fault())?;
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    /// For a fault of this layer.
    fn refuse(&mut self, fault: Fault) -> ControlFlow<()> {
        match self.pass {
            Pass::Epochs => ControlFlow::Continue(()),
            Pass::Check | Pass::Statements => self.note(fault),
        }
    }

    fn note(&mut self, fault: Fault) -> ControlFlow<()> {
        self.faults.push(fault);
        match self.faults.is_full() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

impl Turn<'_> {
    /// This one, and those of the blocks around it.
    fn outward(&self) -> impl Iterator<Item = &Turn<'_>> {
        std::iter::successors(Some(self), |it| it.outer)
    }

    fn at(&self, depth: usize) -> &Turn<'_> {
        let found = self.outward().find(|it| it.depth == depth);
        found.expect("a placeholder names a block around it")
    }

    fn text(&self, value: Value) -> (Cow<'_, str>, Origin) {
        match (value, self.of) {
            (Value::Cell(column), Of::Table(_, rows, kept)) => {
                let origin = Origin::Cell {
                    allows_decimal_comma: rows.allows_decimal_comma,
                };
                (rows.cell(kept[self.index] as usize, column).into(), origin)
            }
            (Value::Start, Of::Periods(it)) => {
                (it.edges(self.index)[0].to_string().into(), Origin::Period)
            }
            (Value::End, Of::Periods(it)) => {
                (it.edges(self.index)[1].to_string().into(), Origin::Period)
            }
            _ => ((self.index + 1).to_string().into(), Origin::Period),
        }
    }

    /// Where a value comes from, in words.
    fn place(&self, value: Value) -> String {
        let Of::Table(query, rows, kept) = self.of else {
            return format!("period {} of {}", self.index + 1, shown(&self.block.name));
        };
        let mut place = format!(
            "{}, row {}",
            rows.path.display(),
            rows.number(kept[self.index] as usize)
        );
        if let Value::Cell(column) = value {
            write!(place, ", column {}", shown(&query.columns[column].0))
                .expect("a string takes any text");
        }
        place
    }
}

fn filled<'t>(templates: &'t [Template], turn: Option<&'t Turn>) -> Result<Filled<'t>, Fault> {
    templates.iter().map(|it| fill(it, turn)).collect()
}

fn fill<'t>(template: &'t Template, turn: Option<&'t Turn>) -> Result<Word<'t>, Fault> {
    let (mut text, mut origin) = (Cow::Borrowed(""), Origin::Typed);
    for piece in &template.pieces {
        let part = match *piece {
            Piece::Text(ref part) => Cow::Borrowed(&**part),
            Piece::Placeholder { depth, value } => {
                let turn = turn.expect("only a block has placeholders").at(depth);
                let part;
                (part, origin) = turn.text(value);
                if part.is_empty() {
                    return Err(Fault {
                        place: Some(turn.place(value)),
                        ..template.fault("the cell is empty")
                    });
                }
                part
            }
        };
        match text.is_empty() {
            true => text = part,
            false => text.to_mut().push_str(&part),
        }
        if text.len() > limits::LINE_BYTES {
            return Err(template.fault(format!(
                "the word is longer than the limit of {} bytes",
                limits::LINE_BYTES
            )));
        }
    }
    Ok(Word {
        text,
        quoted: template.quoted,
        origin,
        span: template.span.clone(),
    })
}

/// Says which cells made the word that is at fault or, if none did, which row was being read.
fn with_cells(mut fault: Fault, templates: &[Template], turn: Option<&Turn>) -> Fault {
    if let (None, Some(turn)) = (&fault.place, turn) {
        let own = templates
            .iter()
            .filter(|it| it.span == fault.span)
            .flat_map(Template::placeholders);
        let mut places = Vec::from_iter(own.map(|(depth, value)| turn.at(depth).place(value)));
        places.dedup();
        fault.place = Some(if places.is_empty() {
            turn.place(Value::Count)
        } else {
            places.join("; ")
        });
    }
    fault
}
