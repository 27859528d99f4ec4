//! Texts that have been lent out as `&str`, and so have to stay where they are.

use std::sync::OnceLock;

const CHILDREN: usize = 16;

/// A tree that grows through a shared reference, as far as it is used. Its nodes are numbered as in
/// a heap: the children of 0 are 1 to 16, those of 1 are 17 to 32, and so on.
#[derive(Debug, Default)]
pub(super) struct Cache {
    text: OnceLock<Box<str>>,
    children: OnceLock<Box<[Cache; CHILDREN]>>,
}

impl Cache {
    pub fn slot(&self, number: usize) -> &OnceLock<Box<str>> {
        &self.node(number).text
    }

    fn node(&self, number: usize) -> &Self {
        let Some(place) = number.checked_sub(1) else {
            return self;
        };
        let parent = self.node(place / CHILDREN);
        &parent.children.get_or_init(Box::default)[place % CHILDREN]
    }
}
