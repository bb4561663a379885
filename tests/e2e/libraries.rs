//! Libraries of headers and modules, and local flags.
