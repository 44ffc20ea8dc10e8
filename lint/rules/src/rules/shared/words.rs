//! Comparing names that people spell in several ways.

/// The letters and digits of a name in lower case, so that `Run_Id` equals `run id`.
pub fn letters(name: &str) -> String {
    if name.bytes().all(|it| it.is_ascii_alphanumeric()) {
        return name.to_ascii_lowercase();
    }
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
