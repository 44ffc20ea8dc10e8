//! A JSON parser that recovers from errors and keeps every range, in one flat array.

mod containers;
mod error;
mod key_filter;
mod parser;
mod strings;
#[cfg(test)]
mod tests;
mod value;

pub use error::{JsonError, JsonErrorKind};
use key_filter::{KeyFilter, KeyHash};
pub use value::{Elements, Json, Member, Members, TextRole};

use crate::text::{Anchor, Span};

/// The flavour of JSON that a file is parsed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Strict,
    /// An ARM template: comments, line breaks in strings, `[…]` expressions and the `[[` escape.
    Template,
}

/// The type of a JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonKind {
    /// What a failed look-up gives, so that look-ups chain.
    Absent,
    /// Present, but of any type: an ARM expression, or what a syntax error left.
    Unknown,
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

/// Nodes lie in document order. An object's children are its keys and values, alternating.
#[derive(Clone, Copy, Debug)]
struct Node {
    span: Span,
    /// The index after the node's last descendant.
    after: u32,
    kind: JsonKind,
    content: Content,
    role: NodePosition,
    /// For a key, its [`KeyHash::short`]. For an object, the [`KeyHash::bit`] of each key, and
    /// [`MAY_BE_EXPRESSION`]. Otherwise zero.
    hint: u8,
}

/// The hint of an object whose `type` may be `Expression`.
const MAY_BE_EXPRESSION: u8 = 0x80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum NodePosition {
    Value,
    Key,
    /// A key that the same object repeats later: the last one counts.
    ShadowedKey,
}

/// Where the text of a string is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content {
    None,
    BetweenQuotes,
    /// In [`Tree::unescaped`].
    Unescaped,
}

/// A string stored in [`Tree::unescaped`]. Such strings are rare, so a side table keeps nodes
/// small.
#[derive(Clone, Copy, Debug)]
struct Unescaped {
    node: u32,
    text: Span,
    anchors: Span,
}

/// A parsed JSON file: its nodes in one flat array, and its syntax errors.
#[derive(Debug)]
pub struct Tree<'a> {
    source: &'a str,
    /// Node 0 is the absent value, and node 1 the root.
    nodes: Vec<Node>,
    unescaped: String,
    unescaped_strings: Vec<Unescaped>,
    anchors: Vec<Anchor>,
    keys: KeyFilter<32>,
    errors: Vec<JsonError>,
    damaged: bool,
}

/// The emptied memory of a tree. Parsing many files into the same buffers saves page faults.
#[derive(Default)]
pub struct TreeBuffers {
    nodes: Vec<Node>,
    unescaped: String,
    anchors: Vec<Anchor>,
}

impl<'a> Tree<'a> {
    pub fn parse(source: &'a str, dialect: Dialect) -> Self {
        Self::parse_in(source, dialect, TreeBuffers::default())
    }

    pub fn parse_in(source: &'a str, dialect: Dialect, buffers: TreeBuffers) -> Self {
        parser::parse(source, dialect, buffers)
    }

    pub fn into_buffers(self) -> TreeBuffers {
        let Self { mut nodes, mut unescaped, mut anchors, .. } = self;
        nodes.clear();
        unescaped.clear();
        anchors.clear();
        TreeBuffers { nodes, unescaped, anchors }
    }

    /// For a file that is not JSON: its root is `null`.
    pub fn without_values(source: &'a str) -> Self {
        let mut tree = Self::parse("null", Dialect::Strict);
        tree.nodes[1].span = Span::default();
        Self { source, ..tree }
    }

    pub fn source(&self) -> &'a str {
        self.source
    }

    pub fn root(&self) -> Json<'_> {
        self.node(1)
    }

    /// The value with this [`Json::id`].
    #[inline]
    pub fn node(&self, id: u32) -> Json<'_> {
        Json::new(self, id)
    }

    /// False only if no object of the tree has this key, in any letter case.
    #[inline]
    pub fn may_have_key(&self, key: &str) -> bool {
        self.keys.may_hold(KeyHash::of(key.as_bytes()))
    }

    pub fn errors(&self) -> &[JsonError] {
        &self.errors
    }

    /// Whether an error made the parser guess, so that parts may be missing or misplaced.
    pub fn is_damaged(&self) -> bool {
        self.damaged
    }
}
