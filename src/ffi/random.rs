//! Random draws.
