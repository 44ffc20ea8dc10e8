use std::ffi::OsString;
use std::path::{Path, PathBuf};

use adflint_lint::input::{Entry, Files, Listing, ReadError, candidates_below, read_text};
use adflint_lint::limits::FILE_BYTES;
use ropey::Rope;
use rustc_hash::FxHashMap;

/// The editor's buffers, laid over the saved files.
pub struct Overlay {
    saved: Box<dyn Files + Send>,
    pub(super) buffers: FxHashMap<PathBuf, Rope>,
}

impl Overlay {
    pub(super) fn new(saved: impl Files + Send + 'static) -> Self {
        Self { saved: Box::new(saved), buffers: FxHashMap::default() }
    }

    /// A file's text as the editor has it, or would on opening it. Empty if it cannot be read.
    pub fn text(&self, path: &Path) -> Rope {
        self.buffers.get(path).cloned().unwrap_or_else(|| {
            let mut bytes = Vec::new();
            let decoded = read_text(&*self.saved, path, None, &mut bytes);
            decoded.map(|it| Rope::from_str(&it.text)).unwrap_or_default()
        })
    }
}

impl Files for Overlay {
    fn entry(&self, path: &Path) -> Option<Entry> {
        if self.buffers.contains_key(path) { Some(Entry::File) } else { self.saved.entry(path) }
    }

    fn walk(&self, folder: &Path, max_depth: Option<usize>) -> Listing {
        let mut found = self.saved.walk(folder, max_depth);
        found.files.extend(candidates_below(folder, max_depth, self.buffers.keys()));
        found
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        self.saved.names_in(folder)
    }

    fn read(&self, path: &Path, head: Option<usize>, bytes: &mut Vec<u8>) -> Result<(), ReadError> {
        let Some(text) = self.buffers.get(path) else { return self.saved.read(path, head, bytes) };
        let length = text.len_bytes().min(head.unwrap_or(usize::MAX));
        if length as u64 > FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let end = bytes.len() + length;
        bytes.reserve(length);
        for chunk in text.chunks() {
            bytes.extend_from_slice(&chunk.as_bytes()[..chunk.len().min(end - bytes.len())]);
        }
        Ok(())
    }
}
