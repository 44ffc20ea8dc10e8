//! `--fix`: applies fixes in memory until none is left, then writes or shows the result.

mod diff;
mod draft;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use adflint_lint::finding::{Edit, Finding, Severity, edit};
use adflint_lint::input::{Disk, Entry, Files, Listing, ReadError};
use adflint_lint::text::Span;
use draft::Draft;

use crate::baseline::Baseline;
use crate::run::Run;

/// A fix can uncover the next mistake, or wait for a neighbour. This bounds fixes that undo each other.
const MOST_PASSES: usize = 10;

#[derive(Clone, Copy)]
pub struct Choice {
    pub allows_unsafe: bool,
    /// Findings below this are not shown, and so not touched.
    pub least: Severity,
}

/// The changed files, over those on disk.
#[derive(Default)]
pub struct Fixed {
    drafts: BTreeMap<PathBuf, Draft>,
    pub count: usize,
}

impl Choice {
    fn edits_for(self, finding: &Finding) -> Option<&[Edit]> {
        let fix = finding.fixes.iter().find(|fix| fix.is_safe || self.allows_unsafe)?;
        (finding.severity >= self.least).then_some(&fix.edits)
    }
}

impl Fixed {
    /// Leaves `run` with the findings of the fixed text. What the baseline accepts is not touched.
    pub fn of(run: &mut Run, choice: Choice, baseline: Option<&Baseline>) -> Self {
        let mut fixed = Self::default();
        for _ in 0..MOST_PASSES {
            let mut changed = Vec::new();
            let mut files = run.findings();
            if let Some(baseline) = baseline {
                baseline.apply(&mut files);
            }
            for file in files {
                let fixes = disjoint(file.findings.iter().filter_map(|it| choice.edits_for(it)));
                if !fixes.is_empty() && fixed.apply(file.path, &fixes) {
                    changed.push(file.path.to_owned());
                }
            }
            if changed.is_empty() {
                break;
            }
            run.refresh(&changed, &fixed);
        }
        fixed
    }

    /// Applies those fixes that leave the syntax no worse, and tells whether there were any.
    fn apply(&mut self, path: &Path, fixes: &[&[Edit]]) -> bool {
        let Some(mut draft) = self.drafts.remove(path).or_else(|| Draft::open(path)) else {
            return false;
        };
        let with = |fixes: &[&[Edit]]| {
            Some(edit::apply(&draft.text, fixes.iter().copied().flatten()))
                .filter(|it| draft.is_no_worse(it))
        };
        let result = with(fixes)
            .map(|text| (text, fixes.len()))
            .or_else(|| Some((fixes.iter().find_map(|fix| with(&[fix]))?, 1)));
        let is_changed = result.is_some();
        if let Some((text, count)) = result {
            (draft.text, self.count) = (text, self.count + count);
        }
        self.drafts.insert(path.into(), draft);
        is_changed
    }

    pub fn save(&self) -> anyhow::Result<()> {
        self.drafts
            .iter()
            .filter(|(_, draft)| draft.is_changed())
            .try_for_each(|(path, draft)| draft.save(path))
    }
}

/// The fixes that can be applied together. One that touches an earlier one waits for the next pass.
fn disjoint<'a>(fixes: impl Iterator<Item = &'a [Edit]>) -> Vec<&'a [Edit]> {
    let mut taken: BTreeMap<u32, u32> = BTreeMap::new();
    let mut is_free = |fix: &&[Edit]| {
        let collides = |span: Span| {
            taken.range(..=span.end).next_back().is_some_and(|(_, end)| *end >= span.start)
        };
        let is_free = !fix.iter().any(|edit| collides(edit.span));
        taken.extend(fix.iter().filter(|_| is_free).map(|edit| (edit.span.start, edit.span.end)));
        is_free
    };
    fixes.filter(|fix| is_free(fix)).collect()
}

impl Files for Fixed {
    fn entry(&self, path: &Path) -> Option<Entry> {
        Disk.entry(path)
    }

    fn walk(&self, folder: &Path, max_depth: Option<usize>) -> Listing {
        Disk.walk(folder, max_depth)
    }

    fn read(
        &self,
        path: &Path,
        head: Option<usize>,
        buffer: &mut Vec<u8>,
    ) -> Result<(), ReadError> {
        let Some(draft) = self.drafts.get(path) else { return Disk.read(path, head, buffer) };
        buffer.extend_from_slice(draft.text.as_bytes());
        Ok(())
    }
}
