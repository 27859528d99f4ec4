//! A slab: a table whose indices are reused. An item keeps its allocations for the next user.

use std::ops::{Index, IndexMut};

#[derive(Debug, Default)]
pub(super) struct Slab<T> {
    items: Vec<T>,
    free: Vec<u32>,
}

impl<T: Default> Slab<T> {
    /// A place that holds the default, or whatever its last user left.
    #[inline]
    pub fn claim(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.items.push(T::default());
            u32::try_from(self.items.len() - 1).expect("events run out before places do")
        })
    }

    #[inline(always)]
    pub fn get(&self, place: u32) -> Option<&T> {
        self.items.get(place as usize)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, place: u32) -> Option<&mut T> {
        self.items.get_mut(place as usize)
    }

    #[inline]
    pub fn vacate(&mut self, place: u32) {
        self.free.push(place);
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    fn index(&self, place: u32) -> &T {
        &self.items[place as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    fn index_mut(&mut self, place: u32) -> &mut T {
        &mut self.items[place as usize]
    }
}
