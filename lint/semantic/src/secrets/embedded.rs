//! Secrets inside longer text: connection strings, URLs, request bodies, SQL, expressions and code.

use adflint_syntax::text::{Text, contains_byte};
use memchr::{memchr2_iter, memchr3_iter, memmem};

use super::literal::{End, Language, Quotes, Reader, Value, line_end, near, until};
use super::name::{is_compared, is_in_name, is_setter, last_name, name_before};
use super::words::{Sign, is_random, reads_input};
use super::{Secret, expression, shapes, url};

/// Shorter text has no room for a name and a secret.
const MIN_BYTES: usize = 8;
/// The separators that may stand between a name and its secret.
const SIGNS: [u8; 3] = *b"=:>";

/// A cheap prefilter that rejects most strings before their spans are computed.
#[inline(always)]
pub(super) fn may_hold_any(string: &[u8]) -> bool {
    let has_sign = || contains_byte(string, &SIGNS);
    // `Bearer` and `Basic` have a B, and a login has a colon.
    let has_scheme = || string.starts_with(b"@") && contains_byte(string, b"B");
    string.len() >= MIN_BYTES && (has_sign() || has_scheme() || shapes::may_be_one(string))
}

/// The offsets of the [`SIGNS`].
#[inline]
fn signs(string: &str) -> impl Iterator<Item = usize> {
    memchr3_iter(SIGNS[0], SIGNS[1], SIGNS[2], string.as_bytes())
}

pub(super) fn scan(text: Text<'_>, language: Language, found: &mut Vec<Secret>) {
    shapes::scan(text, language, found);
    Scanner::new(text, language).run(signs(text.as_str()), found);
    match language {
        Language::Plain if !contains_byte(text.as_str(), b"@") || !text.as_str().contains("@{") => {
        }
        Language::Plain | Language::Expression => expression::credentials(text, found),
        Language::Code | Language::Broken => {
            let signs = memchr2_iter(b',', b'<', text.as_str().as_bytes());
            Scanner::new(text, language).run(signs, found);
        }
    }
}

/// The defaults in a data flow's `parameters{ password as string ('…'), pwd as integer (…) }`.
pub(super) fn scan_data_flow(text: Text<'_>, found: &mut Vec<Secret>) {
    const AS: &str = " as ";
    let string = text.as_str();
    let mut scanned = 0;
    for at in memmem::find_iter(string.as_bytes(), AS) {
        // The brackets of other types, such as `decimal(10,2)`, hold no default.
        let mut types = ["string", "integer", "long"].into_iter();
        if let Some(rest) = types.find_map(|it| string[at + AS.len()..].strip_prefix(it))
            && let Some(default) = rest.trim_start().strip_prefix('(').map(str::trim_start)
            && at >= scanned
            && let Some(sign) = Sign::of(last_name(string[..at].trim_end_matches([' ', '}'])))
        {
            let reader = Reader { string, language: Language::Code, enclosing: None };
            let start = string.len() - default.len();
            let value = match default.as_bytes().first() {
                Some(b'"') => reader.read(start + 1, End::Quote("\")")),
                Some(b'\'') => reader.read(start + 1, End::Quote("')")),
                Some(b'0'..=b'9') if sign.is_password() => reader.read(start, End::Quote(")")),
                _ => continue,
            };
            scanned = value.range.end;
            found.extend(sign.classify(&value.text, text.span_of(value.range)));
        }
    }
}

/// Finds pairs of a name and a secret in one text.
struct Scanner<'a> {
    text: Text<'a>,
    string: &'a str,
    language: Language,
    quotes: Quotes,
    /// Where the last value ends.
    scanned: usize,
}

impl<'a> Scanner<'a> {
    fn new(text: Text<'a>, language: Language) -> Self {
        Self { text, string: text.as_str(), language, quotes: Quotes::default(), scanned: 0 }
    }

    fn run(mut self, signs: impl Iterator<Item = usize>, found: &mut Vec<Secret>) {
        let (mut reported, mut nested) = (0, 0);
        for at in signs {
            // A value that is not itself a secret may contain one, as a SAS URL contains its
            // signature.
            let is_nested = at < self.scanned;
            let candidate = match at < reported || is_nested && at < nested {
                true => None,
                false if self.string[at..].starts_with("://") => {
                    url::secret_after(self.reader(at), at + 3)
                }
                false => self.in_element(at).or_else(|| self.assigned(at)),
            };
            let Some((sign, value)) = candidate else { continue };
            let end = value.range.end;
            self.scanned = self.scanned.max(end);
            if is_nested {
                nested = end;
            }
            let sign =
                if self.language == Language::Code { sign.in_code(&value.text) } else { sign };
            let secret = sign.classify(&value.text, self.text.span_of(value.range));
            if secret.is_some_and(|it| it.is_certain) {
                reported = end;
            }
            found.extend(secret);
        }
    }

    fn reader(&mut self, at: usize) -> Reader<'a> {
        let enclosing = self.quotes.open_at(self.string, at, self.language);
        Reader { string: self.string, language: self.language, enclosing }
    }

    /// The value of `name=value`, `name = 'value'`, `"name": "value"`, `set("name", "value")` or a
    /// data flow's `'name' -> 'value'`, whose sign is at `at`.
    fn assigned(&mut self, at: usize) -> Option<(Sign, Value)> {
        let (name, outside) = name_before(self.string, at, self.language)?;
        let (string, mark) = (self.string, self.string.as_bytes()[at]);
        let opener = outside.trim_end().chars().next_back();
        let starts_text = matches!(opener, None | Some('"' | '\''));
        let is_query = matches!(opener, Some('?' | '&')) || starts_text && mark == b'=';
        let sign =
            if is_query || opener.is_none() { Sign::of_query(name) } else { Sign::of(name) }?;
        let sign =
            if !sign.is_password() && is_compared(outside) { sign.hidden_only() } else { sign };
        let after = &string[at + 1 + usize::from(mark == b'<')..];
        if self.language == Language::Broken {
            return self.rest_of_line(after).map(|value| (sign.hidden_only(), value));
        }
        if mark == b',' && !is_setter(outside) {
            return None;
        }
        let spaced =
            if mark == b',' { after.trim_start() } else { after.trim_start_matches([' ', '\t']) };
        let spaced =
            wrapped_literal(spaced).filter(|_| self.language == Language::Code).unwrap_or(spaced);
        let (start, reader) = (string.len() - spaced.len(), self.reader(at));
        let is_setting = mark == b'=' && opener == Some(';');
        if let Some((prefix, quote)) =
            opening_quote(spaced, reader).filter(|_| !reader.closes_at(start))
        {
            let start = self.after_scheme(start + prefix + quote.len());
            let is_in_setting = is_setting && start == at + 1 + quote.len();
            let end = if is_in_setting { End::QuotedSetting(quote) } else { End::Quote(quote) };
            let value = reader.read(start, end);
            // The quote may close a literal that began on an earlier line, with code after it.
            let may_be_code =
                value.text.trim_start().starts_with([',', ')', '}', ']', '+', ';', '&', '|'])
                    && (value.text.len() < 6 || value.text.contains([' ', '@', '(']));
            return Some((if may_be_code { sign.hidden_only() } else { sign }, value));
        }
        let is_tight = mark == b'=' && start == at + 1 && string[..at].ends_with(name);
        let credential = self.after_scheme(start);
        let is_bare_code = self.language == Language::Code && reader.enclosing.is_none();
        let is_literal = match is_bare_code {
            true => is_tight && matches!(opener, Some(';' | '?' | '&')),
            false => {
                is_tight
                    || opener == Some(';')
                    || mark == b'=' && opener.is_none() && string.contains(';')
            }
        };
        if !is_literal && credential == start && !(reader.closes_at(start) && mark != b',') {
            return None;
        }
        let is_setting = opener == Some(';') || starts_text && mark == b'=' && !self.is_form(start);
        if is_setting && spaced.starts_with('{') {
            return Some(self.in_braces(sign, reader, start));
        }
        let value = reader.read(credential, if is_setting { End::Setting } else { End::Parameter });
        // Unquoted SQL names a column or a variable.
        let may_be_name = (!is_setting || is_bare_code || opener != Some(';') && !is_tight)
            && (value.text.starts_with(['@', '[']) || value.text.contains('('))
            || value.text.starts_with('=');
        let is_doubtful =
            !is_literal || self.language == Language::Code && !is_setting && !is_query;
        let sign = if is_doubtful { sign.weakened() } else { sign };
        Some((
            if may_be_name && !is_random(&value.text, 24) { sign.hidden_only() } else { sign },
            value,
        ))
    }

    /// Whether the value at `start` is in a URL-encoded form: `&` follows it before any `;`.
    fn is_form(&self, start: usize) -> bool {
        let line = &self.string[until(near(self.string, start), start, |it| it == '\n')];
        line.contains('&') && !line.contains(';')
    }

    /// ODBC puts braces around a value that has special characters, but so does a format string.
    fn in_braces(&self, sign: Sign, reader: Reader<'_>, start: usize) -> (Sign, Value) {
        let braced = Reader { string: near(self.string, start), ..reader };
        let value = braced.read(start + 1, End::QuotedSetting("}"));
        let is_hole = |it: char| it.is_alphanumeric() || " _-.:{}[]()'\",".contains(it);
        let is_closed = self.string[value.range.end..].starts_with('}');
        match value.text.chars().all(is_hole) || !is_closed {
            true => (sign.hidden_only(), reader.read(start, End::Setting)),
            false => (sign, value),
        }
    }

    fn after_scheme(&self, start: usize) -> usize {
        let scheme = ["Bearer ", "Basic "].iter().find(|it| self.string[start..].starts_with(**it));
        start + scheme.map_or(0, |it| it.len())
    }

    /// `None` before an object or an expression, which are no secrets themselves.
    fn rest_of_line(&self, after: &str) -> Option<Value> {
        let start = self.string.len() - after.trim_start_matches([' ', '\t']).len();
        let value = &self.string[start..];
        let head = &value[..value.floor_char_boundary(40)];
        let is_object = value.strip_prefix('{').is_some_and(|it| it.starts_with(['\r', '\n']));
        let is_open = is_object || head.starts_with("\"@") && reads_input(head);
        let start = start + usize::from(value.starts_with(['"', '\'']));
        // The value's text is left unread, since the rest of the line would distort its
        // classification.
        let rest = || Value { range: start..line_end(self.string, start), text: "unread".into() };
        (!is_open && start >= self.scanned).then(rest)
    }

    /// The text of `<password>text</password>`, whose first `>` is at `at`.
    fn in_element(&self, at: usize) -> Option<(Sign, Value)> {
        let string = self.string;
        let before =
            Some(&string[..at]).filter(|it| string.as_bytes()[at] == b'>' && Sign::may_end(it))?;
        let name = last_name(before);
        let outside = &before[..before.len() - name.len()];
        let tag = outside.strip_suffix(':').map_or(outside, |it| it.trim_end_matches(is_in_name));
        let sign = Sign::of(name).filter(|_| tag.ends_with('<'))?;
        let line = until(near(string, at), at + 1, |it| it == '\n');
        let length = string[line.clone()].find(&format!("</{}", &before[tag.len()..]))?;
        let value = Value::verbatim(string, line.start..line.start + length);
        let may_be_code = self.language != Language::Plain && value.text.contains(['\'', '"']);
        Some((if may_be_code { sign.hidden_only() } else { sign }, value))
    }
}

/// The length of a prefix such as SQL's `N`, and the quote as it is written in the enclosing literal.
fn opening_quote<'a>(value: &'a str, reader: Reader<'_>) -> Option<(usize, &'a str)> {
    let prefixes: &[char] =
        if reader.language == Language::Code { &['N', 'r', 'f', 's', 'b', 'u'] } else { &['N'] };
    let quoted = value.strip_prefix(prefixes).unwrap_or(value);
    let length = match quoted.as_bytes() {
        [b'\'', b'\'', ..] if reader.enclosing == Some(b'\'') => 2,
        [b'"', b'"', b'"', ..] if reader.language == Language::Code => 3,
        [b'\\', b'"' | b'\'', ..] => 2,
        [b'"' | b'\'', ..] => 1,
        _ => return None,
    };
    Some((value.len() - quoted.len(), &quoted[..length]))
}

/// The literal in `(⏎ "…"` or `\⏎ "…"`, which is how a formatter moves a value to the next line.
fn wrapped_literal(value: &str) -> Option<&str> {
    Some(value.strip_prefix(['(', '\\'])?.trim_start()).filter(|it| it.starts_with(['"', '\'']))
}
