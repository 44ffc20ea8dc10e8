//! Runs the rules that need a syntax tree, during the one parse of each file.

use std::sync::Arc;

use adflint_semantic::factory::{ParsedFile, Visitor};
use adflint_semantic::index::Summary;
use adflint_semantic::model::FileFormat;
use adflint_semantic::pipeline::Analysis;
use adflint_semantic::secrets::Secret;
use adflint_syntax::text::FileId;
use rustc_hash::FxHashSet;

use super::redaction::Redaction;
use super::{InlineSuppression, RuleSet, location};
use crate::rule::Finding;
use crate::rules;

/// The [`Visitor`] through which the rules see each file, and the store of their findings.
#[derive(Clone)]
pub(super) struct RuleVisitor {
    pub rules: Arc<RuleSet>,
    /// The only files whose findings are wanted. `None` for all.
    pub focus: Option<FxHashSet<FileId>>,
    files: Vec<LintedFile>,
}

/// What the linter keeps of a file. Cross-file findings are not kept, but computed when asked for.
#[derive(Clone, Default)]
pub(super) struct LintedFile {
    pub findings: Vec<Finding>,
    /// Whether the file could not be read. Its only finding then says so.
    pub is_unread: bool,
    pub redaction: Redaction,
    /// Where the secrets are, if the file is sound JSON of the Studio's.
    pub secrets: Option<Box<[Secret]>>,
    pub ignores: Vec<InlineSuppression>,
}

impl RuleVisitor {
    pub fn new(rules: Arc<RuleSet>) -> Self {
        Self { rules, focus: None, files: Vec::new() }
    }

    fn skips(&self, file: FileId) -> bool {
        self.focus.as_ref().is_some_and(|it| !it.contains(&file))
    }

    /// `None` for a file that has not been analysed yet.
    pub fn file(&self, file: FileId) -> Option<&LintedFile> {
        self.files.get(file.index())
    }
}

impl Visitor for RuleVisitor {
    type Output = LintedFile;

    fn visit_file(&self, file: ParsedFile<'_>) -> LintedFile {
        if self.skips(file.index.file) {
            return LintedFile::default();
        }
        let mut findings = self.rules.check_file(file);
        findings.iter_mut().for_each(|it| location::name_declaration(it, file.document));
        let is_sound = matches!(file.document.format, FileFormat::Studio(_))
            && file.document.tree.errors().is_empty();
        let secrets = is_sound.then(|| file.secrets().into());
        LintedFile { findings, redaction: Redaction::of(file), secrets, ..LintedFile::default() }
    }

    fn visit_resource(&self, analysis: &Analysis<'_>, summary: &Summary, output: &mut LintedFile) {
        if self.skips(analysis.index.file) {
            return;
        }
        let mut findings = self.rules.check_resource(analysis, summary);
        findings.iter_mut().for_each(|it| location::name_declaration(it, analysis.document));
        output.findings.append(&mut findings);
        InlineSuppression::collect(analysis.resource, &mut output.ignores);
    }

    fn visit_unreadable(&self, reason: &str) -> LintedFile {
        let findings = vec![rules::unreadable(reason)];
        LintedFile { findings, is_unread: true, ..LintedFile::default() }
    }

    fn store(&mut self, file: FileId, output: LintedFile) {
        if self.files.len() <= file.index() {
            self.files.resize_with(file.index() + 1, LintedFile::default);
        }
        self.files[file.index()] = output;
    }
}
