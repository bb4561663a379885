//! What each contest site does differently. The built-in values are in `sites.toml`.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::comparison::Layout;
use super::fill::fill_from;
use super::languages::Language;
use super::toml_file::unknown;

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Site {
    hosts: Option<Vec<String>>,
    pub compare: Option<Layout>,
    pub ignore_case: Option<bool>,
    pub any_case_yes_no: Option<bool>,
    pub languages: BTreeMap<Spanned<String>, SiteLanguage>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiteLanguage {
    pub flags: Option<Vec<String>>,
    pub run_flags: Option<Vec<String>>,
    pub time_factor: Option<Bonus>,
    pub time_extra: Option<Bonus>,
    pub memory_factor: Option<Bonus>,
    pub memory_extra: Option<Bonus>,
    pub main_class: Option<String>,
    /// The language that the site runs this one's sources in.
    pub(super) run_as: Option<Spanned<String>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Bonus(pub f64);

impl TryFrom<f64> for Bonus {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        (0.0..=10_000.0).contains(&value).then_some(Self(value)).ok_or("a bonus must be from 0 to 10000")
    }
}

pub struct Sites(BTreeMap<String, Site>);

impl Sites {
    pub fn with(overrides: BTreeMap<String, Site>) -> Self {
        let mut sites: BTreeMap<String, Site> =
            toml::from_str(include_str!("sites.toml")).expect("built-in data is valid");
        for (name, mut site) in overrides {
            let built_in = sites.remove(&name).unwrap_or_default();
            fill_from!(site, built_in, hosts, compare, ignore_case, any_case_yes_no);
            for (language, lower) in built_in.languages {
                let keys = site.languages.entry(language).or_default();
                fill_from!(keys, lower, flags, run_flags, time_factor, time_extra);
                fill_from!(keys, lower, memory_factor, memory_extra, main_class, run_as);
            }
            sites.insert(name, site);
        }
        // A problem's site must not inherit the comparison of the workspace's site.
        for site in sites.values_mut() {
            site.compare.get_or_insert_default();
            site.ignore_case.get_or_insert_default();
            site.any_case_yes_no.get_or_insert_default();
        }
        Self(sites)
    }

    pub(super) fn get(&self, name: &str) -> Result<&Site, String> {
        self.0
            .get(name)
            .ok_or_else(|| unknown("site", name, &self.0.keys().map(String::as_str).collect::<Vec<_>>()))
    }

    /// The name of the language that `site` runs sources of `language` in, if it is another.
    pub fn runs_as(&self, site: &str, language: &Language) -> Option<&str> {
        let name = self.0.get(site)?.languages.get(language.name.as_str())?.run_as.as_ref()?.get_ref();
        (*name != language.name).then_some(name)
    }

    /// The site that serves `host` or a domain above it.
    pub fn at_host(&self, host: &str) -> Option<&str> {
        let serves = |known: &String| {
            host.strip_suffix(known.as_str()).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        self.0.iter().find(|(_, site)| site.hosts.iter().flatten().any(serves)).map(|(name, _)| name.as_str())
    }
}
