use std::sync::Arc;

use keyvis_scene::{Diagnostic, Diagnostics, Rgba, Size};
use keyvis_style::*;

pub struct Page {
    pub tree: StyledTree,
    pub diagnostics: Vec<Diagnostic>,
    pub font_faces: Vec<FontFace>,
}

/// What a test may change about a run.
#[derive(Default)]
pub struct Setup<'a> {
    pub defaults: &'a str,
    pub loader: Loader,
    pub conditions: Option<Conditions<'a>>,
}

pub fn canvas() -> Conditions<'static> {
    Conditions::new(Size { width: 1000, height: 500 })
}

impl Setup<'_> {
    pub fn run(&self, html: &str) -> Result<Page, Diagnostic> {
        let mut diagnostics = Diagnostics::default();
        let document = Document::parse(html, &mut diagnostics)?;
        let stylist = Stylist::new(&document, self.defaults, &self.loader, &mut diagnostics)?;
        let tree = stylist.style(&document, &self.conditions.unwrap_or(canvas()), &mut diagnostics)?;
        Ok(Page { tree, diagnostics: diagnostics.into_vec(), font_faces: stylist.font_faces().to_vec() })
    }
}

pub fn html(css: &str, body: &str) -> String {
    format!("<!doctype html><style>{css}</style><body>{body}</body>")
}

pub fn page(css: &str, body: &str) -> Page {
    Setup::default().run(&html(css, body)).unwrap()
}

/// The style of a `<div>` with these declarations, which must all be understood.
pub fn styled(declarations: &str) -> Arc<ComputedStyle> {
    let page = page(&format!("#x {{ {declarations} }}"), "<div id=x></div>");
    assert_eq!(page.diagnostics, [], "{declarations}");
    page.node("x").style.clone()
}

pub fn color(css: &str) -> Rgba {
    css.parse().unwrap()
}

impl Page {
    pub fn node(&self, id: &str) -> &StyledNode {
        self.tree.nodes.iter().find(|node| node.attribute("id") == Some(id)).unwrap_or_else(|| panic!("no #{id}"))
    }

    pub fn style(&self, id: &str) -> &ComputedStyle {
        &self.node(id).style
    }

    /// All text, with a bar between nodes.
    pub fn text(&self) -> String {
        self.tree.nodes.iter().filter_map(StyledNode::text).collect::<Vec<_>>().join("|")
    }

    pub fn codes(&self) -> Vec<&str> {
        self.diagnostics.iter().map(|diagnostic| &*diagnostic.code).collect()
    }
}

/// `KEYVIS_FUZZ=N` runs N cases with a fresh seed instead.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let (cases, rng_seed) = match std::env::var("KEYVIS_FUZZ") {
        Ok(cases) => (cases.parse().unwrap(), RngSeed::Random),
        Err(_) => (cases, RngSeed::Fixed(1)),
    };
    Config { cases, rng_seed, failure_persistence: None, ..Config::default() }
}
