//! Chooses how a source is built: by its language's commands, by Cargo or by its own scripts.

use super::builder::Builder;
use super::failure::BuildFailure;
use super::program::Program;
use super::request::{BuildRequest, Purpose};
use super::{cargo, plain, scripted};
use crate::config::{LanguageSettings, SETTINGS_FILE};
use crate::files;
use crate::source::{BuildMethod, Source};

impl Builder<'_> {
    pub fn build(
        &self,
        source: &Source,
        settings: &LanguageSettings,
        purpose: Purpose,
    ) -> Result<Program, BuildFailure> {
        if purpose == Purpose::Jury && source.is_scripted() {
            return scripted::build(self, source, &self.gather(source, settings, purpose)?);
        }
        let language = source.language.as_deref().ok_or_else(|| {
            let shown = files::shown(&source.path);
            BuildFailure::skip(format!(
                "no language is set up for {shown}; add one under [languages] in {SETTINGS_FILE}"
            ))
        })?;
        let sources = self.gather(source, settings, purpose)?;
        let debug = purpose == Purpose::Debug && !language.debug_flags.is_empty();
        let request = BuildRequest {
            source,
            sources: &sources,
            language,
            settings,
            debug,
            sanitize: debug && !language.sanitizer_flags.is_empty(),
        };
        if sources.method == BuildMethod::Cargo {
            return cargo::build(self, &BuildRequest { sanitize: false, ..request });
        }
        plain::build(self, &request)
    }
}
