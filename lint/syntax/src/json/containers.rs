//! The parsing of objects and arrays.

use super::key_filter::{KeyFilter, KeyHash};
use super::parser::Parser;
use super::strings::next_special;
use super::{Content, JsonErrorKind as Error, JsonKind, MAY_BE_EXPRESSION, NodePosition};
use crate::limits::JSON_DEPTH;
use crate::text::after_white_space;

/// What the members of an object have shown so far.
#[derive(Default)]
struct SeenMembers {
    keys: KeyFilter<4>,
    may_repeat_key: bool,
    hint: u8,
}

/// What was read last in a container.
#[derive(Clone, Copy)]
enum Last {
    Opener,
    Item { end: usize },
    Comma(usize),
}

impl Parser<'_> {
    #[inline(never)]
    pub fn container<const CLOSER: u8>(&mut self, kind: JsonKind) {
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
        node.hint = members.hint;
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
        members.hint |= hash.bit();
    }

    #[inline(always)]
    fn value_of(&mut self, key: usize, hash: KeyHash, members: &mut SeenMembers) {
        self.value();
        if hash == KeyHash::of(b"type") && self.tree.nodes[key + 1].may_spell("Expression") {
            members.hint |= MAY_BE_EXPRESSION;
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
}
