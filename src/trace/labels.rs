//! Each label, stored once, and which kinds of record the filters keep for it.
//!
//! A label is stored as its text, or as a move in the journal, never as both. Its id, which is what
//! a host sees, counts labels of both sorts in the order of first use.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    sync::Arc,
};

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::{
    Change, Kind,
    change::{MoveText, is_ambiguous},
    journal::Journal,
};
use crate::{scenario::Decimal, snapshot};

/// A label of one trace: the index of a text, or `MOVE` plus the number of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Label(u32);

const MOVE: u32 = 1 << 31;

/// Where a label is stored.
pub(super) enum Storage {
    Text(usize),
    Move(usize),
}

/// The label of an array's element. Like ids, elements count from 1.
pub(super) fn element(array: &str, place: usize) -> String {
    format!("{array}[{}]", place + 1)
}

impl Label {
    #[inline]
    pub(super) fn number(self) -> u32 {
        self.0
    }

    pub(super) fn with_number(number: u32) -> Self {
        Self(number)
    }

    #[inline]
    pub(super) fn storage(self) -> Storage {
        match self.0.checked_sub(MOVE) {
            None => Storage::Text(self.0 as usize),
            Some(number) => Storage::Move(number as usize),
        }
    }

    fn of_text(index: usize) -> Self {
        assert!(index < MOVE as usize, "memory runs out before 2^31 texts");
        Self(index as u32)
    }

    fn of_move(number: usize) -> Self {
        Self(MOVE + number as u32)
    }
}

/// A set of kinds, one bit each.
type Kinds = u8;

fn bit(kind: Kind) -> Kinds {
    1 << kind as u8
}

#[derive(Clone, Debug)]
struct Usage {
    kept: Kinds,
    has_nul: bool,
    /// The index of the text that was asked for after this one, last time.
    successor: u32,
}

#[derive(Clone, Debug)]
struct Filter {
    kinds: Kinds,
    pattern: String,
    keep: bool,
}

impl Filter {
    fn apply(&self, text: &str, kept: Kinds) -> Kinds {
        let matches = match self.pattern.strip_suffix('*') {
            Some(beginning) => text.starts_with(beginning),
            None => text == self.pattern,
        };
        match (matches, self.keep) {
            (false, _) => kept,
            (true, true) => kept | self.kinds,
            (true, false) => kept & !self.kinds,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Labels {
    usages: IndexMap<Arc<str>, Usage, RandomState>,
    /// A cache: the labels of the elements of each array that has been observed.
    arrays: HashMap<Box<str>, Arc<Vec<Label>>, RandomState>,
    filters: Vec<Filter>,
    /// The index of the text that was asked for last.
    latest: u32,
    /// For each text, the id of its label.
    ids: Vec<u32>,
    /// The `why` of each text that reads as a move. A move for any other cause equals no text.
    causes_in_texts: HashSet<Arc<str>>,
    journal: Journal,
    /// How many of the journal's moves have an id: all, except while a repair is being recorded.
    moves: usize,
}

impl Labels {
    #[inline]
    pub(super) fn intern(&mut self, text: &str) -> Label {
        (self.expected(|guess| guess == text)).unwrap_or_else(|| self.look_up_or_add(text))
    }

    /// Hosts observe the same labels in the same order at every step, so guessing that this
    /// label follows the one it followed last time nearly always saves hashing it. `is_it` is shown
    /// the guess, which has no NUL.
    #[inline(always)]
    pub(super) fn expected(&mut self, is_it: impl FnOnce(&str) -> bool) -> Option<Label> {
        let guess = self.usages.get_index(self.latest as usize)?.1.successor;
        let (text, usage) = self.usages.get_index(guess as usize)?;
        if usage.has_nul || !is_it(text) {
            return None;
        }
        self.latest = guess;
        Some(Label(guess))
    }

    /// The labels of at least so many elements of an array.
    pub(super) fn of_array(&mut self, name: &str, len: usize) -> Arc<Vec<Label>> {
        if let Some(labels) = self.arrays.get(name).filter(|it| it.len() >= len) {
            return Arc::clone(labels);
        }
        let mut labels = self.arrays.remove(name).unwrap_or_default();
        let missing = (labels.len()..len).map(|place| self.intern(&element(name, place)));
        Arc::make_mut(&mut labels).extend(missing);
        self.arrays.insert(name.into(), Arc::clone(&labels));
        labels
    }

    fn look_up_or_add(&mut self, text: &str) -> Label {
        let label = self.find(text).unwrap_or_else(|| {
            let id = self.len() as u32;
            self.add_text(text, id, self.kept(text))
        });
        if let Storage::Text(_) = label.storage() {
            self.usages[self.latest as usize].successor = label.0;
            self.latest = label.0;
        }
        label
    }

    /// A text that is there already keeps its label.
    fn add_text(&mut self, text: &str, id: u32, kept: Kinds) -> Label {
        let usage = Usage {
            kept,
            has_nul: text.contains('\0'),
            successor: 0,
        };
        let (index, earlier) = self.usages.insert_full(text.into(), usage);
        if earlier.is_none() {
            self.ids.push(id);
        }
        (self.causes_in_texts).extend(MoveText::parse(text).map(|parts| parts.why.into()));
        Label::of_text(index)
    }

    pub(super) fn find(&self, text: &str) -> Option<Label> {
        match self.usages.get_index_of(text) {
            Some(index) => Some(Label::of_text(index)),
            None if self.moves == 0 => None,
            None => (self.journal.find(&MoveText::parse(text)?)).map(Label::of_move),
        }
    }

    /// Offers a repair's changes to the journal, and says for each whether it was taken. Each that
    /// was must then get its label from `next_move`, in order.
    pub(super) fn add_moves(
        &mut self,
        clock: (f64, Decimal),
        why: &str,
        changes: &[Change],
    ) -> Vec<bool> {
        if is_ambiguous(why, changes) {
            return vec![false; changes.len()];
        }
        let may_be_text = self.causes_in_texts.contains(why);
        let is_text = |it: &MoveText| may_be_text && self.usages.contains_key(&*it.to_string());
        self.journal.append(clock, why, changes, is_text)
    }

    pub(super) fn next_move(&mut self) -> Label {
        self.moves += 1;
        Label::of_move(self.moves - 1)
    }

    pub(super) fn journal(&self) -> &Journal {
        &self.journal
    }

    pub(super) fn len(&self) -> usize {
        self.usages.len() + self.moves
    }

    /// The label with this id, from 0, if there is one.
    pub(super) fn with_id(&self, id: usize) -> Option<Label> {
        (id < self.len()).then(|| match self.moves {
            0 => Label::of_text(id),
            _ => match self.ids.binary_search(&(id as u32)) {
                Ok(index) => Label::of_text(index),
                Err(texts_before) => Label::of_move(id - texts_before),
            },
        })
    }

    pub(super) fn id(&self, label: Label) -> usize {
        match label.storage() {
            // Reading a stream back may add texts, which come after all these.
            Storage::Text(index) => {
                (self.ids.get(index)).map_or(index + self.moves, |&id| id as usize)
            }
            Storage::Move(number) => number + self.texts_before(number),
        }
    }

    /// How many texts came before a move, by bisection.
    fn texts_before(&self, number: usize) -> usize {
        let (mut low, mut high) = (0, self.ids.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.moves_before(middle) <= number {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        low
    }

    fn moves_before(&self, text: usize) -> usize {
        self.ids[text] as usize - text
    }

    /// Makes the text of a move without keeping it.
    #[inline]
    pub(super) fn text(&self, label: Label) -> Cow<'_, str> {
        match label.storage() {
            Storage::Text(index) => self.stored_text(index).into(),
            Storage::Move(number) => self.journal.text(number).to_string().into(),
        }
    }

    /// Keeps the text of a move from now on, for callers that have to lend it out.
    #[inline]
    pub(super) fn cached_text(&self, label: Label) -> &str {
        match label.storage() {
            Storage::Text(index) => self.stored_text(index),
            Storage::Move(number) => self.journal.cached_text(number),
        }
    }

    #[inline]
    fn stored_text(&self, index: usize) -> &str {
        let stored = self.usages.get_index(index);
        stored.expect("a label belongs to its trace").0
    }

    #[inline(always)]
    pub(super) fn keeps(&self, label: Label, kind: Kind) -> bool {
        let kept = match label.storage() {
            Storage::Text(index) => self.usages[index].kept,
            Storage::Move(_) => self.kept_for_move(label),
        };
        kept & bit(kind) != 0
    }

    #[cold]
    fn kept_for_move(&self, label: Label) -> Kinds {
        match self.filters.is_empty() {
            true => Kinds::MAX,
            false => self.kept(&self.text(label)),
        }
    }

    pub(super) fn keeps_text(&self, text: &str, kind: Kind) -> bool {
        self.kept(text) & bit(kind) != 0
    }

    fn kept(&self, text: &str) -> Kinds {
        (self.filters.iter()).fold(Kinds::MAX, |kept, filter| filter.apply(text, kept))
    }

    pub(super) fn filter(&mut self, kind: Option<Kind>, pattern: &str, keep: bool) {
        let filter = Filter {
            kinds: kind.map_or(Kinds::MAX, bit),
            pattern: pattern.to_owned(),
            keep,
        };
        for (text, usage) in &mut self.usages {
            usage.kept = filter.apply(text, usage.kept);
        }
        // A host may toggle one filter at every step.
        self.filters
            .retain(|old| old.kinds != filter.kinds || old.pattern != filter.pattern);
        self.filters.push(filter);
    }

    pub(super) fn snapshot(&self) -> snapshot::Labels<'_> {
        let (texts, filters) = (self.usages.iter(), self.filters.iter());
        snapshot::Labels {
            texts: (texts.map(|(text, usage)| ((&**text).into(), usage.kept))).collect(),
            filters: (filters.map(|it| (it.kinds, (&it.pattern).into(), it.keep))).collect(),
        }
    }

    /// For each text, how many moves came before it.
    pub(super) fn moves_before_texts(&self) -> Vec<u32> {
        let counts = (0..self.ids.len()).map(|text| self.moves_before(text) as u32);
        counts.collect()
    }

    pub(super) fn restore(
        stored: snapshot::Labels,
        journal: Journal,
        moves_before_texts: &[u32],
    ) -> Option<Self> {
        let moves = journal.len();
        let is_sound = moves_before_texts.len() == stored.texts.len()
            && moves_before_texts.is_sorted()
            && moves_before_texts.iter().all(|&it| it as usize <= moves);
        is_sound.then_some(())?;
        let filters = (stored.filters.into_iter()).map(|(kinds, pattern, keep)| Filter {
            kinds,
            pattern: pattern.into(),
            keep,
        });
        let mut labels = Self {
            filters: filters.collect(),
            journal,
            moves,
            ..Self::default()
        };
        for ((text, kept), moves_before) in stored.texts.iter().zip(moves_before_texts) {
            labels.add_text(text, labels.usages.len() as u32 + moves_before, *kept);
        }
        Some(labels)
    }
}
