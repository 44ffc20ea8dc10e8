use std::fmt;

use adflint_schemas::{same_bytes, same_word};

use super::key_filter::KeyHash;
use super::{Content, JsonKind, MAY_BE_EXPRESSION, Node, NodePosition, Tree};
use crate::text::{Name, Span, Text, contains_byte, first_where};

/// A value in a [`Tree`]. Look-ups never fail: a missing key gives an absent value, whose accessors
/// all return nothing, so that look-ups can be chained.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    tree: &'a Tree<'a>,
    id: u32,
}

/// A key of an object and its value.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub key: Name<'a>,
    pub value: Json<'a>,
}

/// What one of [`Json::texts`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextRole {
    Key,
    String,
    TemplateExpression,
}

impl Member<'_> {
    /// From the key's opening quote to the end of the value.
    pub fn span(self) -> Span {
        Span::new(self.key.span.start - 1, self.value.span().end)
    }
}

impl<'a> Json<'a> {
    #[inline]
    pub(super) fn new(tree: &'a Tree<'a>, id: u32) -> Self {
        Self { tree, id }
    }

    #[inline]
    fn node(self) -> &'a Node {
        &self.tree.nodes[self.id as usize]
    }

    /// Identifies the value in its tree. Ids rise in document order.
    pub fn id(self) -> u32 {
        self.id
    }

    pub fn tree(self) -> &'a Tree<'a> {
        self.tree
    }

    /// Whether this node is the key of a member, whose value is then the next node.
    #[inline]
    pub fn is_key(self) -> bool {
        self.node().role != NodePosition::Value
    }

    /// The enclosing object or array. Takes time linear in the nodes before this one in that
    /// parent.
    pub fn parent(self) -> Self {
        let earlier = &self.tree.nodes[..self.id as usize];
        Self {
            id: earlier.iter().rposition(|node| node.after > self.id).unwrap_or(0) as u32,
            ..self
        }
    }

    #[inline]
    pub fn absent(self) -> Self {
        Self { id: 0, ..self }
    }

    #[inline]
    pub fn kind(self) -> JsonKind {
        self.node().kind
    }

    /// The value's span, including its quotes or brackets.
    #[inline]
    pub fn span(self) -> Span {
        self.node().span
    }

    /// The first character: a short place for a finding about a whole object or array.
    pub fn opener(self) -> Span {
        let span = self.span();
        Span::new(span.start, span.end.min(span.start + 1))
    }

    /// The value as it is written.
    pub fn source(self) -> &'a str {
        &self.tree.source[self.span().range()]
    }

    /// Whether the value is present. As in the service, `null` counts as absent.
    #[inline]
    pub fn exists(self) -> bool {
        !matches!(self.kind(), JsonKind::Absent | JsonKind::Null)
    }

    pub fn present(self) -> Option<Self> {
        self.exists().then_some(self)
    }

    pub fn is_unknown(self) -> bool {
        self.kind() == JsonKind::Unknown
    }

    /// Whether this value, or any inside it, is unknown.
    pub fn holds_unknown(self) -> bool {
        self.descendants().any(Self::is_unknown)
    }

    pub fn is_object(self) -> bool {
        self.kind() == JsonKind::Object
    }

    pub fn is_array(self) -> bool {
        self.kind() == JsonKind::Array
    }

    /// The value of a key in any letter case.
    #[inline]
    pub fn get(self, key: &str) -> Self {
        // For a literal key, the compiler works out the hash.
        let hash = KeyHash::of(key.as_bytes());
        let may_have = self.tree.keys.may_hold(hash) & (self.node().hint & hash.bit() != 0);
        if may_have { self.find(key, hash.short()) } else { self.absent() }
    }

    #[inline(never)]
    fn find(self, key: &str, key_hash: u8) -> Self {
        let Members(Elements { mut next, end, .. }) = self.members();
        let nodes = &self.tree.nodes[..end as usize];
        while let Some([candidate, value, ..]) = nodes.get(next as usize..) {
            if candidate.hint == key_hash
                && candidate.role == NodePosition::Key
                && self.tree.node(next).spells_as(candidate, key)
            {
                return Self { id: next + 1, ..self };
            }
            next = value.after;
        }
        self.absent()
    }

    /// Whether the value of `key` is the string `word`.
    #[inline]
    pub fn has(self, key: &str, word: &str) -> bool {
        self.get(key).is(word)
    }

    /// Whether this is an object whose `type` is `Expression`. An analysis asks that of nearly every
    /// object, several times, so the parser has ruled most of them out.
    #[inline]
    pub fn is_expression_object(self) -> bool {
        self.node().hint & MAY_BE_EXPRESSION != 0 && self.has("type", "Expression")
    }

    /// As [`Self::get`], with the values of a repeated key too.
    pub fn every(self, key: &str) -> impl Iterator<Item = Self> {
        let values = self.children(JsonKind::Object).filter(|it| !it.is_key());
        values.filter(move |value| value.key().spells(key))
    }

    /// The elements of an array or the values of an object, also those of repeated keys.
    pub fn values(self) -> impl Iterator<Item = Self> {
        self.children(self.kind()).filter(|it| !it.is_key())
    }

    /// Whether this value, or any inside it, is an object with this key.
    pub fn has_key_inside(self, key: &str) -> bool {
        let hash = KeyHash::of(key.as_bytes()).short();
        let nodes = &self.tree.nodes[self.id as usize..self.node().after as usize];
        let candidates = nodes.iter().zip(self.descendants()).filter(|it| it.0.hint == hash);
        candidates.map(|it| it.1).any(|it| it.is_key() && it.spells(key))
    }

    #[inline]
    pub fn member(self, key: &str) -> Option<Member<'a>> {
        let value = self.get(key);
        Some(Member { key: value.key().name()?, value })
    }

    /// The key of the member whose value this is. Absent for an element and for the root.
    #[inline]
    pub fn key(self) -> Self {
        let before = Self { id: self.id.saturating_sub(1), ..self };
        if before.is_key() { before } else { self.absent() }
    }

    /// The value of the member whose key this is. Absent if this is not a key.
    #[inline]
    pub fn value_of_key(self) -> Self {
        if self.is_key() { Self { id: self.id + 1, ..self } } else { self.absent() }
    }

    #[inline]
    pub fn members(self) -> Members<'a> {
        Members(self.children(JsonKind::Object))
    }

    #[inline]
    pub fn elements(self) -> Elements<'a> {
        self.children(JsonKind::Array)
    }

    #[inline]
    fn children(self, kind: JsonKind) -> Elements<'a> {
        let node = self.node();
        let end = if node.kind == kind { node.after } else { 0 };
        Elements { tree: self.tree, next: self.id + 1, end }
    }

    /// This value, and every key and value inside it, also those of repeated keys.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.id..self.node().after).map(move |id| Self { id, ..self })
    }

    /// The keys, strings and ARM expressions among [`Self::descendants`], each with its content.
    #[inline(always)]
    pub fn texts(self) -> impl Iterator<Item = (Self, TextRole, &'a [u8])> {
        let source = self.tree.source;
        let nodes = &self.tree.nodes[self.id as usize..self.node().after as usize];
        let with_content =
            nodes.iter().zip(self.id..self.node().after).filter(|it| it.0.content != Content::None);
        with_content.map(
            #[inline(always)]
            move |(node, id)| {
                let json = Self { id, ..self };
                let role = match (node.role, node.kind) {
                    (NodePosition::Value, JsonKind::String) => TextRole::String,
                    (NodePosition::Value, _) => TextRole::TemplateExpression,
                    _ => TextRole::Key,
                };
                (
                    json,
                    role,
                    node.verbatim(source).unwrap_or_else(|| json.unescaped().as_str().as_bytes()),
                )
            },
        )
    }

    /// The values from this one down to the innermost that a cursor at `offset` touches.
    pub fn path_to(self, offset: u32) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |parent| {
            let mut children = parent.elements().chain(parent.members().map(|it| it.value));
            children.find(|child| child.span().touches(offset))
        })
    }

    #[inline(always)]
    pub fn as_str(self) -> Option<&'a str> {
        if self.kind() == JsonKind::String { Some(self.content_str()) } else { None }
    }

    /// Whether this is the string `word`, in any letter case.
    #[inline]
    pub fn is(self, word: &str) -> bool {
        self.kind() == JsonKind::String && self.spells(word)
    }

    /// Whether this is a string with one of these bytes. Quicker than a search of [`Self::as_str`].
    #[inline(always)]
    pub fn contains_byte<const N: usize>(self, wanted: &[u8; N]) -> bool {
        let (node, source) = (self.node(), self.tree.source.as_bytes());
        match (node.kind, node.content) {
            (JsonKind::String, Content::BetweenQuotes) => {
                // The closing quote ends the search, so no block needs cutting to the string's length.
                let found = first_where(source, node.span.start as usize + 1, |block| {
                    wanted.iter().fold(block.is(b'"'), |all, it| all | block.is(*it))
                });
                found + 1 < node.span.end as usize
            }
            (JsonKind::String, _) => contains_byte(self.unescaped().as_str(), wanted),
            _ => false,
        }
    }

    #[inline(always)]
    fn spells(self, word: &str) -> bool {
        self.spells_as(self.node(), word)
    }

    /// `node` is this value's own.
    #[inline(always)]
    fn spells_as(self, node: &Node, word: &str) -> bool {
        // Nearly all strings have no escapes and the usual letter case.
        let is_exact =
            || node.verbatim(self.tree.source).is_some_and(|it| same_bytes(it, word.as_bytes()));
        node.may_spell(word) && (is_exact() || self.spells_loosely(word))
    }

    #[inline(never)]
    fn spells_loosely(self, word: &str) -> bool {
        same_word(self.content_str(), word)
    }

    #[inline(always)]
    pub fn text(self) -> Option<Text<'a>> {
        if self.kind() == JsonKind::String { Some(self.content()) } else { None }
    }

    /// A string's content and the span between its quotes.
    #[inline(always)]
    pub fn name(self) -> Option<Name<'a>> {
        if self.kind() == JsonKind::String { Some(self.content_name()) } else { None }
    }

    /// The source of an ARM expression, brackets included.
    pub fn template_expression(self) -> Option<Text<'a>> {
        (self.is_unknown() && self.node().content != Content::None).then(|| self.content())
    }

    #[inline(always)]
    fn content(self) -> Text<'a> {
        self.verbatim()
            .map_or_else(|| self.unescaped(), |it| Text::verbatim(it.text, it.span.start))
    }

    #[inline(always)]
    fn content_name(self) -> Name<'a> {
        self.verbatim().unwrap_or_else(|| self.unescaped().name())
    }

    #[inline(always)]
    fn content_str(self) -> &'a str {
        self.verbatim().map_or_else(|| self.unescaped().as_str(), |it| it.text)
    }

    /// The fast path for a string without escapes, which nearly all strings are.
    #[inline(always)]
    fn verbatim(self) -> Option<Name<'a>> {
        let node = self.node();
        let span = Span::new(node.span.start + 1, node.span.end - 1);
        (node.content != Content::Unescaped)
            .then(|| Name { text: &self.tree.source[span.range()], span })
    }

    /// As [`Self::as_str`], but quicker, since bytes need no checks to be cut out. Empty for no string.
    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        let verbatim =
            self.node().verbatim(self.tree.source).filter(|_| self.kind() == JsonKind::String);
        verbatim.unwrap_or_else(|| self.as_str().unwrap_or_default().as_bytes())
    }

    #[inline(never)]
    fn unescaped(self) -> Text<'a> {
        let Tree { unescaped, unescaped_strings: strings, anchors, .. } = self.tree;
        let string = strings[strings.partition_point(|string| string.node < self.id)];
        let value = &unescaped[string.text.range()];
        Text::anchored(value, string.text.start, &anchors[string.anchors.range()])
    }

    /// The text of a string, a number or a boolean, for settings that take `2` and `"2"` alike.
    pub fn scalar_text(self) -> Option<&'a str> {
        match self.kind() {
            JsonKind::Bool | JsonKind::Number => Some(self.source()),
            _ => self.as_str(),
        }
    }

    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == JsonKind::Bool).then(|| self.source() == "true")
    }

    /// A boolean, also as text, or `default` if there is no value. `None` for anything else.
    pub fn flag(self, default: bool) -> Option<bool> {
        let as_text = || (self.is("true") || self.is("false")).then(|| self.is("true"));
        if self.exists() { self.as_bool().or_else(as_text) } else { Some(default) }
    }

    pub fn as_i64(self) -> Option<i64> {
        (self.kind() == JsonKind::Number).then(|| self.source().parse().ok())?
    }

    pub fn as_f64(self) -> Option<f64> {
        (self.kind() == JsonKind::Number).then(|| self.source().parse().ok())?
    }

    /// A copy that owns its data. What is absent or unknown becomes `null`.
    pub fn to_value(self) -> serde_json::Value {
        match self.kind() {
            JsonKind::Absent | JsonKind::Unknown | JsonKind::Null => serde_json::Value::Null,
            JsonKind::Bool | JsonKind::Number => self.source().parse().unwrap_or_default(),
            JsonKind::String => self.as_str().into(),
            JsonKind::Array => self.elements().map(Self::to_value).collect(),
            JsonKind::Object => {
                self.members().map(|it| (it.key.text, it.value.to_value())).collect()
            }
        }
    }
}

impl Node {
    /// The content of a string without escapes.
    #[inline(always)]
    fn verbatim<'a>(&self, source: &'a str) -> Option<&'a [u8]> {
        let Self { span, content: Content::BetweenQuotes, .. } = self else { return None };
        source.as_bytes().get(span.start as usize + 1..span.end as usize - 1)
    }

    /// Rules out most strings by their length, without reading the source.
    #[inline(always)]
    pub(super) fn may_spell(&self, word: &str) -> bool {
        self.span.len() as usize == word.len() + 2 || self.content == Content::Unescaped
    }
}

impl fmt::Debug for Json<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} at {:?}", self.kind(), self.span().range())
    }
}

/// An iterator over the elements of an array.
#[derive(Clone)]
pub struct Elements<'a> {
    tree: &'a Tree<'a>,
    next: u32,
    end: u32,
}

impl<'a> Iterator for Elements<'a> {
    type Item = Json<'a>;

    #[inline]
    fn next(&mut self) -> Option<Json<'a>> {
        let element = (self.next < self.end).then(|| Json::new(self.tree, self.next))?;
        self.next = element.node().after;
        Some(element)
    }
}

/// The members of an object, `null` ones included. Of a repeated key, only the last.
#[derive(Clone)]
pub struct Members<'a>(Elements<'a>);

impl<'a> Members<'a> {
    #[inline]
    fn next_nodes(&mut self) -> Option<(Json<'a>, Json<'a>)> {
        let Elements { tree, next, end } = &mut self.0;
        while *next < *end {
            let (key, value) = (Json::new(tree, *next), Json::new(tree, *next + 1));
            *next = value.node().after;
            if key.node().role == NodePosition::Key {
                return Some((key, value));
            }
        }
        None
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = Member<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Member<'a>> {
        let (key, value) = self.next_nodes()?;
        Some(Member { key: key.content_name(), value })
    }
}
