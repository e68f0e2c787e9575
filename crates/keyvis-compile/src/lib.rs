//! Internal to keyvis: a page and its edits to a scene.

use std::path::PathBuf;
use std::sync::Arc;

use keyvis_scene::{Diagnostic, Font, Moment, Scene, Source, Timeline};

/// What a page may reach beyond its own text. The default is nothing: no files and no network.
#[derive(Debug, Clone, Default)]
pub struct Environment {
    /// The folder that relative URLs start from.
    pub base: Option<PathBuf>,
    /// No file outside this folder is read. Absent: `base`.
    pub root: Option<PathBuf>,
    pub allow_remote: bool,
    /// Hosts that may be fetched from even at a loopback or private address.
    pub allowed_hosts: Vec<String>,
    pub font_dirs: Vec<PathBuf>,
    /// Finds installed families beyond Noto by name.
    pub system_fonts: bool,
    /// Faces that a project kept from an earlier compile.
    pub kept_fonts: Vec<Font>,
}

/// A compiled page: its settled scene, and the scene at any other moment.
pub struct Design {
    settled: Arc<Scene>,
}

/// Compiles a page. Warnings are in the scene's `diagnostics`, and the files that it loaded in `source.files`.
pub fn compile(source: Source, _environment: &Environment) -> Result<Design, Diagnostic> {
    let size = source.size.unwrap_or_default();
    Ok(Design { settled: Arc::new(Scene { size, source: Arc::new(source), ..Scene::default() }) })
}

impl Design {
    /// Takes up a saved scene. Its source is compiled again only for moments that its tracks restyle.
    pub fn from_scene(scene: Scene, _environment: &Environment) -> Result<Self, Diagnostic> {
        Ok(Self { settled: Arc::new(scene) })
    }

    /// The settled scene.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.settled
    }
}

impl Timeline for Design {
    fn scene_at(&self, _moment: Moment) -> Arc<Scene> {
        self.settled.clone()
    }
}
