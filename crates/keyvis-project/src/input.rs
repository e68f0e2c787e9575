//! An INPUT of any kind, and the choices that one run makes on top of it.

use std::path::Path;

use keyvis_compile::{Design, Environment, SkippedEdit};
use keyvis_scene::{Brief, Diagnostic, Edit, Scene, Size, Source, Stance};

use crate::{Project, read_text};

/// Changes that hold for one run and are not stored.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Overrides {
    pub size: Option<Size>,
    pub duration: Option<f32>,
    pub select: Option<String>,
    /// In place of the input's own.
    pub brief: Option<Brief>,
    pub stances: Vec<Stance>,
    /// After the input's own. Each must apply.
    pub edits: Vec<Edit>,
    pub reduced_motion: bool,
}

/// An input that has been read, and can be compiled any number of times.
pub struct Input {
    source: Source,
    environment: Environment,
    /// A saved scene, which is used as it is while nothing overrides it.
    saved: Option<Scene>,
}

/// [`Input::read`], then [`Input::compile`].
pub fn open_input(path: &Path, environment: &Environment, overrides: &Overrides) -> Result<Design, Diagnostic> {
    Input::read(path, environment)?.compile(overrides)
}

/// The folder that a file's relative paths start from.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Input {
    /// Reads an HTML file, `-`, a saved scene or a project folder. The input's own folder becomes the base of
    /// `environment`.
    pub fn read(path: &Path, environment: &Environment) -> Result<Self, Diagnostic> {
        if path.is_dir() {
            let (source, environment) = Project::open(path, environment)?.current_source()?;
            return Ok(Self::new(source, environment));
        }
        let text = read_text(path)?;
        let environment = Environment { base: Some(folder_of(path).to_owned()), ..environment.clone() };
        let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        if is_json || text.starts_with(r#"{"format":"keyvis-scene""#) {
            return Ok(Self::from_scene(Scene::from_json(&text)?, environment));
        }
        Ok(Self::new(Source { html: text, ..Source::default() }, environment))
    }

    pub fn new(source: Source, environment: Environment) -> Self {
        Self { source, environment, saved: None }
    }

    fn from_scene(scene: Scene, mut environment: Environment) -> Self {
        environment.kept_fonts.extend(scene.fonts.iter().filter(|font| !font.file.is_builtin()).cloned());
        Self { source: Source::clone(&scene.source), environment, saved: Some(scene) }
    }

    /// What the page may reach, with the faces that the input keeps.
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    pub fn compile(&self, overrides: &Overrides) -> Result<Design, Diagnostic> {
        if let Some(scene) = self.saved.as_ref().filter(|_| *overrides == Overrides::default()) {
            return Design::from_scene(scene.clone(), &self.environment);
        }
        let mut source = self.source.clone();
        // A size or length that a saved scene was once given must not win over a new edit of it.
        let edits = || overrides.edits.iter();
        source.size.take_if(|_| edits().any(|edit| matches!(edit, Edit::SetSize { .. })));
        source.duration.take_if(|_| edits().any(|edit| matches!(edit, Edit::SetDuration { .. })));
        source.size = overrides.size.or(source.size);
        source.duration = overrides.duration.or(source.duration);
        source.select = overrides.select.clone().or(source.select);
        source.brief = overrides.brief.clone().unwrap_or(source.brief);
        source.add_stances(overrides.stances.clone());
        source.reduced_motion |= overrides.reduced_motion;
        compile_with(source, &overrides.edits, &self.environment)
    }
}

/// Compiles `source` with further edits, all of which must apply.
pub(crate) fn compile_with(
    mut source: Source,
    edits: &[Edit],
    environment: &Environment,
) -> Result<Design, Diagnostic> {
    let known = source.edits.len();
    source.edits.extend_from_slice(edits);
    let design = keyvis_compile::compile(source, environment)?;
    let Some(SkippedEdit { index, reason }) = design.skipped_edits().iter().find(|skipped| skipped.index >= known)
    else {
        return Ok(design);
    };
    let (edit, place) = (&edits[index - known], index - known + 1);
    let which = if edits.len() > 1 { format!("edit {place} ({edit})") } else { edit.to_string() };
    Err(Diagnostic { message: format!("{which}: {}", reason.message), ..reason.clone() })
}
