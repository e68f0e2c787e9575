//! A compiled page over time.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use keyvis_scene::{Diagnostic, Moment, Scene, Source, Timeline, Track};

use crate::pipeline::Compiler;
use crate::{Environment, SkippedEdit};

/// A compiled page: its settled scene, and the scene at any other moment.
pub struct Design {
    settled: Arc<Scene>,
    /// Absent unless some track restyles.
    restyler: Option<Mutex<Restyler>>,
    skipped_edits: Vec<SkippedEdit>,
}

struct Restyler {
    compiler: Compiler,
    /// Newest first. Threads draw neighbouring frames out of order.
    recent: VecDeque<(Progress, Arc<Scene>)>,
}

/// Where each restyling track stands. Moments that agree in this have the same scene.
type Progress = Vec<Option<(usize, f32)>>;

/// Compiles a page. Warnings are in the scene's `diagnostics`, and the files that it loaded in `source.files`.
pub fn compile(source: Source, environment: &Environment) -> Result<Design, Diagnostic> {
    let (compiler, scene) = on_deep_stack(|| Compiler::start(source, environment))??;
    Ok(Design::new(scene, Some(compiler)))
}

impl Design {
    fn new(scene: Scene, compiler: Option<Compiler>) -> Self {
        let skipped_edits = compiler.as_ref().map_or(Vec::new(), |compiler| compiler.skipped_edits.clone());
        let restyler =
            compiler.filter(|_| scene.restyles()).map(|compiler| Restyler { compiler, recent: VecDeque::new() });
        Self { settled: Arc::new(scene), restyler: restyler.map(Mutex::new), skipped_edits }
    }

    /// Takes up a saved scene. Its source is compiled again only if its tracks restyle.
    pub fn from_scene(scene: Scene, environment: &Environment) -> Result<Self, Diagnostic> {
        let restart = || {
            let environment = Environment { kept_fonts: scene.fonts.clone(), ..environment.clone() };
            Ok(on_deep_stack(|| Compiler::start(Source::clone(&scene.source), &environment))??.0)
        };
        let compiler: Result<_, Diagnostic> = scene.restyles().then(restart).transpose();
        Ok(Self::new(scene, compiler?))
    }

    /// The settled scene.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.settled
    }

    /// The edits that [`compile`] could not apply. Each is also among the scene's warnings.
    pub fn skipped_edits(&self) -> &[SkippedEdit] {
        &self.skipped_edits
    }

    fn progress(&self, moment: Moment) -> Progress {
        let tracks =
            self.settled.elements.iter().filter_map(|element| element.motion.as_deref()).flat_map(|it| &it.tracks);
        tracks.filter(|track| !track.property.composites()).map(|track| standing(track, moment)).collect()
    }
}

/// Between two equal keyframes a track stands still.
fn standing(track: &Track, moment: Moment) -> Option<(usize, f32)> {
    let (index, progress) = track.interval(moment)?;
    Some((index, if track.keyframes[index].value == track.keyframes[index + 1].value { 0.0 } else { progress }))
}

impl Timeline for Design {
    fn scene_at(&self, moment: Moment) -> Arc<Scene> {
        const REMEMBERED: usize = 4;
        let Some(restyler) = &self.restyler else { return self.settled.clone() };
        let progress = self.progress(moment);
        if progress == self.progress(Moment::Settled) {
            return self.settled.clone();
        }
        let Restyler { compiler, recent } = &mut *restyler.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, scene)) = recent.iter().find(|(known, _)| *known == progress) {
            return scene.clone();
        }
        // The page has compiled once, so only a limit that it barely met can stop it now.
        let scene = on_deep_stack(|| compiler.scene_at(&self.settled, moment)).flatten();
        let scene = scene.map_or_else(|_| self.settled.clone(), Arc::new);
        recent.truncate(REMEMBERED - 1);
        recent.push_front((progress, scene.clone()));
        scene
    }
}

/// Layout, painting and usvg all recurse once for each level of the page, and the caller's stack may be small.
pub(crate) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    const STACK_BYTES: usize = 128 << 20;
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).map_err(|error| {
                Diagnostic::error(
                    "no_thread",
                    format!("the compiler cannot start a thread: {error}"),
                    "free some memory",
                )
            })?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
