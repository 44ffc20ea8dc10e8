//! The keywords and symbols that the reader knows. The lexer finds them once, so that scans compare
//! one byte for each token.

/// The length of the longest keyword.
const MAX_BYTES: usize = 11;

macro_rules! keywords {
    ($($name:ident = $($spelling:literal)|+,)*) => {
        /// A keyword or a symbol. Spellings that the reader treats alike share a variant.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Keyword {
            /// Any other token, and a word that is part of a qualified name.
            Plain,
            $($name,)*
        }

        const SPELLINGS: &[&[u8]] = &[$($($spelling,)+)*];

        impl Keyword {
            #[inline(always)]
            const fn of_lowercase(text: &[u8]) -> Self {
                match text {
                    $($($spelling)|+ => Self::$name,)*
                    _ => Self::Plain,
                }
            }
        }
    };
}

/// For each [`bucket`], a bit for each length that its keywords have.
static LENGTHS: [u16; 1024] = {
    let mut table = [0; 1024];
    let mut rest = SPELLINGS;
    while let [spelling, others @ ..] = rest {
        table[bucket(spelling)] |= 1 << spelling.len();
        rest = others;
    }
    table
};

/// A hash of a word's first and last letter. The two cases of a letter share their low five bits.
const fn bucket(word: &[u8]) -> usize {
    (word[0] as usize % 32) * 32 + word[word.len() - 1] as usize % 32
}

keywords! {
    Open = b"(",
    Close = b")",
    Comma = b",",
    Dot = b".",
    Semicolon = b";",
    Star = b"*",
    Equals = b"=",
    Comparison = b"<" | b">",
    Sign = b"+" | b"-",
    All = b"all",
    As = b"as",
    Begin = b"begin",
    By = b"by",
    Case = b"case",
    Connective = b"and" | b"or",
    Declare = b"declare",
    Define = b"create" | b"alter",
    Delete = b"delete",
    Distinct = b"distinct",
    Drop = b"drop",
    Else = b"else",
    End = b"end",
    Execute = b"exec" | b"execute" | b"call",
    For = b"for",
    From = b"from",
    Grant = b"grant" | b"revoke" | b"deny",
    Group = b"group",
    Having = b"having",
    In = b"in",
    Insert = b"insert",
    Into = b"into",
    Join = b"join" | b"apply",
    JoinKind = b"inner" | b"left" | b"right" | b"full" | b"cross" | b"outer" | b"natural",
    Like = b"like" | b"between",
    Merge = b"merge",
    Null = b"null",
    On = b"on",
    Order = b"order",
    Output = b"output" | b"returning",
    Select = b"select",
    Set = b"set",
    SetOperator = b"union" | b"except" | b"intersect" | b"minus",
    Table = b"table",
    Then = b"then",
    Top = b"top",
    Truncate = b"truncate",
    Update = b"update",
    Using = b"using",
    Values = b"values",
    When = b"when",
    Where = b"where",
    With = b"with",
    // Words that have an operand after them.
    Operator = b"not" | b"is" | b"collate" | b"escape" | b"over" | b"ilike" | b"rlike" | b"regexp"
        | b"exists" | b"within",
    // Words that start one of the other clauses of a query.
    OtherClause = b"option" | b"limit" | b"offset" | b"fetch" | b"qualify" | b"window" | b"connect"
        | b"pivot" | b"unpivot",
    // Words that start one of T-SQL's other statements, which need no `;` before them.
    OtherStatement = b"if" | b"while" | b"return" | b"print" | b"commit" | b"rollback" | b"go"
        | b"raiserror" | b"throw" | b"use" | b"open" | b"close" | b"deallocate" | b"dbcc" | b"goto"
        | b"waitfor" | b"break" | b"continue" | b"checkpoint" | b"save" | b"bulk" | b"backup"
        | b"restore" | b"kill" | b"revert" | b"reconfigure" | b"copy" | b"rename" | b"enable"
        | b"disable",
}

impl Keyword {
    /// Its place in a set of keywords.
    #[inline]
    pub(super) fn bit(self) -> u64 {
        1 << (self as u8 % 64)
    }

    #[inline(always)]
    pub(super) fn of_symbol(text: &str) -> Self {
        const OF_BYTE: [Keyword; 256] = {
            let (mut table, mut byte) = ([Keyword::Plain; 256], 0);
            while byte < table.len() {
                table[byte] = Keyword::of_lowercase(&[byte as u8]);
                byte += 1;
            }
            table
        };
        OF_BYTE[usize::from(text.as_bytes()[0])]
    }

    #[inline(always)]
    pub(super) fn of_word(text: &str) -> Self {
        let word = text.as_bytes();
        // Nearly all names are ruled out here, without a comparison.
        if word.len() > MAX_BYTES || LENGTHS[bucket(word)] & (1 << word.len()) == 0 {
            return Self::Plain;
        }
        Self::of_any_case(word)
    }

    #[inline(never)]
    fn of_any_case(word: &[u8]) -> Self {
        let mut lower = [0; MAX_BYTES];
        lower.iter_mut().zip(word).for_each(|(to, it)| *to = it.to_ascii_lowercase());
        Self::of_lowercase(&lower[..word.len()])
    }

    /// Whether a statement can start with this word.
    pub fn starts_statement(self) -> bool {
        use Keyword::*;
        matches!(
            self,
            Begin
                | Declare
                | Define
                | Delete
                | Drop
                | Execute
                | Grant
                | Insert
                | Merge
                | Select
                | Set
                | Truncate
                | Update
                | With
                | OtherStatement
        )
    }

    /// Whether one of the clauses that follow a select list starts with this word.
    pub fn starts_clause(self) -> bool {
        use Keyword::*;
        matches!(
            self,
            From | Into | Where | Group | Having | Order | SetOperator | For | OtherClause
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_spelling_in_either_case() {
        for spelling in SPELLINGS {
            let (lower, expected) =
                (str::from_utf8(spelling).unwrap(), Keyword::of_lowercase(spelling));
            let find = if spelling.len() == 1 { Keyword::of_symbol } else { Keyword::of_word };
            assert_eq!([find(lower), find(&lower.to_uppercase())], [expected; 2], "{lower}");
        }
    }
}
