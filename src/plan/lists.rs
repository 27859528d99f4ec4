//! Many short lists in one allocation.

use std::collections::BTreeMap;
use std::ops::Index;

#[derive(Clone, Debug)]
pub(super) struct Lists<T> {
    items: Vec<T>,
    /// Where each list begins and ends among the items.
    bounds: Vec<[u32; 2]>,
    /// For each list that has grown, where its spare room ends.
    spare: BTreeMap<usize, u32>,
    total: usize,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            bounds: Vec::new(),
            spare: BTreeMap::new(),
            total: 0,
        }
    }
}

impl<T> Lists<T> {
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        let first = self.items.len();
        self.items.extend(list);
        self.bounds.push([first as u32, self.items.len() as u32]);
        self.total += self.items.len() - first;
    }

    /// How many lists there are.
    pub fn len(&self) -> usize {
        self.bounds.len()
    }

    /// How many items the lists have in all.
    pub fn total(&self) -> usize {
        self.total
    }

    /// The items of every list.
    pub fn all(&self) -> impl Iterator<Item = &T> + Clone {
        (0..self.bounds.len()).flat_map(|list| &self[list])
    }
}

impl<T: Copy> Lists<T> {
    /// Adds an item to a list. One that has no room left moves to the end, with as much to spare.
    pub fn append(&mut self, list: usize, item: T) {
        let [from, to] = self.bounds[list];
        if self.spare.get(&list).is_none_or(|&end| end == to) {
            let (first, length) = (self.items.len() as u32, to - from);
            self.items.extend_from_within(from as usize..to as usize);
            self.items
                .extend(std::iter::repeat_n(item, length as usize + 1));
            self.bounds[list] = [first, first + length];
            self.spare.insert(list, self.items.len() as u32);
        }
        self.items[self.bounds[list][1] as usize] = item;
        self.bounds[list][1] += 1;
        self.total += 1;
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        let [from, to] = self.bounds[list];
        &self.items[from as usize..to as usize]
    }
}

/// The distinct indices, rising.
pub(super) fn distinct(indices: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut indices = Vec::from_iter(indices);
    indices.sort_unstable();
    indices.dedup();
    indices
}

#[test]
fn lists_grow_without_disturbing_each_other() {
    let (mut lists, mut expected) = (Lists::default(), Vec::<Vec<usize>>::new());
    for item in 0..200 {
        lists.push([item]);
        expected.push(vec![item]);
        lists.append(item % 3 % expected.len(), item);
        expected[item % 3 % (item + 1)].push(item);
    }
    assert!((0..200).all(|list| lists[list] == expected[list]));
    assert_eq!((lists.total(), lists.all().count()), (400, 400));
}
