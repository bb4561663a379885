//! Which names an import may give to files and folders, and which it leaves out.

use crate::files;

/// Dot files that are part of a package.
pub const KEPT_DOT_FILES: &[&str] = &[".timelimit"];

pub fn is_unwanted(name: &str) -> bool {
    files::is_litter(name) && !KEPT_DOT_FILES.contains(&name)
}

/// Whether every system can have a file of this name.
pub fn is_portable(name: &str) -> bool {
    let base = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let is_device = ["CON", "PRN", "AUX", "NUL"].contains(&base.as_str())
        || (base.len() == 4
            && ["COM", "LPT"].iter().any(|port| base.starts_with(port))
            && base.ends_with(|c: char| c.is_ascii_digit()));
    !name.is_empty()
        && name.len() <= 200
        && !is_device
        && !name.ends_with(['.', ' '])
        && !name.contains(|c: char| c.is_control() || "<>:\"\\|?*/".contains(c))
}

/// An id made from a title or a file name.
pub fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(48).collect();
    if is_portable(&slug) { slug } else { format!("problem-{slug}").trim_end_matches('-').to_owned() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_title_makes_one_plain_folder_name(title in "(?s)(con|lpt1|[./ -]|.){0,4}|.{0,80}") {
            let slug = slug(&title);
            prop_assert!(is_portable(&slug) && files::stays_inside(&slug) && !slug.starts_with(['.', '-']));
        }
    }
}
