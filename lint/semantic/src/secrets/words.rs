//! Which names announce a secret, and which values look like one.

use adflint_syntax::text::{Span, contains_any, has_placeholder, is_guid};

use super::Secret;

/// What a name such as `password` suggests about its value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sign {
    pub what: &'static str,
    needs: Evidence,
}

/// What a value must look like to count as the secret that its name suggests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Evidence {
    /// Any text but the name of a Key Vault secret, since people choose passwords freely.
    NotAName,
    /// Random text, since keys and tokens are generated.
    Random,
    /// Random, but not a GUID.
    NoId,
    /// Long random text, for names that also have harmless uses, such as a table's key.
    LongAndRandom,
    /// The same, for a name such as `businessKey`, whose value is most often a column.
    NoColumn,
    /// The value is masked but never reported.
    Never,
}

/// What a self-hosted runtime writes in place of a credential that it keeps itself.
const POINTER: &str = "pointer to a credential";

/// The kind of a value that is named as a key, but looks like the name of a column.
pub(super) const COLUMN: &str = "key column";

/// The kind of a GUID that code calls a secret. The Azure portal shows a client secret's id, a GUID,
/// beside its value, and people copy the wrong one.
pub(super) const SECRET_OR_ID: &str = "secret, or the id of one,";

/// With one of these words in it, a name that ends in `key` is not that of a table's key.
const SECURITY_WORDS: [&str; 20] = [
    "api", "app", "auth", "client", "code", "crypt", "function", "hash", "host", "licen", "master",
    "pass", "pgp", "priv", "sas", "secr", "shared", "sign", "ssh", "storage",
];

/// Endings of names, in lower case and without separators. The first that fits counts.
const ENDINGS: [(&str, &str, Evidence); 21] = [
    ("password", "password", Evidence::NotAName),
    ("passwd", "password", Evidence::NotAName),
    ("pwd", "password", Evidence::NotAName),
    ("passphrase", "password", Evidence::NotAName),
    ("pass", "password", Evidence::Random),
    ("secret", "secret", Evidence::Random),
    ("apikey", "key", Evidence::Random),
    ("accountkey", "key", Evidence::Random),
    ("accesskey", "key", Evidence::Random),
    ("secretkey", "key", Evidence::Random),
    ("principalkey", "key", Evidence::Random),
    ("subscriptionkey", "key", Evidence::Random),
    ("key", "key", Evidence::LongAndRandom),
    ("keycontent", "key", Evidence::LongAndRandom),
    ("continuationtoken", "token", Evidence::Never),
    ("pagetoken", "token", Evidence::Never),
    ("token", "token", Evidence::Random),
    ("authorization", "credential", Evidence::Random),
    ("encryptedcredential", POINTER, Evidence::Never),
    ("credential", "credential", Evidence::LongAndRandom),
    ("pfx", "certificate", Evidence::LongAndRandom),
];

/// Whole names that mean a secret only in a URL.
const IN_QUERY: [(&str, &str, Evidence); 4] = [
    ("sig", "signature", Evidence::Random),
    ("Signature", "signature", Evidence::Random),
    ("X-Amz-Signature", "signature", Evidence::Random),
    ("code", "key", Evidence::LongAndRandom),
];

/// A prefilter: for each [`slot_of`] a name's last letters, whether any secret's name ends so.
static MAY_END: [bool; 1024] = {
    let (mut table, mut position) = ([false; 1024], 0);
    while position < ENDINGS.len() + IN_QUERY.len() {
        let name = match position.checked_sub(ENDINGS.len()) {
            Some(position) => IN_QUERY[position].0,
            None => ENDINGS[position].0,
        };
        table[slot_of(name.as_bytes().last_chunk().expect("no ending is shorter"))] = true;
        position += 1;
    }
    table
};

const fn slot_of(&[a, b, c]: &[u8; 3]) -> usize {
    let letters = u32::from_le_bytes([a, b, c, 0]) | 0x20_20_20;
    (letters.wrapping_mul(0x9e37_79b1) >> 22) as usize
}

impl Sign {
    pub const SECURE: Self = Self { what: "secret", needs: Evidence::LongAndRandom };
    pub const PASSWORD: Self = Self { what: "password", needs: Evidence::NotAName };
    pub const TOKEN: Self = Self { what: "token", needs: Evidence::Random };

    /// Rules out nearly every name by its last three letters.
    #[inline(always)]
    pub fn may_end(name: impl AsRef<[u8]>) -> bool {
        name.as_ref().last_chunk().is_some_and(|tail| MAY_END[slot_of(tail)])
    }

    #[inline]
    pub fn of(name: &str) -> Option<Self> {
        Self::may_end(name).then(|| Self::by_ending(name))?
    }

    fn by_ending(name: &str) -> Option<Self> {
        // The widgets of a notebook keep an id under this name.
        if name == "token" {
            return Some(Self { needs: Evidence::NoId, ..Self::TOKEN });
        }
        let mut tail = [0; 20];
        let letters = name.bytes().rev().filter(|byte| !matches!(byte, b'-' | b'_' | b' '));
        tail.iter_mut().rev().zip(letters).for_each(|(slot, byte)| *slot = byte | 0x20);
        let fits = |ending: &str| {
            tail[tail.len() - ending.len()] == ending.as_bytes()[0]
                && tail.ends_with(ending.as_bytes())
        };
        ENDINGS
            .iter()
            .find(|(ending, ..)| fits(ending))
            .map(|&(ending, what, needs)| match ending {
                "key" if !contains_any(name, &SECURITY_WORDS) => {
                    Self { what, needs: Evidence::NoColumn }
                }
                _ => Self { what, needs },
            })
            // The id of a secret's version in Key Vault looks as random as a key.
            .map(|sign| {
                if contains_any(name, &["secretVersion", "secret_version"]) {
                    sign.hidden_only()
                } else {
                    sign
                }
            })
    }

    /// As [`Self::of`], with the names that only mean a secret in a URL.
    pub fn of_query(name: &str) -> Option<Self> {
        let own = IN_QUERY.iter().find(|(word, ..)| *word == name);
        own.map(|&(_, what, needs)| Self { what, needs }).or_else(|| Self::of(name))
    }

    /// Asks for more evidence, for a name in a sibling member, which may be a column's name.
    pub fn weakened(self) -> Self {
        Self {
            needs: if self.needs == Evidence::NotAName { Evidence::Random } else { self.needs },
            ..self
        }
    }

    /// Masks without reporting, for a value that may be code.
    pub fn hidden_only(self) -> Self {
        Self { needs: Evidence::Never, ..self }
    }

    /// In source code, a literal is often a format string, a description or the name of a secret.
    pub fn in_code(self, value: &str) -> Self {
        let has_hole =
            has_placeholder(value) || value.starts_with(['$', '{']) || value.contains("%s");
        let is_word = value.bytes().all(|it| it.is_ascii_alphabetic() || b"_.".contains(&it));
        let is_harmless = has_hole
            || value.contains(char::is_whitespace)
            || value.starts_with('/') && !is_random(value, 24)
            || value.len() < 32 && has_hint(value) && value.chars().all(is_plain)
            || is_word && !is_random(value, 20);
        match () {
            _ if is_harmless => self.hidden_only(),
            _ if self.what == Self::SECURE.what && is_guid(value) => {
                Self { what: SECRET_OR_ID, ..self }
            }
            _ => self,
        }
    }

    pub fn is_password(self) -> bool {
        self.what == Self::PASSWORD.what
    }

    pub fn is_pointer(self) -> bool {
        self.what == POINTER
    }

    /// Classifies `value`, written at `span`, as a certain secret, a possible one, or none.
    pub fn classify(self, value: &str, span: Span) -> Option<Secret> {
        // Only a part of what is written may have been read into `value`.
        let is_whole = value.len() + 2 >= span.len() as usize;
        let is_filler = is_whole && is_filler(value);
        let is_interpolated = value.contains("@{") && reads_input(value);
        if span.is_empty() || is_filler || is_interpolated || is_only_placeholder(value) {
            return None;
        }
        // Brackets may mark a placeholder, but a password may hold them too.
        let is_certain = self.fits(value) && !may_be_placeholder(value);
        let is_column = |it: &str| {
            it.chars().all(|it| is_plain(it) || "[]'".contains(it)) && !is_random(it, 12)
        };
        let names_columns = self.needs == Evidence::NoColumn
            && !is_certain
            && value.split([',', '|']).all(is_column);
        Some(Secret { span, what: if names_columns { COLUMN } else { self.what }, is_certain })
    }

    fn fits(self, value: &str) -> bool {
        match self.needs {
            Evidence::NotAName => is_random(value, 12) || value.len() > 3 && !is_name(value),
            Evidence::Random => is_random(value, 14),
            Evidence::LongAndRandom | Evidence::NoColumn => is_random(value, 24) && !is_guid(value),
            Evidence::NoId => is_random(value, 14) && !is_guid(value),
            Evidence::Never => false,
        }
    }
}

/// Whether the whole value is a name in brackets, such as `<password>` or `$(secret)`.
fn is_only_placeholder(value: &str) -> bool {
    let name = value.trim_start_matches(['<', '{', '$', '(', '#']);
    let name = name.trim_end_matches(['>', '}', ')', '#']);
    let is_wrapped = !value.starts_with(name) && !value.ends_with(name);
    is_wrapped && has_placeholder(value) && name.chars().all(is_plain) && !is_random(name, 6)
}

fn is_filler(value: &str) -> bool {
    value.bytes().all(|it| b"*.?-_ ".contains(&it))
}

fn may_be_placeholder(value: &str) -> bool {
    let is_between = |open: char, close: char| value.starts_with(open) && value.ends_with(close);
    let is_marked = ['#', '%', '*', '$'].into_iter().any(|it| is_between(it, it));
    is_filler(value)
        || (has_placeholder(value) || is_marked && has_hint(value)) && !is_random(value, 12)
        || is_between('[', ']')
        || is_parameter_rule(value)
}

/// Whether the value is an `action:name:type` of a file that defines a template's parameters.
fn is_parameter_rule(value: &str) -> bool {
    let rest = value.strip_prefix(['=', '-', '|']).and_then(|it| it.strip_prefix(':'));
    rest.is_some_and(|it| {
        it.split(':').all(|part| part.chars().all(is_plain) && !is_random(part, 12))
    })
}

/// Whether the text has a call, even a misspelt one, that only an expression would have.
pub(super) fn reads_input(text: &str) -> bool {
    const CALLS: [&str; 7] =
        ["pipeline(", "activity(", "variables(", "linkedService(", "dataset(", "item(", "concat("];
    let is_call = |(at, _): (usize, &str)| {
        let name = text[..at].bytes().rev().take(4).take_while(u8::is_ascii_alphanumeric);
        name.count() == 4 && text[at + 1..].trim_start().starts_with([')', '\''])
    };
    text.match_indices('(').any(is_call) || contains_any(text, &CALLS)
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_. ".contains(character)
}

fn has_hint(value: &str) -> bool {
    const HINTS: [&str; 21] = [
        "pass",
        "pwd",
        "secret",
        "key",
        "token",
        "your",
        "dummy",
        "change",
        "replace",
        "placeholder",
        "enter",
        "example",
        "none",
        "null",
        "true",
        "false",
        "todo",
        "redacted",
        "removed",
        "masked",
        "hidden",
    ];
    contains_any(value, &HINTS)
}

/// Whether the value looks like the name of a secret, or like a note to fill one in.
fn is_name(value: &str) -> bool {
    let is_plain = value.chars().all(is_plain);
    let is_one_letter = value.bytes().all(|byte| byte.eq_ignore_ascii_case(&value.as_bytes()[0]));
    let is_kebab = is_plain && value.contains('-') && !is_guid(value);
    is_one_letter || is_kebab || value.contains("://") || is_plain && has_hint(value)
}

/// Random text changes between digits, lower and upper case far more often than words do.
pub(super) fn is_random(value: &str, shortest: usize) -> bool {
    let is_jump = |[a, b]: &[u8; 2]| {
        a.is_ascii_lowercase() && b.is_ascii_uppercase()
            || a.is_ascii_alphanumeric()
                && b.is_ascii_alphanumeric()
                && a.is_ascii_digit() != b.is_ascii_digit()
    };
    let is_one_word =
        !value.contains(char::is_whitespace) && !value.contains("://") && !value.contains(';');
    let jumps = || value.as_bytes().array_windows().filter(|pair| is_jump(pair)).count();
    value.len() >= shortest && is_one_word && jumps() * 100 >= value.len() * 22
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_test_lets_every_ending_through() {
        for (ending, what, _) in super::ENDINGS {
            assert_eq!(
                super::Sign::of(&format!("my_{}", ending.to_uppercase())).map(|it| it.what),
                Some(what)
            );
        }
    }
}
