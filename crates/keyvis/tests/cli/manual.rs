//! The commands that the README and `docs/` show. A block fenced as `sh` runs; one fenced as `sh no-test` needs a model,
//! a browser or a build.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{Run, Sandbox};

const HERO: &str = r#"<!doctype html><meta name="kv:size" content="320x180"><meta name="kv:duration" content="1200">
<body data-kv-tone="background" style="margin:0;padding:16px;background:#fff;color:#111">
<h1 data-kv-id="headline" data-kv-role="headline" data-kv-tone="ink" data-kv-anim="fadeInUp">Night trains</h1>
<a data-kv-id="cta" data-kv-role="cta" data-kv-tone="accent" data-kv-anim="popIn" style="padding:8px;background:#a20;color:#fff">Book</a>"#;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain([root.join("README.md")]).collect()
}

#[cfg(all(unix, feature = "video"))]
#[test]
fn the_commands_in_the_docs_work() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_keyvis")).parent().unwrap();
    let search_path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut lines = 0;
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let script: String = text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap()).collect();
        let sandbox = Sandbox::new();
        sandbox.write("hero.html", HERO);
        sandbox.write("designs/hero.html", HERO);
        sandbox.write("brief.json", r#"{"goal": "Sell night trains"}"#);
        sandbox.write("rows.csv", "headline\nRome\nOslo\n");
        if script.contains(" launch") && !script.contains("init launch") {
            sandbox.run("init launch --from hero.html").succeeds();
        }
        let mut shell = Command::new("bash");
        shell.args(["-exc", &script]).current_dir(sandbox.path("")).env("PATH", &search_path);
        Run::from(shell.output().unwrap()).succeeds();
        lines += script.lines().count();
    }
    assert!(lines > 30, "only {lines} lines were found");
}

#[test]
fn links_in_the_docs_lead_somewhere() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for target in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                target.contains(':') || page.parent().unwrap().join(target).exists(),
                "{}: {target}",
                page.display()
            );
        }
    }
}

#[test]
fn the_manual_names_every_command_and_each_has_an_example() {
    let sandbox = Sandbox::new();
    let (help, manual) = (sandbox.run("--help").succeeds().stdout, include_str!("../../../../docs/commands.md"));
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.strip_prefix("  "));
    // A row that starts with a space continues a wrapped description.
    let listed = rows.filter_map(|row| row.split(' ').next()).filter(|word| !word.is_empty());
    for command in listed.filter(|command| *command != "help") {
        assert!(manual.contains(&format!("`{command}")), "docs/commands.md lacks {command}");
        assert!(sandbox.run(&format!("{command} --help")).succeeds().stdout.contains("Example"), "{command}");
    }
}
