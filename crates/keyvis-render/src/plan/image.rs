//! Images and patterns: paints made of pixels.

use keyvis_scene::{Blob, Image, Pattern, Rect, Size, Transform};

use super::group::contained;
use super::view::{View, fit, project, scales};
use super::{Planner, cost};
use crate::cache::{Cache, Key};
use crate::draw::rasterize;
use crate::grid::Area;
use crate::image_file::{bad_image, decode, upright_size};
use crate::kernel::sample::Edge;
use crate::mask::Coverage;
use crate::op::{Op, Picture, Shader, Veil};

/// Decoding is slow, so an image outlasts a short absence.
const FRAMES_KEPT: u32 = 30;
/// Copies of a tile are kept side by side to at least this width, so that few reads wrap around.
const MIN_TILE_WIDTH: u32 = 256;
/// A larger tile is not kept as pixels: its few copies are each drawn in place.
const MAX_TILE_PIXELS: f32 = 4e6;

type Read<T> = Result<T, String>;

#[derive(Default)]
pub struct Images {
    /// By address, which stays unique because the entry holds the blob.
    files: Cache<(Blob, Key, Read<Size>)>,
    /// Only the reduced copies that are shown, since a photograph at full size takes tens of megabytes.
    decoded: Cache<Read<Picture>, FRAMES_KEPT>,
}

impl Images {
    pub fn end_frame(&mut self) {
        self.files.end_frame();
        self.decoded.end_frame();
    }

    /// The file, halved across and down for as long as it stays as large as `shown`, as Skia's mipmaps are.
    fn reduced(&mut self, file: &Blob, shown: [f32; 2]) -> Read<Picture> {
        let (_, key, whole) = self.files.get_or(Key::new("file").and(&[file.address()]), || {
            (file.clone(), Key::new("image").and(&**file), upright_size(file).map_err(|error| error.to_string()))
        });
        let halved =
            |side: u32, shown: f32| side.div_ceil(1 << libm::log2f(side as f32 / shown.max(1.0) * 1.006) as u32);
        let size =
            whole.map(|whole| Size { width: halved(whole.width, shown[0]), height: halved(whole.height, shown[1]) })?;
        let key = key.and(&[size.width, size.height]);
        self.decoded.get_or(key, || match decode(file) {
            Ok(frame) if frame.pixels.is_empty() => Err("it has no pixels".into()),
            Ok(frame) => Ok(Picture::new(key, frame.reduced(size))),
            Err(error) => Err(error.to_string()),
        })
    }
}

impl Planner<'_> {
    pub(super) fn image(&mut self, image: &Image, view: &View) -> Option<()> {
        self.image_file(self.scene.images.get(image.asset)?, image.rect, image.pixelated, view)
    }

    pub(super) fn image_file(&mut self, file: &Blob, rect: Rect, pixelated: bool, view: &View) -> Option<()> {
        let coverage = self.filled(&rect.into(), view)?;
        let [across, down] = scales(&view.transform);
        let picture = match self.caches.images.reduced(file, [rect.width * across, rect.height * down]) {
            Ok(reduced) => reduced,
            Err(cause) => {
                self.warnings.push(bad_image(self.element.and_then(|index| self.scene.elements.get(index)), cause));
                return None;
            }
        };
        self.spend(picture.frame.pixels.len() as u64 / 4)?;
        let whole = picture.frame.size().rect();
        let pixelated = pixelated && rect.width * across > whole.width;
        let shader = Shader::picture(&picture, &(view.transform * fit(whole, rect)), Edge::Clamp, pixelated)?;
        self.add([Op::fill(coverage, shader)])
    }

    pub(super) fn pattern(&mut self, coverage: Coverage, pattern: &Pattern, view: &View) -> Option<()> {
        let view = view.narrowed(coverage.bounds).enter(pattern.transform, pattern.transform);
        let tile = Some(pattern.tile).filter(|tile| !tile.is_empty())?;
        // The outermost pixels may be touched only by rounding.
        let bounds = coverage.bounds.rect();
        let seen =
            project(&view.transform.invert()?, &bounds.inflate(-(bounds.width.min(bounds.height) * 0.45).min(1.0)));
        let copies = |from: f32, to: f32, start: f32, size: f32| {
            ((from - start) / size).floor() as i32..((to - start) / size).ceil() as i32
        };
        let columns = copies(seen.x, seen.right(), tile.x, tile.width);
        let rows = copies(seen.y, seen.bottom(), tile.y, tile.height);
        let [across, down] = scales(&view.settled).map(|scale| scale * view.zoom());
        let [width, height] = [tile.width * across, tile.height * down].map(|side| side.round().max(1.0));
        if (columns.len() > 1 || rows.len() > 1) && width * height <= MAX_TILE_PIXELS {
            return self.tiled(coverage, pattern, Size { width: width as u32, height: height as u32 }, &view);
        }
        self.spend((columns.len() as u64 * rows.len() as u64).saturating_mul(cost::NODE))?;
        let mut ops = Vec::new();
        for (row, column) in rows.flat_map(|row| columns.clone().map(move |column| (row, column))) {
            let shift = Transform::translate(column as f32 * tile.width, row as f32 * tile.height);
            let view = view.enter(shift, shift);
            let copy = self.apart(|planner| planner.nodes(&pattern.content, &view));
            ops.extend(self.clipped(copy, &tile.into(), &view));
        }
        self.add([Op::veiled(Veil::Clip(coverage), contained(ops))])
    }

    /// Draws one copy on `size` pixels, and repeats those.
    fn tiled(&mut self, coverage: Coverage, pattern: &Pattern, size: Size, view: &View) -> Option<()> {
        let (area, placement) = (Area::of_size(size), fit(size.rect(), pattern.tile));
        let inside = View::new(placement.invert()?, area);
        let ops = self.apart(|planner| planner.nodes(&pattern.content, &inside));
        let (key, count) = (Key::new("tile").and(&area).and_all(&ops), MIN_TILE_WIDTH.div_ceil(size.width));
        let picture = self.picture(key, area.pixels() * u64::from(count), || rasterize(&ops, area).repeated(count))?;
        self.add([Op::fill(coverage, Shader::picture(&picture, &(view.transform * placement), Edge::Repeat, false)?)])
    }
}
