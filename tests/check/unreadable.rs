//! A file that cannot be read never gives a clean pass.

use crate::{Project, TYPO, adflint};

#[test]
fn a_file_that_is_no_json_fails_the_check_and_hides_nothing() {
    let nested = "[".repeat(100_000);
    for content in [&b""[..], b"{\"name\": \"Br", b"\x00\x01\xff\xfe\x80", nested.as_bytes()] {
        let project = Project::new(TYPO);
        project.write("pipeline/Broken.json", content);
        let rules = project.rules(&[]);
        assert!(
            rules.contains(&"invalid-json".into()) && rules.contains(&"undefined-parameter".into()),
            "{rules:?}"
        );
        assert_eq!(project.check(&["pipeline/Broken.json"]).status, 1);
    }
}

#[cfg(unix)]
#[test]
fn pipes_and_broken_links_are_reported_and_link_loops_end() {
    use std::os::unix::fs::symlink;

    let project = Project::new("\"activities\": []");
    symlink(project.path(""), project.path("loop")).unwrap();
    symlink("Gone.json", project.path("pipeline/Dangling.json")).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(project.path("pipeline/Pipe.json"))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(project.rules(&[]), ["unreadable-file"; 2]);
    assert_eq!(project.check(&[]).status, 1);
}

#[test]
fn only_excluding_silences_a_file_that_cannot_be_read() {
    let project = Project::new("\"activities\": []");
    std::fs::File::create(project.path("pipeline/Huge.json")).unwrap().set_len(65 << 20).unwrap();
    project.write("adflint.toml", "rules.unreadable-file = 'off'");
    assert_eq!(project.check(&[]).status, 1);
    let diff = project.check(&["--diff"]);
    assert!(diff.status == 1 && diff.err.contains("Huge.json"), "{}", diff.err);
    assert!(adflint(&project.path(""), &["graph"]).err.contains("Huge.json"));
    project.write("adflint.toml", "exclude = ['pipeline/Huge.json']");
    assert_eq!(project.check(&[]).status, 0);
}

#[test]
fn a_broken_file_is_found_beside_a_sound_factory() {
    for path in ["other/pipeline/Only.json", "out/linkedTemplates/ArmTemplate_1.json"] {
        let project = Project::new("\"activities\": []");
        project.write("other/factory/Other.json", r#"{"name": "Other"}"#);
        project.write(path, "");
        assert_eq!(project.rules(&[]), ["invalid-json"], "{path}");
    }
}

#[test]
fn utf_16_without_its_mark_is_named_as_the_cause() {
    let project = Project::new(TYPO);
    let text = project.read("pipeline/Load.json");
    project.write(
        "pipeline/Load.json",
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    assert!(project.check(&[]).out.contains("byte-order mark"));
}

#[cfg(unix)]
#[test]
fn a_configuration_that_leads_nowhere_is_an_error() {
    let project = Project::new("\"activities\": []");
    std::os::unix::fs::symlink("gone.toml", project.path("adflint.toml")).unwrap();
    assert_eq!(project.check(&[]).status, 2);
}
