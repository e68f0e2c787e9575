//! `render`, `compile` and `inspect`.

use crate::support::Sandbox;

/// A green square that fades in over a fifth of a second, on a blue canvas.
pub const PAGE: &str = r##"<meta name="kv:size" content="64x48"><meta name="kv:duration" content="400">
<body style="margin: 0; background: #0000ff">
<div data-kv-id="square" data-kv-role="card" data-kv-tone="accent" data-kv-anim="fadeIn" data-kv-delay="0"
  data-kv-duration="200" style="width: 32px; height: 32px; background: #00c850"></div>
<p data-kv-id="words" style="margin: 0; font-size: 10px">Hello</p>"##;

const GREEN: [u8; 4] = [0, 200, 80, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

#[test]
fn a_still_is_settled_unless_a_time_is_given() {
    let sandbox = Sandbox::with_page(PAGE);
    let printed = sandbox.run("render page.html -o settled.png").succeeds();
    assert_eq!((printed.stdout.as_str(), printed.stderr.as_str()), ("", ""));
    assert_eq!(
        (sandbox.picture("settled.png").dimensions(), sandbox.picture("settled.png")[(8, 8)].0),
        ((64, 48), GREEN)
    );
    sandbox.run("render page.html -o start.png --time 0s --size 40x40 --scale 2").succeeds();
    assert_eq!((sandbox.picture("start.png").dimensions(), sandbox.picture("start.png")[(8, 8)].0), ((80, 80), BLUE));
}

#[test]
fn a_frame_is_the_still_of_its_moment_on_any_number_of_threads() {
    let sandbox = Sandbox::with_page(PAGE);
    sandbox.run("render page.html -o frames/%04d.png --fps 20 --duration 0.2s").succeeds();
    assert_eq!(sandbox.list("frames"), ["0000.png", "0001.png", "0002.png", "0003.png"]);
    let mut alone = sandbox.command(&["render", "page.html", "-o", "still.png", "--time", "100"]);
    assert!(alone.env("RAYON_NUM_THREADS", "1").status().unwrap().success());
    assert!(sandbox.read("frames/0002.png") == sandbox.read("still.png"));
    assert!(sandbox.read("frames/0001.png") != sandbox.read("still.png"));
}

#[test]
fn a_saved_scene_and_standard_input_give_the_same_bytes() {
    let sandbox = Sandbox::with_page(PAGE);
    sandbox.run("render page.html -o direct.png").succeeds();
    sandbox.run("compile page.html -o page.scene.json").succeeds();
    sandbox.run("render page.scene.json -o saved.png").succeeds();
    sandbox.pipe(PAGE, "render - -o piped.png").succeeds();
    assert!(
        sandbox.read("direct.png") == sandbox.read("saved.png")
            && sandbox.read("direct.png") == sandbox.read("piped.png")
    );
    assert_eq!(sandbox.run("compile page.html -o -").succeeds().stdout, sandbox.text("page.scene.json"));
}

#[test]
fn inspect_lists_meaning_and_boxes() {
    let sandbox = Sandbox::with_page(PAGE);
    let listing = sandbox.run("inspect page.html --json").succeeds().json();
    let node = |id: &str| listing["nodes"].as_array().unwrap().iter().find(|node| node["id"] == id).unwrap();
    assert_eq!(node("square")["box"], serde_json::json!({ "x": 0.0, "y": 0.0, "width": 32.0, "height": 32.0 }));
    assert!(node("square")["role"] == "card" && node("square")["tone"] == "accent" && node("words")["text"] == "Hello");
    assert_eq!(listing["diagnostics"], serde_json::json!([]));
    let tree = sandbox.run("inspect page.html").succeeds().stdout;
    assert!(tree.contains("  square  <div> role=card tone=accent animated  32x32 at 0,0"), "{tree}");
}

#[test]
fn unusable_inputs_name_their_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.html", "");
    sandbox.write("binary.html", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0");
    for (input, cause) in [("empty.html", "is empty"), ("absent.html", "o such file"), ("binary.html", "not text")] {
        sandbox.run(&format!("render {input} -o out.png")).exits(1).says(&format!("{input}: error")).says(cause);
        let listing = sandbox.run(&format!("inspect {input} --json")).exits(1).json();
        assert_eq!(listing["diagnostics"][0]["severity"], "error");
    }
    assert_eq!(sandbox.list("."), ["binary.html", "empty.html"]);
}

#[test]
fn faulty_markers_are_warnings_with_their_line() {
    let sandbox =
        Sandbox::with_page(&format!("{PAGE}\n<p data-kv-anim=\"fadeInn\">a</p>\n<p data-kv-id=\"words\">b</p>"));
    let printed =
        sandbox.run("render page.html -o out.png --json").succeeds().says("page.html:6:").says("page.html:7:");
    let diagnostics = &printed.json()["outputs"][0]["diagnostics"];
    for (index, line, subject) in [(0, 6, "fadeInn"), (1, 7, "words")] {
        assert!(diagnostics[index]["message"].as_str().unwrap().contains(subject), "{diagnostics}");
        assert_eq!(diagnostics[index]["span"]["line"], line);
    }
    sandbox.run("render page.html -o strict.png --strict").exits(1).says("--strict allows no warnings");
    assert!(!sandbox.path("strict.png").exists());
}

#[test]
fn strict_writes_no_svg_whose_export_warns() {
    let sandbox = Sandbox::with_page(&format!(
        "{PAGE}<p style='transform: perspective(99px) rotateY(30deg); margin-top: -30px'>Hi</p>"
    ));
    sandbox.run("inspect page.html --strict").succeeds();
    sandbox.run("render page.html -o out.svg --strict").exits(1).says("--strict allows no warnings");
    assert_eq!(sandbox.list("."), ["page.html"]);
}

#[test]
fn unwritable_outputs_name_their_cause() {
    let sandbox = Sandbox::with_page(PAGE);
    sandbox.write("folder.png/file", "");
    sandbox.run("render page.html -o absent/out.png").exits(1).says("the folder absent does not exist");
    sandbox.run("render page.html -o folder.png").exits(1).says("it is a folder");
    sandbox
        .run("render page.html -o page.html/out.gif")
        .exits(1)
        .says("cannot write page.html/out.gif: Not a directory");
    sandbox.run("compile page.html -o ./page.html").exits(2).says("both the input and the output");
    assert_eq!(sandbox.text("page.html"), PAGE);
}

#[test]
fn flags_that_make_no_sense_are_wrong_usage() {
    let sandbox = Sandbox::with_page(PAGE);
    for (flags, cause) in [
        ("-o out.avi", ".mp4"),
        ("-o out.mp4 --transparent", ".webm"),
        ("-o out.png --time soon", "200ms"),
        ("-o out.png --size 0x5", "WIDTHxHEIGHT"),
        ("-o out.mp4 --fps 0", "frame rate"),
        ("-o out.png --font-dir absent", "no such folder"),
        ("page.html -o out.png", "{name}"),
        ("./page.html -o {name}.png", "would both be written"),
    ] {
        sandbox.run(&format!("render page.html {flags}")).exits(2).says(cause);
    }
    assert_eq!(sandbox.list("."), ["page.html"]);
}

#[test]
fn one_bad_file_does_not_stop_the_rest() {
    let sandbox = Sandbox::with_page(PAGE);
    sandbox.write("bad.html", "");
    sandbox.write("deep/last page.html", PAGE);
    let run = sandbox.run_args(&["render", "page.html", "bad.html", "deep/last page.html", "-o", "out/", "--json"]);
    let outputs = run.exits(1).says("2 of 3 rendered; 1 failed: bad.html").json();
    assert_eq!([0, 1, 2].map(|index| outputs["outputs"][index]["ok"] == true), [true, false, true]);
    assert_eq!(sandbox.list("out"), ["last page.png", "page.png"]);
}

#[test]
fn each_row_of_a_table_gets_a_file() {
    let sandbox = Sandbox::with_page(PAGE);
    sandbox.write("rows.csv", "name,words\nuk,Hello\nfr,Salut\n");
    sandbox.run("render page.html --data rows.csv -o out/card.png").succeeds().says("2 of 2 rendered");
    sandbox.run("render page.html --set words=Salut -o set.png").succeeds();
    assert_eq!(sandbox.list("out"), ["card-fr.png", "card-uk.png"]);
    assert!(
        sandbox.read("out/card-fr.png") == sandbox.read("set.png")
            && sandbox.read("out/card-uk.png") != sandbox.read("set.png")
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_old_file_and_no_other() {
    let sandbox = Sandbox::with_page(PAGE);
    let name = if cfg!(feature = "video") { "out.mp4" } else { "out.gif" };
    sandbox.write(name, "old");
    let mut export = sandbox
        .command(&["render", "page.html", "-o", name, "--duration", "600s", "--size", "1280x720"])
        .spawn()
        .unwrap();
    while sandbox.list(".").len() < 3 {
        assert_eq!(export.try_wait().unwrap(), None, "it ended before it began to write");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", export.id())]).status().unwrap();
    assert_eq!(export.wait().unwrap().code(), Some(130));
    assert_eq!(sandbox.list("."), [name, "page.html"]);
    assert_eq!(sandbox.text(name), "old");
}
