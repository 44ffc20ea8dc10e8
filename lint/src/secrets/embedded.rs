//! Secrets inside longer text: connection strings, URLs, request bodies, SQL and expressions.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::Secret;
use super::words::{Sign, is_placeholder, is_random};
use crate::text::Text;

/// Shorter text has no room for a name and a secret.
const SHORTEST: usize = 8;
/// Tokens that say what they are.
const PREFIXES: [&str; 6] = ["dapi", "eyJ", "ghp_", "github_pat_", "xoxb-", "sk-"];
/// Whoever has the rest of such a URL can post to it.
const WEBHOOKS: [&str; 3] =
    ["webhook.office.com/webhookb2/", "outlook.office.com/webhook/", "hooks.slack.com/services/"];

/// Rules out most strings before their place in the file is looked up.
#[inline]
pub(super) fn may_hold_any(string: &str) -> bool {
    let has_sign = || signs(string).next().is_some();
    // All that `bearer_in_code` finds has the B of `Bearer`, and a login has a colon.
    let has_scheme =
        || string.starts_with('@') && memchr::memchr(b'B', string.as_bytes()).is_some();
    string.len() >= SHORTEST && (has_sign() || has_scheme() || is_token(string))
}

/// The offsets of the signs that may stand between a name and its secret.
#[inline]
fn signs(string: &str) -> impl Iterator<Item = usize> {
    memchr::memchr3_iter(b'=', b':', b'>', string.as_bytes())
}

fn is_token(string: &str) -> bool {
    string.len() >= 32 && PREFIXES.iter().any(|it| string.starts_with(it)) && is_random(string, 32)
}

pub(super) fn scan(text: Text<'_>, found: &mut Vec<Secret>) {
    let string = text.as_str();
    if is_token(string) {
        found.push(Secret { span: text.span(), what: "token", is_certain: true });
    }
    let mut scanned = 0;
    for at in signs(string) {
        let candidate = match at < scanned {
            true => None,
            false if string[at..].starts_with("://") => in_url(string, at + 3),
            false => assigned(string, at).or_else(|| in_element(string, at)),
        };
        if let Some((sign, range)) =
            candidate.filter(|(_, range)| !is_placeholder(&string[range.clone()]))
        {
            scanned = range.end;
            let is_certain = sign.fits(&string[range.clone()]);
            found.push(Secret { span: text.span_of(range), what: sign.what, is_certain });
        }
    }
    if string.starts_with('@') {
        found.extend(bearer_in_code(text).or_else(|| login_in_code(text)));
    }
}

/// The password of `scheme://user:password@host`, or the path of a webhook.
fn in_url(string: &str, host: usize) -> Option<(Sign, Range<usize>)> {
    let authority = until(string, host, |it| it.is_whitespace() || "/'\"?;".contains(it));
    if let Some((login, _)) = string[authority]
        .rsplit_once('@')
        .filter(|(login, rest)| !login.contains('{') && !rest.starts_with('{'))
    {
        return Some((Sign::PASSWORD, host + login.find(':')? + 1..host + login.len()));
    }
    // A relay has the webhook's address in its path or query. The bound keeps the search short.
    let ends_url = |it: char| it.is_whitespace() || "'\"".contains(it);
    let head = &string[..string.floor_char_boundary(host + 500)];
    let url = &head[until(head, host, ends_url)];
    let path = WEBHOOKS.iter().find_map(|hook| Some(url.find(hook)? + hook.len()))?;
    Some((Sign::TOKEN, until(string, host + path, ends_url)))
}

/// The value of `name=value`, `name = 'value'`, `"name": "value"` or a data flow's `'name' -> 'value'`,
/// whose `=`, `:` or `>` is at `at`.
fn assigned(string: &str, at: usize) -> Option<(Sign, Range<usize>)> {
    let is_gap = |byte: &u8| matches!(byte, b' ' | b'"' | b'\'' | b'\\' | b'-');
    let last = string.as_bytes()[..at].iter().rposition(|byte| !is_gap(byte))?;
    let before = string.get(..=last).filter(|before| Sign::may_end(before))?;
    if string.as_bytes()[at] == b'>' && !string[..at].ends_with('-') {
        return None;
    }
    let outside =
        before.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || it == '_' || it == '-');
    let (name, opener) = (&before[outside.len()..], outside.trim_end().chars().next_back());
    let sign = if matches!(opener, None | Some('?' | '&')) {
        Sign::of_query(name)
    } else {
        Sign::of(name)
    }?;
    let spaced = string[at + 1..].trim_start_matches(' ');
    let quoted = next_literal(spaced).or(spaced.strip_prefix("N'")).unwrap_or(spaced);
    let value = quoted.trim_start_matches(['"', '\'', '\\']);
    let scheme = ["Bearer ", "Basic "].iter().find(|it| value.starts_with(**it));
    let is_first_setting = opener.is_none() && string.as_bytes()[at] == b'=' && value.contains(';');
    let opener = if is_first_setting { Some(';') } else { opener };
    let (start, is_quoted) = (string.len() - value.len(), value.len() < spaced.len());
    let is_tight = string.as_bytes()[at] == b'=' && before.len() == at && start == at + 1;
    // Code goes on after the quote that closes `'Password='`, and unquoted SQL names a column.
    if value.trim_start().starts_with([',', ')', '}', ']', '+', ';', '&', '|'])
        || value.starts_with("@{")
        || !is_quoted && !is_tight && opener != Some(';') && scheme.is_none()
    {
        return None;
    }
    let start = start + scheme.map_or(0, |it| it.len());
    let is_code = string.starts_with('@');
    let range = match opener {
        _ if is_quoted => until(string, start, |it| "'\"\\\n".contains(it)),
        // ODBC puts braces around a value that has a semicolon.
        Some(';')
            if value.starts_with('{')
                && let inside = until(string, start, |it| it == '}')
                && string[inside.clone()].contains(';') =>
        {
            start + 1..inside.end
        }
        Some(';') => until(string, start, |it| it == ';' || it == '\n' || is_code && it == '\''),
        _ => until(string, start, |it| it.is_whitespace() || "&;'\"".contains(it)),
    };
    let value = &string[range.clone()];
    let is_sql_name =
        !is_quoted && opener != Some(';') && (value.starts_with(['@', '[']) || value.contains('('));
    (!is_sql_name && !value.contains("@{")).then_some((sign, range))
}

/// The text of `<password>text</password>`, whose first `>` is at `at`.
fn in_element(string: &str, at: usize) -> Option<(Sign, Range<usize>)> {
    let before =
        Some(&string[..at]).filter(|it| string.as_bytes()[at] == b'>' && Sign::may_end(it))?;
    let tag = before.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || ":_-".contains(it));
    let sign = Sign::of(&before[tag.len()..]).filter(|_| tag.ends_with('<'))?;
    let range = until(string, at + 1, |it| "<'{\n".contains(it));
    string[range.end..].starts_with("</").then_some((sign, range))
}

/// Goes on from the closing quote of a literal into the next one, as `concat` does.
fn next_literal(rest: &str) -> Option<&str> {
    rest.strip_prefix('\'')?.trim_start().strip_prefix(',')?.trim_start().strip_prefix('\'')
}

/// The token of `@concat('Bearer …')`.
fn bearer_in_code(text: Text<'_>) -> Option<Secret> {
    let string = text.as_str();
    static FINDER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("'Bearer "));
    let rest = &string[FINDER.find(string.as_bytes())? + FINDER.needle().len()..];
    random_literal(text, next_literal(rest).unwrap_or(rest), "token")
}

/// The password of `@base64('user:password')`.
fn login_in_code(text: Text<'_>) -> Option<Secret> {
    let string = text.as_str();
    static FINDER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("base64('"));
    let rest = &string[FINDER.find(string.as_bytes())? + FINDER.needle().len()..];
    let user = rest.find([':', '\''])?;
    random_literal(text, rest[user..].strip_prefix(':')?, "password")
}

/// `rest` is the end of `text`, from inside a literal.
fn random_literal(text: Text<'_>, rest: &str, what: &'static str) -> Option<Secret> {
    let string = text.as_str();
    let range = until(string, string.len() - rest.len(), |it| it == '\'');
    let is_secret = is_random(&string[range.clone()], 14);
    is_secret.then(|| Secret { span: text.span_of(range), what, is_certain: true })
}

/// No secret is longer, and the bound keeps the scan linear.
const LONGEST: usize = 16 * 1024;

fn until(string: &str, start: usize, is_end: impl Fn(char) -> bool) -> Range<usize> {
    let rest = &string[start..string.floor_char_boundary(start + LONGEST)];
    start..start + rest.find(is_end).unwrap_or(rest.len())
}
