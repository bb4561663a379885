//! Lays one table of optional keys over another.

/// Fills each named field of `$upper` that is `None` from `$lower`.
macro_rules! fill_from {
    ($upper:ident, $lower:expr, $($field:ident),+) => {
        $(if $upper.$field.is_none() {
            $upper.$field.clone_from(&$lower.$field);
        })+
    };
}
pub(super) use fill_from;
