//! `each NAME every PERIOD from START to END [for LENGTH]`.

use super::outline::Block;
use super::template::Template;
use crate::scenario::Decimal;
use crate::scenario::date::Date;
use crate::scenario::error::Fault;
use crate::scenario::words::{Word, Words};

/// The period, the start, the end, and perhaps the length.
pub(super) struct Every(pub Vec<Template>);

impl Every {
    pub fn read(words: &mut Words, open: &mut [Block]) -> Result<Self, Fault> {
        let period = words.word("period")?;
        let [from, to, length] = words.keyed(["from", "to", "for"])?;
        let from = from.ok_or_else(|| words.missing("`from`"))?;
        let to = to.ok_or_else(|| words.missing("`to`"))?;
        let given = [period, from, to].into_iter().chain(length);
        given
            .map(|word| Template::new(&word, open))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// Times are exact: whole steps of 10 to the minus `places`.
#[derive(Clone, Copy)]
pub(super) struct Periods {
    places: i32,
    period: i128,
    start: i128,
    end: i128,
    length: i128,
}

impl Periods {
    /// From the words of an [`Every`], with any cells put in.
    pub fn new(words: &[Word], epoch: Option<Date>) -> Result<Self, Fault> {
        let positive = |word: &Word, field: &str| match word.duration(field)? {
            length if length > Decimal::ZERO => Ok(length),
            length => Err(word.fault(format!("{field} must be above zero, not {length}"))),
        };
        let period = positive(&words[0], "period")?;
        let (start, end) = (
            words[1].instant("start", epoch)?,
            words[2].instant("end", epoch)?,
        );
        let length = words
            .get(3)
            .map_or(Ok(period), |word| positive(word, "length"))?;
        if start.seconds.is_negative() && !start.is_date {
            return Err(
                words[1].fault(format!("start must be zero or more, not {}", start.seconds))
            );
        }
        if end.seconds < start.seconds {
            return Err(words[2].fault("the periods end before they start"));
        }
        let times = [period, start.seconds, end.seconds, length];
        let places = times.map(Decimal::places).into_iter().max().unwrap_or(0);
        if times.iter().any(|it| it.magnitude() + places > 36) {
            return Err(words[0].fault("these times need more than 36 digits between them"));
        }
        let [period, start, end, length] =
            times.map(|it| it.to_wide_grid(places).expect("36 digits fit"));
        Ok(Self {
            places,
            period,
            start,
            end,
            length,
        })
    }

    pub fn count(&self) -> usize {
        let count = (self.end - self.start + self.period - 1) / self.period;
        count.try_into().unwrap_or(usize::MAX)
    }

    /// The start and the end of one, counted from 0.
    pub fn edges(&self, index: usize) -> [Decimal; 2] {
        let start = self.start + self.period * index as i128;
        [start, self.end.min(start + self.length)]
            .map(|it| Decimal::from_wide_grid(it, self.places))
    }
}
