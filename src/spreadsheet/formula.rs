//! Text that stays text in a spreadsheet.
//!
//! A CSV cell that a spreadsheet would take for a formula gains one leading `'`. So does one that
//! begins with `'` already, which makes [`unguard`] the exact inverse of [`guard`].

use std::borrow::Cow;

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
