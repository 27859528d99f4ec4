//! A word of a block, with placeholders for counts, cells and the edges of periods.

use std::ops::Range;

use super::outline::{Block, Source};
use crate::scenario::error::{Fault, likely, shown, suggestion};
use crate::scenario::words::{Word, ends_word};

#[derive(Clone, Copy)]
pub(super) enum Value {
    Count,
    /// By its place among the columns that the block uses.
    Cell(usize),
    Start,
    End,
}

pub(super) enum Piece {
    Text(String),
    /// Of the block at this depth, the outermost being 0.
    Placeholder {
        depth: usize,
        value: Value,
    },
}

pub(super) struct Template {
    pub pieces: Vec<Piece>,
    pub quoted: bool,
    pub span: Range<usize>,
}

impl Template {
    /// Notes in the `open` blocks which columns it uses. Outside all blocks, braces are ordinary.
    pub fn new(word: &Word, open: &mut [Block]) -> Result<Self, Fault> {
        let (mut pieces, mut rest) = (Vec::new(), &*word.text);
        while let Some((before, after)) = rest.split_once('{').filter(|_| !open.is_empty()) {
            let (inside, after) = (after.split_once('}')).ok_or_else(|| {
                word.fault(
                    "this `{` is never closed; a placeholder with a space in it needs quotes",
                )
            })?;
            pieces.extend((!before.is_empty()).then(|| Piece::Text(before.into())));
            pieces.push(placeholder(word, inside, open)?);
            rest = after;
        }
        pieces.extend((!rest.is_empty()).then(|| Piece::Text(rest.into())));
        // Quotes that a heading needs do not make its cells text.
        let is_heading =
            matches!(pieces[..], [Piece::Placeholder { .. }]) && word.text.contains(ends_word);
        Ok(Self {
            pieces,
            quoted: word.quoted && !is_heading,
            span: word.span.clone(),
        })
    }

    pub fn placeholders(&self) -> impl Iterator<Item = (usize, Value)> {
        self.pieces.iter().filter_map(|piece| match *piece {
            Piece::Text(_) => None,
            Piece::Placeholder { depth, value } => Some((depth, value)),
        })
    }

    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.span.clone(), message)
    }
}

fn placeholder(word: &Word, inside: &str, open: &mut [Block]) -> Result<Piece, Fault> {
    let (name, field) = inside
        .split_once('.')
        .map_or((inside, None), |(name, field)| (name, Some(field.trim())));
    let depth = open
        .iter()
        .position(|block| block.name == name)
        .ok_or_else(|| {
            let hint = suggestion(likely(name, open.iter().map(|block| &*block.name)));
            word.fault(format!("no block here is named {}{hint}", shown(name)))
        })?;
    let value = match (field, &mut open[depth].source) {
        (None, _) => Value::Count,
        (Some(column), Source::Table(query)) => {
            Value::Cell(query.column(column, word.span.clone()))
        }
        (Some(edge), _) if edge.eq_ignore_ascii_case("start") => Value::Start,
        (Some(edge), _) if edge.eq_ignore_ascii_case("end") => Value::End,
        (Some(_), Source::Faulty) => Value::Count,
        (Some(other), Source::Periods(_)) => {
            return Err(word.fault(format!(
                "a period has a `start` and an `end`, but no {}",
                shown(other)
            )));
        }
    };
    Ok(Piece::Placeholder { depth, value })
}
