//! Runs a source in the language that its site would use, as Kattis runs Python with PyPy.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::builder::Builder;
use super::cache::Key;
use super::placeholders::Stage;
use super::request::{BuildRequest, Purpose};
use crate::config::{Language, LanguageSettings, ProblemKeys};
use crate::source::Source;

impl Builder<'_> {
    /// The language that `site` runs `source` in, if that is not its own and can run it here.
    pub fn as_on_site(&self, source: &Source, site: &str) -> Option<Arc<Language>> {
        // A user who has set the language up has chosen it.
        let own = source.language.as_ref().filter(|own| !own.is_set_up_by_user())?;
        let other = self.workspace.languages.named(self.workspace.sites.runs_as(site, own)?).ok()?;
        let as_other = Source { language: Some(other.clone()), ..source.clone() };
        let settings = LanguageSettings::plain(Some(other), ProblemKeys::default().memory());
        // This fails if it is not installed, or is too old for the source's syntax.
        self.build(&as_other, &settings, Purpose::Solution).ok()?;

        let sources = self.gather(source, &settings, Purpose::Solution).ok()?;
        let request = BuildRequest {
            source,
            sources: &sources,
            language: other,
            settings: &settings,
            debug: false,
            sanitize: false,
        };
        let missing = self.missing_modules(&request, sources.modules(own))?;
        // A module that both lack is one of the solution's files, or its import is never reached.
        let missing_in_both =
            self.missing_modules(&BuildRequest { language: own, ..request }, missing.clone());
        missing_in_both.is_none_or(|both| both == missing).then(|| other.clone())
    }

    /// Those of `modules` that the request's language cannot import. `None` if it cannot be asked.
    fn missing_modules(&self, request: &BuildRequest, modules: BTreeSet<String>) -> Option<BTreeSet<String>> {
        let template = &request.language.missing_modules;
        if modules.is_empty() || template.is_empty() {
            return Some(BTreeSet::new());
        }
        let mut command = self.command(template, request, Stage::Run).ok()?;
        command.words.extend(modules);
        // Only a full set is remembered, since a missing module may be installed at any time.
        let key = Key::new("modules").with(command.identity());
        if let Some(missing) = self.cache.recall(&key) {
            return Some(missing);
        }
        let dir = tempfile::tempdir().ok()?;
        let printed = self.compiler().compile(&command, dir.path()).ok()?;
        let missing: BTreeSet<String> = printed.stdout.lines().map(str::to_owned).collect();
        if missing.is_empty() {
            self.cache.remember(&key, &missing);
        }
        Some(missing)
    }
}
