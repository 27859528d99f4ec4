//! The machinery behind every C function. No panic crosses it, no handle is dereferenced, one
//! thread at a time uses an engine, and the host's `errno` and floating-point state are kept.
//!
//! A module imports only from the rows above its own, and from those before it in its row:
//!
//! | Modules | What they are for |
//! |---|---|
//! | [`platform`], [`float`], [`isolation`] | The system, and the host's state |
//! | [`status`], [`arguments`], [`handle`], [`callback`], [`depth`] | What crosses the boundary |
//! | [`stack`], [`fiber`], [`continuation`] | Where a suspended process goes on |
//! | [`c_engine`], [`resume`], [`lock`] | An engine with C callbacks, and who may use it |
//! | [`guard`], [`entry`], [`exit`] | The ways into the library |

pub(super) mod arguments;
pub(super) mod c_engine;
pub(super) mod callback;
pub(super) mod continuation;
pub(super) mod depth;
pub(super) mod entry;
mod exit;
pub(super) mod fiber;
pub(super) mod float;
pub(super) mod guard;
pub(super) mod handle;
pub(super) mod isolation;
pub(super) mod lock;
mod platform;
mod resume;
mod stack;
pub(super) mod status;
