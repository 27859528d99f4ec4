//! Recording, reading and exporting the trace.
