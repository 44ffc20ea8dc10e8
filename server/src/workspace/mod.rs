//! The factories in the editor's folders, kept up to date with its buffers and with the disk.
//! A change is only noted; [`Workspace::advance`] does the work when somebody wants an answer.

mod advance;
mod load;
mod overlay;
mod stamps;
#[cfg(test)]
mod tests;
mod watch;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use adflint_lint::config;
use adflint_lint::factory::{Factory, findings_of_config};
use adflint_lint::finding::Finding;
use adflint_lint::input::{Entry, Files, is_candidate};
use adflint_lint::text::FileId;
pub use advance::Need;
pub use load::LoadError;
pub use overlay::Overlay;
use ropey::Rope;
use rustc_hash::{FxHashMap, FxHashSet};
pub use stamps::{Stamp, Stamps};
pub use watch::Watch;

use crate::features::View;

pub struct Workspace {
    files: Overlay,
    folders: Vec<PathBuf>,
    factories: Vec<Factory>,
    /// The position in `factories`, and the id there, of each file.
    homes: FxHashMap<PathBuf, (usize, FileId)>,
    /// Whether files may have come or gone.
    must_search: bool,
    is_config_new: bool,
    /// The buffers that have changed since they were analysed.
    edited: FxHashSet<PathBuf>,
    /// How often the text of a file has changed.
    revisions: FxHashMap<PathBuf, u64>,
    stamps: OnceLock<Stamps>,
    /// What the last search could not read. All else keeps working.
    pub trouble: Option<LoadError>,
}

impl Workspace {
    pub fn new(saved: impl Files + Send + 'static) -> Self {
        Self {
            files: Overlay::new(saved),
            folders: Vec::new(),
            factories: Vec::new(),
            homes: FxHashMap::default(),
            must_search: false,
            is_config_new: false,
            edited: FxHashSet::default(),
            revisions: FxHashMap::default(),
            stamps: OnceLock::new(),
            trouble: None,
        }
    }

    pub fn add_folder(&mut self, folder: PathBuf) {
        self.folders.push(folder);
        self.must_search = true;
    }

    pub fn remove_folder(&mut self, folder: &Path) {
        self.folders.retain(|other| other != folder);
        self.must_search = true;
    }

    pub fn open(&mut self, path: &Path, text: &str) {
        self.files.buffers.insert(path.into(), Rope::new());
        self.edit(path, |buffer| *buffer = Rope::from_str(text));
    }

    pub fn edit(&mut self, path: &Path, change: impl FnOnce(&mut Rope)) {
        let Some(buffer) = self.files.buffers.get_mut(path) else { return };
        change(buffer);
        self.edited.insert(path.into());
    }

    pub fn close(&mut self, path: &Path) {
        self.files.buffers.remove(path);
        self.edited.remove(path);
        // The buffer may have been all that there was of the file, or all that led to its factory.
        self.must_search |= self.touch(path);
    }

    /// Notes that a file, or anything in a folder, was written, added or removed.
    pub fn changed_on_disk(&mut self, path: &Path) {
        let entry = self.files.entry(path);
        let holds_config = self.factories.iter().any(|it| it.config().path.starts_with(path));
        if path.ends_with(config::FILE_NAME) || holds_config {
            *self.revisions.entry(path.into()).or_default() += 1;
            (self.must_search, self.is_config_new) = (true, true);
        }
        if is_candidate(path) && entry != Some(Entry::Folder) {
            self.touch(path);
            self.must_search = true;
        } else if entry != Some(Entry::File) {
            // Bytes compare far more quickly than components, and builds remove many files.
            let start = path.as_os_str().as_encoded_bytes();
            let inside =
                self.homes.keys().filter(|it| it.as_os_str().as_encoded_bytes().starts_with(start));
            let inside: Vec<_> = inside.cloned().collect();
            self.must_search |= entry.is_some() || !inside.is_empty();
            inside.iter().for_each(|file| _ = self.touch(file));
        }
    }

    /// Tells whether the file is in a factory.
    fn touch(&mut self, path: &Path) -> bool {
        let Some(&(factory, file)) = self.homes.get(path) else { return false };
        self.factories[factory].touch(file);
        *self.revisions.entry(path.into()).or_default() += 1;
        self.stamps.take();
        true
    }

    fn is_config(&self, path: &Path) -> bool {
        self.factories.iter().any(|it| it.config().path == path)
    }

    /// The findings in an `adflint.toml`, which can be judged if all of its folder is open.
    pub fn config_findings(&self, path: &Path) -> Vec<Finding> {
        let is_open = self.folders.iter().any(|folder| path.starts_with(folder));
        let governed = self.factories.iter().filter(|it| is_open && it.config().path == path);
        findings_of_config(&governed.collect::<Vec<_>>())
    }

    /// A file as far as it has been analysed, unless it is in no factory.
    pub fn view(&self, path: &Path) -> Option<View<'_>> {
        let &(factory, file) = self.homes.get(path)?;
        Some(View { factory: &self.factories[factory], files: &self.files, file })
    }

    pub fn factories(&self) -> &[Factory] {
        &self.factories
    }

    pub fn files(&self) -> &Overlay {
        &self.files
    }

    /// The folders whose changes matter: the editor's, and those of factories and configurations outside them.
    pub fn watched_folders(&self) -> Vec<PathBuf> {
        let is_outside = |root: &&Path| !self.folders.iter().any(|it| root.starts_with(it));
        let tops = self.factories.iter().map(|it| it.config().path.parent().unwrap_or(it.root()));
        let outside = tops.filter(is_outside);
        let outside = outside.filter(|root| self.files.entry(root) == Some(Entry::Folder));
        self.folders.iter().cloned().chain(outside.map(Path::to_owned)).collect()
    }
}
