//! The parsing of string literals.

use super::parser::Parser;
use super::{Content, Dialect, JsonErrorKind as Error, JsonKind, Node, NodePosition, Unescaped};
use crate::text::{Anchor, Span, first_where};

/// What each letter stands for after a backslash, or else zero.
static SHORT_ESCAPES: [u8; 256] = {
    let (letters, meanings) = (b"\"\\/nrtbf", b"\"\\/\n\r\t\x08\x0c");
    let (mut table, mut at) = ([0; 256], 0);
    while at < letters.len() {
        table[letters[at] as usize] = meanings[at];
        at += 1;
    }
    table
};

impl Parser<'_> {
    #[inline(always)]
    pub fn string_value(&mut self) {
        self.string(NodePosition::Value);
        if self.dialect == Dialect::Template {
            self.apply_template_brackets();
        }
    }

    /// Adds the string at the cursor to the tree.
    #[inline(always)]
    pub fn string(&mut self, role: NodePosition) {
        let start = self.at;
        self.at = next_special(self.bytes, start + 1);
        let content = if self.bytes.get(self.at) == Some(&b'"') {
            self.at += 1;
            Content::BetweenQuotes
        } else {
            self.unescape(start);
            Content::Unescaped
        };
        self.push_node(JsonKind::String, content, role, start, self.at);
    }

    /// Copies a string that holds an escape or an error. An unclosed one ends with its line.
    #[inline(never)]
    fn unescape(&mut self, quote: usize) {
        let (text_start, anchors_start) = (self.tree.unescaped.len(), self.tree.anchors.len());
        self.at = quote + 1;
        loop {
            let text = self.tree.unescaped.len() as u32;
            self.tree.anchors.push(Anchor { text, file: self.at as u32 });
            let stop = next_special(self.bytes, self.at);
            self.tree.unescaped.push_str(&self.tree.source[self.at..stop]);
            self.at = stop;
            let character = match self.bytes.get(stop) {
                Some(b'"') => {
                    self.at += 1;
                    break;
                }
                Some(b'\\') if self.short_escapes() => continue,
                Some(b'\\') => self.unicode_escape(),
                Some(&byte) if self.dialect == Dialect::Template => self.take(byte),
                Some(b'\n' | b'\r') | None => {
                    self.error(Error::UnclosedString, quote, stop);
                    break;
                }
                Some(&byte) => {
                    self.error(Error::ControlCharacter, stop, stop + 1);
                    self.take(byte)
                }
            };
            self.tree.unescaped.push(character);
        }
        self.tree.unescaped_strings.push(Unescaped {
            node: self.tree.nodes.len() as u32,
            text: Span::from(text_start..self.tree.unescaped.len()),
            anchors: Span::from(anchors_start..self.tree.anchors.len()),
        });
    }

    fn take(&mut self, byte: u8) -> char {
        self.at += 1;
        byte.into()
    }

    /// Reads a run of two-letter escapes, such as `\r\n\t\t`. Returns whether there was one.
    #[inline]
    fn short_escapes(&mut self) -> bool {
        let (start, tree) = (self.at, &mut self.tree);
        while let [b'\\', letter, ..] = self.bytes[self.at..]
            && let byte @ 1..0x80 = SHORT_ESCAPES[usize::from(letter)]
        {
            if self.at > start {
                let text = tree.unescaped.len() as u32;
                tree.anchors.push(Anchor { text, file: self.at as u32 });
            }
            tree.unescaped.push(byte.into());
            self.at += 2;
        }
        self.at > start
    }

    fn unicode_escape(&mut self) -> char {
        let Some(first) = self.code_unit(self.at) else {
            let end = self.tree.source.ceil_char_boundary(self.at + 2);
            self.error(Error::BadEscape, self.at, end);
            return self.take(b'\\');
        };
        let units = std::iter::once(first).chain(self.code_unit(self.at + 6));
        // The service keeps strings as UTF-16, so half a surrogate pair is no error there.
        let decoded = char::decode_utf16(units).next().and_then(Result::ok);
        let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        self.at += 6 * character.len_utf16();
        character
    }

    fn code_unit(&self, at: usize) -> Option<u16> {
        let digits = self.tree.source.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    }

    /// Makes the string just read an unknown value if it is an ARM expression, and unescapes `[[`.
    #[inline(never)]
    fn apply_template_brackets(&mut self) {
        let index = self.tree.nodes.len() - 1;
        let Some(text) = self.tree.node(index as u32).text() else { return };
        let bracketed = text.as_str().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        match bracketed {
            Some(inner) if inner.starts_with('[') => self.drop_first_character(index),
            Some(inner) if starts_with_call(inner) => {
                self.tree.nodes[index].kind = JsonKind::Unknown
            }
            _ => {}
        }
    }

    fn drop_first_character(&mut self, index: usize) {
        let node = self.tree.nodes[index];
        if node.content == Content::BetweenQuotes {
            self.tree.nodes.pop();
            self.unescape(node.span.start as usize);
            self.tree.nodes.push(Node { content: Content::Unescaped, ..node });
        }
        if let Some(string) = self.tree.unescaped_strings.last_mut() {
            string.text.start += 1;
        }
    }
}

/// Synapse exports leave `[dbo].[Orders]` unescaped, so brackets alone make no ARM expression.
fn starts_with_call(text: &str) -> bool {
    let text = text.trim_start();
    let rest = text.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "._".contains(it));
    rest.len() < text.len() && rest.trim_start().starts_with('(')
}

/// The next quote, backslash or control character.
#[inline(always)]
pub(super) fn next_special(bytes: &[u8], from: usize) -> usize {
    first_where(bytes, from, |it| it.is(b'"') | it.is(b'\\') | it.is_between(0, 0x1f))
}
