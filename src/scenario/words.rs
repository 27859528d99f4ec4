//! The words of one line of scenario text: quoting, keywords and numbers, in both directions.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;

use smallvec::SmallVec;

use super::date::{Date, month_named};
use super::error::{BuildError, Fault, likely, shown, suggestion};
use super::time::{self, Instant};
use super::{Decimal, DecimalError, Rate, limits};
use crate::spreadsheet::grouping_hint;

/// What word processors put in place of an opening `"`.
const CURLY_QUOTES: [char; 2] = ['\u{201c}', '\u{201e}'];

const JOIN_UNIT: &str = "; a unit is joined to its number, as in `5min`";
const JOIN_RATE: &str = "; a unit is joined to its number, as in `-420/h`";

/// A byte-order mark counts as white space, since joining files leaves them in the middle.
fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// Keywords may be in any case, but seldom are.
pub(super) fn is_keyword(text: &str, keyword: &str) -> bool {
    text == keyword || text.eq_ignore_ascii_case(keyword)
}

pub(super) fn ends_word(character: char) -> bool {
    is_space(character) || character == '#'
}

/// Where a word's text, or the last part of it that was put in, comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Typed,
    Cell {
        allows_decimal_comma: bool,
    },
    /// A count, or the edge of a period.
    Period,
}

#[derive(Clone)]
pub(super) struct Word<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) quoted: bool,
    pub(super) origin: Origin,
    /// Its bytes in the whole text.
    pub(super) span: Range<usize>,
}

impl Word<'_> {
    pub(super) fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(self.span.clone(), message)
    }

    pub(super) fn is(&self, keyword: &str) -> bool {
        is_keyword(&self.text, keyword)
    }

    /// Which of the keywords this is, in any case.
    pub(super) fn among(&self, keywords: &[&str]) -> Result<usize, Fault> {
        keywords
            .iter()
            .position(|keyword| self.is(keyword))
            .ok_or_else(|| {
                let hint = self.hint() + &suggestion(likely(&self.text, keywords.iter().copied()));
                self.fault(format!(
                    "expected {}, found {}{hint}",
                    alternatives(keywords),
                    shown(&self.text)
                ))
            })
    }

    /// The same for the name of a field, which no table may choose.
    fn field_among(&self, names: &[&str]) -> Result<usize, Fault> {
        match self.origin {
            Origin::Typed => self.among(names),
            _ => Err(self.fault(format!(
                "expected {}; a placeholder can be a value, but not a field's name",
                alternatives(names)
            ))),
        }
    }

    /// What to add to a message about a word that may have been cut off from the one before.
    fn hint(&self) -> String {
        match self.origin {
            Origin::Typed if time::is_unit(&self.text) => JOIN_UNIT.into(),
            Origin::Typed if self.text.starts_with('/') => JOIN_RATE.into(),
            Origin::Typed if month_named(&self.text).is_some() => {
                "; a date with a space in it needs quotes".into()
            }
            Origin::Cell { .. } => grouping_hint(&self.text),
            Origin::Typed | Origin::Period => String::new(),
        }
    }

    /// Its text, with a point for the decimal comma that its table may have.
    pub(super) fn numeric_text(&self) -> Cow<'_, str> {
        match self.origin {
            Origin::Cell {
                allows_decimal_comma: true,
            } if self.text.contains(',') => self.text.replacen(',', ".", 1).into(),
            _ => Cow::Borrowed(&self.text),
        }
    }

    #[inline]
    fn read<T, E: fmt::Display>(
        &self,
        field: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T, Fault> {
        let fault = |cause: E| {
            self.fault(format!(
                "{field} {} {cause}{}",
                shown(&self.text),
                self.hint()
            ))
        };
        parse(&self.numeric_text()).map_err(fault)
    }

    pub(super) fn number(&self, field: &str) -> Result<Decimal, Fault> {
        self.read(field, str::parse::<Decimal>)
    }

    pub(super) fn duration(&self, field: &str) -> Result<Decimal, Fault> {
        self.read(field, time::duration)
    }

    pub(super) fn rate(&self, field: &str) -> Result<Rate, Fault> {
        self.read(field, Rate::parse)
    }

    /// `epoch` is the date of the epoch, if it has one.
    pub(super) fn instant(&self, field: &str, epoch: Option<Date>) -> Result<Instant, Fault> {
        let mut instant = self.read(field, |text| time::instant(text, epoch))?;
        // Only a date can begin a period before the epoch.
        instant.is_date |= self.origin == Origin::Period && instant.seconds.is_negative();
        Ok(instant)
    }

    pub(super) fn date(&self, field: &str) -> Result<Date, Fault> {
        self.read(field, Date::parse)
    }

    /// `None` if it is infinity.
    pub(super) fn finite(&self) -> Option<&Self> {
        let spellings = ["inf", "+inf", "infinity", "+infinity"];
        (!spellings.iter().any(|spelling| self.is(spelling))).then_some(self)
    }

    pub(super) fn is_minus_infinity(&self) -> bool {
        self.is("-inf") || self.is("-infinity")
    }
}

fn alternatives(keywords: &[&str]) -> String {
    format!("`{}`", keywords.join("` or `"))
}

/// What is left of a line, and where the fields already taken from it were.
#[derive(Clone)]
pub(super) struct Words<'a> {
    rest: &'a str,
    /// In place of `rest`, for a line that has been split into words already.
    given: &'a [Word<'a>],
    offset: usize,
    taken: SmallVec<[(&'static str, Range<usize>); 8]>,
    start: usize,
}

impl<'a> Words<'a> {
    /// The words of `line`, which begins `offset` bytes into the whole text.
    pub(super) fn new(offset: usize, line: &'a str) -> Self {
        let rest = line.trim_start_matches(is_space);
        let start = offset + line.len() - rest.len();
        Self {
            rest,
            given: &[],
            offset: start,
            taken: SmallVec::new(),
            start,
        }
    }

    /// There must be at least one.
    pub(super) fn of(given: &'a [Word<'a>]) -> Self {
        Self {
            given,
            ..Self::new(given[0].span.start, "")
        }
    }

    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    /// The first word, unless the line is blank.
    pub(super) fn statement(&mut self) -> Result<Option<Word<'a>>, Fault> {
        if self.rest.len() > limits::LINE_BYTES {
            let message = format!(
                "the line is longer than the limit of {} bytes",
                limits::LINE_BYTES
            );
            return Err(Fault::new(self.span(), message));
        }
        self.next()
    }

    /// The bytes from the first word to the last one taken.
    pub(super) fn span(&self) -> Range<usize> {
        self.start..self.offset
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Result<Option<Word<'a>>, Fault> {
        // Most words are ASCII, between single spaces.
        let rest = self.rest.strip_prefix(' ').unwrap_or(self.rest);
        let length = rest
            .bytes()
            .take_while(|it| (b'$'..=b'~').contains(it))
            .count();
        match rest.as_bytes().get(length) {
            None if length == 0 => Ok(self.next_given()),
            None | Some(b' ') if length > 0 => Ok(Some(self.take(rest, length, None))),
            _ => self.next_of_any_kind(),
        }
    }

    #[inline]
    fn next_given(&mut self) -> Option<Word<'a>> {
        let word = self.given.split_off_first()?;
        self.offset = word.span.end;
        Some(Word {
            text: Cow::Borrowed(&word.text),
            span: word.span.clone(),
            ..*word
        })
    }

    fn next_of_any_kind(&mut self) -> Result<Option<Word<'a>>, Fault> {
        let rest = self.rest.trim_start_matches(is_space);
        if rest.is_empty() || rest.starts_with('#') {
            return Ok(None);
        }
        if rest.starts_with('"') {
            let (text, length) = unquote(rest, self.offset + self.rest.len() - rest.len())?;
            return Ok(Some(self.take(rest, length, Some(text))));
        }
        let word = self.take(rest, rest.find(ends_word).unwrap_or(rest.len()), None);
        if rest.starts_with(CURLY_QUOTES) {
            return Err(word.fault("these are curly quotes: write plain ones (\")"));
        }
        Ok(Some(word))
    }

    /// Moves past the word in the first `length` bytes of `rest`, which is a tail of the line.
    #[inline(always)]
    fn take(&mut self, rest: &'a str, length: usize, unquoted: Option<String>) -> Word<'a> {
        let start = self.offset + self.rest.len() - rest.len();
        let (spelled, rest) = rest.split_at(length);
        (self.rest, self.offset) = (rest, start + length);
        Word {
            quoted: unquoted.is_some(),
            origin: Origin::Typed,
            text: unquoted.map_or(Cow::Borrowed(spelled), Cow::Owned),
            span: start..self.offset,
        }
    }

    /// The next word, which is the value of `field`.
    #[inline(always)]
    pub(super) fn word(&mut self, field: &'static str) -> Result<Word<'a>, Fault> {
        let word = self
            .next()?
            .ok_or_else(|| self.missing(&format!("the {field}")))?;
        self.taken.push((field, word.span.clone()));
        Ok(word)
    }

    pub(super) fn number(&mut self, field: &'static str) -> Result<Decimal, Fault> {
        self.word(field)?.number(field)
    }

    /// Which of the keywords comes next.
    pub(super) fn keyword(&mut self, keywords: &[&str]) -> Result<usize, Fault> {
        self.next()?
            .ok_or_else(|| self.missing(&alternatives(keywords)))?
            .among(keywords)
    }

    /// Passes the name of a field that has to come next.
    pub(super) fn field(&mut self, name: &str) -> Result<(), Fault> {
        let word = self
            .next()?
            .ok_or_else(|| self.missing(&alternatives(&[name])))?;
        word.field_among(&[name]).map(drop)
    }

    /// The rest of the line, as keys each followed by its value, in any order.
    pub(super) fn keyed<const N: usize>(
        &mut self,
        keys: [&'static str; N],
    ) -> Result<[Option<Word<'a>>; N], Fault> {
        let mut values = [const { None }; N];
        while let Some(key) = self.next()? {
            let which = key.field_among(&keys)?;
            let mut value = self.word(keys[which]);
            if let Err(fault) = &mut value
                && time::is_unit(&key.text)
            {
                fault.message += JOIN_UNIT;
            }
            if values[which].replace(value?).is_some() {
                return Err(key.fault(format!("`{}` is given twice", keys[which])));
            }
        }
        Ok(values)
    }

    /// The same, where every value is a number that `read` gives.
    pub(super) fn keyed_as<const N: usize>(
        &mut self,
        keys: [&'static str; N],
        read: impl Fn(&Word<'a>, &str) -> Result<Decimal, Fault>,
    ) -> Result<[Option<Decimal>; N], Fault> {
        let mut numbers = [None; N];
        for (which, word) in self.keyed(keys)?.into_iter().enumerate() {
            numbers[which] = word.map(|word| read(&word, keys[which])).transpose()?;
        }
        Ok(numbers)
    }

    /// The rest of the line before any comment or, if that is one quoted word, its text.
    pub(super) fn phrase(&mut self) -> Cow<'a, str> {
        let mut ahead = self.clone();
        if let (Ok(Some(word)), Ok(None)) = (ahead.next(), ahead.next()) {
            *self = ahead;
            return word.text;
        }
        if !self.given.is_empty() {
            let words = std::iter::from_fn(|| self.next_given().map(|word| word.text));
            return Vec::from_iter(words).join(" ").into();
        }
        let (phrase, _) = self.rest.split_once('#').unwrap_or((self.rest, ""));
        (self.rest, self.offset) = ("", self.offset + phrase.len());
        Cow::Borrowed(phrase.trim_matches(is_space))
    }

    pub(super) fn end(&mut self) -> Result<(), Fault> {
        match self.next()? {
            Some(word) => Err(word.fault(format!(
                "expected the end of the line, found {}{}",
                shown(&word.text),
                word.hint()
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn missing(&self, what: &str) -> Fault {
        Fault::new(self.offset..self.offset, format!("{what} is missing"))
    }

    /// Points a builder's refusal at the field that it is about.
    pub(super) fn blame<T>(&self, result: Result<T, BuildError>) -> Result<T, Fault> {
        result.map_err(|error| {
            let field = self.taken.iter().find(|(field, _)| *field == error.field);
            Fault::new(
                field.map_or(self.span(), |(_, span)| span.clone()),
                error.message,
            )
        })
    }
}

/// The text and the length of the quoted word that begins `rest`, at byte `start` of the text.
fn unquote(rest: &str, start: usize) -> Result<(String, usize), Fault> {
    let mut text = String::new();
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        let fault = |message| Err(Fault::new(start + at..start + at + 1, message));
        match character {
            '"' if rest[at + 1..].chars().next().is_none_or(ends_word) => {
                return Ok((text, at + 1));
            }
            '"' => {
                return fault(
                    "a space must follow a closing quote; within quotes, write \\\" for a quote",
                );
            }
            '\\' => match characters.next() {
                Some((_, escaped @ ('"' | '\\'))) => text.push(escaped),
                _ => return fault("within quotes, write \\\\ for a backslash"),
            },
            _ => text.push(character),
        }
    }
    Err(Fault::new(
        start..start + rest.len(),
        "this quote is never closed",
    ))
}

/// Displays text so that it reads back unchanged.
pub(super) struct Spelled<'a> {
    text: &'a str,
    bare: bool,
}

impl<'a> Spelled<'a> {
    /// As one word.
    pub(super) fn word(text: &'a str) -> Self {
        Self::quoted_if(text, text.contains(ends_word))
    }

    /// As one word that is not taken for a number.
    pub(super) fn text(text: &'a str) -> Self {
        let numeric = text.parse::<Decimal>() != Err(DecimalError::Malformed);
        Self::quoted_if(text, numeric || text.contains(ends_word))
    }

    /// As the rest of a line.
    pub(super) fn phrase(text: &'a str) -> Self {
        Self::quoted_if(
            text,
            text.contains('#') || text.trim_matches(is_space) != text,
        )
    }

    fn quoted_if(text: &'a str, needed: bool) -> Self {
        let bare =
            !(needed || text.is_empty() || text.starts_with('"') || text.starts_with(CURLY_QUOTES));
        Self { text, bare }
    }
}

impl fmt::Display for Spelled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.bare {
            return f.write_str(self.text);
        }
        f.write_char('"')?;
        for character in self.text.chars() {
            if matches!(character, '"' | '\\') {
                f.write_char('\\')?;
            }
            f.write_char(character)?;
        }
        f.write_char('"')
    }
}
