//! The flags and limits of one language on one problem, after its site's rules.

use std::time::Duration;

use super::keys::ProblemKeys;
use super::languages::Language;
use super::sites::{Bonus, SiteLanguage, Sites};
use crate::limits::MIB;

/// The flags that bear on a verdict. Each row has the texts that mark the flags with one purpose.
const VITAL_FLAGS: &[&[&str]] =
    &[&["-O", "opt-level", "-optimize"], &["-std=", "--edition"], &["ONLINE_JUDGE"]];

/// What one language gets on one problem.
#[derive(Clone, Debug)]
pub struct LanguageSettings {
    pub flags: Vec<String>,
    /// The usual flags that bear on a verdict, and that the user's `flags` have nothing in place of.
    pub dropped_flags: Vec<String>,
    pub run_flags: Vec<String>,
    /// The only class name that the site accepts.
    pub main_class: Option<String>,
    /// Nothing says where the solution will be submitted.
    pub is_guess: bool,
    time_factor: f64,
    extra_seconds: f64,
    /// What the program's own data may take.
    pub memory: u64,
    /// What its runtime may take beside that.
    pub runtime_memory: u64,
}

impl LanguageSettings {
    /// No site's flags and no bonus.
    pub fn plain(language: Option<&Language>, memory: u64) -> Self {
        let mut settings = Self::without_extra_flags(language, memory);
        if let Some(language) = language {
            settings.flags.extend_from_slice(&language.extra_flags);
        }
        settings
    }

    fn without_extra_flags(language: Option<&Language>, memory: u64) -> Self {
        let runtime = language.map_or(0, |language| language.runtime_memory);
        let mut settings = Self {
            flags: language.map(|language| language.flags.clone()).unwrap_or_default(),
            run_flags: language.map(|language| language.run_flags.clone()).unwrap_or_default(),
            dropped_flags: Vec::new(),
            main_class: None,
            is_guess: false,
            time_factor: 1.0,
            extra_seconds: 0.0,
            memory,
            runtime_memory: 0,
        };
        if runtime > 0 {
            settings.runtime_memory = runtime + settings.nursery();
        }
        settings
    }

    pub fn time(&self, stated: Duration) -> Duration {
        stated.mul_f64(self.time_factor) + Duration::from_secs_f64(self.extra_seconds)
    }

    /// Room for a collector's short-lived objects, kept small so that garbage is not taken for use.
    pub fn nursery(&self) -> u64 {
        (self.memory / 8).clamp(8 * MIB, 128 * MIB)
    }

    /// Flags that the user set for the language beat the site's.
    fn take_site_flags(&mut self, site: &SiteLanguage, language: &Language) {
        if let Some(flags) = &site.flags
            && !language.overridden.flags
        {
            self.flags.clone_from(flags);
        }
        if let Some(flags) = &site.run_flags
            && !language.overridden.run_flags
        {
            self.run_flags.clone_from(flags);
        }
    }

    /// `ONLINE_JUDGE` stays defined: without it, many solutions would read a file in place of stdin.
    fn add_local_flags(&mut self, language: &Language) {
        let flags = if language.local_flags_at_run { &mut self.run_flags } else { &mut self.flags };
        flags.extend_from_slice(&language.local_flags);
    }

    fn add_memory_bonus(&mut self, site: &SiteLanguage) {
        let extra = bonus_or(site.memory_extra, 0.0) * MIB as f64;
        let memory = (self.memory as f64 * bonus_or(site.memory_factor, 1.0) + extra) as u64;
        if memory > self.memory {
            self.memory = memory;
            // The site's bonus is its allowance for the runtime.
            self.runtime_memory = 0;
        }
    }
}

fn dropped(usual: &[String], stated: &[String]) -> Vec<String> {
    let find = |words: &[String], marks: &[&str]| {
        words.iter().find(|word| marks.iter().any(|mark| word.contains(mark))).cloned()
    };
    let lacking = VITAL_FLAGS.iter().filter(|marks| find(stated, marks).is_none());
    lacking.filter_map(|marks| find(usual, marks)).collect()
}

fn bonus_or(bonus: Option<Bonus>, neutral: f64) -> f64 {
    bonus.map_or(neutral, |bonus| bonus.0)
}

impl Sites {
    pub fn language_settings(&self, keys: &ProblemKeys, language: Option<&Language>) -> LanguageSettings {
        let mut settings = LanguageSettings::without_extra_flags(language, keys.memory());
        let site = keys.site().and_then(|name| self.get(name).ok());
        settings.is_guess = site.is_none();
        let Some(language) = language else { return settings };
        let mut usual_flags = &language.usual_flags;
        if let Some(site) = site
            && let Some(rules) = site.languages.get(language.name.as_str())
        {
            usual_flags = rules.flags.as_ref().unwrap_or(usual_flags);
            settings.take_site_flags(rules, language);
            settings.main_class.clone_from(&rules.main_class);
            if keys.bonus != Some(false) {
                settings.time_factor = bonus_or(rules.time_factor, 1.0);
                settings.extra_seconds = bonus_or(rules.time_extra, 0.0);
            }
            settings.add_memory_bonus(rules);
        }
        settings.flags.extend_from_slice(&language.extra_flags);
        if language.overridden.flags {
            settings.dropped_flags = dropped(usual_flags, &[&settings.flags[..], &language.compile].concat());
        }
        if keys.is_local {
            settings.add_local_flags(language);
        }
        settings
    }
}
