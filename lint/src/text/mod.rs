//! Places in files, and the comparing of names.

mod lines;
mod mapped;
mod names;
mod placeholder;
mod prose;
mod search;
mod span;
mod suggest;

pub use lines::{LineColumn, Lines};
pub(crate) use mapped::Anchor;
pub use mapped::{JoinedText, Text};
pub use names::{NameIndex, NameMap, name_hash, same_name};
pub use placeholder::has_placeholder;
pub use prose::{counted, in_code_list};
pub use search::{contains_any, find_word};
pub use span::{FileId, Location, Name, Span};
pub use suggest::{closest, is_near_miss, near_miss};
