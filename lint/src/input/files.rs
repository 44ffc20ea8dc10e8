use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::limits::FILE_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    File,
    Folder,
}

/// Where files come from: the disk, an editor's buffers, or a test.
pub trait Files: Sync {
    fn entry(&self, path: &Path) -> Option<Entry>;

    /// The files in and below `folder` for which [`is_candidate`] holds.
    fn walk(&self, folder: &Path, max_depth: Option<usize>) -> io::Result<Vec<PathBuf>>;

    /// Appends the file's bytes to `buffer`: all of them, or only the first `head`.
    fn read(&self, path: &Path, head: Option<usize>, buffer: &mut Vec<u8>)
    -> Result<(), ReadError>;
}

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is larger than {} MiB", FILE_BYTES >> 20)]
    TooLarge,
}

#[derive(Debug)]
pub struct Decoded<'a> {
    /// Without a byte-order mark.
    pub text: Cow<'a, str>,
    pub encoding: &'static Encoding,
    /// Whether some bytes were no valid text, and became U+FFFD.
    pub is_lossy: bool,
}

pub fn read_text<'b>(
    files: &dyn Files,
    path: &Path,
    head: Option<usize>,
    buffer: &'b mut Vec<u8>,
) -> Result<Decoded<'b>, ReadError> {
    buffer.clear();
    files.read(path, head, buffer)?;
    let (text, encoding, is_lossy) = encoding_rs::UTF_8.decode(buffer);
    Ok(Decoded { text, encoding, is_lossy: is_lossy && head.is_none() })
}

/// Whether a file of this name can be part of a factory.
pub fn is_candidate(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    let ends_with = |end: &str| {
        name.len() >= end.len()
            && name[name.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes())
    };
    ends_with(".json") || ends_with(".platform") || ends_with(".schedules")
}

pub struct Disk;

impl Files for Disk {
    fn entry(&self, path: &Path) -> Option<Entry> {
        let metadata = path.metadata().ok()?;
        Some(if metadata.is_dir() { Entry::Folder } else { Entry::File })
    }

    /// Leaves out what Git ignores, hidden folders and `node_modules`, and follows no link to a folder.
    fn walk(&self, folder: &Path, max_depth: Option<usize>) -> io::Result<Vec<PathBuf>> {
        let is_folder = |entry: &ignore::DirEntry| entry.file_type().is_some_and(|it| it.is_dir());
        let mut walk = ignore::WalkBuilder::new(folder);
        walk.standard_filters(false).git_ignore(true).parents(true).max_depth(max_depth);
        walk.filter_entry(move |entry| {
            let name = || entry.file_name().as_encoded_bytes();
            !is_folder(entry) || !(name().starts_with(b".") || name() == b"node_modules")
        });
        let mut found = Vec::new();
        for entry in walk.build() {
            match entry {
                Ok(entry) if !is_folder(&entry) && is_candidate(entry.path()) => {
                    found.push(entry.into_path())
                }
                // A folder that cannot be listed may hold a factory, so passing over it is no option.
                Err(error)
                    if error.io_error().is_some_and(|it| it.kind() != io::ErrorKind::NotFound) =>
                {
                    return Err(io::Error::other(error));
                }
                _ => {}
            }
        }
        Ok(found)
    }

    fn read(
        &self,
        path: &Path,
        head: Option<usize>,
        buffer: &mut Vec<u8>,
    ) -> Result<(), ReadError> {
        let mut options = OpenOptions::new();
        // Opening a named pipe would otherwise wait for a writer.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
        let file = options.read(true).open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(ReadError::NotAFile);
        }
        let length = head.map_or(metadata.len(), |head| metadata.len().min(head as u64));
        if length > FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        buffer.reserve(length as usize + 1);
        file.take(length).read_to_end(buffer)?;
        Ok(())
    }
}

/// Files that exist only in memory, for tests and for the examples of rules.
#[derive(Clone, Debug, Default)]
pub struct Memory(pub BTreeMap<PathBuf, String>);

impl Files for Memory {
    fn entry(&self, path: &Path) -> Option<Entry> {
        let first = self.0.keys().find(|file| file.starts_with(path))?;
        Some(if first == path { Entry::File } else { Entry::Folder })
    }

    fn walk(&self, folder: &Path, max_depth: Option<usize>) -> io::Result<Vec<PathBuf>> {
        let is_within =
            |rest: &Path| max_depth.is_none_or(|depth| rest.components().count() <= depth);
        let below = self.0.keys().filter(|file| file.strip_prefix(folder).is_ok_and(is_within));
        Ok(below.filter(|file| is_candidate(file)).cloned().collect())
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
