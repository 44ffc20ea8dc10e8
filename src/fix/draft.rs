use std::path::Path;

use adflint_lint::input::{Disk, read_text};
use adflint_lint::secrets;
use adflint_lint::syntax::expression::{holds_code, parse};
use adflint_lint::syntax::json::{Dialect, Json, Tree};
use anyhow::{Context, ensure};
use bumpalo::Bump;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::paths::replace_file;

/// A file being fixed.
pub(super) struct Draft {
    bytes: Vec<u8>,
    original: String,
    pub text: String,
}

impl Draft {
    /// `None` if the file cannot be written back exactly, because it is not valid text.
    pub fn open(path: &Path) -> Option<Self> {
        let mut bytes = Vec::new();
        let original = read_text(&Disk, path, None, &mut bytes)
            .ok()
            .filter(|it| !it.is_lossy)?
            .text
            .into_owned();
        Some(Self { bytes, text: original.clone(), original })
    }

    pub fn is_changed(&self) -> bool {
        self.text != self.original
    }

    pub fn is_no_worse(&self, new: &str) -> bool {
        let [before, after] = [&self.text, new].map(syntax_errors);
        after.0 <= before.0 && (after.1 <= before.1 || after.0 < before.0)
    }

    pub fn masked_texts(&self) -> [String; 2] {
        [&self.original, &self.text].map(|text| secrets::mask(text))
    }

    /// In the encoding that the file had, with its byte-order mark.
    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        let (encoding, mark) = Encoding::for_bom(&self.bytes).unwrap_or((encoding_rs::UTF_8, 0));
        let mut content = self.bytes[..mark].to_vec();
        match encoding {
            _ if encoding == UTF_16LE => {
                content.extend(self.text.encode_utf16().flat_map(u16::to_le_bytes))
            }
            _ if encoding == UTF_16BE => {
                content.extend(self.text.encode_utf16().flat_map(u16::to_be_bytes))
            }
            _ => content.extend(self.text.bytes()),
        }
        let write = || {
            // Through a link, the same file may have been fixed under another path.
            let now = std::fs::read(path)?;
            ensure!(now == self.bytes || now == content, "it changed in the meantime");
            Ok(replace_file(path, &content)?)
        };
        write().with_context(|| format!("cannot fix `{}`", path.display()))
    }
}

/// How many there are in the JSON, and how many in its expressions.
fn syntax_errors(text: &str) -> (usize, usize) {
    fn in_expressions(json: Json<'_>, arena: &Bump) -> usize {
        let is_broken = json
            .text()
            .is_some_and(|it| holds_code(it.as_str()) && parse(it, arena).error.is_some());
        let children = json.elements().chain(json.members().map(|member| member.value));
        usize::from(is_broken) + children.map(|child| in_expressions(child, arena)).sum::<usize>()
    }
    let tree = Tree::parse(text, Dialect::Template);
    (tree.errors().len(), in_expressions(tree.root(), &Bump::new()))
}
