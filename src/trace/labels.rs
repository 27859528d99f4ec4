//! Each label's text, stored once, and which kinds of record the filters keep for it.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Kind;
use crate::snapshot;

/// A label of one trace. Labels are numbered in the order of first use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Label(u32);

impl Label {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    fn at(index: usize) -> Self {
        Self(u32::try_from(index).expect("memory runs out before 2^32 labels"))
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
    /// The label that was asked for after this one, last time.
    successor: Label,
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
    usages: IndexMap<Arc<str>, Usage>,
    filters: Vec<Filter>,
    latest: Label,
}

impl Labels {
    /// Hosts observe the same labels in the same order at every step, so guessing that this
    /// label follows the one it followed last time nearly always saves hashing it.
    #[inline]
    pub(super) fn intern(&mut self, text: &str) -> Label {
        let guess = self.usages.get_index(self.latest.index());
        self.latest = match guess.map(|(_, usage)| usage.successor) {
            Some(guess) if self.text(guess) == text => guess,
            _ => self.look_up_or_add(text),
        };
        self.latest
    }

    fn look_up_or_add(&mut self, text: &str) -> Label {
        let label = self.find(text).unwrap_or_else(|| {
            let filters = self.filters.iter();
            let usage = Usage {
                kept: filters.fold(Kinds::MAX, |kept, filter| filter.apply(text, kept)),
                successor: Label::default(),
            };
            Label::at(self.usages.insert_full(text.into(), usage).0)
        });
        self.usages[self.latest.index()].successor = label;
        label
    }

    /// The label with this index, if there is one.
    pub(super) fn at(&self, index: usize) -> Option<Label> {
        (index < self.usages.len()).then(|| Label::at(index))
    }

    pub(super) fn find(&self, text: &str) -> Option<Label> {
        self.usages.get_index_of(text).map(Label::at)
    }

    #[inline]
    pub(super) fn text(&self, label: Label) -> &str {
        self.get(label.index())
            .expect("a label belongs to its trace")
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<&str> {
        self.usages.get_index(index).map(|(text, _)| &**text)
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.usages.keys().map(|text| &**text)
    }

    #[inline]
    pub(super) fn keeps(&self, label: Label, kind: Kind) -> bool {
        self.usages[label.index()].kept & bit(kind) != 0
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

    pub(super) fn restore(stored: snapshot::Labels) -> Self {
        let successor = Label::default();
        let texts = stored.texts.into_iter();
        let filters = (stored.filters.into_iter()).map(|(kinds, pattern, keep)| Filter {
            kinds,
            pattern: pattern.into(),
            keep,
        });
        Self {
            usages: (texts.map(|(text, kept)| (text.into(), Usage { kept, successor }))).collect(),
            filters: filters.collect(),
            latest: Label::default(),
        }
    }
}
