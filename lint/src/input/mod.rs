//! Finding and reading factories. All of this crate's I/O goes through [`Files`].

mod discover;
mod files;
mod recognise;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use discover::{DiscoveryError, Named, discover};
pub use files::{Decoded, Disk, Entry, Files, Memory, ReadError, is_candidate, read_text};

use crate::model::{Context, Format};

/// The files whose names resolve against each other: one factory, workspace or template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    /// Its folder, or its only file. No two scopes of one search share both this and their platform.
    pub root: PathBuf,
    pub context: Context,
    pub files: Vec<(PathBuf, Format)>,
}
