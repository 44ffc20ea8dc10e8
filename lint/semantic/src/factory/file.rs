//! Reads, parses and analyses one file.

use std::cell::{Cell, OnceCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use adflint_syntax::json::{Tree, TreeBuffers};
use adflint_syntax::text::{FileId, OwnedName, Span, TextHash};
use bumpalo::Bump;

use super::Visitor;
use crate::files::{FileSystem, ReadError, read_source};
use crate::index::{Index, Interface, QueryKey, Summary, TrackedIndex};
use crate::limits::RESOURCE_TEXT_BYTES;
use crate::model::{DeploymentFile, Document, FileFormat, Resource};
use crate::pipeline::Analysis;
use crate::scenario::{Scenario, ScenarioNames};
use crate::secrets::{self, Secret};

thread_local! {
    /// Reused from file to file, to avoid allocations and page faults.
    static SCRATCH: Cell<(Vec<u8>, TreeBuffers, Bump)> = Cell::default();
    /// Emptied for each resource, of which a template holds thousands.
    static ANALYSIS_ARENA: Cell<Bump> = Cell::new(Bump::with_capacity(ARENA_BYTES));
}

/// Room that is not used costs nothing, whereas each time that an arena grows it touches new memory.
const ARENA_BYTES: usize = 2 << 20;

/// What is left of a file once its text and tree are dropped.
#[derive(Default)]
pub(super) struct AnalysedFile<T> {
    pub summaries: Vec<Summary>,
    pub hash: Option<TextHash>,
    pub failure: Option<Box<str>>,
    pub scenario: Option<Box<ScenarioNames>>,
    pub queries: Box<[QueryKey]>,
    /// Whether the file was only summarised, and must be analysed again for the visitor to see it.
    pub is_draft: bool,
    /// What the [`Visitor`] produced for the file.
    pub output: T,
}

/// A parsed file, ready to be analysed against its factory.
#[derive(Clone, Copy)]
pub struct ParsedFile<'a> {
    pub document: &'a Document<'a>,
    pub index: &'a TrackedIndex<'a>,
    /// Whether the file had bytes that are invalid in its encoding.
    pub is_lossy: bool,
    pub(super) secrets: &'a OnceCell<Vec<Secret>>,
    pub(super) arena: &'a Bump,
}

impl<'a> ParsedFile<'a> {
    /// The secrets that are written in the file, which no output may show.
    pub fn secrets(self) -> &'a [Secret] {
        let tree = self.document.tree;
        self.secrets.get_or_init(|| match self.document.format {
            FileFormat::NotebookCode => secrets::find_in_code(tree.source()),
            // Its values are rules, also under a key such as `password`.
            FileFormat::Deployment(DeploymentFile::Definition) => Vec::new(),
            _ => secrets::find(tree.root()),
        })
    }

    /// `None` unless the file is a scenario.
    pub fn scenario(self) -> Option<Scenario<'a>> {
        (self.document.format == FileFormat::Scenario).then(|| Scenario(self.document.tree.root()))
    }

    pub fn analyse(self, resource: &'a Resource<'a>) -> Analysis<'a> {
        Analysis::of(resource, self.document, self.index, self.arena)
    }

    pub fn analyses(self) -> impl Iterator<Item = Analysis<'a>> {
        self.document.resources.iter().map(move |resource| self.analyse(resource))
    }

    /// The analysis of the innermost resource at an offset.
    pub fn analysis_at(self, offset: u32) -> Option<Analysis<'a>> {
        let mut resources = self.document.resources.iter().rev();
        Some(self.analyse(resources.find(|resource| resource.json.span().touches(offset))?))
    }
}

/// What is needed to analyse one file, on any thread.
pub(super) struct Job<'a> {
    pub index: &'a Index,
    pub file: FileId,
    pub files: &'a dyn FileSystem,
}

impl Job<'_> {
    pub fn with_parsed<T>(&self, look: impl FnOnce(ParsedFile<'_>) -> T) -> Result<T, ReadError> {
        let (path, format) = (self.index.path(self.file), self.index.format(self.file));
        let (mut buffer, tree_buffers, mut arena) = SCRATCH.take();
        arena.reset();
        let decoded = read_source(self.files, path, format, &mut buffer)?;
        let tree = format.parse_in(&decoded.text, tree_buffers);
        let result = self.with_document(&tree, decoded.is_lossy, &arena, look);
        let tree_buffers = tree.into_buffers();
        SCRATCH.set((buffer, tree_buffers, arena));
        result
    }

    fn with_document<T>(
        &self,
        tree: &Tree<'_>,
        is_lossy: bool,
        arena: &Bump,
        look: impl FnOnce(ParsedFile<'_>) -> T,
    ) -> Result<T, ReadError> {
        let (path, format) = (self.index.path(self.file), self.index.format(self.file));
        let index = &TrackedIndex::new(self.index, self.file, self.files);
        let document = &Document::read(path, format, tree, index.identity(), arena);
        if document.resources.iter().any(has_too_much_text) {
            return Err(ReadError::TooMuchText);
        }
        Ok(look(ParsedFile { document, index, is_lossy, secrets: &OnceCell::new(), arena }))
    }

    /// Analyses the file. A read error or a panic becomes a failure of this file alone.
    pub fn analyse<V: Visitor>(&self, visitor: &V, may_draft: bool) -> AnalysedFile<V::Output> {
        let is_new = self.index.in_file(self.file).next().is_none();
        let look = |file: ParsedFile<'_>| {
            // A template's resources look each other up, which fails until they are indexed. So its
            // first analysis is repeated anyway, and no visit is spent on that.
            let is_draft = may_draft && is_new && file.document.resources.len() > 1;
            analyse(file, Some(visitor).filter(|_| !is_draft))
        };
        match catch_unwind(AssertUnwindSafe(|| self.with_parsed(look))) {
            Ok(Ok(analysed)) => analysed,
            Ok(Err(error)) => self.unreadable(&error.to_string(), visitor),
            Err(_) => self.unreadable("adflint has a bug that this file sets off", visitor),
        }
    }

    /// The resource stays known by its file name, so that references to it do not dangle.
    fn unreadable<V: Visitor>(&self, reason: &str, visitor: &V) -> AnalysedFile<V::Output> {
        let format = self.index.format(self.file);
        let name = OwnedName {
            text: format.name_by_path(self.index.path(self.file)).into(),
            span: Span::default(),
        };
        let summary = format.kind().map(|kind| Summary::bare(Interface::bare(kind, name)));
        AnalysedFile {
            summaries: Vec::from_iter(summary),
            failure: Some(reason.into()),
            output: visitor.visit_unreadable(reason),
            ..AnalysedFile::default()
        }
    }
}

/// Tests spans of one resource for secrets. The file is searched only if a span is tested.
fn is_secret<'a>(file: ParsedFile<'a>, resource: &Resource<'_>) -> impl Fn(Span) -> bool + use<'a> {
    let (whole, own) = (resource.json.span(), OnceCell::<Vec<Secret>>::new());
    move |span| {
        let inside =
            || file.secrets().iter().filter(|it| it.span.overlaps(whole)).copied().collect();
        secrets::any_in(own.get_or_init(inside), span)
    }
}

pub(super) fn has_too_much_text(resource: &Resource<'_>) -> bool {
    let values = resource.properties.descendants().filter(|it| !it.is_key());
    resource.properties.span().len() as usize > RESOURCE_TEXT_BYTES
        && values.filter_map(|it| it.as_str()).map(str::len).sum::<usize>() > RESOURCE_TEXT_BYTES
}

/// Without a visitor, the result is a draft.
fn analyse<V: Visitor>(file: ParsedFile<'_>, visitor: Option<&V>) -> AnalysedFile<V::Output> {
    let tree = file.document.tree;
    // First, while the text is still in the processor's cache.
    let hash = (!file.is_lossy).then(|| TextHash::of(tree.source()));
    let mut output = visitor.map(|it| it.visit_file(file)).unwrap_or_default();
    let mut summaries = Vec::with_capacity(file.document.resources.len());
    let mut arena = ANALYSIS_ARENA.take();
    for resource in &file.document.resources {
        arena.reset();
        let analyse = if V::LOOKS_FOR_MISTAKES { Analysis::of } else { Analysis::light };
        let analysis = analyse(resource, file.document, file.index, &arena);
        let summary = analysis.summarize(&is_secret(file, resource));
        // A damaged tree is not visited: only its first syntax error is reliable.
        if let Some(visitor) = visitor.filter(|_| summary.interface.is_defined) {
            visitor.visit_resource(&analysis, &summary, &mut output);
        }
        summaries.push(summary);
    }
    ANALYSIS_ARENA.set(arena);
    let syntax_error = tree.errors().iter().rev().find_map(|error| error.kind.message());
    AnalysedFile {
        summaries,
        hash,
        failure: syntax_error.map(Into::into),
        scenario: file.scenario().filter(|_| !tree.is_damaged()).map(|it| it.names().into()),
        queries: file.index.queries(),
        is_draft: visitor.is_none(),
        output,
    }
}
