//! The Rust API for models: closures as handlers, values as payloads, and futures as processes.
//!
//! The state is borrowed for one operation at a time. No handler, future or payload of the model's
//! runs or is dropped meanwhile, so all of them may call back in. Filters and visitors, which are
//! shown what the state holds, may not.

mod acquire_all;
mod checkpoint;
mod child;
mod container;
mod context;
mod error;
mod event;
mod executor;
mod pool;
mod queue;
mod random;
mod signal;
mod statistics;
mod timeline;
mod usage;
mod wait;
mod waker;

pub use acquire_all::AcquireAll;
pub use child::Child;
pub use context::Context;
pub use error::{Error, Failure, RunError};
pub use event::{Event, Message, Notice};
pub use pool::Held;
pub use queue::{Item, Queue};
pub use random::Random;
pub use wait::{Sleep, Wait};
