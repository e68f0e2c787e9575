//! Fonts that users supply. The fixtures have one letter, `A`: a block one em wide, and two em at weight 900 if variable.

use crate::support::Sandbox;

const FILES: [(&str, &str, &[u8]); 3] = [
    ("Blocks CFF", "blocks.otf", include_bytes!("fonts/blocks.otf")),
    ("Blocks Packed", "blocks.woff2", include_bytes!("fonts/blocks.woff2")),
    ("Blocks Variable", "blocks-variable.ttf", include_bytes!("fonts/blocks-variable.ttf")),
];

fn sandbox(css: &str, text: &str) -> Sandbox {
    let sandbox = Sandbox::with_page(&format!(
        "<!doctype html><meta name=kv:size content=200x50><style>body{{margin:0;color:red}}{css}</style>\n<span data-kv-id=a>{text}</span>"
    ));
    FILES.iter().for_each(|(_, name, bytes)| sandbox.write(&format!("type/{name}"), bytes));
    sandbox
}

fn width(sandbox: &Sandbox, input: &str) -> f64 {
    let report = sandbox.run(&format!("inspect {input} --json --strict")).succeeds().json();
    report["nodes"].as_array().unwrap().iter().find(|node| node["id"] == "a").unwrap()["box"]["width"].as_f64().unwrap()
}

#[test]
fn every_format_works_by_font_face_and_by_folder() {
    for (family, file, _) in FILES {
        let declared =
            sandbox(&format!("@font-face{{font-family:Own;src:url(type/{file})}}span{{font:20px Own}}"), "AAA");
        assert_eq!(width(&declared, "page.html"), 60.0, "{file}");
        declared.run("render page.html -o page.png").succeeds();
        assert_eq!(declared.picture("page.png")[(30, 10)].0, [255, 0, 0, 255], "{file}");
        assert_eq!(
            width(&sandbox(&format!("span{{font:20px '{family}'}}"), "AAA"), "page.html --font-dir type"),
            60.0,
            "{file}"
        );
    }
}

#[test]
fn a_variable_font_follows_the_weight_and_its_own_settings() {
    for (css, expected) in
        [("font-weight:650", 30.0), ("font-weight:900", 40.0), ("font-variation-settings:'wght' 900", 40.0)]
    {
        let sandbox = sandbox(&format!("span{{font:20px 'Blocks Variable';{css}}}"), "A");
        assert_eq!(width(&sandbox, "page.html --font-dir type"), expected, "{css}");
    }
}

#[test]
fn a_saved_scene_keeps_its_supplied_font() {
    let sandbox = sandbox("span{font:20px 'Blocks CFF'}", "AA");
    sandbox.run("compile page.html --font-dir type -o page.scene.json").succeeds();
    std::fs::remove_dir_all(sandbox.path("type")).unwrap();
    assert_eq!(width(&sandbox, "page.scene.json --size 300x50"), 40.0);
}

#[test]
fn what_is_missing_is_named_but_a_system_stack_is_not() {
    let render = |css, text| sandbox(css, text).run("render page.html -o page.png").succeeds();
    render("span{font-family:Fraunces,serif}", "A").says("\"Fraunces\" is not available").says("page.html:2");
    render("", "\u{10fffd}").says("U+10FFFD");
    render("@font-face{font-family:Own;src:url(page.html)}span{font-family:Own}", "A").says("not a usable font");
    assert!(!render("span{font-family:-apple-system,'Segoe UI',Arial,sans-serif}", "A").stderr.contains("warning"));
}
