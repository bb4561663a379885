//! The machine's faults are never the solution's.
