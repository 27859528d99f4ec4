//! The largest input that is accepted. Each is far above real use, and bounds time and memory.

/// Bytes in a file.
pub(super) const FILE_BYTES: usize = 256 << 20;
/// Bytes in a line of scenario text. The longest line that can be written is shorter.
pub(super) const LINE_BYTES: usize = 65_536;
/// Bytes in a name.
pub(super) const NAME_BYTES: usize = 1_024;
/// Bytes in an attribute's text.
pub(super) const TEXT_BYTES: usize = 16_384;
/// Tasks, resources or stores in a scenario, and options or attributes of a task.
pub(super) const NAMED_ITEMS: usize = 2_000_000;
/// Precedences and spacings in a scenario.
pub(super) const LINKS: usize = 10_000_000;
/// What a message calls those, but for the last `s`.
pub(super) const LINK_NOUN: &str = "precedences and spacing";
/// Errors after which reading gives up.
pub(super) const ERRORS: usize = 1_000;
/// Errors that are listed for one word of a block.
pub(super) const ERRORS_OF_A_WORD: usize = 10;
/// Blocks and includes within each other.
pub(super) const DEPTH: usize = 32;
/// Bytes of tables, counting a table once for each block that reads it.
pub(super) const TABLE_BYTES: usize = 1 << 30;
