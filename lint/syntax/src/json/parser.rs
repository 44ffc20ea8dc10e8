use super::key_filter::KeyFilter;
use super::{
    Content, Dialect, JsonError, JsonErrorKind as Error, JsonKind, Node, NodePosition, Tree,
    TreeBuffers,
};
use crate::text::{Span, after_white_space};

/// Further errors in one file are not recorded.
const MAX_ERRORS: usize = 100;
/// Real files average one node in about this many bytes.
const BYTES_PER_NODE: usize = 14;

/// White space, and the first bytes of comments and conflict markers.
static MAY_BE_SKIPPED: [bool; 256] = {
    let (mut table, mut rest) = ([false; 256], b" \t\r\n/<=|>".as_slice());
    while let [byte, others @ ..] = rest {
        (table[*byte as usize], rest) = (true, others);
    }
    table
};

pub(super) fn parse(source: &str, dialect: Dialect, buffers: TreeBuffers) -> Tree<'_> {
    let TreeBuffers { mut nodes, unescaped, anchors } = buffers;
    nodes.reserve(source.len() / BYTES_PER_NODE + 8);
    let tree = Tree {
        source,
        nodes,
        unescaped,
        unescaped_strings: Vec::new(),
        anchors,
        keys: KeyFilter::default(),
        errors: Vec::new(),
        damaged: false,
    };
    let at = source.len() - source.trim_start_matches('\u{feff}').len();
    let mut parser = Parser { bytes: source.as_bytes(), at, dialect, tree, open: Vec::new() };
    parser.push(JsonKind::Absent, 0, 0);
    parser.document();
    parser.tree
}

pub(super) struct Parser<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
    pub dialect: Dialect,
    pub tree: Tree<'a>,
    /// The closing brackets awaited, innermost last.
    pub open: Vec<u8>,
}

impl Parser<'_> {
    fn document(&mut self) {
        if self.peek().is_none() {
            self.error(Error::Empty, 0, 0);
        }
        self.value();
        if self.peek().is_some() {
            self.error(Error::TextAfterEnd, self.at, self.word_end());
        }
    }

    /// Adds exactly one value to the tree, whatever the text holds.
    #[inline(always)]
    pub fn value(&mut self) {
        match self.bytes.get(self.at) {
            Some(b'"') => self.string_value(),
            Some(b'{') => self.container::<b'}'>(JsonKind::Object),
            Some(b'[') => self.container::<b']'>(JsonKind::Array),
            _ => self.other_value(),
        }
    }

    #[inline(never)]
    fn other_value(&mut self) {
        match self.peek() {
            Some(b'"' | b'{' | b'[') => self.value(),
            Some(b',' | b'}' | b']') | None => {
                self.error(Error::MissingValue, self.at, self.word_end());
                self.push(JsonKind::Unknown, self.at, self.at);
            }
            Some(_) => self.word(),
        }
    }

    fn word(&mut self) {
        let (start, end) = (self.at, self.word_end());
        let kind = match &self.bytes[start..end] {
            b"true" | b"false" => JsonKind::Bool,
            b"null" => JsonKind::Null,
            word if is_number(word) => JsonKind::Number,
            _ => {
                self.error(Error::ExpectedValue, start, end);
                JsonKind::Unknown
            }
        };
        self.push(kind, start, end);
        self.at = end;
    }

    /// The next byte that matters, after white space, comments and conflict markers.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        let byte = *self.bytes.get(self.at)?;
        if MAY_BE_SKIPPED[usize::from(byte)] { self.peek_further() } else { Some(byte) }
    }

    #[inline(never)]
    fn peek_further(&mut self) -> Option<u8> {
        loop {
            match *self.bytes.get(self.at)? {
                b' ' | b'\t' | b'\r' | b'\n' => self.at = after_white_space(self.bytes, self.at),
                byte if MAY_BE_SKIPPED[usize::from(byte)] && self.skip_foreign_text() => {}
                byte => return Some(byte),
            }
        }
    }

    /// Skips a comment or a conflict marker. Of a conflict's two sides, the first is read.
    #[cold]
    fn skip_foreign_text(&mut self) -> bool {
        let (start, rest) = (self.at, &self.tree.source[self.at..]);
        let line_end =
            |from: usize| rest[from..].find(['\r', '\n']).map_or(rest.len(), |n| from + n);
        if rest.starts_with("//") || rest.starts_with("/*") {
            let block_end = || rest[2..].find("*/").map_or(rest.len(), |at| at + 4);
            self.at += if rest.starts_with("//") { line_end(0) } else { block_end() };
            if self.dialect == Dialect::Strict {
                self.error(Error::Comment, start, self.at);
            }
        } else if let Some(marker @ ("<<<<<<<" | "=======" | "|||||||" | ">>>>>>>")) = rest.get(..7)
        {
            self.error(Error::ConflictMarker, start, start + marker.len());
            let is_inner = marker.starts_with(['=', '|']);
            let last_line = if is_inner { rest.find(">>>>>>>").unwrap_or(rest.len()) } else { 0 };
            self.at += line_end(last_line);
        }
        self.at > start
    }

    /// The end of the word at the cursor, or of the single character if that is punctuation.
    pub fn word_end(&self) -> usize {
        let rest = &self.bytes[self.at..];
        let ends_word = |byte: &u8| {
            !byte.is_ascii_lowercase()
                && (byte.is_ascii_whitespace() || b",:[]{}\"/".contains(byte))
        };
        let length = rest.iter().position(ends_word).unwrap_or(rest.len());
        (self.at + length.max(1)).min(self.bytes.len())
    }

    #[inline]
    pub fn push(&mut self, kind: JsonKind, start: usize, end: usize) -> usize {
        self.push_node(kind, Content::None, NodePosition::Value, start, end)
    }

    #[inline]
    pub fn push_node(
        &mut self,
        kind: JsonKind,
        content: Content,
        role: NodePosition,
        start: usize,
        end: usize,
    ) -> usize {
        let index = self.tree.nodes.len();
        let (span, after) = (Span::from(start..end), index as u32 + 1);
        self.tree.nodes.push(Node { span, after, kind, content, role, hint: 0 });
        index
    }

    #[cold]
    pub fn error(&mut self, kind: Error, start: usize, end: usize) {
        let is_news = self.tree.errors.len() < MAX_ERRORS || kind.damages_tree();
        if is_news && !self.tree.damaged {
            self.tree.errors.push(JsonError { kind, span: Span::from(start..end) });
        }
        self.tree.damaged |= kind.damages_tree();
    }
}

fn is_number(word: &[u8]) -> bool {
    fn after_digits(text: &[u8]) -> Option<&[u8]> {
        let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then(|| &text[count..])
    }
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let rest = unsigned.strip_prefix(b"0").or_else(|| after_digits(unsigned));
    let rest = rest.and_then(|rest| rest.strip_prefix(b".").map_or(Some(rest), after_digits));
    let rest = rest.and_then(|rest| match rest {
        [b'e' | b'E', b'+' | b'-', digits @ ..] | [b'e' | b'E', digits @ ..] => {
            after_digits(digits)
        }
        _ => Some(rest),
    });
    rest.is_some_and(<[u8]>::is_empty)
}
