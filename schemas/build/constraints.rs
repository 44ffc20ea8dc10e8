//! Turns `constraints/*.toml` into static data, indexed by rule, subject and type.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::Table;

use crate::conditions::{Translator, path, template};

const FIELDS: [&str; 14] = [
    "rule", "on", "when", "each", "expect", "forbid", "at", "severity", "effect", "page",
    "message", "help", "example", "mended",
];

/// For each rule and subject, the positions of the constraints on each type.
type Index = BTreeMap<(String, String), BTreeMap<String, Vec<usize>>>;

pub fn generate() {
    println!("cargo::rerun-if-changed=constraints");
    let sets = read(Path::new("constraints/sets.toml"));
    let mut translator = Translator::new(&sets);
    let (mut constraints, mut examples, mut index) = (Vec::new(), Vec::new(), Index::new());
    for (id, entry) in entries() {
        // Cargo shows this only if the build fails, when the last line names the faulty entry.
        eprintln!("reading {id}");
        let on: Vec<_> =
            field(&entry, "on").split_whitespace().flat_map(|it| translator.expand(it)).collect();
        let (subject, types) = (variant(&on[0]), &on[1..]);
        let by_type = index.entry((variant(field(&entry, "rule")), subject.clone())).or_default();
        for name in types.iter().map(String::as_str).chain(types.is_empty().then_some("")) {
            by_type.entry(name.into()).or_default().push(constraints.len());
        }
        constraints.push(constraint(&id, &entry, &subject, types, &mut translator));
        let json = |key: &str| serde_json::to_string(&entry[key]).unwrap();
        examples.push(format!("({:?}, {:?})", json("example"), json("mended")));
    }
    let (count, patterns) = (constraints.len(), translator.patterns);
    let code = format!(
        "/// Every constraint of the tables.\npub static CONSTRAINTS: [Constraint; {count}] = [{}];\n\
         /// For each constraint, as JSON: settings that break it, and the changes that mend them.\n\
         pub static EXAMPLES: [(&str, &str); {count}] = [{}];\n\
         /// The regular expressions that [`Test::Matches`] refers to.\n\
         pub const PATTERNS: [&str; {}] = {patterns:?};\n{}",
        constraints.join(",\n"),
        examples.join(",\n"),
        patterns.len(),
        index_function(&index),
    );
    fs::write(PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("constraints.rs"), code).unwrap();
}

fn read(file: &Path) -> Table {
    let text = fs::read_to_string(file).unwrap();
    text.parse().unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

/// Each entry with its id, completed with the fields at the top of its file.
fn entries() -> BTreeMap<String, Table> {
    let mut all = BTreeMap::new();
    let files = fs::read_dir("constraints").unwrap().map(|it| it.unwrap().path());
    for file in files.filter(|it| !it.ends_with("sets.toml")) {
        let (entries, defaults): (Table, Table) =
            read(&file).into_iter().partition(|(_, value)| value.is_table());
        for (id, own) in entries {
            let mut entry = defaults.clone();
            entry.extend(own.as_table().unwrap().clone());
            assert!(entry.keys().all(|it| FIELDS.contains(&&**it)), "{id} has an unknown field");
            assert!(all.insert(id.clone(), entry).is_none(), "{id} stands twice");
        }
    }
    all
}

fn optional<'a>(entry: &'a Table, key: &str) -> Option<&'a str> {
    entry.get(key)?.as_str()
}

fn field<'a>(entry: &'a Table, key: &str) -> &'a str {
    optional(entry, key).unwrap_or_else(|| panic!("`{key}` is missing"))
}

/// `flow-sink` gives `FlowSink`.
fn variant(name: &str) -> String {
    name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn constraint(
    id: &str,
    entry: &Table,
    subject: &str,
    types: &[String],
    translator: &mut Translator<'_>,
) -> String {
    translator.paths = Vec::from_iter(optional(entry, "at").map(String::from));
    let violation = match optional(entry, "expect") {
        Some(expected) => format!("Condition::Not(&{})", translator.condition(expected)),
        None => translator.condition(field(entry, "forbid")),
    };
    let guard = optional(entry, "when").map(|it| translator.condition(it));
    let places: Vec<_> = translator.paths.iter().map(|it| path(it)).collect();
    let message = field(entry, "message");
    let prefix = if message.contains("{{Subject}}") { "" } else { "{{Subject}} " };
    let page = field(entry, "page");
    let folder = if page.contains('/') { "" } else { "azure/data-factory/" };
    format!(
        "Constraint {{ id: {id:?}, rule: RuleName::{}, subject: Subject::{subject}, types: &{types:?}, \
         guard: {}, each: {}, violation: {violation}, places: &[{}], level: Level::{}, \
         outcome: Outcome::{}, page: \"https://learn.microsoft.com/{folder}{page}\", message: {}, help: {:?} }}",
        variant(field(entry, "rule")),
        guard.unwrap_or("Condition::All(&[])".into()),
        optional(entry, "each").map_or("None".into(), |it| format!("Some({})", path(it))),
        places.join(", "),
        variant(optional(entry, "severity").unwrap_or("warning")),
        variant(optional(entry, "effect").unwrap_or("fails")),
        template(&format!("{prefix}{message}")),
        field(entry, "help"),
    )
}

/// `by_type` gives the types whose names have one length. The empty name stands for all types.
fn index_function(index: &Index) -> String {
    let mut arms = BTreeMap::<_, Vec<_>>::new();
    for ((rule, subject), by_type) in index {
        for (name, positions) in by_type {
            let rows = arms.entry((rule, subject, name.len())).or_default();
            rows.push(format!("({name:?}, &{positions:?})"));
        }
    }
    let arms = arms.iter().map(|((rule, subject, length), rows)| {
        format!("(RuleName::{rule}, Subject::{subject}, {length}) => &[{}],\n", rows.join(", "))
    });
    format!(
        "fn by_type(rule: RuleName, subject: Subject, length: usize) -> &'static [(&'static str, &'static [u16])] {{\n\
         match (rule, subject, length) {{\n{}_ => &[],\n}}\n}}\n",
        arms.collect::<String>()
    )
}
