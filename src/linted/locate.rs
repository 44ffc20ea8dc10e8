use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::ptr;

use adflint_rules::{FileFindings, Finding, Linter};
use adflint_semantic::deployment::Deployment;
use adflint_semantic::files::{FileSystem, read_text};
use adflint_semantic::secrets;
use adflint_syntax::edit::escape;
use adflint_syntax::text::{FileId, LineColumn, Lines, Span};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Excerpt;
use crate::paths::{relative, repository_of};
use crate::terminal;

/// A finding with its locations as paths, lines and columns.
pub struct Diagnostic {
    pub finding: Finding,
    pub path: PathBuf,
    pub place: Place,
    /// The finding's `related`, and then its `other_places`.
    related: Vec<Place>,
}

impl Diagnostic {
    /// Each related place with its note. The other places of the same cause come last.
    pub fn related(&self) -> impl Iterator<Item = (&Place, &str)> {
        let related = self.finding.related.iter().map(|it| it.message.as_str());
        let others = self.finding.other_places.iter().map(|it| it.message.as_str());
        self.related.iter().zip(related.chain(others))
    }
}

/// A resolved location.
#[derive(Clone)]
pub struct Place {
    /// A relative path, with `/`.
    pub file: String,
    pub start: LineColumn,
    pub end: LineColumn,
    pub excerpt: Option<Excerpt>,
}

/// What an output format needs of a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Plain,
    Excerpts,
    /// CI systems want paths from the repository's root, wherever the job runs.
    FromRepository,
}

/// `source` has the text that the findings are about.
pub fn locate(
    files: Vec<FileFindings<'_>>,
    source: &dyn FileSystem,
    current_folder: &Path,
    detail: Detail,
) -> Vec<Diagnostic> {
    let mut wanted: Vec<(&Path, Span, usize)> = Vec::new();
    for file in &files {
        for finding in &file.findings {
            let path_of = |id: Option<_>| id.map_or(file.path, |id| file.factory.path(id));
            let related = finding.related.iter().map(|it| (path_of(it.file), it.span));
            let others = finding.other_places.iter().map(|it| (&*it.path, it.span));
            for (path, span) in [(file.path, finding.span)].into_iter().chain(related).chain(others)
            {
                wanted.push((path, span, wanted.len()));
            }
        }
    }
    let known = match detail {
        Detail::Excerpts => known_secrets(&files, source),
        _ => FxHashMap::default(),
    };
    // Grouped, so that each file is read once.
    wanted.sort_by_key(|(path, ..)| path.as_os_str());
    let groups = wanted.par_chunk_by(|a, b| a.0.as_os_str() == b.0.as_os_str());
    let places = groups.flat_map_iter(|group| {
        let path = group[0].0;
        let repository = (detail == Detail::FromRepository).then(|| repository_of(path));
        let base = repository.flatten().unwrap_or(current_folder);
        group.iter().map(|it| it.2).zip(places_in(
            source,
            path,
            group.iter().map(|it| it.1),
            known.get(path.as_os_str()).unwrap_or(&KnownSecrets::default()),
            base,
            detail,
        ))
    });
    let mut places: Vec<_> = places.collect();
    places.sort_unstable_by_key(|(order, _)| *order);
    let mut places = places.into_iter().map(|(_, place)| place);
    let diagnostic = |(path, finding): (&Path, Finding)| {
        let place = places.next()?;
        let related = places.by_ref().take(finding.related.len() + finding.other_places.len());
        Some(Diagnostic { path: path.into(), place, related: related.collect(), finding })
    };
    let findings =
        files.into_iter().flat_map(|file| std::iter::repeat(file.path).zip(file.findings));
    findings.filter_map(diagnostic).collect()
}

/// What the check has learnt of one file's secrets.
#[derive(Default)]
struct KnownSecrets<'a> {
    /// The linter that has searched the file, which spares doing so again.
    searched: Option<(&'a Linter, FileId)>,
    /// The values that an override file gives to secret parameters, in the spellings that they may
    /// have there. Such a parameter can have any name, so the file alone does not show which they are.
    overrides: Vec<String>,
}

fn known_secrets<'a>(
    files: &[FileFindings<'a>],
    source: &dyn FileSystem,
) -> FxHashMap<&'a OsStr, KnownSecrets<'a>> {
    let with_findings = files.iter().filter(|it| !it.findings.is_empty());
    let mut known: FxHashMap<_, _> =
        with_findings.map(|it| (it.path.as_os_str(), KnownSecrets::default())).collect();
    let mut seen = FxHashSet::default();
    for linter in files.iter().map(|it| it.factory).filter(|it| seen.insert(ptr::from_ref(*it))) {
        for file in linter.file_ids() {
            if let Some(known) = known.get_mut(linter.path(file).as_os_str()) {
                known.searched = Some((linter, file));
            }
        }
        let deployment = Deployment::to_check(linter, source, linter.deployment_options());
        for (file, text) in deployment.iter().flat_map(Deployment::secret_texts) {
            let doubled = |quote: &str| text.replace(quote, &quote.repeat(2));
            let spellings = [text.into(), escape(text), doubled("\""), doubled("'")];
            known.entry(linter.path(file).as_os_str()).or_default().overrides.extend(spellings);
        }
    }
    known
}

fn places_in(
    source: &dyn FileSystem,
    path: &Path,
    spans: impl Iterator<Item = Span> + Clone,
    known: &KnownSecrets<'_>,
    base: &Path,
    detail: Detail,
) -> Vec<Place> {
    let name = relative(path, base);
    let mut buffer = Vec::new();
    let text = read_text(source, path, None, &mut buffer).map(|decoded| decoded.text);
    if text.is_err() && spans.clone().any(|span| span.end > 0) {
        terminal::note(&format!(
            "{name:?} went away after it was checked, so its lines are not known"
        ));
    }
    let text = text.unwrap_or_default();
    let lines = Lines::new(&text);
    let shown = (detail == Detail::Excerpts).then(|| {
        let numbers = BTreeSet::from_iter(spans.clone().map(|span| lines.index_of(span.start)));
        let ranges = numbers.into_iter().filter_map(|it| Some(lines.span(it)?.range()));
        let found = known.searched.and_then(|(linter, file)| linter.secrets_in(file, &text));
        secrets::mask_lines(&text, found, &known.overrides, ranges)
    });
    let place = |span: Span| Place {
        file: name.clone(),
        start: lines.locate(span.start),
        end: lines.locate(span.end),
        excerpt: shown.as_ref().and_then(|shown| Excerpt::around(span, shown, &lines)),
    };
    spans.map(place).collect()
}
