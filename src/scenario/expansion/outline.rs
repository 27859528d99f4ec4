//! The outline of one file: its runs of ordinary lines, its includes, and its nested blocks.

use std::ops::Range;

use super::periods::Every;
use super::rows::Query;
use super::template::Template;
use crate::scenario::error::{Fault, shown};
use crate::scenario::limits;
use crate::scenario::source::lines;
use crate::scenario::words::{Word, Words};

/// The statements that the reader never sees.
pub(in crate::scenario) const KEYWORDS: [&str; 3] = ["each", "end", "include"];

pub(super) enum Item {
    /// Lines outside all blocks, by their bytes in the file.
    Lines(Range<usize>),
    /// A line of a block, or any `epoch` statement.
    Statement {
        words: Vec<Template>,
        is_epoch: bool,
    },
    Include(Template),
    Block(Block),
}

pub(super) struct Block {
    pub name: String,
    /// That of its `each` line.
    pub span: Range<usize>,
    pub source: Source,
    pub body: Vec<Item>,
    /// Whether it has an `epoch` statement, or an include that might.
    pub may_set_epoch: bool,
}

pub(super) enum Source {
    Table(Query),
    Periods(Every),
    /// Its `each` line has an error. It still has to be matched with its `end`.
    Faulty,
}

#[derive(Default)]
pub(super) struct Outline {
    pub items: Vec<Item>,
    pub faults: Vec<Fault>,
    /// The blocks that have begun and not ended, the outermost first.
    open: Vec<Block>,
}

impl Outline {
    /// `base` is the number of the text's first byte.
    pub fn of(text: &str, base: usize) -> Self {
        let (mut outline, mut plain_from) = (Self::default(), 0);
        for (offset, line) in lines(text) {
            let mut words = Words::new(base + offset, line);
            if outline.open.is_empty() && !is_special(&words) {
                continue;
            }
            outline.add_lines(plain_from..offset);
            plain_from = offset + line.len();
            let added = outline.add(&mut words);
            outline.faults.extend(added.err());
            if outline.faults.len() > limits::ERRORS || outline.open.len() > limits::DEPTH {
                outline.faults.extend(
                    outline
                        .open
                        .get(limits::DEPTH)
                        .map(|it| too_deep(it.span.clone())),
                );
                return Self {
                    faults: outline.faults,
                    ..Self::default()
                };
            }
        }
        outline.add_lines(plain_from..text.len());
        let unclosed = outline
            .open
            .drain(..)
            .map(|it| Fault::new(it.span, "this block has no `end`"));
        outline.faults.extend(unclosed);
        outline
    }

    pub fn is_plain(&self) -> bool {
        (self.items.iter()).all(|it| matches!(it, Item::Lines(_) | Item::Statement { .. }))
    }

    fn add_lines(&mut self, bytes: Range<usize>) {
        if self.open.is_empty() && !bytes.is_empty() {
            self.items.push(Item::Lines(bytes));
        }
    }

    fn add(&mut self, words: &mut Words) -> Result<(), Fault> {
        let Some(keyword) = words.statement()? else {
            return Ok(());
        };
        let item = if keyword.is("each") {
            return self.begin_block(words);
        } else if keyword.is("end") {
            let block = self.open.pop();
            Item::Block(block.ok_or_else(|| keyword.fault("this `end` has no `each`"))?)
        } else if keyword.is("include") {
            Item::Include(Template::new(&words.word("file")?, &mut self.open)?)
        } else {
            self.statement(&keyword, words)?
        };
        if matches!(
            item,
            Item::Include(_) | Item::Statement { is_epoch: true, .. }
        ) {
            (self.open.iter_mut()).for_each(|block| block.may_set_epoch = true);
        }
        self.open
            .last_mut()
            .map_or(&mut self.items, |block| &mut block.body)
            .push(item);
        words.end()
    }

    fn statement(&mut self, keyword: &Word, rest: &mut Words) -> Result<Item, Fault> {
        let mut words = vec![Template::new(keyword, &mut self.open)?];
        if words[0].placeholders().next().is_some() {
            return Err(keyword.fault("a placeholder can be a value, but not a statement"));
        }
        while let Some(word) = rest.next()? {
            words.push(Template::new(&word, &mut self.open)?);
        }
        let is_epoch = keyword.is("epoch");
        Ok(Item::Statement { words, is_epoch })
    }

    fn begin_block(&mut self, words: &mut Words) -> Result<(), Fault> {
        let mut name = String::new();
        let source = words.word("block's name").and_then(|word| {
            name = word.text.to_string();
            self.source(&word, words)
        });
        let (source, result) = match source {
            Ok(source) => (source, Ok(())),
            Err(fault) => (Source::Faulty, Err(fault)),
        };
        self.open.push(Block {
            name,
            span: words.span(),
            source,
            body: Vec::new(),
            may_set_epoch: false,
        });
        result
    }

    fn source(&mut self, name: &Word, words: &mut Words) -> Result<Source, Fault> {
        if name.text.contains(['.', '{', '}']) {
            return Err(name.fault("a block's name cannot have a point or a brace"));
        }
        if self.open.iter().any(|block| block.name == name.text) {
            return Err(name.fault(format!("an outer block is named {} too", shown(&name.text))));
        }
        Ok(match words.keyword(&["in", "every"])? {
            0 => Source::Table(Query::read(words, &mut self.open)?),
            _ => Source::Periods(Every::read(words, &mut self.open)?),
        })
    }
}

pub(super) fn too_deep(span: Range<usize>) -> Fault {
    let message = format!(
        "blocks and includes are nested deeper than the limit of {}",
        limits::DEPTH
    );
    Fault::new(span, message)
}

/// Whether a line outside all blocks is for this layer, or is an `epoch` statement.
fn is_special(words: &Words) -> bool {
    words.rest().starts_with(['e', 'E', 'i', 'I', '"'])
        && matches!(words.clone().next(), Ok(Some(word)) if word.is("epoch") || KEYWORDS.iter().any(|it| word.is(it)))
}
