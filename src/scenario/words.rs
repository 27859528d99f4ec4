//! The words of one line of scenario text: quoting, keywords and numbers, in both directions.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;

use smallvec::SmallVec;

use super::error::{BuildError, Fault, likely, shown, suggestion};
use super::{Decimal, DecimalError};

/// What word processors put in place of an opening `"`.
const CURLY_QUOTES: [char; 2] = ['\u{201c}', '\u{201e}'];

/// A byte-order mark counts as white space, since joining files leaves them in the middle.
fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// Keywords may be in any case, but seldom are.
pub(super) fn is_keyword(text: &str, keyword: &str) -> bool {
    text == keyword || text.eq_ignore_ascii_case(keyword)
}

fn ends_word(character: char) -> bool {
    is_space(character) || character == '#'
}

#[derive(Clone)]
pub(super) struct Word<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) quoted: bool,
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
                let hint = suggestion(likely(&self.text, keywords.iter().copied()));
                self.fault(format!(
                    "expected {}, found {}{hint}",
                    alternatives(keywords),
                    shown(&self.text)
                ))
            })
    }

    pub(super) fn number(&self, field: &str) -> Result<Decimal, Fault> {
        self.text.parse().map_err(|cause: DecimalError| {
            self.fault(format!("{field} {} {cause}", shown(&self.text)))
        })
    }

    /// A number, or `None` for infinity.
    pub(super) fn bound(&self, field: &str) -> Result<Option<Decimal>, Fault> {
        if ["inf", "+inf", "infinity", "+infinity"]
            .iter()
            .any(|spelling| self.is(spelling))
        {
            return Ok(None);
        }
        self.number(field).map(Some)
    }
}

fn alternatives(keywords: &[&str]) -> String {
    format!("`{}`", keywords.join("` or `"))
}

/// What is left of a line, and where the fields already taken from it were.
#[derive(Clone)]
pub(super) struct Words<'a> {
    rest: &'a str,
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
            offset: start,
            taken: SmallVec::new(),
            start,
        }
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
            None if length == 0 => Ok(None),
            None | Some(b' ') if length > 0 => Ok(Some(self.take(rest, length, None))),
            _ => self.next_of_any_kind(),
        }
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

    pub(super) fn bound(&mut self, field: &'static str) -> Result<Option<Decimal>, Fault> {
        self.word(field)?.bound(field)
    }

    /// Which of the keywords comes next.
    pub(super) fn keyword(&mut self, keywords: &[&str]) -> Result<usize, Fault> {
        self.next()?
            .ok_or_else(|| self.missing(&alternatives(keywords)))?
            .among(keywords)
    }

    /// The rest of the line, as keys each followed by its value, in any order.
    pub(super) fn keyed<const N: usize>(
        &mut self,
        keys: [&'static str; N],
    ) -> Result<[Option<Word<'a>>; N], Fault> {
        let mut values = [const { None }; N];
        while let Some(key) = self.next()? {
            let which = key.among(&keys)?;
            if values[which].replace(self.word(keys[which])?).is_some() {
                return Err(key.fault(format!("`{}` is given twice", keys[which])));
            }
        }
        Ok(values)
    }

    /// The same, where every value is a finite number.
    pub(super) fn keyed_numbers<const N: usize>(
        &mut self,
        keys: [&'static str; N],
    ) -> Result<[Option<Decimal>; N], Fault> {
        let mut numbers = [None; N];
        for (which, word) in self.keyed(keys)?.into_iter().enumerate() {
            numbers[which] = word.map(|word| word.number(keys[which])).transpose()?;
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
        let (phrase, _) = self.rest.split_once('#').unwrap_or((self.rest, ""));
        (self.rest, self.offset) = ("", self.offset + phrase.len());
        Cow::Borrowed(phrase.trim_matches(is_space))
    }

    pub(super) fn end(&mut self) -> Result<(), Fault> {
        match self.next()? {
            Some(word) => Err(word.fault(format!(
                "expected the end of the line, found {}",
                shown(&word.text)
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
