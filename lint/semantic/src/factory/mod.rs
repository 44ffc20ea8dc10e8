//! The resources of one factory, analysed and kept up to date. The command line loads it once; the
//! server edits it.

mod dependencies;
mod file;
mod focus;
mod link_inputs;
mod links;
mod procedure_usage;
mod refresh;
mod snapshot;
mod view;
mod visitor;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use adflint_syntax::text::{FileId, TextHash};
use file::Job;
pub use file::ParsedFile;
pub use links::Links;
pub use refresh::Staleness;
use rustc_hash::FxHashMap;
pub use snapshot::Snapshot;
pub use view::FileView;
pub use visitor::Visitor;

use crate::catalog::{Catalog, Catalogs};
use crate::files::{FileSystem, ReadError, SourceRoot, file_name, is_notebook_content};
use crate::index::{Index, QueryKey};
use crate::scenario::ScenarioNames;

/// A factory, workspace or template: the summaries of its resources, and what is needed to keep
/// them current. Text and syntax trees are dropped after analysis.
#[derive(Clone)]
pub struct Factory {
    root: PathBuf,
    index: Index,
    links: Links,
    files: Vec<File>,
}

/// The state of one file, beside its summaries in the index.
#[derive(Clone, Default)]
struct File {
    hash: Option<TextHash>,
    failure: Option<Box<str>>,
    scenario: Option<Box<ScenarioNames>>,
    queries: Box<[QueryKey]>,
    /// The [`QueryKey::sketch`] of `queries`, since each keystroke looks through those of all files.
    sketch: u64,
    staleness: Staleness,
    is_removed: bool,
}

impl Factory {
    /// A factory none of whose files is analysed yet.
    pub fn new(source_root: SourceRoot, catalog: Arc<Catalog>) -> Self {
        let (index, links) = Default::default();
        let mut factory = Self { root: source_root.path.clone(), index, links, files: Vec::new() };
        factory.set_catalog(catalog);
        factory.set_source_root(source_root);
        factory
    }

    /// Reads and analyses every file, with no visitor.
    pub fn load(source_root: SourceRoot, files: &dyn FileSystem) -> Self {
        let catalog = Catalogs::new(&[], []).around(&source_root.path, files);
        let mut factory = Self::new(source_root, catalog);
        factory.refresh_all(files, &mut ());
        factory
    }

    /// Records added and removed files as stale. [`Self::refresh`] then analyses them.
    pub fn set_source_root(&mut self, source_root: SourceRoot) {
        if std::mem::replace(&mut self.index.context, source_root.context) != source_root.context {
            self.touch_all();
        }
        let mut known: FxHashMap<_, _> = self
            .all_ids()
            .map(|id| ((self.path(id).to_owned(), self.index.format(id)), id))
            .collect();
        let mut has_new_notebook = false;
        for file in source_root.files {
            // Paths are slow to hash, and at first there is nothing to find.
            match if known.is_empty() { None } else { known.remove(&file) } {
                Some(id) => self.set_removed(id, false),
                None => {
                    has_new_notebook |= is_notebook_content(file_name(&file.0));
                    self.index.add_file(file.0, file.1);
                    self.files.push(File::default());
                }
            }
        }
        known.into_values().for_each(|id| self.set_removed(id, true));
        if has_new_notebook {
            self.invalidate_dependants(&[QueryKey::CATALOG].into_iter().collect());
        }
    }

    /// Makes the files that call a procedure or a notebook stale, unless the catalog is the same.
    pub fn set_catalog(&mut self, catalog: Arc<Catalog>) {
        if !Arc::ptr_eq(&self.index.catalog, &catalog) {
            self.index.catalog = catalog;
            self.links = Links::default();
            self.invalidate_dependants(&[QueryKey::CATALOG].into_iter().collect());
        }
    }

    fn set_removed(&mut self, id: FileId, is_removed: bool) {
        if std::mem::replace(&mut self.files[id.index()].is_removed, is_removed) != is_removed {
            self.touch(id);
        }
    }

    /// Parses a file again, for a closer look than its summary allows.
    pub fn with_parsed<T>(
        &self,
        file: FileId,
        files: &dyn FileSystem,
        look: impl FnOnce(ParsedFile<'_>) -> T,
    ) -> Result<T, ReadError> {
        self.job(file, files).with_parsed(look)
    }

    fn job<'a>(&'a self, file: FileId, files: &'a dyn FileSystem) -> Job<'a> {
        Job { index: &self.index, file, files }
    }

    /// Whether a source root belongs to this factory, although its files may have changed.
    pub fn is_of(&self, source_root: &SourceRoot) -> bool {
        // One folder can be the root of both a Fabric workspace and a factory of another platform.
        let [was_fabric, is_fabric] =
            [self.index.context, source_root.context].map(|it| it.is_certainly_fabric());
        self.root == source_root.path && was_fabric == is_fabric
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The factory-wide queries, which need all summaries together.
    pub fn links(&self) -> &Links {
        &self.links
    }

    /// Why a file was not understood: it could not be read, or its JSON is broken.
    pub fn failure(&self, file: FileId) -> Option<&str> {
        self.files[file.index()].failure.as_deref()
    }

    /// `None` unless the file is a scenario whose JSON is sound.
    pub fn scenario(&self, file: FileId) -> Option<&ScenarioNames> {
        self.files[file.index()].scenario.as_deref()
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    pub fn path(&self, file: FileId) -> &Path {
        self.index.path(file)
    }

    /// The hash of the text that a file's spans refer to. `None` if the file cannot be edited,
    /// because it is unreadable or has invalid bytes that a rewrite would lose.
    pub fn text_hash(&self, file: FileId) -> Option<TextHash> {
        self.files[file.index()].hash
    }

    pub fn file_ids(&self) -> impl Iterator<Item = FileId> {
        self.all_ids().filter(|id| !self.files[id.index()].is_removed)
    }

    /// A removed file keeps its id, in case it comes back.
    fn all_ids(&self) -> impl Iterator<Item = FileId> + Clone + use<> {
        (0..self.files.len() as u32).map(FileId)
    }
}
