//! The clock, the limits and the components.
