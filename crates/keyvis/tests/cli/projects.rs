//! The project commands, and the flags that vary a design.

use crate::support::Sandbox;

pub const PAGE: &str = r#"<meta name="kv:size" content="160x80"><body style="margin: 0; font: 16px Inter">
<div data-kv-id="cta" data-kv-tone="accent" style="background: #c22; color: #fff; height: 40px">Start</div>"#;

fn words(sandbox: &Sandbox, input: &str) -> String {
    let nodes = sandbox.run(&format!("inspect {input} --json")).succeeds().json()["nodes"].clone();
    nodes.as_array().unwrap().iter().find(|node| node["id"] == "cta").unwrap()["text"].as_str().unwrap().to_owned()
}

#[test]
fn a_design_is_edited_compared_and_rolled_back() {
    let sandbox = Sandbox::with_page(PAGE);
    assert_eq!(sandbox.run("init p --from page.html").succeeds().stdout, "version 1\n");
    assert_eq!(sandbox.list("p"), ["brief.json", "conventions.md", "project.sqlite"]);
    sandbox.run("render page.html -o page.png").succeeds();
    sandbox.run("name p first").succeeds();

    let said = sandbox
        .pipe("\u{feff}[{\"op\": \"set_text\", \"id\": \"cta\", \"text\": \"Go\"}]", "edit p --ops -")
        .succeeds();
    assert_eq!(said.stdout, "version 2\n  cta text changed from \"Start\" to \"Go\"\n");
    assert_eq!(sandbox.run("edit p palette.accent=#0a7f5a --json").succeeds().json()["changes"][0]["kind"], "palette");
    sandbox.run("edit p cta.text=Late --base 2").exits(1).says("now at 3");
    sandbox.run("edit p ctaa.remove").exits(1).says("did you mean `cta`?");
    sandbox.run("edit p").exits(2);

    assert_eq!(sandbox.run("diff p -o diff.png").succeeds().stdout, "accent changed from #cc2222 to #0a7f5a\n");
    let picture = sandbox.picture("diff.png");
    assert_eq!(
        [150, 334, 518].map(|x| picture[(x, 30)].0),
        [[204, 34, 34, 255], [10, 127, 90, 255], [230, 0, 40, 255]]
    );

    sandbox.run("undo p").succeeds();
    sandbox.run("undo p").succeeds();
    sandbox.run("undo p").exits(1).says("nothing to undo");
    sandbox.run("redo p").succeeds();
    assert_eq!(words(&sandbox, "p"), "Go");
    sandbox.run("rollback p 9").exits(1).says("no version `9`");
    sandbox.run("rollback p first").succeeds();
    sandbox.run("render p -o back.png").succeeds();
    assert_eq!(sandbox.read("back.png"), sandbox.read("page.png"));
    let history = sandbox.run("history p --json").succeeds().json();
    assert_eq!((history["current"].as_u64(), history["versions"].as_array().unwrap().len()), (Some(4), 4));
}

#[test]
fn a_picture_is_copied_in_and_goes_out_with_the_html() {
    let sandbox = Sandbox::with_page(PAGE);
    image::RgbImage::from_pixel(4, 4, image::Rgb([0, 0, 255])).save(sandbox.path("blue.png")).unwrap();
    sandbox.run("init p --from page.html").succeeds();
    sandbox.run("edit p cta.image=page.html").exits(1).says("not a picture");
    sandbox.run("edit p cta.image=blue.png").succeeds();
    std::fs::remove_file(sandbox.path("blue.png")).unwrap();
    sandbox.run("export p --to html -o out.html").succeeds();
    sandbox.run("render out.html -o out.png --strict").succeeds();
    assert_eq!(sandbox.picture("out.png")[(150, 20)].0, [0, 0, 255, 255]);
}

#[test]
fn an_import_lists_the_edits_that_no_longer_apply() {
    let sandbox = Sandbox::with_page(PAGE);
    sandbox.write("next.html", PAGE.replace("cta", "button"));
    sandbox.run("init p --from page.html").succeeds();
    sandbox.run("edit p cta.text=Mine").succeeds();
    sandbox.run("import p next.html").succeeds().says("edit 1 (set_text cta) no longer applies");
    sandbox.run("import p page.html").succeeds();
    assert_eq!(words(&sandbox, "p"), "Mine");
}

#[test]
fn flags_vary_any_input_without_storing_anything() {
    let sandbox = Sandbox::with_page(PAGE);
    sandbox.run("init p --from page.html").succeeds();
    sandbox.run("compile page.html -o page.scene.json").succeeds();
    sandbox.write("brand.json", r##"{"extends": "kinetic-poster", "palette": {"accent": "#0000ff"}}"##);
    for input in ["page.html", "page.scene.json", "p"] {
        assert_eq!(words(&sandbox, &format!("{input} --set cta=a=b")), "a=b");
        sandbox.run(&format!("render {input} --stance brand.json -o out.png")).succeeds();
        assert_eq!(
            [20, 70].map(|y| sandbox.picture("out.png")[(150, y)].0),
            [[0, 0, 255, 255], [17, 16, 16, 255]],
            "{input}"
        );
    }
    assert_eq!(words(&sandbox, "p"), "Start");
    sandbox.run("inspect p --set ctx=a").exits(1).says("did you mean `cta`?");
    sandbox.run("inspect p --stance kinetic").exits(1).says("did you mean `kinetic-poster`?");
    sandbox.write("brief.json", "{\n\"motion\": {\"intensity\": 9}}");
    sandbox.run("inspect p --brief brief.json").exits(1).says("brief.json").says("from 1 to 5").says("line 2");
}

#[test]
fn a_project_starts_from_nothing_in_any_stance() {
    let sandbox = Sandbox::new();
    sandbox.run("init bad --stance nope").exits(1).says("organic-nature");
    assert!(!sandbox.path("bad").exists());
    sandbox.write("brand.json", r#"{"extends": "organic-nature", "useWhen": "It is ours."}"#);
    sandbox.run("init p --stance brand.json").succeeds();
    sandbox.write("brand.json", r#"{"useWhen": "It is another's."}"#);
    sandbox.run("init p --stance brand.json").exits(1).says("already a project");
    assert!(sandbox.run("stances p").succeeds().stdout.contains("brand\n  use when:   It is ours."));
    assert_eq!(words(&sandbox, "p"), "Begin");
    sandbox.run("history .").exits(1).says("not a keyvis project");
}
