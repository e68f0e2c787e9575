//! What every command has in common.

use crate::support::Sandbox;

#[test]
fn every_command_shows_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.run("--help").succeeds().stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = listed
        .filter_map(|line| line.strip_prefix("  ")?.split_once(" "))
        .map(|(name, _)| name)
        .filter(|name| !["", "help"].contains(name));
    for command in commands.chain(["completions", "man"]) {
        let help = sandbox.run_args(&[command, "--help"]).succeeds().stdout;
        let examples = help.split_once("\nExample").unwrap_or_else(|| panic!("{command} has no example")).1;
        assert!(examples.contains("keyvis"), "{help}");
    }
}

#[test]
fn wrong_usage_exits_with_two() {
    Sandbox::new().run("rendre").exits(2).says("rendre");
}

#[test]
fn an_output_in_a_format_that_the_command_does_not_write_is_wrong_usage() {
    for line in ["diff p -o out.mp4", "join a.mp4 -o out.png", "check a.html --fix -o out.png", "check p --annotate -"]
    {
        Sandbox::new().run(line).exits(2).says("end the name in");
    }
}

#[test]
fn completions_and_manual_pages_are_made_from_the_flags() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("completions bash").succeeds().stdout.contains("--output"));
    assert!(sandbox.run("man").succeeds().stdout.contains(".TH keyvis 1"));
    sandbox.run("man -o .").succeeds();
    assert!(sandbox.text("keyvis.1").contains("Exit status"));
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Sandbox::new().command(&["man"]).stdout(writer).output().unwrap();
    assert_eq!(crate::support::Run::from(output).succeeds().stderr, "");
}
