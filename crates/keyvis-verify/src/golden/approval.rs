//! What is kept of one input: its pictures, and its scene without the bulk.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use keyvis_compile::Design;
use keyvis_export::{ImageFormat, Quality, encode_image, unwritable, write_file};
use keyvis_render::{Frame, RenderOptions};
use keyvis_scene::{Blob, Diagnostic, Group, Moment, Node, Scene, Size, Timeline};
use serde::{Deserialize, Serialize};

use crate::protocol;

const MANIFEST: &str = "approval.json";
const STRUCTURE: &str = "structure.json";
const STILL: &str = "still";
const VERSION: u32 = 1;
const CHOSEN_FRAMES: usize = 3;

pub struct Approval {
    pub times: Vec<u32>,
    pub structure: Scene,
    /// The still and then each time, by label. One whose file is gone is left out.
    pub pictures: Vec<(String, Frame)>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    times: Vec<u32>,
}

impl Approval {
    /// The design as it is now. With no `times`, they are chosen from its tracks.
    pub fn of(design: &Design, times: Option<&Vec<u32>>, scale: f32) -> Result<Self, Diagnostic> {
        let times = times.cloned().unwrap_or_else(|| moving_times(design.scene()));
        let draw = |(label, moment)| {
            let options = RenderOptions { scale, transparent: false };
            Ok((label, keyvis_render::render(&design.scene_at(moment), moment, &options)?))
        };
        let pictures = moments(&times).map(draw).collect::<Result<_, Diagnostic>>()?;
        // Read back, so that both sides of a comparison have been through the same rounding.
        Ok(Self { structure: Scene::from_json(&structure(design.scene()).to_json())?, pictures, times })
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join(MANIFEST).is_file()
    }

    /// `None` if nothing has been approved there.
    pub fn read(folder: &Path) -> Result<Option<Self>, Diagnostic> {
        let damaged = |file: &str, cause: String| {
            let message = format!("cannot use {}: {cause}", folder.join(file).display());
            Diagnostic::error("bad_golden", message, "restore it, or approve the input again")
        };
        let Some(manifest) = protocol::read(&folder.join(MANIFEST))? else { return Ok(None) };
        let Manifest { version, times } =
            serde_json::from_str(&manifest).map_err(|error| damaged(MANIFEST, error.to_string()))?;
        if version != VERSION {
            return Err(damaged(MANIFEST, format!("its version is {version}, and this keyvis reads {VERSION}")));
        }
        let structure =
            protocol::read(&folder.join(STRUCTURE))?.ok_or_else(|| damaged(STRUCTURE, "it is gone".to_owned()))?;
        let structure = Scene::from_json(&structure).map_err(|error| damaged(STRUCTURE, error.message))?;
        let load = |(label, _): (String, Moment)| {
            let file = format!("{label}.png");
            let decoded = folder.join(&file).exists().then(|| image::open(folder.join(&file)))?;
            Some(decoded.map_err(|error| damaged(&file, error.to_string())).map(|picture| {
                let size = Size { width: picture.width(), height: picture.height() };
                (label, Frame::from_straight(size, &picture.into_rgba8()))
            }))
        };
        let pictures = moments(&times).filter_map(load).collect::<Result<_, _>>()?;
        Ok(Some(Self { times, structure, pictures }))
    }

    pub fn write(&self, folder: &Path) -> Result<(), Diagnostic> {
        let manifest = serde_json::to_string(&Manifest { version: VERSION, times: self.times.clone() });
        let mut files = BTreeMap::from([
            (MANIFEST.to_owned(), (manifest.expect("keys are strings") + "\n").into_bytes()),
            (STRUCTURE.to_owned(), self.structure.to_json().into_bytes()),
        ]);
        for (label, frame) in &self.pictures {
            files.insert(format!("{label}.png"), encode_image(frame, ImageFormat::Png, Quality::High)?);
        }
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
        files.iter().try_for_each(|(name, contents)| write_file(&folder.join(name), contents))?;
        remove_own_files(folder, |name| !files.contains_key(name))
    }

    pub fn remove(folder: &Path) -> Result<(), Diagnostic> {
        remove_own_files(folder, |_| true)?;
        // It stays if it holds anything else.
        let _ = fs::remove_dir(folder);
        Ok(())
    }
}

/// Removes files with names that an approval gives, and no others.
fn remove_own_files(folder: &Path, is_stale: impl Fn(&str) -> bool) -> Result<(), Diagnostic> {
    let is_picture =
        |label: &str| label == STILL || label.strip_suffix("ms").is_some_and(|time| time.parse::<u32>().is_ok());
    let is_own =
        |name: &str| [MANIFEST, STRUCTURE].contains(&name) || name.strip_suffix(".png").is_some_and(is_picture);
    let mut stale = super::entries(folder)?.into_iter().filter(|(name, _)| is_own(name) && is_stale(name));
    stale.try_for_each(|(_, path)| fs::remove_file(&path).map_err(|error| unwritable(&path, &error)))
}

fn moments(times: &[u32]) -> impl Iterator<Item = (String, Moment)> {
    let frames = times.iter().map(|&time| (format!("{time}ms"), Moment::At(time as f32)));
    [(STILL.to_owned(), Moment::Settled)].into_iter().chain(frames)
}

/// A third of the way into the first, middle and last tracks, where a shift in time shows most.
fn moving_times(scene: &Scene) -> Vec<u32> {
    let tracks =
        scene.elements.iter().filter_map(|element| element.motion.as_deref()).flat_map(|motion| &motion.tracks);
    let mut times: Vec<_> = tracks
        .map(|track| (track.timing.delay.max(0.0) + track.timing.duration / 3.0).min(scene.duration) as u32)
        .collect();
    times.sort_unstable();
    times.dedup();
    if times.len() <= CHOSEN_FRAMES {
        return times;
    }
    (0..CHOSEN_FRAMES).map(|index| times[index * (times.len() - 1) / (CHOSEN_FRAMES - 1)]).collect()
}

/// Enough to say what changed: each file gives way to its hash, and glyphs and the source are left out.
fn structure(scene: &Scene) -> Scene {
    let mut structure = Scene { diagnostics: Vec::new(), source: Arc::default(), ..scene.clone() };
    let files = structure.fonts.iter_mut().map(|font| &mut font.file).chain(&mut structure.images);
    files.filter(|file| !file.is_builtin()).for_each(|file| *file = Blob::new(file.key().to_owned()));
    structure.elements.iter_mut().for_each(|element| element.span = None);
    drop_glyphs(&mut structure.root);
    structure
}

fn drop_glyphs(group: &mut Group) {
    for node in &mut group.children {
        match node {
            Node::Group(group) => drop_glyphs(group),
            Node::Text(text) => text.runs.iter_mut().for_each(|run| run.glyphs.clear()),
            Node::Shape(_) | Node::Shadow(_) | Node::Image(_) => {}
        }
    }
}
