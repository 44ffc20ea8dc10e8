use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::{Entry, Files, Listing, ReadError, is_candidate};

/// Files that exist only in memory, for tests and for the examples of rules.
#[derive(Clone, Debug, Default)]
pub struct Memory(pub BTreeMap<PathBuf, String>);

impl Files for Memory {
    fn entry(&self, path: &Path) -> Option<Entry> {
        let first = self.0.keys().find(|file| file.starts_with(path))?;
        Some(if first == path { Entry::File } else { Entry::Folder })
    }

    fn walk(&self, folder: &Path, max_depth: Option<usize>) -> Listing {
        let is_within =
            |rest: &Path| max_depth.is_none_or(|depth| rest.components().count() <= depth);
        let below = self.0.keys().filter(|file| file.strip_prefix(folder).is_ok_and(is_within));
        Listing { files: below.filter(|file| is_candidate(file)).cloned().collect(), error: None }
    }

    fn read(
        &self,
        path: &Path,
        head: Option<usize>,
        buffer: &mut Vec<u8>,
    ) -> Result<(), ReadError> {
        let text = self.0.get(path).ok_or(io::Error::from(io::ErrorKind::NotFound))?;
        buffer.extend(text.bytes().take(head.unwrap_or(usize::MAX)));
        Ok(())
    }
}
