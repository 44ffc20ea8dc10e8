//! Keeping a file's secrets out of its findings.

use adflint_semantic::factory::ParsedFile;
use adflint_semantic::secrets::Secret;
use adflint_syntax::edit::unescape;
use adflint_syntax::text::Span;
use rustc_hash::FxHashSet;

use crate::rule::{Check, Finding};

/// Shorter text is more likely to be part of an innocent word.
const MIN_PIECE_BYTES: usize = 4;
/// Bounds the search for every secret in every message.
const MAX_SEARCHED: usize = 500;
/// How much of a secret is kept for searching. Messages are far shorter than this.
const MAX_KEPT_BYTES: usize = 4096;
const BLANK: &str = "****";

/// The secrets of one file, in source order. They are copied, because cross-file findings are made
/// after the file's text is dropped.
#[derive(Clone, Default)]
pub(super) struct Redaction {
    certain: Vec<Hidden>,
    /// Values that may be passwords. These are blanked only in findings that overlap them.
    doubtful: Vec<Hidden>,
}

/// A secret to keep out of findings.
#[derive(Clone)]
struct Hidden {
    span: Span,
    /// The secret as written and, if that differs, without JSON's escapes.
    spellings: Vec<String>,
}

impl Redaction {
    pub fn of(file: ParsedFile<'_>) -> Self {
        let hidden = |secret: &Secret| {
            let written = &file.document.tree.source()[secret.span.range()];
            let unescaped = unescape(written);
            let mut spellings = Vec::from_iter([written.to_owned()].into_iter().chain(unescaped));
            spellings.iter_mut().for_each(|it| it.truncate(it.floor_char_boundary(MAX_KEPT_BYTES)));
            spellings.dedup();
            Hidden { span: secret.span, spellings }
        };
        let secrets = file.secrets().iter();
        Self {
            certain: secrets.clone().filter(|it| it.is_certain).map(hidden).collect(),
            doubtful: secrets.filter(|it| !it.is_certain && it.is_password()).map(hidden).collect(),
        }
    }

    /// Drops the findings about text inside a secret, and blanks any quoted part of a secret.
    pub fn apply(&self, findings: &mut Vec<Finding>) {
        // The rules about whole files, such as the one that reports the secret, quote no values.
        let quotes_nothing = |finding: &Finding| matches!(finding.rule.check, Check::File(_));
        let is_inside = |span| overlapping(&self.certain, span).any(|it| it.span.covers(span));
        findings.retain(|finding| quotes_nothing(finding) || !is_inside(finding.span));
        for finding in findings.iter_mut().filter(|it| !quotes_nothing(it)) {
            let lists = [&self.certain, &self.doubtful].into_iter();
            let near = lists.flat_map(|list| overlapping(list, finding.span)).take(MAX_SEARCHED);
            let pieces: FxHashSet<_> =
                near.flat_map(|it| &it.spellings).flat_map(|it| pieces_of(it)).collect();
            if !pieces.is_empty() {
                blank_pieces(&pieces, finding);
            }
        }
        let secrets = self.certain.iter().take(MAX_SEARCHED).flat_map(|it| &it.spellings);
        for secret in secrets.filter(|it| it.len() >= MIN_PIECE_BYTES) {
            findings.iter_mut().for_each(|finding| blank(secret, finding));
        }
    }
}

fn overlapping(secrets: &[Hidden], span: Span) -> impl Iterator<Item = &Hidden> {
    let first = secrets.partition_point(|it| it.span.end <= span.start);
    secrets[first..].iter().take_while(move |it| it.span.start < span.end.max(span.start + 1))
}

fn pieces_of(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().windows(MIN_PIECE_BYTES)
}

fn blank(secret: &str, finding: &mut Finding) {
    finding.fixes.retain(|fix| {
        !fix.title.contains(secret) && fix.edits.iter().all(|it| !it.text.contains(secret))
    });
    let quoting = finding.texts_mut().filter(|text| text.contains(secret));
    quoting.for_each(|text| *text = text.replace(secret, BLANK));
}

/// Blanks each run of quoted text that also occurs in a secret, since a message about the text
/// around a secret may quote only a part of it.
fn blank_pieces(pieces: &FxHashSet<&[u8]>, finding: &mut Finding) {
    let holds_piece = |text: &str| pieces_of(text).any(|it| pieces.contains(it));
    finding.fixes.retain(|fix| !fix.edits.iter().any(|it| holds_piece(&it.text)));
    for text in finding.texts_mut() {
        let (Some(first), Some(last)) = (text.find('`'), text.rfind('`')) else { continue };
        let (mut blanked, mut hidden_end) = (String::new(), 0);
        for (at, character) in text.char_indices() {
            let piece =
                text.as_bytes()[..last].get(at..at + MIN_PIECE_BYTES).filter(|_| at > first);
            if piece.is_some_and(|it| pieces.contains(it)) {
                blanked.push_str(if blanked.ends_with(BLANK) { "" } else { BLANK });
                hidden_end = at + MIN_PIECE_BYTES;
            }
            blanked.extend((at >= hidden_end).then_some(character));
        }
        *text = blanked;
    }
}

#[cfg(test)]
mod tests {
    use adflint_semantic::fixture::Fixture;

    use crate::fixture::Lint;
    use crate::rule::Rule;

    #[test]
    fn the_secrets_of_a_file_are_given_only_for_the_sound_text_that_was_searched() {
        let secrets = |written: &str, asked: &str| {
            let mut fixture = Fixture::parse(r#"{"name": "A", "type": "Wait"}"#);
            let path = fixture.files.0.keys().find(|it| it.ends_with("Load.json")).unwrap().clone();
            fixture.files.0.insert(path.clone(), written.into());
            let linter = fixture.linters().remove(0);
            let file = linter.file_ids().find(|it| linter.path(*it) == path).unwrap();
            linter.secrets_in(file, asked).map(<[_]>::len)
        };
        let sound =
            r#"{"name": "Load", "properties": {"activities": [], "password": "Zq8vLm2xTt9w"}}"#;
        let broken = sound.replace("[],", "[]");
        assert_eq!(secrets(sound, sound), Some(1));
        assert_eq!(secrets(sound, &format!(" {sound}")), None);
        assert_eq!(secrets(&broken, &broken), None);
    }

    #[test]
    fn a_finding_of_the_link_step_repeats_no_secret() {
        let fixture = Fixture::parse(
            r#"{"name": "Run", "type": "ExecutePipeline", "typeProperties": {
            "pipeline": {"referenceName": "Zq8vLm2xTt9w", "type": "PipelineReference"},
            "parameters": {"password": "Zq8vLm2xTt9w"}}}"#,
        );
        let found = fixture.findings(Rule::named("undefined-reference").unwrap());
        assert_eq!(found[0].1.message, "there is no pipeline `****`");
    }
}
