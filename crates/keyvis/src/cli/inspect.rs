//! `keyvis inspect`: what a page's elements mean, and where they are.

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;
use keyvis_scene::{Diagnostic, Element, Palette, Rect, Scene, Size, Span, Tone};
use serde::Serialize;

use super::input::InputFlags;
use super::{Failure, Outcome, output};

/// Show a design's elements: ids, roles, tones, text and boxes
#[derive(Args)]
#[command(after_help = "Examples:\n  keyvis inspect hero.html\n  keyvis inspect hero.html --size 1080x1080 --json")]
pub struct Inspect {
    /// An HTML file, `-`, a .scene.json or a project folder
    input: PathBuf,
    /// Print a flat list in document order, with the diagnostics
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: InputFlags,
}

#[derive(Serialize)]
struct Listing<'a> {
    #[serde(flatten)]
    canvas: Option<Canvas<'a>>,
    nodes: Vec<Entry<'a>>,
    diagnostics: &'a [Diagnostic],
}

#[derive(Serialize)]
struct Canvas<'a> {
    title: &'a str,
    size: Size,
    duration: f32,
    palette: &'a Palette,
}

#[derive(Serialize)]
struct Entry<'a> {
    id: &'a str,
    tag: &'a str,
    parent: Option<&'a str>,
    role: Option<&'a str>,
    tone: Option<Tone>,
    group: Option<&'a str>,
    emphasis: bool,
    locked: bool,
    animated: bool,
    text: Option<&'a str>,
    #[serde(rename = "box")]
    bounds: Rect,
    span: Option<&'a Span>,
}

impl Inspect {
    pub fn run(self) -> Outcome {
        if !self.json {
            return output::line(output::printable(&tree(self.flags.open(&self.input)?.scene())));
        }
        let verdict = match self.flags.compile(&self.input) {
            Ok(design) => {
                output::json(&listing(design.scene()))?;
                self.flags.accept(&design.scene().diagnostics)
            }
            Err(error) => {
                output::json(&Listing { canvas: None, nodes: Vec::new(), diagnostics: std::slice::from_ref(&error) })?;
                Err(error)
            }
        };
        verdict.map_err(Failure::in_file(&self.input))
    }
}

fn listing(scene: &Scene) -> Listing<'_> {
    let canvas = Canvas { title: &scene.title, size: scene.size, duration: scene.duration, palette: &scene.palette };
    let nodes = scene.elements.iter().map(|element| Entry {
        id: &element.id,
        tag: &element.tag,
        parent: element.parent.map(|parent| scene.elements[parent].id.as_str()),
        role: element.role.as_deref(),
        tone: element.tone,
        group: element.group.as_deref(),
        emphasis: element.emphasis,
        locked: element.locked,
        animated: element.motion.is_some(),
        text: element.text.as_deref(),
        bounds: element.bounds,
        span: element.span.as_ref(),
    });
    Listing { canvas: Some(canvas), nodes: nodes.collect(), diagnostics: &scene.diagnostics }
}

fn tree(scene: &Scene) -> String {
    let mut text = format!("{}, {} ms", scene.size, scene.duration);
    for (tone, colour) in &scene.palette {
        let _ = write!(text, ", {} {colour}", tone.name());
    }
    for element in &scene.elements {
        let indent = 2 * (scene.lineage(element).count() - 1);
        let _ = write!(text, "\n{:indent$}{}", "", summary(element));
    }
    text
}

/// `hero-cta  <a> role=cta tone=accent  220x64 at 120,700  "Start"`
fn summary(element: &Element) -> String {
    let mut line = format!("{}  <{}>", element.id, element.tag);
    let markers = [
        ("role", element.role.as_deref()),
        ("tone", element.tone.map(Tone::name)),
        ("group", element.group.as_deref()),
    ];
    line.extend(markers.iter().filter_map(|(marker, value)| Some(format!(" {marker}={}", (*value)?))));
    let marks = [(" emphasis", element.emphasis), (" locked", element.locked), (" animated", element.motion.is_some())];
    line.extend(marks.iter().filter(|(_, set)| *set).map(|(mark, _)| *mark));
    let Rect { x, y, width, height } = element.bounds;
    let _ = write!(line, "  {width:.0}x{height:.0} at {x:.0},{y:.0}");
    if let Some(text) = &element.text {
        let _ = match text.char_indices().nth(60) {
            Some((cut, _)) => write!(line, "  \"{}…\"", &text[..cut]),
            None => write!(line, "  \"{text}\""),
        };
    }
    line
}
