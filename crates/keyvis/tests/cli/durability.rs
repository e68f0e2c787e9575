//! No acknowledged edit is lost, and no edit is half stored, whatever happens to the writer.

use std::process::Stdio;
use std::time::Instant;

use keyvis_compile::Environment;
use keyvis_project::Project;

use crate::projects::PAGE;
use crate::support::{Run, Sandbox};

fn project() -> Sandbox {
    let sandbox = Sandbox::with_page(PAGE);
    sandbox.run("init p --from page.html").succeeds();
    sandbox
}

/// Two edits that belong together.
fn pair(name: &str) -> [String; 2] {
    [format!("cta.after=<i data-kv-id={name} style=position:absolute></i>"), format!("{name}.role=whole")]
}

/// Checks the database, and gives the names of the pairs that it holds.
fn stored(sandbox: &Sandbox) -> Vec<String> {
    let project = Project::open(&sandbox.path("p"), &Environment::default()).unwrap();
    let database = rusqlite::Connection::open(sandbox.path("p/project.sqlite")).unwrap();
    assert_eq!(database.query_one("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
    let scene = project.design().unwrap().scene().clone();
    let added: Vec<_> = scene.elements.iter().filter(|element| element.tag == "i").collect();
    assert!(added.iter().all(|element| element.role.as_deref() == Some("whole")));
    assert_eq!(project.history().unwrap().len(), added.len() + 1);
    added.iter().map(|element| element.id.clone()).collect()
}

#[test]
fn killing_the_writer_at_any_moment_loses_nothing() {
    let sandbox = project();
    let mut patience = {
        let start = Instant::now();
        sandbox.run("history p").succeeds();
        start.elapsed()
    };
    let (mut acknowledged, mut random) = (Vec::new(), 5_u32);
    for name in (0..200).map(|number| format!("n{number}")) {
        let [first, second] = pair(&name);
        let mut writer = sandbox.command(&["edit", "p", &first, &second]).stdout(Stdio::piped()).spawn().unwrap();
        random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        std::thread::sleep(patience.mul_f64(0.5 + f64::from(random) / f64::from(u32::MAX)));
        writer.kill().unwrap();
        let output = writer.wait_with_output().unwrap();
        assert!(output.status.success() || output.status.code().is_none(), "{output:?}");
        // On any machine the kills gather around the moment of the commit, where they could do most harm.
        patience = patience.mul_f64(if output.stdout.is_empty() { 1.15 } else { 0.85 });
        acknowledged.extend(output.stdout.starts_with(b"version").then_some(name));
    }
    let stored = stored(&sandbox);
    assert!(acknowledged.iter().all(|name| stored.contains(name)));
    assert!((20..180).contains(&acknowledged.len()), "{} of 200 were acknowledged", acknowledged.len());
}

#[test]
fn writers_at_once_take_turns() {
    let sandbox = project();
    std::thread::scope(|scope| {
        for writer in ["a", "b", "c"] {
            let sandbox = &sandbox;
            scope.spawn(move || {
                for [first, second] in (0..10).map(|number| pair(&format!("{writer}{number}"))) {
                    sandbox.run_args(&["edit", "p", &first, &second]).succeeds();
                    sandbox.run("inspect p").succeeds();
                }
            });
        }
    });
    assert_eq!(stored(&sandbox).len(), 30);
}

/// A limit on the size of files fails writes as a full disk does, at a later point of the commit each time.
#[cfg(unix)]
#[test]
fn a_full_disk_refuses_the_edit_and_harms_nothing() {
    let sandbox = project();
    let [first, second] = pair("big");
    let long = format!("big.text={}", "long ".repeat(4000));
    let limited = |blocks: u32| {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
        let arguments = ["-c", &script, "sh", env!("CARGO_BIN_EXE_keyvis"), "edit", "p", &first, &second, &long];
        std::process::Command::new("sh").args(arguments).current_dir(sandbox.path("")).output().unwrap()
    };
    let mut refusals = 0;
    for output in (0..400).step_by(8).map(limited).take_while(|output| !output.status.success()) {
        Run::from(output).exits(1).says("free some disk space");
        assert_eq!(stored(&sandbox), [""; 0]);
        refusals += 1;
    }
    assert_eq!((stored(&sandbox), refusals > 2), (vec!["big".to_owned()], true));
}
