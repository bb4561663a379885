//! What each contest site does differently. The built-in values are in `sites.toml`.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::toml_file::unknown;
use super::{Language, Layout, ProblemKeys, fill_from};
use crate::limits::MIB;

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Site {
    hosts: Option<Vec<String>>,
    pub compare: Option<Layout>,
    pub ignore_case: Option<bool>,
    pub languages: BTreeMap<Spanned<String>, SiteLanguage>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SiteLanguage {
    flags: Option<Vec<String>>,
    run_flags: Option<Vec<String>>,
    time_factor: Option<Bonus>,
    time_extra: Option<Bonus>,
    memory_factor: Option<Bonus>,
    memory_extra: Option<Bonus>,
    main_class: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Bonus(f64);

impl TryFrom<f64> for Bonus {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        (0.0..=10_000.0).contains(&value).then_some(Self(value)).ok_or("a bonus must be from 0 to 10000")
    }
}

/// What one language gets on one problem.
#[derive(Clone, Debug)]
pub struct LanguageSettings {
    pub flags: Vec<String>,
    pub run_flags: Vec<String>,
    /// The only class name that the site accepts.
    pub main_class: Option<String>,
    /// Nothing says where the solution will be submitted.
    pub is_guess: bool,
    time_bonus: (f64, f64),
    /// What the program's own data may take.
    pub memory: u64,
    /// What its runtime may take beside that.
    pub runtime_memory: u64,
}

impl LanguageSettings {
    /// No site's flags and no bonus.
    pub fn plain(language: Option<&Language>, memory: u64) -> Self {
        let runtime = language.map_or(0, |language| language.runtime_memory);
        let mut terms = Self {
            flags: language.map(|language| language.flags.clone()).unwrap_or_default(),
            run_flags: language.map(|language| language.run_flags.clone()).unwrap_or_default(),
            main_class: None,
            is_guess: false,
            time_bonus: (1.0, 0.0),
            memory,
            runtime_memory: 0,
        };
        if runtime > 0 {
            terms.runtime_memory = runtime + terms.nursery();
        }
        terms
    }

    pub fn time(&self, stated: Duration) -> Duration {
        stated.mul_f64(self.time_bonus.0) + Duration::from_secs_f64(self.time_bonus.1)
    }

    /// Room for a collector's short-lived objects, kept small so that garbage is not taken for use.
    pub fn nursery(&self) -> u64 {
        (self.memory / 8).clamp(8 * MIB, 128 * MIB)
    }
}

pub struct Sites(BTreeMap<String, Site>);

impl Sites {
    pub fn with(overrides: BTreeMap<String, Site>) -> Self {
        let mut sites: BTreeMap<String, Site> =
            toml::from_str(include_str!("sites.toml")).expect("built-in data is valid");
        for (name, mut site) in overrides {
            let built_in = sites.remove(&name).unwrap_or_default();
            fill_from!(site, built_in, hosts, compare, ignore_case);
            for (language, lower) in built_in.languages {
                let keys = site.languages.entry(language).or_default();
                fill_from!(keys, lower, flags, run_flags, time_factor, time_extra);
                fill_from!(keys, lower, memory_factor, memory_extra, main_class);
            }
            sites.insert(name, site);
        }
        // A problem's site must not inherit the comparison of the workspace's site.
        for site in sites.values_mut() {
            site.compare.get_or_insert_default();
            site.ignore_case.get_or_insert_default();
        }
        Self(sites)
    }

    pub(super) fn get(&self, name: &str) -> Result<&Site, String> {
        self.0
            .get(name)
            .ok_or_else(|| unknown("site", name, &self.0.keys().map(String::as_str).collect::<Vec<_>>()))
    }

    /// The site that serves `host` or a domain above it.
    pub fn at_host(&self, host: &str) -> Option<&str> {
        let serves = |known: &String| {
            host.strip_suffix(known.as_str()).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        self.0.iter().find(|(_, site)| site.hosts.iter().flatten().any(serves)).map(|(name, _)| name.as_str())
    }

    pub fn language_settings(&self, keys: &ProblemKeys, language: Option<&Language>) -> LanguageSettings {
        let mut terms = LanguageSettings::plain(language, keys.memory());
        let site = keys.site().and_then(|name| self.0.get(name));
        terms.is_guess = site.is_none();
        let Some(rules) =
            site.zip(language).and_then(|(site, language)| site.languages.get(language.name.as_str()))
        else {
            return terms;
        };
        // Flags that the user set for the language beat the site's.
        let own = |key: &str| language.is_some_and(|language| language.overridden.contains(&key));
        terms.flags = rules.flags.clone().filter(|_| !own("flags")).unwrap_or(terms.flags);
        terms.run_flags = rules.run_flags.clone().filter(|_| !own("run_flags")).unwrap_or(terms.run_flags);
        terms.main_class.clone_from(&rules.main_class);
        let or = |bonus: Option<Bonus>, neutral| bonus.map_or(neutral, |bonus| bonus.0);
        if keys.bonus != Some(false) {
            terms.time_bonus = (or(rules.time_factor, 1.0), or(rules.time_extra, 0.0));
        }
        let memory =
            terms.memory as f64 * or(rules.memory_factor, 1.0) + or(rules.memory_extra, 0.0) * MIB as f64;
        if memory as u64 > terms.memory {
            // The site's bonus is its allowance for the runtime.
            (terms.memory, terms.runtime_memory) = (memory as u64, 0);
        }
        terms
    }
}
