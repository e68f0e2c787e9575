//! A test card whose every frame differs, and ways to compare pictures of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;
use keyvis_export::{ExportOptions, FrameRate, export};
use keyvis_render::{RenderOptions, render};
use keyvis_scene::{Group, Moment, Node, Rect, Rgba, Scene, Shape, Size, Timeline};
use tempfile::TempDir;

/// Flat patches 32 pixels wide, along the top. The last is half clear.
pub const PATCHES: [Rgba; 5] = [
    Rgba::new(0, 200, 80, 255),
    Rgba::new(230, 57, 70, 255),
    Rgba::new(11, 16, 32, 255),
    Rgba::new(99, 102, 241, 255),
    Rgba::new(255, 160, 0, 128),
];

/// Under the patches, a black bar grows by four pixels in each thirtieth of a second.
#[derive(Clone, Copy)]
pub struct Card {
    pub size: Size,
    pub frames: u32,
    pub matte: Rgba,
}

impl Card {
    pub fn new(frames: u32) -> Self {
        Self { size: Size { width: 160, height: 64 }, frames, matte: Rgba::WHITE }
    }

    pub fn timeline(self) -> Arc<dyn Timeline> {
        Arc::new(self)
    }

    /// What the renderer draws at `moment`, with straight alpha.
    pub fn at(self, moment: Moment, transparent: bool) -> RgbaImage {
        let frame = render(&self.scene_at(moment), moment, &RenderOptions { scale: 1.0, transparent }).unwrap();
        RgbaImage::from_raw(frame.width, frame.height, frame.to_straight()).unwrap()
    }

    pub fn frame(self, index: u32, transparent: bool) -> RgbaImage {
        self.at(FrameRate::default().moment(index), transparent)
    }
}

impl Timeline for Card {
    fn scene_at(&self, moment: Moment) -> Arc<Scene> {
        let duration = self.frames as f32 * 1000.0 / 30.0;
        let time = if let Moment::At(time) = moment { time } else { duration };
        let patches =
            (0..).zip(PATCHES).map(|(index, colour)| (Rect::new(index as f32 * 32.0, 0.0, 32.0, 32.0), colour));
        let bar = (Rect::new(0.0, 40.0, 4.0 + (time * 0.03).round() * 4.0, 16.0), Rgba::BLACK);
        let children = patches.chain([bar]).map(|(rect, colour)| Node::Shape(Shape::filled(rect, colour))).collect();
        let root = Group { children, ..Group::default() };
        Arc::new(Scene { size: self.size, duration, matte: self.matte, root, ..Scene::default() })
    }
}

/// Which frame a picture of an opaque card shows, read from its bar.
pub fn number_on(picture: &RgbaImage) -> u32 {
    (0..picture.width() / 4).take_while(|step| picture[(step * 4 + 2, 48)][1] < 100).count() as u32 - 1
}

/// The largest difference in any channel, at the middle of each patch.
pub fn patch_error(expected: &RgbaImage, actual: &RgbaImage) -> u8 {
    let middles = (0..PATCHES.len() as u32).map(|index| (index * 32 + 16, 16));
    middles.flat_map(|at| (0..4).map(move |channel| expected[at][channel].abs_diff(actual[at][channel]))).max().unwrap()
}

/// The mean difference in each channel, alpha included. Colours count by how much they show.
pub fn mean_error(expected: &RgbaImage, actual: &RgbaImage) -> f32 {
    assert_eq!(expected.dimensions(), actual.dimensions());
    let seen = |[r, g, b, a]: [u8; 4]| [r, g, b, 255].map(|channel| f32::from(channel) * f32::from(a) / 255.0);
    let pairs = expected.pixels().zip(actual.pixels()).flat_map(|(a, b)| seen(a.0).into_iter().zip(seen(b.0)));
    pairs.map(|(a, b)| (a - b).abs()).sum::<f32>() / expected.len() as f32
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn export(&self, card: Card, name: &str, options: &ExportOptions) -> PathBuf {
        export(card.timeline(), &self.path(name), options).unwrap();
        self.path(name)
    }

    pub fn count(&self) -> usize {
        std::fs::read_dir(self.0.path()).unwrap().count()
    }
}

pub fn open(path: &Path) -> RgbaImage {
    image::open(path).unwrap().into_rgba8()
}

pub fn transparent() -> ExportOptions {
    ExportOptions { transparent: true, ..ExportOptions::default() }
}
