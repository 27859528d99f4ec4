//! Keeps users' text as text in a spreadsheet.
//!
//! A CSV cell that a spreadsheet would take for a formula gains one leading `'`. So does one that
//! begins with `'` already, which makes [`unguard`] the exact inverse of [`guard`].

use std::borrow::Cow;

/// What spreadsheets put between cells. With any but the first, numbers may have decimal commas.
pub(crate) const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// The longest row that is read, so that a file which is no table cannot fill the memory.
pub(crate) const ROW_BYTES: usize = 1 << 20;
pub(crate) const ROW_TOO_LONG: &str = "the row is longer than the limit of 1 MiB";

const NEEDS_GUARD: [char; 7] = ['=', '+', '-', '@', '\'', '\t', '\r'];

/// The cell to write for `text`.
pub(crate) fn guard(text: &str) -> Cow<'_, str> {
    if text.starts_with(NEEDS_GUARD) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}

/// The text that `cell` stands for. An apostrophe that [`guard`] would not have added is kept.
pub(crate) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|text| text.starts_with(NEEDS_GUARD))
        .unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_guarded_and_read_back_whole() {
        for text in ["=1+1", "+1", "-x", "@sum", "'tis", "''", "\tx", "\rx"] {
            assert_eq!(guard(text), format!("'{text}"));
            assert_eq!(unguard(&guard(text)), text);
        }
    }

    #[test]
    fn other_text_is_left_alone() {
        for text in ["", "a=b", "a,\"b\"", "</script>"] {
            assert_eq!(guard(text), text);
            assert_eq!(unguard(text), text);
        }
        assert_eq!(unguard("'tis"), "'tis");
    }
}
