//! Telling a factory's folders from others of the same names, and its platform.

use std::path::{Path, PathBuf};

use adflint_schemas::Platform;

use super::Files;
use super::recognise::{file_name, mentions_synapse, with_text};
use crate::model::{Context, Coverage, Format, ResourceKind};
use crate::syntax::json::{Dialect, Json, Tree};

const PUBLISH_CONFIG: &str = "publish_config.json";
const SYSTEM_IDENTITY: &str = "credential/WorkspaceSystemIdentity.json";
/// Any one of these in a Git tree shows a Synapse workspace.
const SYNAPSE_ENTRIES: [&str; 4] =
    ["template-parameters-definition.json", "database", "sqlscript", "sqlPool"];
/// How many files are read to learn the platform of a tree that has no other sign of it.
const SAMPLE: usize = 8;

type Member = (PathBuf, Format);

/// A folder with `pipeline`, `dataset` or the like in it.
pub(super) struct GitTree<'a> {
    pub files: &'a dyn Files,
    pub root: &'a Path,
    /// The files that were found below it and are in no such folder.
    pub others: &'a [PathBuf],
}

impl GitTree<'_> {
    /// Being broken or unreadable does not hide a factory, unless the other files are something else.
    pub fn is_factory(&self, members: &[Member]) -> bool {
        if self.find(PUBLISH_CONFIG).is_some() {
            return true;
        }
        let (mut has_broken_pipeline, mut has_stranger) = (false, false);
        for (path, format) in members {
            let judge = |text: &str| {
                let tree = Tree::parse(text, Dialect::Strict);
                (is_git_resource(*format, tree.root()), tree.is_damaged())
            };
            match with_text(self.files, path, judge).unwrap_or((false, true)) {
                (true, _) => return true,
                (_, true) => has_broken_pipeline |= format.kind() == Some(ResourceKind::Pipeline),
                _ => has_stranger |= format.kind() != Some(ResourceKind::Factory),
            }
        }
        has_broken_pipeline && !has_stranger
    }

    pub fn context(&self, members: &[Member]) -> Context {
        let has_kind = |kind| members.iter().any(|(_, format)| *format == Format::Git(kind));
        let says =
            |path: &Path, test: fn(&str) -> bool| with_text(self.files, path, test) == Some(true);
        let publish_config = self.find(PUBLISH_CONFIG);
        let is_data_factory = has_kind(ResourceKind::Factory);
        let is_default_service = |(path, format): &Member| {
            *format == Format::Git(ResourceKind::LinkedService)
                && file_name(path).contains("-WorkspaceDefault")
        };
        let has_synapse_files = || {
            members.iter().any(is_default_service)
                || SYNAPSE_ENTRIES.iter().any(|name| self.find(name).is_some())
                || members.iter().any(|(path, _)| is_at(path, self.root, SYSTEM_IDENTITY))
        };
        let is_synapse = publish_config
            .as_ref()
            .is_some_and(|it| says(it, |text| text.contains("workspace_publish")))
            || members.iter().any(|(_, format)| format.kind().is_some_and(ResourceKind::is_opaque))
            || !is_data_factory && has_synapse_files();
        let is_certain = is_synapse || is_data_factory;
        let mut sample = members.iter().step_by(members.len().div_ceil(SAMPLE));
        let platform =
            match is_synapse || !is_certain && sample.any(|it| says(&it.0, mentions_synapse)) {
                true => Platform::Synapse,
                false => Platform::DataFactory,
            };
        let is_whole =
            is_data_factory || publish_config.is_some() || has_kind(ResourceKind::LinkedService);
        let coverage = if is_whole { Coverage::Whole } else { Coverage::Fragment };
        Context { platform, is_platform_certain: is_certain, coverage }
    }

    /// A file of this name in any letter case, or some file in a folder of this name.
    fn find(&self, name: &str) -> Option<PathBuf> {
        let exact = Some(self.root.join(name)).filter(|it| self.files.entry(it).is_some());
        exact.or_else(|| self.others.iter().find(|it| is_at(it, self.root, name)).cloned())
    }
}

/// Whether a path is at or below `name` in `root`, in any letter case.
fn is_at(path: &Path, root: &Path, name: &str) -> bool {
    let mut parts = path.strip_prefix(root).into_iter().flatten();
    name.split('/').all(|wanted| parts.next().is_some_and(|it| it.eq_ignore_ascii_case(wanted)))
}

fn is_git_resource(format: Format, json: Json<'_>) -> bool {
    let properties = json.get("properties");
    match format.kind() {
        Some(ResourceKind::Pipeline) => {
            properties.get("activities").is_array() || has_name_and_properties(json)
        }
        Some(ResourceKind::Factory) => properties.get("globalParameters").is_object(),
        _ => has_name_and_properties(json) && properties.get("type").as_str().is_some(),
    }
}

fn has_name_and_properties(json: Json<'_>) -> bool {
    json.get("name").as_str().is_some() && json.get("properties").is_object()
}
