//! Finding and reading factories. All of this crate's I/O goes through [`FileSystem`].

mod discover;
mod disk;
mod file_system;
mod memory;
mod overrides;
mod recognise;
mod scenarios;
mod studio_layout;
#[cfg(test)]
mod tests;
mod walk_once;

use std::path::{Path, PathBuf};

pub use discover::{DiscoveryError, Named, discover, discover_readable};
pub use disk::{Disk, is_never_searched};
pub use file_system::resolve_relative;
pub use file_system::{
    Decoded, EntryKind, FileSystem, Listing, PathFilter, ReadError, candidates_below,
    has_extension, is_candidate, read_text, without_long_prefix,
};
pub(crate) use file_system::{is_notebook_content, read_source};
pub use memory::Memory;
pub(crate) use overrides::GENERATED_PARAMETERS;
pub use overrides::{attach_named, repository_of};
pub(crate) use recognise::{file_name, text_of};
pub use scenarios::{SCENARIO_SUFFIX, is_scenario_file};
pub use walk_once::WalkOnce;

use crate::model::{Context, Coverage, FileFormat, ResourceKind};

/// The files whose names resolve against each other: one factory, workspace or template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceRoot {
    /// The root folder, or the only file. Within one search, the path and the platform identify a
    /// source root.
    pub path: PathBuf,
    pub context: Context,
    pub files: Vec<(PathBuf, FileFormat)>,
}

impl SourceRoot {
    /// One resource's file, with no factory around it.
    pub fn of_resource(path: &Path, kind: ResourceKind) -> Self {
        let context = Context { coverage: Coverage::LoneFile, ..Context::default() };
        Self { path: path.into(), context, files: vec![(path.into(), FileFormat::Loose(kind))] }
    }
}
