//! Splitting SQL into tokens. Every character but white space belongs to exactly one token.

use std::ops::Range;

use super::{Clause, Dialect, Keyword};
use crate::partial::PartialText;
use crate::text::{after_white_space, first_where};

/// The lexical class of a [`Token`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword or a bare name, including `@variable` and `#temporary`.
    Word,
    /// `[name]`, `"name"` or `` `name` ``.
    QuotedName,
    /// `'text'`, `N'text'` or `$$text$$`.
    String,
    Number,
    /// A hole that stands alone. It may turn out to be a name, a value, a clause or a statement.
    Hole,
    Comment,
    /// One character of punctuation or of an operator.
    Symbol,
}

/// A token of SQL. [`super::Sql::span_of`] gives its place in the file.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub keyword: Keyword,
    /// Known only for the tokens of a [`super::Sql`].
    pub clause: Clause,
    /// Whether the token is inside parentheses that were opened in its clause.
    pub is_nested: bool,
    /// The token with its quotes, as in [`PartialText::masked`].
    pub text: &'a str,
    /// The token's offset in the SQL text.
    pub start: usize,
    pub has_hole: bool,
    /// Whether this is a string, name or comment whose closing delimiter is missing.
    pub is_unclosed: bool,
    /// The lengths of the opening and closing delimiters.
    delimiters: (u8, u8),
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The range between the token's delimiters.
    pub fn content_range(&self) -> Range<usize> {
        let (opener, closer) = self.delimiters;
        self.start + usize::from(opener)..self.range().end - usize::from(closer)
    }

    /// Whether this is the given symbol, or the given keyword in any letter case.
    #[inline]
    pub fn is(&self, spelling: &str) -> bool {
        self.text.eq_ignore_ascii_case(spelling) && !self.has_hole
    }

    pub fn is_any(&self, spellings: &[&str]) -> bool {
        spellings.iter().any(|it| self.is(it))
    }

    /// Whether `next` follows with nothing between.
    pub fn touches(&self, next: &Token<'_>) -> bool {
        self.range().end == next.start
    }

    /// Whether the token can be a name. Keywords are not told apart from names.
    pub fn is_name(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::QuotedName | TokenKind::Hole)
    }
}

/// All tokens of the text, comments included.
pub fn tokenize(text: PartialText<'_>, dialect: Dialect) -> impl Iterator<Item = Token<'_>> {
    let mut lexer = Lexer::new(text, dialect);
    std::iter::from_fn(move || lexer.common_token().or_else(|| lexer.any_token()))
}

/// Hands each token but comments to `keep`, and returns the offset of an unclosed comment.
#[inline(always)]
pub(super) fn without_comments<'a>(
    text: PartialText<'a>,
    dialect: Dialect,
    mut keep: impl FnMut(Token<'a>),
) -> Option<usize> {
    let (mut lexer, mut unclosed) = (Lexer::new(text, dialect), None);
    loop {
        // In a loop of their own, these tokens never pass through memory on their way to `keep`.
        while let Some(token) = lexer.common_token() {
            keep(token);
        }
        match lexer.any_token() {
            Some(token) if token.kind == TokenKind::Comment => {
                unclosed = token.is_unclosed.then_some(token.start);
            }
            Some(token) => keep(token),
            None => return unclosed,
        }
    }
}

/// A position in SQL text.
struct Lexer<'a> {
    source: &'a str,
    dialect: Dialect,
    at: usize,
    /// The offsets of the holes that no token has taken yet, last first.
    holes: Vec<usize>,
}

impl<'a> Lexer<'a> {
    #[inline(always)]
    fn new(text: PartialText<'a>, dialect: Dialect) -> Self {
        let mut holes = Vec::from_iter(text.holes().map(|(offset, _)| offset));
        holes.reverse();
        Self { source: text.masked(), dialect, at: 0, holes }
    }

    /// A shortcut for [`Self::any_token`], for the words and punctuation that all dialects read
    /// alike. Most tokens are such. Before any other it only skips the white space.
    #[inline(always)]
    fn common_token(&mut self) -> Option<Token<'a>> {
        let bytes = self.source.as_bytes();
        let mut first = *bytes.get(self.at)?;
        if first <= b' ' {
            self.at = after_white_space(bytes, self.at);
            first = *bytes.get(self.at)?;
        }
        if first.is_ascii_alphabetic() {
            let end = ascii_word_end(bytes, self.at);
            let goes_on = matches!(bytes.get(end), Some(b'\'' | 0x80..));
            let has_hole = self.holes.last().is_some_and(|it| *it < end);
            let word = Lexeme::plain(TokenKind::Word, end - self.at);
            return if goes_on || has_hole { None } else { Some(self.take(word, false)) };
        }
        let is_symbol = matches!(first, b',' | b'(' | b')' | b'=')
            || first == b'.' && !bytes.get(self.at + 1).is_some_and(u8::is_ascii_digit);
        if is_symbol { Some(self.take(Lexeme::plain(TokenKind::Symbol, 1), false)) } else { None }
    }

    #[inline(always)]
    fn any_token(&mut self) -> Option<Token<'a>> {
        let mut rest = &self.source[self.at..];
        if !rest.as_bytes().first()?.is_ascii_graphic() {
            rest = rest.trim_start();
            self.at = self.source.len() - rest.len();
        }
        let mut lexeme = lexeme(rest, self.dialect)?;
        let mut has_hole = false;
        while self.holes.pop_if(|it| *it < self.at + lexeme.length).is_some() {
            has_hole = true;
        }
        if has_hole && lexeme.length == 1 {
            lexeme.kind = TokenKind::Hole;
        }
        Some(self.take(lexeme, has_hole))
    }

    #[inline(always)]
    fn take(
        &mut self,
        Lexeme { kind, length, opener, closer }: Lexeme,
        has_hole: bool,
    ) -> Token<'a> {
        let (start, end) = (self.at, self.at + length);
        self.at = end;
        let text = &self.source[start..end];
        let is_dot = |offset: usize| self.source.as_bytes().get(offset) == Some(&b'.');
        let keyword = match kind {
            TokenKind::Word => match Keyword::of_word(text) {
                Keyword::Plain => Keyword::Plain,
                _ if is_dot(start.wrapping_sub(1)) || is_dot(end) => Keyword::Plain,
                keyword => keyword,
            },
            TokenKind::Symbol => Keyword::of_symbol(text),
            _ => Keyword::Plain,
        };
        Token {
            kind,
            keyword,
            clause: Clause::Other,
            is_nested: false,
            text,
            start,
            has_hole,
            is_unclosed: closer.is_none(),
            delimiters: (opener as u8, closer.unwrap_or(0) as u8),
        }
    }
}

/// The kind of a token and the lengths of its parts. `closer` is `None` if that is missing.
struct Lexeme {
    kind: TokenKind,
    length: usize,
    opener: usize,
    closer: Option<usize>,
}

impl Lexeme {
    fn plain(kind: TokenKind, length: usize) -> Self {
        Self { kind, length, opener: 0, closer: Some(0) }
    }
}

/// PostgreSQL's limit on names, which also keeps a `$tag$` within [`Token::delimiters`].
const MAX_TAG_BYTES: usize = 63;

/// The token that `text` starts with.
#[inline(never)]
fn lexeme(text: &str, dialect: Dialect) -> Option<Lexeme> {
    use Dialect::{Generic, MySql, Oracle, PostgreSql, Snowflake, TSql};
    use TokenKind::{Comment, Number, QuotedName, String, Symbol, Word};

    let (first, bytes) = (text.chars().next()?, text.as_bytes());
    let plain = Lexeme::plain;
    let delimited = |kind, opener, end: Option<usize>, closer| Lexeme {
        kind,
        length: end.unwrap_or(text.len()),
        opener,
        closer: end.map(|_| closer),
    };
    let quoted = |kind, opener, quote, has_backslashes| {
        delimited(kind, opener, quoted_end(bytes, opener, quote, has_backslashes), 1)
    };
    let until = |opener: usize, closer: &str| {
        let end = text[opener..].find(closer).map(|at| opener + at + closer.len());
        delimited(String, opener, end, closer.len())
    };
    let line_comment =
        |opener| delimited(Comment, opener, text.find(['\n', '\r']).or(Some(text.len())), 0);
    let has_backslashes = matches!(dialect, Snowflake | MySql);
    Some(match (bytes, dialect) {
        ([b'-', b'-', ..], _) | ([b'/', b'/', ..], Snowflake) => line_comment(2),
        ([b'#', ..], MySql) => line_comment(1),
        ([b'/', b'*', ..], _) => {
            let nests = matches!(dialect, TSql | PostgreSql | Generic);
            delimited(Comment, 2, block_comment_end(bytes, nests), 2)
        }
        ([b'\'', ..], _) => quoted(String, 1, b'\'', has_backslashes),
        ([b'N' | b'n', b'\'', ..], _) => quoted(String, 2, b'\'', has_backslashes),
        ([b'E' | b'e', b'\'', ..], PostgreSql) => quoted(String, 2, b'\'', true),
        ([b'Q' | b'q', b'\'', mark, ..], Oracle) if mark.is_ascii_punctuation() => {
            let pair = b"[{(<".iter().zip(b"]})>").find(|(opener, _)| *opener == mark);
            until(3, &format!("{}'", char::from(*pair.map_or(mark, |(_, closer)| closer))))
        }
        ([b'"', ..], MySql) => quoted(String, 1, b'"', true),
        ([quote @ (b'"' | b'`'), ..], _) => quoted(QuotedName, 1, *quote, false),
        ([b'[', ..], TSql | Generic) => quoted(QuotedName, 1, b']', false),
        ([b'$', b'$', ..], Snowflake | PostgreSql | Generic) => until(2, "$$"),
        ([b'$', ..], PostgreSql) => match dollar_tag(text) {
            Some(tag) => until(tag.len(), tag),
            None => plain(Word, word_length(text)),
        },
        ([b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..], _) => match number_length(bytes) {
            // A hole is masked as `_`, so `2@{x}` is a word, like `2024_orders`.
            length if bytes.get(length) == Some(&b'_') => {
                plain(Word, length + word_length(&text[length..]))
            }
            length => plain(Number, length),
        },
        _ if is_word_character(first) => plain(Word, word_length(text)),
        _ => plain(Symbol, first.len_utf8()),
    })
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '@' | '#' | '$')
}

#[inline(always)]
fn ascii_word_end(bytes: &[u8], from: usize) -> usize {
    first_where(bytes, from, |it| !(it.is_in_name() | it.is(b'@') | it.is_between(b'#', b'$')))
}

fn word_length(text: &str) -> usize {
    let length = ascii_word_end(text.as_bytes(), 0);
    let is_ascii = text.as_bytes().get(length).is_none_or(u8::is_ascii);
    if is_ascii { length } else { unicode_word_length(text) }
}

#[cold]
fn unicode_word_length(text: &str) -> usize {
    text.find(|it| !is_word_character(it)).unwrap_or(text.len())
}

/// The `$tag$` that the text starts with.
fn dollar_tag(text: &str) -> Option<&str> {
    let mut tag = text.bytes().skip(1).take(MAX_TAG_BYTES);
    let length = tag.position(|it| !it.is_ascii_alphabetic() && it != b'_')?;
    text[1 + length..].starts_with('$').then(|| &text[..length + 2])
}

/// The length of `12`, `1.5e-3` or `0xFF`.
fn number_length(bytes: &[u8]) -> usize {
    let skip = |from: usize, test: fn(&u8) -> bool| {
        from + bytes[from..].iter().take_while(|it| test(it)).count()
    };
    if let [b'0', b'x' | b'X', ..] = bytes {
        return skip(2, u8::is_ascii_hexdigit);
    }
    let mut end = skip(0, u8::is_ascii_digit);
    if bytes.get(end) == Some(&b'.') {
        end = skip(end + 1, u8::is_ascii_digit);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            skip(end + 2, u8::is_ascii_digit)
        }
        _ => end,
    }
}

/// The offset after the first `quote` that is neither doubled nor escaped.
#[inline(always)]
fn quoted_end(bytes: &[u8], mut at: usize, quote: u8, has_backslashes: bool) -> Option<usize> {
    let escape = if has_backslashes { b'\\' } else { quote };
    while at < bytes.len() {
        at = first_where(bytes, at, |it| it.is(quote) | it.is(escape));
        if bytes.get(at) == Some(&quote) && bytes.get(at + 1) != Some(&quote) {
            return Some(at + 1);
        }
        at += 2;
    }
    None
}

fn block_comment_end(bytes: &[u8], nests: bool) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        (at, depth) = match bytes.get(at..at + 2)? {
            b"*/" => (at + 2, depth - 1),
            b"/*" if nests => (at + 2, depth + 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}
