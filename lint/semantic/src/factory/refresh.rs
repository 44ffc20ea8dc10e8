//! Invalidation and incremental analysis. A changed file is analysed first. The files that depend
//! on its interfaces become stale, and are analysed again on demand.

use std::cmp::Reverse;

use adflint_syntax::text::FileId;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::file::AnalysedFile;
use super::link_inputs::LinkInput;
use super::{Factory, File, Links, Visitor};
use crate::files::FileSystem;
use crate::index::QueryKey;
use crate::model::{FileFormat, ResourceKind};

/// Why a file's analysis is out of date, from least to most stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Staleness {
    Fresh,
    /// An interface that the file depends on changed. That affects only the findings of the file
    /// and of its callers.
    Dependencies,
    /// The file's own text changed, so its interfaces may have changed too.
    #[default]
    Text,
}

impl Factory {
    /// Notes that a file's text changed.
    pub fn touch(&mut self, file: FileId) {
        self.files[file.index()].staleness = Staleness::Text;
    }

    /// Invalidates every file.
    pub fn touch_all(&mut self) {
        self.files.iter_mut().for_each(|file| file.staleness = Staleness::Text);
    }

    /// Whether some file is at least as stale as `least`.
    pub fn is_stale(&self, least: Staleness) -> bool {
        self.files.iter().any(|file| file.staleness >= least)
    }

    /// Analyses every stale file.
    pub fn refresh_all(&mut self, files: &dyn FileSystem, visitor: &mut impl Visitor) {
        self.refresh(Staleness::Dependencies, usize::MAX, files, visitor);
    }

    /// Analyses at most `budget` of the files that are at least as stale as `least`. Returns the
    /// unused budget; zero means that stale files may remain.
    pub fn refresh(
        &mut self,
        least: Staleness,
        mut budget: usize,
        files: &dyn FileSystem,
        visitor: &mut impl Visitor,
    ) -> usize {
        while budget > 0 && self.is_stale(least) {
            let stale = self.all_ids().filter(|id| self.files[id.index()].staleness >= least);
            let rank = |id: &FileId| {
                (Reverse(self.files[id.index()].staleness), stage(self.index.format(*id)))
            };
            let first = stale.clone().map(|id| rank(&id)).min();
            let batch: Vec<_> = stale.filter(|id| Some(rank(id)) == first).take(budget).collect();
            budget -= batch.len();
            self.analyse(&batch, true, files, visitor);
        }
        budget
    }

    /// Analyses one file now, if it is stale.
    pub fn refresh_file(
        &mut self,
        file: FileId,
        files: &dyn FileSystem,
        visitor: &mut impl Visitor,
    ) {
        if self.files[file.index()].staleness != Staleness::Fresh {
            self.analyse(&[file], false, files, visitor);
        }
    }

    /// Analyses a file and the files that it refers to, where they are stale. Once no file has
    /// [`Staleness::Text`], that is enough to bring this file's findings up to date.
    pub fn refresh_with_callees(
        &mut self,
        file: FileId,
        files: &dyn FileSystem,
        visitor: &mut impl Visitor,
    ) {
        if !self.is_stale(Staleness::Dependencies) {
            return;
        }
        let calls = self.index.in_file(file).flat_map(|it| &it.summary.references);
        let callees = calls.filter_map(|call| Some(self.index.target_of(call, file)?.id.file));
        let is_stale = |id: &FileId| self.files[id.index()].staleness != Staleness::Fresh;
        let batch: FxHashSet<_> = callees.chain([file]).filter(is_stale).collect();
        self.analyse(&Vec::from_iter(batch), false, files, visitor);
    }

    /// With `may_draft`, a file may be left with [`Staleness::Dependencies`] and not yet visited.
    fn analyse(
        &mut self,
        batch: &[FileId],
        may_draft: bool,
        files: &dyn FileSystem,
        visitor: &mut impl Visitor,
    ) {
        let analyse = |&file: &FileId| match self.files[file.index()].is_removed {
            true => AnalysedFile::default(),
            false => self.job(file, files).analyse(&*visitor, may_draft),
        };
        // Files differ greatly in size, so long runs of them would leave a thread idle at the end.
        let results: Vec<_> = batch.par_iter().with_max_len(4).map(analyse).collect();
        let (mut changed, mut changes_links) = (FxHashSet::default(), false);
        for (&id, analysed) in batch.iter().zip(results) {
            let AnalysedFile { summaries, hash, failure, scenario, queries, is_draft, output } =
                analysed;
            let staleness = if is_draft { Staleness::Dependencies } else { Staleness::Fresh };
            let file = &mut self.files[id.index()];
            let sketch = QueryKey::sketch(&queries);
            *file = File { hash, failure, scenario, queries, sketch, staleness, ..*file };
            visitor.store(id, output);
            let old = self.index.replace(id, summaries, &mut changed);
            let new = self.index.in_file(id).map(|it| it.summary);
            changes_links = changes_links
                || old.len() != self.index.in_file(id).count()
                || !old.iter().map(LinkInput::of).eq(new.map(LinkInput::of));
        }
        if changes_links {
            self.links = Links::default();
        }
        if !changed.is_empty() {
            self.invalidate_dependants(&changed);
        }
    }

    pub(super) fn invalidate_dependants(&mut self, changed: &FxHashSet<QueryKey>) {
        let sketch = QueryKey::sketch(changed);
        let may_depend =
            |it: &&mut File| it.sketch & sketch != 0 && it.staleness != Staleness::Text;
        for file in self.files.iter_mut().filter(may_depend) {
            for query in file.queries.iter().filter(|it| changed.contains(it)) {
                // A Fabric item's name comes from its `.platform` file but is part of its
                // interface, so a new name counts as a change of text.
                let is_own = *query == QueryKey::IDENTITY;
                file.staleness = file.staleness.max(if is_own {
                    Staleness::Text
                } else {
                    Staleness::Dependencies
                });
            }
        }
    }
}

/// The order in which files are analysed. Files mostly depend on the interfaces of earlier stages,
/// so few are analysed twice.
fn stage(format: FileFormat) -> u8 {
    match format.kind() {
        Some(ResourceKind::Pipeline | ResourceKind::Trigger) | None => 3,
        Some(ResourceKind::DataFlow) => 2,
        Some(ResourceKind::Dataset | ResourceKind::VariableLibrary) => 1,
        Some(_) => 0,
    }
}
