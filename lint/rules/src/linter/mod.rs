//! Runs the rules on a factory, and keeps their findings up to date.

mod inline;
mod location;
mod redaction;
mod rule_set;
mod suppression;
mod unreachable;
mod visitor;

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use adflint_semantic::catalog::{Catalog, Catalogs};
use adflint_semantic::deployment;
use adflint_semantic::factory::{Factory, Staleness};
use adflint_semantic::files::{FileSystem, Named, SourceRoot};
use adflint_semantic::secrets::Secret;
use adflint_syntax::text::FileId;
pub use inline::InlineSuppression;
pub(crate) use rule_set::RuleSet;
use rustc_hash::{FxHashMap, FxHashSet};
pub use suppression::findings_of_config;
use visitor::RuleVisitor;

use crate::config::Config;
use crate::rule::Finding;

/// The findings of one file.
pub struct FileFindings<'a> {
    pub factory: &'a Linter,
    /// One of the factory's files, or its configuration.
    pub path: &'a Path,
    pub findings: Vec<Finding>,
}

/// A [`Factory`] with its findings. Reads go through `Deref`; changes go through the methods here,
/// so that the rules see each file that is analysed.
#[derive(Clone)]
pub struct Linter {
    factory: Factory,
    visitor: RuleVisitor,
    /// The findings of the deployment rules, which rest on every file. `None` once any has changed.
    of_deployment: Option<FxHashMap<FileId, Vec<Finding>>>,
    deployment_cache: deployment::Cache,
}

impl Linter {
    /// A linter none of whose files is analysed yet.
    pub(crate) fn new(
        source_root: SourceRoot,
        rules: Arc<RuleSet>,
        catalogs: &Catalogs,
        files: &dyn FileSystem,
    ) -> Self {
        let catalog = catalogs.around(&source_root.path, files);
        let factory = Factory::new(rules.config.applied_to(source_root), catalog);
        let (of_deployment, deployment_cache) = Default::default();
        Self { factory, visitor: RuleVisitor::new(rules), of_deployment, deployment_cache }
    }

    /// With `named`, only the files that it covers get their findings.
    pub(crate) fn load(
        source_root: SourceRoot,
        rules: Arc<RuleSet>,
        named: Option<&Named>,
        catalogs: &Catalogs,
        files: &dyn FileSystem,
    ) -> Self {
        let mut linter = Self::new(source_root, rules, catalogs, files);
        let focus = named.filter(|it| !it.covers(linter.root())).map(|named| {
            FxHashSet::from_iter(linter.file_ids().filter(|it| named.covers(linter.path(*it))))
        });
        linter.visitor.focus.clone_from(&focus);
        if !focus.is_some_and(|it| linter.refresh_around(&it, files)) {
            linter.refresh_all(files);
        }
        linter
    }

    /// Analyses only the files near `focus`. Returns whether its findings are now those that the
    /// whole factory would give.
    pub fn refresh_around(&mut self, focus: &FxHashSet<FileId>, files: &dyn FileSystem) -> bool {
        if !self.factory.refresh_around(focus, files, &mut self.visitor) {
            return false;
        }
        self.check_deployment(files);
        if !self.is_stale(Staleness::Text) {
            return true;
        }
        // Only running the cross-file rules shows which questions they ask.
        focus.iter().for_each(|file| drop(self.findings(*file)));
        !self.links().needs_all_files()
    }

    fn check_deployment(&mut self, files: &dyn FileSystem) {
        if self.of_deployment.is_none() {
            let options = self.deployment_options();
            self.of_deployment = Some(self.visitor.rules.check_deployment(self, files, options));
        }
    }

    pub fn deployment_options(&self) -> deployment::Options<'_> {
        let cache = Some(&self.deployment_cache).filter(|_| !self.is_stale(Staleness::Text));
        deployment::Options { cache, ..self.config().deployment_options() }
    }

    /// Applies added and removed files. New rules invalidate every file.
    pub(crate) fn update(&mut self, source_root: SourceRoot, rules: Option<Arc<RuleSet>>) {
        if let Some(rules) = rules {
            self.visitor.rules = rules;
            self.factory.touch_all();
        }
        self.of_deployment = None;
        self.factory.set_source_root(self.config().applied_to(source_root));
    }

    pub fn config(&self) -> &Config {
        &self.visitor.rules.config
    }

    /// The findings of a file's own analysis, before cross-file rules, severities and ignores.
    pub(crate) fn raw_findings(&self, file: FileId) -> &[Finding] {
        self.visitor.file(file).map_or(&[], |it| &it.findings)
    }

    /// The secrets that the analysis found in a sound file, unless `text` is no longer its text.
    pub fn secrets_in(&self, file: FileId, text: &str) -> Option<&[Secret]> {
        let secrets = self.visitor.file(file)?.secrets.as_deref()?;
        self.text_hash(file)?.matches(text).then_some(secrets)
    }

    /// See [`Factory::set_catalog`].
    pub fn set_catalog(&mut self, catalog: Arc<Catalog>) {
        self.factory.set_catalog(catalog);
    }

    /// See [`Factory::touch`].
    pub fn touch(&mut self, file: FileId) {
        self.of_deployment = None;
        self.factory.touch(file);
    }

    /// See [`Factory::refresh_all`].
    pub fn refresh_all(&mut self, files: &dyn FileSystem) {
        self.factory.refresh_all(files, &mut self.visitor);
        self.check_deployment(files);
    }

    /// See [`Factory::refresh`].
    pub fn refresh(&mut self, least: Staleness, budget: usize, files: &dyn FileSystem) -> usize {
        let left = self.factory.refresh(least, budget, files, &mut self.visitor);
        if left > 0 && least < Staleness::Text {
            self.check_deployment(files);
        }
        left
    }

    /// See [`Factory::refresh_file`].
    pub fn refresh_file(&mut self, file: FileId, files: &dyn FileSystem) {
        self.factory.refresh_file(file, files, &mut self.visitor);
    }

    /// See [`Factory::refresh_with_callees`].
    pub fn refresh_with_callees(&mut self, file: FileId, files: &dyn FileSystem) {
        self.factory.refresh_with_callees(file, files, &mut self.visitor);
        self.check_deployment(files);
    }
}

impl Deref for Linter {
    type Target = Factory;

    fn deref(&self) -> &Factory {
        &self.factory
    }
}
