use super::contains_byte;

/// Whether text holds a token that a build step or a reader is meant to replace, such as
/// `#{name}#`, `$(name)`, `${name}`, `{{name}}`, `__name__` or `<name>`.
#[inline]
pub fn has_placeholder(text: &str) -> bool {
    let is_underlined = text.len() > 4 && text.starts_with("__") && text.ends_with("__");
    is_underlined || contains_byte(text, b"{$<") && has_brackets(text)
}

fn has_brackets(text: &str) -> bool {
    let is_closed = |at: Option<usize>, closer| at.is_some_and(|at| text[at..].contains(closer));
    let mut dollars = text.match_indices('$').map(|(at, _)| at);
    is_closed(text.find('{'), '}')
        || is_closed(dollars.find(|at| text[at + 1..].starts_with('(')), ')')
        || is_closed(text.find('<'), '>')
}
