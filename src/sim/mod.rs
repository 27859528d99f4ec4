//! A running simulation.
