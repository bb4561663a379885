//! The causes of crashes.
