//! Goldens with their default settings.

use std::fs;
use std::path::{Path, PathBuf};

use keyvis_compile::{Design, Environment};
use keyvis_scene::{BUILTIN_FONTS, Diagnostic, Source};
use keyvis_verify::golden::{Case, Opener, Results, Status, Suite};

use crate::page;

const BODY: &str = "<div data-kv-id=card style='width:200px;height:120px;background:#ffffff;border:1px solid #ccc'></div>\
    <p data-kv-id=price style='left:40px;top:40px;font-size:12px'>From 38 a month</p>\
    <p data-kv-id=cta data-kv-anim=fadeInUp data-kv-delay=200 style='left:40px;top:90px'>Start</p>";

struct Pages;

impl Opener for Pages {
    fn is_project(&self, _: &Path) -> bool {
        false
    }

    fn open(&self, input: &Path) -> Result<Design, Diagnostic> {
        let environment = Environment { base: input.parent().map(Path::to_owned), ..Environment::default() };
        keyvis_compile::compile(Source { html: fs::read_to_string(input).unwrap(), ..Source::default() }, &environment)
    }
}

struct Folder(tempfile::TempDir);

impl Folder {
    /// With `hero.html` approved.
    fn approved(body: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("hero.html", page(body));
        folder.approve(&[]);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn suite(&self) -> Suite<'static> {
        Suite::open(self.0.path(), &Pages).unwrap()
    }

    fn approve(&self, names: &[String]) {
        assert!(self.suite().approve(names).unwrap().iter().all(|approved| approved.pictures.is_ok()));
    }

    fn test(&self) -> Results {
        self.suite().test(&[]).unwrap()
    }

    fn statuses(&self) -> Vec<Status> {
        self.test().cases.iter().map(|case| case.status).collect()
    }
}

/// The pictures must catch the change, whatever the structure says.
#[track_caller]
fn caught(from: &str, to: &str) -> Case {
    let folder = Folder::approved(BODY);
    folder.write("hero.html", page(&BODY.replace(from, to)));
    let case = folder.test().cases.remove(0);
    assert!(case.status == Status::Changed && !case.pictures.is_empty(), "{}", case.summary);
    case
}

#[test]
fn a_move_of_one_pixel_is_caught_and_named() {
    assert_eq!(caught("left:40px;top:90px", "left:41px;top:90px").summary, "cta moved 1 px right");
}

#[test]
fn white_against_nearly_white_is_caught() {
    assert_eq!(caught("#ffffff", "#f5f5f5").summary, "card colour changed from #ffffff to #f5f5f5");
}

#[test]
fn one_changed_digit_is_caught_on_a_large_canvas_by_the_worst_window() {
    let folder = Folder::approved(BODY);
    let large = |body: &str| page(body).replace("320x180", "1280x720").replace("data-kv-anim", "data-still");
    folder.write("hero.html", large(BODY));
    folder.write("golden.json", r#"{"structure_must_match": false}"#);
    folder.approve(&[]);
    folder.write("hero.html", large(&BODY.replace("38", "36")));
    assert_eq!(folder.statuses(), [Status::Changed]);
    folder.write("golden.json", r#"{"structure_must_match": false, "max_window_share": 1}"#);
    assert_eq!(folder.statuses(), [Status::Passed]);
}

#[test]
fn an_entrance_100_ms_late_is_caught_in_a_frame() {
    let case = caught("delay=200", "delay=300");
    assert!(case.summary.contains("fadeInUp at 300 ms"), "{}", case.summary);
    assert_eq!(case.pictures[0].label, "433ms");
}

#[test]
fn a_changed_role_fails_though_the_pictures_match() {
    let folder = Folder::approved(BODY);
    folder.write("hero.html", page(&BODY.replace("id=cta", "id=cta data-kv-role=cta")));
    assert_eq!(folder.test().cases[0].summary, "cta role changed from none to cta");
}

#[test]
fn an_approval_of_version_1_is_read() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/verify/samples");
    let results = Suite::open(&samples, &Pages).unwrap().test(&[]).unwrap();
    assert_eq!(results.tally(), "1 passed, 0 failed", "{}", results.cases[0].summary);
}

#[test]
fn a_hundred_unchanged_runs_pass() {
    let folder = Folder::approved(BODY);
    assert_eq!((0..100).map(|_| folder.test().failures()).sum::<usize>(), 0);
}

#[test]
fn what_is_missing_fails_and_is_not_made() {
    let folder = Folder::approved(BODY);
    folder.write("deck/one.html", page(BODY));
    assert_eq!([folder.statuses(), folder.statuses()].concat(), [Status::Missing, Status::Passed].repeat(2));
    fs::remove_file(folder.path("approved/hero/433ms.png")).unwrap();
    assert_eq!(folder.test().cases[1].summary, "433ms: there is no approved picture");
    folder.write("approved/hero/still.png", "not a picture");
    assert_eq!(folder.statuses()[1], Status::Broken);
}

#[test]
fn approving_one_leaves_the_others_alone() {
    let folder = Folder::approved(BODY);
    folder.write("hero.html", page(&BODY.replace("38", "40")));
    folder.write("other.html", page(BODY));
    folder.approve(&["other.html".to_owned()]);
    assert_eq!(folder.statuses(), [Status::Changed, Status::Passed]);
    assert_eq!(folder.suite().test(&["hreo".to_owned()]).unwrap_err().hint, "did you mean `hero`?");
}

#[test]
fn orphans_are_reported_and_kept_until_removed() {
    let folder = Folder::approved(BODY);
    fs::rename(folder.path("hero.html"), folder.path("renamed.html")).unwrap();
    folder.write("approved/hero/notes.txt", "mine");
    folder.approve(&[]);
    assert_eq!((folder.test().orphans, folder.test().failures()), (vec!["hero".to_owned()], 0));
    folder.suite().remove("hero").unwrap();
    assert!(folder.test().orphans.is_empty() && folder.path("approved/hero/notes.txt").exists());
}

#[test]
fn a_changed_font_file_is_reported() {
    let folder = Folder::approved(BODY);
    let font = BUILTIN_FONTS[0].file.to_vec();
    folder.write("brand.ttf", &font);
    folder.write(
        "hero.html",
        page("<style>@font-face{font-family:B;src:url(brand.ttf)}</style><p style='font-family:B'>Hi</p>"),
    );
    folder.approve(&[]);
    folder.write("brand.ttf", [font, vec![0; 4]].concat());
    let notes = folder.test().cases.remove(0).changed_fonts;
    assert!(notes.len() == 1 && notes[0].ends_with("is a different file"), "{notes:?}");
}

#[test]
fn the_reports_keep_a_page_s_words_as_text() {
    let folder = Folder::approved(BODY);
    folder.write("hero.html", page(&BODY.replace("Start", "&lt;b>\"&amp;\u{1}")));
    folder.test().write_report(&folder.path("out")).unwrap();
    let [html, xml] = ["out/index.html", "out/junit.xml"].map(|name| fs::read_to_string(folder.path(name)).unwrap());
    assert!(html.contains("&lt;b&gt;") && !html.contains("<b>"));
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.attribute("message").unwrap().contains("<b>\"&"));
    assert_eq!(document.root_element().attribute("failures"), Some("1"));
}

#[test]
fn a_report_is_no_input_and_replaces_none() {
    let folder = Folder::approved(BODY);
    for _ in 0..2 {
        folder.test().write_report(&folder.path("out")).unwrap();
    }
    assert_eq!(folder.statuses(), [Status::Passed]);
    folder.write("index.html", page(BODY));
    assert!(folder.test().write_report(&folder.path("")).unwrap_err().message.contains("not a report"));
    assert_eq!(fs::read_to_string(folder.path("index.html")).unwrap(), page(BODY));
}
