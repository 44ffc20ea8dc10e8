//! Times `adflint server` beside VS Code's JSON server, on the pipelines of one factory.
//! Both are asked by pull, so that no delay for typing is counted.

mod client;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use adflint_lint::input::{Disk, Files};
use client::{Client, position, uri};
use serde_json::{Value, json};

const USAGE: &str = "usage: cargo bench --bench server -- FOLDER SCHEMA PEER_COMMAND...
SCHEMA is a JSON Schema in which `#/definitions/git_pipeline` describes a pipeline file.";
/// The pipelines nearest to these sizes are typed in.
const SIZES: [usize; 3] = [30_000, 100_000, 330_000];
const KEYSTROKES: usize = 100;
const EDITS: usize = 10_000;
const STARTS: usize = 9;
const REPEATS: usize = 15;
const PARAMETER: &str = "pipeline().parameters.";
const REFERENCE: &str = "\"referenceName\": \"";
const NAME: &str = "\"name\": \"";

struct File {
    path: PathBuf,
    text: String,
}

struct Setup {
    folder: PathBuf,
    schema: PathBuf,
    /// adflint's, then the peer's.
    commands: [Vec<String>; 2],
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let [folder, schema, _, ..] = &arguments[..] else { return println!("{USAGE}") };
    let [folder, schema] = [folder, schema].map(|path| dunce::canonicalize(path).expect(path));
    let own = vec![env!("CARGO_BIN_EXE_adflint").into(), "server".into()];
    let setup = Setup { folder, schema, commands: [own, arguments[2..].into()] };
    let pipelines = pipelines(&setup.folder);
    let (first, last) = (&pipelines[0], &pipelines[pipelines.len() - 1]);

    println!("| Median | adflint | Peer | Ratio |\n| --- | ---: | ---: | ---: |");
    let start = |side| median(STARTS, || timed(|| setup.start(side, first)));
    compare("Start to first diagnostics, ms", [0, 1].map(start));
    let mut clients = [0, 1].map(|side| setup.start(side, first));
    clients.iter_mut().for_each(|client| assert_checks_structure(client, first));
    for pipeline in &pipelines {
        clients.iter_mut().for_each(|client| client.open(&pipeline.path, &pipeline.text));
        let name = pipeline.parameter();
        let function = name - PARAMETER.len();
        for (what, feature, offset) in [
            ("diagnostics", "diagnostic", name),
            ("names", "completion", name),
            ("functions", "completion", function),
        ] {
            let times = clients.each_mut().map(|it| keystrokes(it, pipeline, feature, offset));
            compare(&format!("Keystroke to {what}, {} KB, ms", pipeline.text.len() / 1000), times);
        }
    }
    if let [Some(own), Some(peer)] = clients.each_ref().map(|it| it.memory("VmHWM")) {
        compare("Peak memory, MiB", [own, peer].map(|kib| kib as f64 / 1024.0));
    }
    let largest_flow = files_in(&setup.folder, "dataflow").max_by_key(|it| it.text.len());
    if let Some((flow, offset)) =
        largest_flow.and_then(|it| it.text.rfind(") ~> ").map(|at| (it, at)))
    {
        clients.iter_mut().for_each(|client| client.open(&flow.path, &flow.text));
        for (what, feature) in [("diagnostics", "diagnostic"), ("completions", "completion")] {
            let times = clients.each_mut().map(|it| keystrokes(it, &flow, feature, offset));
            compare(
                &format!("Keystroke to {what}, {} KB data flow, ms", flow.text.len() / 1000),
                times,
            );
        }
    }
    println!("\n| Request, on {} KB | ms |\n| --- | ---: |", last.text.len() / 1000);
    other_requests(&mut clients[0], last);
    some_files_change(&mut clients[0], last, &setup.folder);
    every_file_changes(&mut clients[0], last, &setup.folder);
    rename_by_typing(&mut clients[0], &setup.folder);
    long_session(&mut clients[0], first);
}

/// Each keystroke in the name of the most used dataset concerns all of its users.
fn rename_by_typing(client: &mut Client, folder: &Path) -> Option<()> {
    let mut uses = HashMap::<_, usize>::new();
    for pipeline in files_in(folder, "pipeline") {
        let names = pipeline.text.split(REFERENCE).skip(1).filter_map(|it| it.split('"').next());
        HashSet::<_>::from_iter(names)
            .into_iter()
            .for_each(|it| *uses.entry(format!("{it}.json")).or_default() += 1);
    }
    let users = |it: &File| uses.get(it.path.file_name()?.to_str()?).copied();
    let dataset = files_in(folder, "dataset").max_by_key(users)?;
    let offset = dataset.text.find(NAME)? + NAME.len();
    client.open(&dataset.path, &dataset.text);
    let time = keystrokes(client, &dataset, "diagnostic", offset);
    println!(
        "| keystroke in the name of a dataset of {} pipelines | {time:.2} |",
        users(&dataset)?
    );
    Some(())
}

fn long_session(client: &mut Client, pipeline: &File) -> Option<()> {
    let before = client.memory("VmRSS")?;
    for _ in 0..EDITS / KEYSTROKES {
        keystrokes(client, pipeline, "diagnostic", pipeline.parameter());
    }
    println!(
        "\nMemory before and after {EDITS} edits: {before} KiB, {} KiB",
        client.memory("VmRSS")?
    );
    Some(())
}

impl Setup {
    /// Up to the first diagnostics of a pipeline.
    fn start(&self, side: usize, pipeline: &File) -> Client {
        let (program, arguments) = self.commands[side].split_first().unwrap();
        let capabilities = json!({
            "textDocument": {
                "diagnostic": {},
                "completion": {"completionItem": {"snippetSupport": true}},
                "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
            },
            "workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["rename"]}},
        });
        let (mut client, _) =
            Client::start(Command::new(program).args(arguments), &self.folder, capabilities);
        let url = format!("{}#/definitions/git_pipeline", uri(&self.schema));
        let settings = json!({"validate": {"enable": true}, "schemas": [{"fileMatch": ["*.json"], "schema": {"$ref": url}}]});
        client.notify("workspace/didChangeConfiguration", json!({"settings": {"json": settings}}));
        client.open(&pipeline.path, &pipeline.text);
        client.ask_about(&pipeline.path, "diagnostic", json!({}));
        client
    }
}

impl File {
    /// The offset of a parameter's name in an expression.
    fn parameter(&self) -> usize {
        self.text.find(PARAMETER).unwrap() + PARAMETER.len()
    }
}

fn files_in(folder: &Path, kind: &str) -> impl Iterator<Item = File> {
    let read = |path: PathBuf| Some(File { text: std::fs::read_to_string(&path).ok()?, path });
    let paths = Disk.walk(folder, None).files.into_iter();
    paths.filter(move |path| path.parent().is_some_and(|it| it.ends_with(kind))).filter_map(read)
}

fn pipelines(folder: &Path) -> Vec<File> {
    let mut all: Vec<_> =
        files_in(folder, "pipeline").filter(|it| it.text.contains(PARAMETER)).collect();
    all.sort_by_key(|it| it.text.len());
    let nearest =
        SIZES.map(|size| (0..all.len()).min_by_key(|&at| all[at].text.len().abs_diff(size)));
    assert!(nearest[0].is_some(), "no pipeline in the folder reads a parameter");
    all.into_iter()
        .enumerate()
        .filter(|(at, _)| nearest.contains(&Some(*at)))
        .map(|it| it.1)
        .collect()
}

/// A peer that had not taken the schema would be timed doing far less.
fn assert_checks_structure(client: &mut Client, beside: &File) {
    let path = beside.path.with_file_name("Probe.json");
    client.open(&path, r#"{"name": "Probe", "properties": {"activities": 3}}"#);
    let found = client.ask_about(&path, "diagnostic", json!({}))["items"].take();
    assert!(found.to_string().contains("array"), "the server does not check structure: {found}");
    client.notify("textDocument/didClose", json!({"textDocument": {"uri": uri(&path)}}));
}

/// Types a letter and takes it back, asking after each.
fn keystrokes(client: &mut Client, pipeline: &File, feature: &str, offset: usize) -> f64 {
    let [before, after] = [offset, offset + 1].map(|at| position(&pipeline.text, at));
    let mut edits = [(&before, "x"), (&after, "")].into_iter().cycle();
    median(KEYSTROKES, || {
        let (end, text) = edits.next().unwrap();
        timed(|| {
            client.change(&pipeline.path, [&before, end], text);
            client.ask_about(&pipeline.path, feature, json!({"position": before}))
        })
    })
}

fn other_requests(client: &mut Client, pipeline: &File) {
    let File { path, text } = pipeline;
    let whole = json!({"start": position(text, 0), "end": position(text, text.len())});
    let at = |offset| {
        let context = json!({"includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false});
        let document = json!({"uri": uri(path)});
        json!({"textDocument": document, "position": position(text, offset), "range": whole, "context": context, "newName": "renamed"})
    };
    let mut time = |title: &str, method: &str, params: &Value| {
        let time = repeated(|| client.ask(method, params.clone()));
        println!("| {title} | {time:.2} |");
    };
    let features = "hover signatureHelp definition references documentHighlight rename \
        documentSymbol semanticTokens/full inlayHint codeAction";
    for feature in features.split(' ') {
        time(feature, &format!("textDocument/{feature}"), &at(pipeline.parameter()));
    }
    if let Some(offset) = text.find(REFERENCE).map(|at| at + REFERENCE.len()) {
        for feature in ["completion", "hover", "references", "rename"] {
            time(
                &format!("{feature} of a resource"),
                &format!("textDocument/{feature}"),
                &at(offset),
            );
        }
    }
    time("workspace symbols", "workspace/symbol", &json!({"query": "load"}));
    time("all diagnostics", "workspace/diagnostic", &json!({"previousResultIds": []}));
    let item = client.ask("textDocument/prepareCallHierarchy", at(pipeline.parameter()))[0].take();
    for direction in ["incomingCalls", "outgoingCalls"] {
        let ask = || client.ask(&format!("callHierarchy/{direction}"), json!({"item": item}));
        println!("| {direction} | {:.2} |", repeated(ask));
    }
}

/// As after a switch of branch.
fn every_file_changes(client: &mut Client, pipeline: &File, folder: &Path) {
    let changes = json!({"changes": [{"uri": uri(folder), "type": 2}]});
    let at = json!({"position": position(&pipeline.text, pipeline.parameter())});
    for feature in ["hover", "completion", "documentSymbol", "diagnostic"] {
        let time = median(REPEATS, || {
            client.ask("workspace/diagnostic", json!({"previousResultIds": []}));
            timed(|| {
                client.notify("workspace/didChangeWatchedFiles", changes.clone());
                client.ask_about(&pipeline.path, feature, at.clone())
            })
        });
        println!("| {feature} just after every file changed on disk | {time:.2} |");
    }
}

/// As after a switch between two branches that differ in a tenth of their pipelines.
fn some_files_change(client: &mut Client, pipeline: &File, folder: &Path) {
    let changed = files_in(folder, "pipeline").step_by(10);
    let changes: Vec<_> = changed.map(|it| json!({"uri": uri(&it.path), "type": 2})).collect();
    let time = repeated(|| {
        client.notify("workspace/didChangeWatchedFiles", json!({"changes": changes}));
        client.ask_about(&pipeline.path, "diagnostic", json!({}))
    });
    println!("| diagnostic just after {} pipelines changed on disk | {time:.2} |", changes.len());
}

/// In milliseconds. The result is dropped after the clock has stopped.
fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = work();
    start.elapsed().as_secs_f64() * 1000.0
}

fn repeated<T>(mut work: impl FnMut() -> T) -> f64 {
    median(REPEATS, || timed(&mut work))
}

fn median(count: usize, sample: impl FnMut() -> f64) -> f64 {
    let mut samples: Vec<_> = std::iter::repeat_with(sample).take(count).collect();
    samples.sort_by(f64::total_cmp);
    samples[count / 2]
}

fn compare(title: &str, [own, peer]: [f64; 2]) {
    println!("| {title} | {own:.2} | {peer:.2} | 1/{:.1} |", peer / own);
}
