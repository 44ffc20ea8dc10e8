//! One walk of a folder, shared by the searches for factories and for SQL.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{EntryKind, FileSystem, Listing, PathFilter, ReadError};

/// A [`FileSystem`] that remembers the files of the first folder that is searched to any depth. It
/// misses later changes, so it must not outlive one load.
pub struct WalkOnce<'a> {
    files: &'a dyn FileSystem,
    walked: OnceLock<(PathBuf, Vec<PathBuf>)>,
}

impl<'a> WalkOnce<'a> {
    pub fn new(files: &'a dyn FileSystem) -> Self {
        Self { files, walked: OnceLock::new() }
    }
}

impl FileSystem for WalkOnce<'_> {
    fn entry(&self, path: &Path) -> Option<EntryKind> {
        self.files.entry(path)
    }

    fn find(&self, folder: &Path, max_depth: Option<usize>, filter: PathFilter) -> Listing {
        let wanted = |all: &[PathBuf]| all.iter().filter(|it| filter(it)).cloned().collect();
        match (self.walked.get(), max_depth) {
            (Some((walked, all)), None) if walked == folder => {
                Listing { files: wanted(all), error: None }
            }
            (None, None) => {
                let Listing { files: all, error } = self.files.find(folder, None, |_| true);
                let files = wanted(&all);
                // Each search must learn of an error, which cannot be copied.
                if error.is_none() {
                    _ = self.walked.set((folder.into(), all));
                }
                Listing { files, error }
            }
            _ => self.files.find(folder, max_depth, filter),
        }
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        self.files.names_in(folder)
    }

    fn read(
        &self,
        path: &Path,
        head: Option<usize>,
        buffer: &mut Vec<u8>,
    ) -> Result<(), ReadError> {
        self.files.read(path, head, buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::{Memory, has_extension};

    #[test]
    fn later_searches_get_their_own_files_from_the_first_walk() {
        let paths = ["/r/a.json", "/r/b.sql", "/r/db/c.sql"].map(PathBuf::from);
        let memory = Memory(paths.iter().map(|it| (it.clone(), String::new())).collect());
        let files = WalkOnce::new(&memory);
        assert_eq!(files.walk(Path::new("/r"), None).files, paths[..1]);
        assert_eq!(files.walked.get().unwrap().1, paths);
        let scripts = |folder, depth| {
            files.find(Path::new(folder), depth, |it| has_extension(it, &["sql"])).files
        };
        assert_eq!(scripts("/r", None), paths[1..]);
        assert_eq!(scripts("/r", Some(1)), paths[1..2]);
        assert_eq!(scripts("/r/db", None), paths[2..]);
    }
}
