//! The event and its queue: order and cancellation.
