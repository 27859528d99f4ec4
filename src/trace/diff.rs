//! Where two CSV traces part. It compares records, not bytes, and runs in constant memory.

use std::{collections::VecDeque, path::Path};

use super::{Error, Reader, Row};

/// The first place at which two traces differ.
#[derive(Clone, Debug)]
pub struct Difference {
    agreed: u64,
    before: Vec<Row>,
    after: [Vec<Row>; 2],
}

impl Difference {
    /// As [`diff`], and tells `warn` what may not have been read as it was meant, such as `1.100`
    /// among semicolons. Warnings are for people, and their wording may change.
    pub fn find(
        first: impl AsRef<Path>,
        second: impl AsRef<Path>,
        context: usize,
        warn: impl FnMut(&str),
    ) -> Result<Option<Self>, Error> {
        Self::between(Reader::open(first)?, Reader::open(second)?, context, warn)
    }

    pub(crate) fn between(
        mut first: Reader,
        mut second: Reader,
        context: usize,
        mut warn: impl FnMut(&str),
    ) -> Result<Option<Self>, Error> {
        let difference = compare(&mut first, &mut second, context)?;
        let mut warnings =
            Vec::from_iter([first, second].into_iter().flat_map(Reader::into_warning));
        // A file may be compared with itself.
        warnings.dedup();
        warnings.iter().for_each(|warning| warn(warning));
        Ok(difference)
    }

    /// How many records the traces agree on.
    pub fn agreed(&self) -> u64 {
        self.agreed
    }

    /// The last of those records, as the first trace has them.
    pub fn before(&self) -> &[Row] {
        &self.before
    }

    /// Each trace's record that differs, and those that follow. Empty if that trace has ended.
    pub fn after(&self) -> [&[Row]; 2] {
        [&self.after[0], &self.after[1]]
    }
}

/// Finds the first record at which two CSV traces part, with up to `context` records on either
/// side of it. Numbers are compared exactly, however they are spelled.
pub fn diff(
    first: impl AsRef<Path>,
    second: impl AsRef<Path>,
    context: usize,
) -> Result<Option<Difference>, Error> {
    compare(
        &mut Reader::open(first)?,
        &mut Reader::open(second)?,
        context,
    )
}

fn compare(
    first: &mut Reader,
    second: &mut Reader,
    context: usize,
) -> Result<Option<Difference>, Error> {
    let mut before = VecDeque::new();
    let mut agreed = 0;
    loop {
        match (first.next().transpose()?, second.next().transpose()?) {
            (None, None) => return Ok(None),
            (Some(a), Some(b)) if a.record() == b.record() => {
                agreed += 1;
                before.push_back(a);
                if before.len() > context {
                    before.pop_front();
                }
            }
            (a, b) => {
                // A bad row further on must not hide the difference.
                let with_context = |row: Option<Row>, rest: &mut Reader| {
                    let rest = rest.map_while(Result::ok).take(context);
                    row.into_iter().chain(rest).collect()
                };
                return Ok(Some(Difference {
                    agreed,
                    before: before.into(),
                    after: [with_context(a, first), with_context(b, second)],
                }));
            }
        }
    }
}
