//! Compiles model-written HTML into an editable scene, and exports SVG, PNG and MP4 with no browser.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//! let mut design = keyvis::Design::compile(
//!     r#"<meta name="kv:size" content="640x360">
//!        <h1 data-kv-id="title" data-kv-role="headline" data-kv-anim="fadeInUp">Hello</h1>"#,
//! )?;
//! let changes = design.edit(r#"[{"op": "set_text", "id": "title", "text": "Good morning"}]"#)?;
//! assert_eq!(changes[0], r#"title text changed from "Hello" to "Good morning""#);
//!
//! design.render(folder.join("morning.png"))?; // or .svg, .mp4 and the rest
//! # assert_eq!(image::open(folder.join("morning.png"))?.width(), 640);
//! # Ok(())
//! # }
//! ```
//!
//! Edits and scenes are JSON, in the formats that the command line uses and `protocol/` describes.

#![warn(missing_docs)]

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use keyvis_compile::Environment;
use keyvis_export::ExportOptions;
use keyvis_project::{Input, Overrides};
use keyvis_scene::{Diagnostic, Moment, Source};

/// A compiled page with its edits. A clone is cheap, and is not touched by later edits.
#[derive(Clone)]
pub struct Design {
    compiled: Arc<keyvis_compile::Design>,
    environment: Environment,
}

impl Design {
    /// Compiles a page, which may read no file and reach no network.
    pub fn compile(html: &str) -> Result<Self, Error> {
        Self::of(&Input::new(Source { html: html.to_owned(), ..Source::default() }, Environment::default()))
    }

    /// Opens an HTML file, a `.scene.json` or a project folder. It may read the files in its own folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of(&Input::read(path.as_ref(), &Environment::default()).map_err(Error::new)?)
    }

    fn of(input: &Input) -> Result<Self, Error> {
        let compiled = Arc::new(input.compile(&Overrides::default()).map_err(Error::new)?);
        Ok(Self { compiled, environment: input.environment().clone() })
    }

    /// Applies all of a JSON array of edits, or none, and says in words what changed. Nothing on disk is touched.
    pub fn edit(&mut self, edits: &str) -> Result<Vec<String>, Error> {
        let before = self.compiled.scene().clone();
        let overrides =
            Overrides { edits: keyvis_project::parse_edits(edits).map_err(Error::new)?, ..Default::default() };
        let input = Input::new(Source::clone(&before.source), self.environment.clone());
        self.compiled = Arc::new(input.compile(&overrides).map_err(Error::new)?);
        Ok(before.diff(self.compiled.scene()).into_iter().map(|change| change.message).collect())
    }

    /// Writes a file in the format of its extension: png, svg, mp4, jpg, webp, gif, webm or mov. A still shows the
    /// settled scene. If it fails, an older file of that name stays whole.
    pub fn render(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        keyvis_export::export(self.compiled.clone(), path.as_ref(), &ExportOptions::default())
            .map(drop)
            .map_err(Error::new)
    }

    /// A PNG of the design so many milliseconds from its start, or settled.
    pub fn png(&self, time: Option<f32>) -> Result<Vec<u8>, Error> {
        let moment = time.map_or(Moment::Settled, Moment::At);
        let scene = keyvis_scene::Timeline::scene_at(&*self.compiled, moment);
        Ok(keyvis_export::encode_png(&keyvis_render::render(&scene, moment, &Default::default()).map_err(Error::new)?))
    }

    /// The design as a `.scene.json`: its elements and their boxes, what is drawn, and its source and edits.
    pub fn to_json(&self) -> String {
        self.compiled.scene().to_json()
    }

    /// What was not drawn as a browser would draw it, each with its line and a hint.
    pub fn warnings(&self) -> Vec<String> {
        self.compiled.scene().diagnostics.iter().map(Diagnostic::to_string).collect()
    }
}

impl fmt::Debug for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scene = self.compiled.scene();
        f.debug_struct("Design").field("title", &scene.title).field("size", &scene.size).finish_non_exhaustive()
    }
}

/// Why something was refused. It displays as the cause, with the line if there is one, and a hint.
#[derive(Debug, Clone)]
pub struct Error(Box<Diagnostic>);

impl Error {
    fn new(diagnostic: Diagnostic) -> Self {
        Self(Box::new(diagnostic))
    }

    /// The kind, for programs to match on, such as `unknown_id` or `locked`.
    pub fn code(&self) -> &str {
        &self.0.code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
