use super::key_filter::{KeyFilter, KeyHash};
use super::strings::next_special;
use super::{
    Content, Dialect, JsonError, JsonErrorKind as Error, JsonKind, Node, NodePosition, Tree,
    TreeBuffers,
};
use crate::limits::JSON_DEPTH;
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
    open: Vec<u8>,
}

/// What the members of an object have shown so far.
#[derive(Default)]
struct SeenMembers {
    keys: KeyFilter<4>,
    may_repeat_key: bool,
    may_be_expression: bool,
}

/// What was read last in a container.
#[derive(Clone, Copy)]
enum Last {
    Opener,
    Item { end: usize },
    Comma(usize),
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
    fn value(&mut self) {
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

    #[inline(never)]
    fn container<const CLOSER: u8>(&mut self, kind: JsonKind) {
        let (start, closer) = (self.at, CLOSER);
        if self.open.len() == JSON_DEPTH {
            self.error(Error::TooDeep, start, start + 1);
            self.at = self.bytes.len();
            self.push(JsonKind::Unknown, start, self.at);
            return;
        }
        let index = self.push(kind, start, start);
        self.open.push(closer);
        self.at += 1;
        let mut members = SeenMembers::default();
        if let Some(last) = self.usual_items(closer, &mut members) {
            self.any_items(start, closer, &mut members, last);
        }
        self.open.pop();
        let after = self.tree.nodes.len() as u32;
        let node = &mut self.tree.nodes[index];
        (node.span.end, node.after) = (self.at as u32, after);
        node.hint = members.may_be_expression.into();
        if members.may_repeat_key {
            self.mark_repeated_keys(index);
        }
    }

    /// Reads items for as long as they are written the usual way, which is far quicker than
    /// [`Self::any_items`]. Returns what came last, unless that was the closing bracket.
    #[inline(always)]
    fn usual_items(&mut self, closer: u8, members: &mut SeenMembers) -> Option<Last> {
        let (bytes, mut at, mut last) = (self.bytes, self.at, Last::Opener);
        if bytes.get(at) == Some(&closer) {
            self.at += 1;
            return None;
        }
        loop {
            let start = after_white_space(bytes, at);
            match (closer, bytes.get(start)) {
                (b'}', Some(b'"'))
                    if let end = next_special(bytes, start + 1)
                        && let Some([b'"', b':', b' ', ..]) = bytes.get(end..) =>
                {
                    let hash = KeyHash::of(&bytes[start + 1..end]);
                    let key = self.push_node(
                        JsonKind::String,
                        Content::BetweenQuotes,
                        NodePosition::Key,
                        start,
                        end + 1,
                    );
                    self.note_key(key, hash, members);
                    self.at = end + 3;
                    self.value_of(key, hash, members);
                }
                (b']', Some(b'"' | b'{')) => {
                    self.at = start;
                    self.value();
                }
                _ => {
                    self.at = at;
                    return Some(last);
                }
            }
            at = self.at;
            if bytes.get(at) != Some(&b',') {
                let next = after_white_space(bytes, at);
                if bytes.get(next) != Some(&closer) {
                    return Some(Last::Item { end: at });
                }
                self.at = next + 1;
                return None;
            }
            (last, at) = (Last::Comma(at), at + 1);
        }
    }

    /// Reads the rest of a container's items and its closing bracket, however they are written.
    #[inline(never)]
    fn any_items(&mut self, opener: usize, closer: u8, members: &mut SeenMembers, mut last: Last) {
        loop {
            match self.peek() {
                Some(byte) if byte == closer => {
                    if let Last::Comma(comma) = last {
                        self.error(Error::TrailingComma, comma, comma + 1);
                    }
                    self.at += 1;
                    break;
                }
                Some(b',') => {
                    if !matches!(last, Last::Item { .. }) {
                        self.error(Error::MissingValue, self.at, self.at + 1);
                    }
                    last = Last::Comma(self.at);
                    self.at += 1;
                }
                next @ (Some(b'}' | b']') | None) => {
                    self.error(Error::Unclosed { closer: closer.into() }, opener, opener + 1);
                    if next.is_none_or(|byte| self.open.contains(&byte)) {
                        break;
                    }
                    self.at += 1;
                }
                Some(byte) => {
                    if let Last::Item { end } = last {
                        self.missing_comma(end);
                    }
                    match (closer, byte) {
                        (b']', _) => self.value(),
                        (_, b'"') => self.member(members),
                        _ => self.skip_stray_value(),
                    }
                    last = Last::Item { end: self.at };
                }
            }
        }
    }

    fn member(&mut self, members: &mut SeenMembers) {
        let start = self.at;
        self.string(NodePosition::Key);
        let (end, key) = (self.at, self.tree.nodes.len() - 1);
        let hash = KeyHash::of(self.tree.node(key as u32).bytes());
        self.note_key(key, hash, members);
        if self.peek() == Some(b':') {
            self.at += 1;
            self.value_of(key, hash, members);
        } else {
            self.error(Error::MissingColon, start, end);
            self.push(JsonKind::Unknown, end, end);
        }
    }

    #[inline(always)]
    fn note_key(&mut self, key: usize, hash: KeyHash, members: &mut SeenMembers) {
        self.tree.nodes[key].hint = hash.short();
        self.tree.keys.insert(hash);
        members.may_repeat_key |= members.keys.may_hold(hash);
        members.keys.insert(hash);
    }

    #[inline(always)]
    fn value_of(&mut self, key: usize, hash: KeyHash, members: &mut SeenMembers) {
        self.value();
        if hash == KeyHash::of(b"type") {
            members.may_be_expression |= self.tree.nodes[key + 1].may_spell("Expression");
        }
    }

    #[cold]
    fn missing_comma(&mut self, previous_end: usize) {
        let after_quote = self.bytes[previous_end - 1] == b'"';
        let starts_word = !matches!(self.bytes[self.at], b'"' | b'{' | b'[');
        let on_same_line = !self.bytes[previous_end..self.at].contains(&b'\n');
        let ended_early = after_quote && (previous_end == self.at || starts_word && on_same_line);
        let kind = if ended_early { Error::UnescapedQuote } else { Error::MissingComma };
        self.error(kind, self.tree.source.floor_char_boundary(previous_end - 1), previous_end);
    }

    /// Skips a token that stands where a key should.
    #[cold]
    fn skip_stray_value(&mut self) {
        self.error(Error::ExpectedKey, self.at, self.word_end());
        let (nodes, strings) = (self.tree.nodes.len(), self.tree.unescaped_strings.len());
        self.value();
        if self.peek() == Some(b':') {
            self.at += 1;
            self.value();
        }
        self.tree.nodes.truncate(nodes);
        self.tree.unescaped_strings.truncate(strings);
    }

    #[cold]
    fn mark_repeated_keys(&mut self, object: usize) {
        let members = self.tree.node(object as u32).members();
        // Most hits of the filter are false positives, which a small object can rule out without
        // sorting.
        let mut few = [""; 24];
        let all_differ = members.clone().enumerate().all(|(position, member)| {
            let Some((slot, earlier)) = few.get_mut(..=position).and_then(<[_]>::split_last_mut)
            else {
                return false;
            };
            *slot = member.key.text;
            !earlier.contains(slot)
        });
        if all_differ {
            return;
        }
        let mut keys: Vec<_> = members.map(|it| (it.key.text, it.value.id() - 1)).collect();
        keys.sort_unstable_by_key(|&(key, node)| (key.len(), key, node));
        let repeats = keys.array_windows().filter(|[first, second]| first.0 == second.0);
        let repeats: Vec<_> = repeats.map(|[first, second]| (first.1, second.1)).collect();
        for (first, second) in repeats {
            let again = self.tree.nodes[second as usize].span.range();
            let first = &mut self.tree.nodes[first as usize];
            first.role = NodePosition::ShadowedKey;
            let kind = Error::RepeatedKey { first: first.span };
            self.error(kind, again.start, again.end);
        }
    }

    /// The next byte that matters, after white space, comments and conflict markers.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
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
    fn word_end(&self) -> usize {
        let rest = &self.bytes[self.at..];
        let ends_word = |byte: &u8| {
            !byte.is_ascii_lowercase()
                && (byte.is_ascii_whitespace() || b",:[]{}\"/".contains(byte))
        };
        let length = rest.iter().position(ends_word).unwrap_or(rest.len());
        (self.at + length.max(1)).min(self.bytes.len())
    }

    #[inline]
    fn push(&mut self, kind: JsonKind, start: usize, end: usize) -> usize {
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
