//! Edits and the HTML export, on the pages of the corpus.

use std::ops::Range;
use std::path::{Path, PathBuf};

use keyvis_compile::{Design, Environment, compile, export_html};
use keyvis_project::{Commit, Project, parse_edits};
use keyvis_render::RenderOptions;
use keyvis_scene::{Element, Moment, Scene, Source, Tone};
use serde_json::json;

fn corpus() -> Vec<PathBuf> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/corpus");
    let entries = std::fs::read_dir(corpus.join("scenes")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> = entries.filter(|path| path.is_file()).collect();
    pages.sort();
    pages.push(corpus.join("bare-markers.html"));
    pages
}

fn compiled(html: String) -> Design {
    compile(Source { html, ..Source::default() }, &Environment::default()).unwrap()
}

fn png(scene: &Scene) -> Vec<u8> {
    let options = RenderOptions { scale: 0.4, ..RenderOptions::default() };
    keyvis_export::encode_png(&keyvis_render::render(scene, Moment::Settled, &options).unwrap())
}

/// A page's text, changed as a person would in a text editor.
struct Page(String);

impl Page {
    /// The element's start tag, and all of it.
    fn find(&self, id: &str) -> (Range<usize>, Range<usize>) {
        let marker = self.0.find(&format!("data-kv-id=\"{id}\"")).unwrap();
        let tag = self.0[..marker].rfind('<').unwrap()..marker + self.0[marker..].find('>').unwrap() + 1;
        let name = self.0[tag.start + 1..].split_whitespace().next().unwrap();
        let end = tag.end + self.0[tag.end..].find(&format!("</{name}>")).unwrap() + name.len() + 3;
        (tag.clone(), tag.start..end)
    }

    fn holds_only_words(&self, id: &str) -> bool {
        let (tag, whole) = self.find(id);
        self.0[tag.end..whole.end].matches('<').count() == 1
    }

    fn set_words(&mut self, id: &str, words: &str) {
        let start = self.find(id).0.end;
        self.0.replace_range(start..start + self.0[start..].find('<').unwrap(), words);
    }

    /// Of two attributes with one name, the first counts.
    fn mark(&mut self, id: &str, attributes: &str) {
        let start = self.find(id).0.start;
        self.0.insert_str(start + self.0[start..].find(' ').unwrap(), &format!(" {attributes}"));
    }

    fn style(&mut self, id: &str, css: &str) {
        let rule =
            format!("<style>[data-kv-id={id}] {{ {} !important }}</style></head>", css.replace(';', "!important;"));
        self.0 = self.0.replacen("</head>", &rule, 1);
    }
}

#[test]
fn ten_mixed_edits_equal_the_page_with_them_written_in_and_roll_back() {
    let mut tried = 0;
    for path in &corpus() {
        let mut page = Page(std::fs::read_to_string(path).unwrap());
        if tried == 10 || !page.0.contains("<head>") {
            continue;
        }
        let folder = tempfile::tempdir().unwrap();
        let project = Project::init(folder.path(), Some(&page.0), None, &Environment::default(), "test").unwrap();
        let first = project.design().unwrap().scene().clone();
        let is_plain = |element: &&Element| {
            element.named && element.text.is_some() && element.tag != "input" && page.holds_only_words(&element.id)
        };
        let plain = first.elements.iter().filter(is_plain).filter(|element| element.tone != Some(Tone::Accent));
        let ids: Vec<_> = plain.map(|element| element.id.as_str()).collect();
        let [a, b, c, d, ..] = &ids[..] else { continue };
        tried += 1;

        let edits = json!([
            {"op": "set_text", "id": a, "text": "Longer words than before, so that they wrap & <push>"},
            {"op": "set_style", "id": b, "css": "font-size: 41px; opacity: .8"},
            {"op": "set_anim", "id": b, "preset": "fadeInUp", "delay": 200, "duration": 700},
            {"op": "duplicate", "id": c, "new_id": "twin"},
            {"op": "set_text", "id": "twin", "text": "Twin"},
            {"op": "hide", "id": c},
            {"op": "insert", "id": a, "position": "after", "html": "<p data-kv-id=\"note\">A note</p>"},
            {"op": "set_role", "id": "note", "role": "caption"},
            {"op": "remove", "id": d},
            {"op": "set_size", "width": first.size.width - 100, "height": first.size.height},
        ]);
        for edit in parse_edits(&edits.to_string()).unwrap() {
            project.edit(&[edit], Commit::by("test")).unwrap();
        }
        page.set_words(a, "Longer words than before, so that they wrap &amp; &lt;push>");
        page.style(b, "font-size: 41px; opacity: .8");
        page.mark(b, "data-kv-anim=fadeInUp data-kv-delay=200 data-kv-duration=700");
        let original = page.find(c).1;
        let twin = page.0[original.clone()].replace(&format!("data-kv-id=\"{c}\""), "data-kv-id=\"twin\"");
        page.0.insert_str(original.end, &twin);
        page.set_words("twin", "Twin");
        page.style(c, "visibility: hidden");
        page.0.insert_str(page.find(a).1.end, "<p data-kv-id=\"note\" data-kv-role=caption>A note</p>");
        page.0.replace_range(page.find(d).1, "");
        page.0 = page.0.replacen(
            "<head>",
            &format!("<head><meta name=kv:size content={}x{}>", first.size.width - 100, first.size.height),
            1,
        );

        let (edited, written) = (project.design().unwrap(), compiled(page.0));
        assert!(png(edited.scene()) == png(written.scene()), "{path:?}: {:?}", written.scene().diff(edited.scene()));
        let motion = |design: &Design| design.scene().element(b).unwrap().motion.clone();
        assert_eq!(motion(&edited), motion(&written));
        for before in first.elements.iter().filter(|element| !element.id.starts_with(d)) {
            let after = edited.scene().element(&before.id).unwrap_or_else(|| panic!("{path:?} lost {}", before.id));
            assert_eq!((&after.role, after.tone), (&before.role, before.tone));
        }

        let restyle = r##"[{"op": "set_stance", "stance": "kinetic-poster"}, {"op": "set_palette", "palette": {"accent": "#0a7f5a"}}]"##;
        project.edit(&parse_edits(restyle).unwrap(), Commit::by("test")).unwrap();
        project.rollback(1, Commit::by("test")).unwrap();
        let reopened = Project::open(folder.path(), &Environment::default()).unwrap();
        assert!(png(reopened.design().unwrap().scene()) == png(&first), "{path:?}");
    }
    assert_eq!(tried, 10, "too few pages have four elements of plain text");
}

#[test]
fn exported_html_compiles_to_the_same_scene() {
    let stances = ["minimalist-editorial", "glassmorphic-tech", "kinetic-poster", "organic-nature", "none"];
    for (path, stance) in corpus().iter().zip(stances.iter().cycle()) {
        let plain = compiled(std::fs::read_to_string(path).unwrap());
        let words: Vec<_> = plain
            .scene()
            .elements
            .iter()
            .filter(|element| element.text.is_some() && !element.tag.starts_with(':'))
            .collect();
        let [first, last] = [words[0], words[words.len() - 1]].map(|element| &element.id);
        let edits = json!([
            {"op": "set_text", "id": first, "text": "Other words"}, {"op": "set_tone", "id": first, "tone": "accent"},
            {"op": "set_stance", "stance": stance}, {"op": "set_palette", "palette": {"accent": "#0a7f5a"}},
            {"op": "set_style", "id": last, "css": "color: #ffffff"}, {"op": "move", "id": last, "dx": 12},
        ]);
        let source = Source { edits: serde_json::from_value(edits).unwrap(), ..Source::clone(&plain.scene().source) };
        let edited = compile(source, &Environment::default()).unwrap();
        assert_eq!(edited.skipped_edits(), []);
        for scene in [plain.scene(), edited.scene()] {
            let html = export_html(scene, true).unwrap();
            assert!(!html.contains("data-kv-auto-id"));
            let again = compiled(html).scene().clone();
            let same = (&again.root, again.matte, again.size, again.duration)
                == (&scene.root, scene.matte, scene.size, scene.duration);
            assert!(same, "{path:?} in {stance}: {:?}", scene.diff(&again));
        }
    }
}
