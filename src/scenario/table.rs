//! Named things in the order they were added, found by id or by name in constant time.

use std::fmt;
use std::ops::{Deref, Index, IndexMut};
use std::sync::Arc;

use foldhash::HashMap;

/// Most tables hold a task's few options or attributes; up to this many need no hash map.
const SCAN_LIMIT: usize = 16;

/// A place in a table.
pub(crate) trait Id: Copy {
    fn at(index: usize) -> Self;
    fn place(self) -> usize;
}

/// What a table holds.
pub(crate) trait Named {
    type Id: Id;
    /// What messages call it.
    const NOUN: &'static str;
    fn key(&self) -> &Arc<str>;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $visibility:vis $id:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $id(pub(crate) u32);

        impl $id {
            /// Its place in the order of definition, from 0.
            $visibility fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Id for $id {
            fn at(index: usize) -> Self {
                Self(index as u32)
            }

            fn place(self) -> usize {
                self.index()
            }
        }
    )*};
}

ids! {
    /// A task of one scenario.
    pub TaskId;
    /// A resource of one scenario.
    pub ResourceId;
    /// A store of one scenario.
    pub StoreId;
    /// An option of one task.
    pub OptionId;
    /// An attribute of one task.
    pub(crate) AttributeId;
}

#[derive(Clone)]
pub(crate) struct Table<T> {
    items: Vec<T>,
    /// Boxed, to keep the many small tables small.
    places: Option<Box<HashMap<Arc<str>, u32>>>,
}

impl<T: Named> Table<T> {
    pub(crate) fn find(&self, name: &str) -> Option<T::Id> {
        let place = match &self.places {
            Some(places) => places.get(name).map(|&place| place as usize),
            None => self.items.iter().position(|item| **item.key() == *name),
        };
        place.map(T::Id::at)
    }

    pub(crate) fn ids(
        &self,
    ) -> impl DoubleEndedIterator<Item = T::Id> + ExactSizeIterator + use<T> {
        (0..self.items.len()).map(T::Id::at)
    }

    /// Adds a copy of the item of that name, if `other` has one and this has not.
    pub(super) fn copy_from(&mut self, other: &Self, name: &str, copy: impl FnOnce(&T) -> T) {
        if let Some(id) = other.find(name).filter(|_| self.find(name).is_none()) {
            self.push(copy(&other[id]));
        }
    }

    /// Adds an item whose name is not yet taken.
    pub(super) fn push(&mut self, item: T) -> T::Id {
        push_lean(&mut self.items, item);
        if self.items.len() > SCAN_LIMIT {
            let places = self.places.get_or_insert_default();
            for place in places.len()..self.items.len() {
                places.insert(self.items[place].key().clone(), place as u32);
            }
        }
        T::Id::at(self.items.len() - 1)
    }
}

/// Most lists of a task hold one item, and `Vec::push` would make room for four.
pub(super) fn push_lean<T>(list: &mut Vec<T>, item: T) {
    if list.len() < 2 {
        list.reserve_exact(1);
    }
    list.push(item);
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            places: None,
        }
    }
}

impl<T: PartialEq> PartialEq for Table<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl<T: fmt::Debug> fmt::Debug for Table<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<'a, T> IntoIterator for &'a Table<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

impl<T: Named> Index<T::Id> for Table<T> {
    type Output = T;

    fn index(&self, id: T::Id) -> &T {
        &self.items[id.place()]
    }
}

impl<T: Named> IndexMut<T::Id> for Table<T> {
    fn index_mut(&mut self, id: T::Id) -> &mut T {
        &mut self.items[id.place()]
    }
}
