//! The real file system.

use std::ffi::OsStr;
use std::fs::{self, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rayon::prelude::*;

use super::recognise::file_name;
use super::{Entry, Files, Listing, ReadError, is_candidate};
use crate::limits::FILE_BYTES;
use crate::model::ResourceKind;

pub struct Disk;

impl Files for Disk {
    fn entry(&self, path: &Path) -> Option<Entry> {
        let metadata = path.symlink_metadata().ok()?;
        // A link that leads nowhere is a file, so that reading it says what is wrong.
        Some(if metadata.is_dir() || metadata.is_symlink() && path.is_dir() {
            Entry::Folder
        } else {
            Entry::File
        })
    }

    /// Leaves out what Git ignores, hidden folders and `node_modules`, and follows no link to a folder.
    fn walk(&self, folder: &Path, max_depth: Option<usize>) -> Listing {
        let (mut listing, (set_aside, folders)) = (Listing::default(), mpsc::channel());
        match holds_resources(folder) {
            true => _ = set_aside.send((folder.into(), 0)),
            false => search(folder, max_depth, Some(set_aside), &mut listing),
        }
        let folders = folders.try_iter().filter(|(_, depth)| Some(*depth) != max_depth);
        let list = |(folder, depth): (PathBuf, _)| (list_resources(&folder), folder, depth);
        let listed: Vec<_> = Vec::from_iter(folders).into_par_iter().map(list).collect();
        for (files, folder, depth) in listed {
            // The search says why a folder cannot be listed.
            let (files, must_search) = files.unwrap_or((Vec::new(), true));
            listing.files.extend(files);
            if must_search {
                search(&folder, max_depth.map(|most| most - depth), None, &mut listing);
            }
        }
        listing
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

/// Takes the files of a folder such as `pipeline` whatever Git ignores, since the Studio commits
/// them regardless. Tells also whether there are folders in it.
fn list_resources(folder: &Path) -> io::Result<(Vec<PathBuf>, bool)> {
    let (mut files, mut has_folders) = (Vec::new(), false);
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.path() {
            _ if entry.file_type()?.is_dir() => has_folders = true,
            path if is_candidate(&path) => files.push(path),
            _ => {}
        }
    }
    Ok((files, has_folders))
}

/// Adds what Git does not ignore. With `set_aside`, folders of resources go there and are not entered.
fn search(
    folder: &Path,
    max_depth: Option<usize>,
    set_aside: Option<mpsc::Sender<(PathBuf, usize)>>,
    listing: &mut Listing,
) {
    let is_folder = |entry: &ignore::DirEntry| entry.file_type().is_some_and(|it| it.is_dir());
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).git_ignore(true).parents(true).max_depth(max_depth);
    walk.filter_entry(move |entry| match (is_folder(entry), &set_aside) {
        (false, _) => true,
        (true, Some(aside)) if holds_resources(entry.path()) => {
            aside.send((entry.path().into(), entry.depth())).is_err()
        }
        (true, _) => !is_never_searched(entry.file_name()),
    });
    for entry in walk.build() {
        match entry {
            Ok(entry) if !is_folder(&entry) && is_candidate(entry.path()) => {
                listing.files.push(entry.into_path())
            }
            Err(error)
                if error.io_error().is_some_and(|it| it.kind() != io::ErrorKind::NotFound) =>
            {
                listing.error.get_or_insert(io::Error::other(error));
            }
            _ => {}
        }
    }
}

fn holds_resources(folder: &Path) -> bool {
    ResourceKind::of_folder(file_name(folder)).is_some()
}

/// Git and other tools write a great deal in such folders.
pub fn is_never_searched(folder_name: &OsStr) -> bool {
    folder_name.as_encoded_bytes().starts_with(b".") || folder_name == "node_modules"
}
