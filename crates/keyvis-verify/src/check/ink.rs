//! The pixels that one text's letters fall on, for asking other pictures what they have there.

use keyvis_render::{Frame, Pixel, render_nodes};
use keyvis_scene::{Diagnostic, Group, Moment, Node, Paint, Point, Rect, Rgba, Scene, Stroke, Text};

use super::stage::Leaf;

/// Enough to measure a share to within a percent or two.
const MOST_DOTS: usize = 3000;

/// Draws parts of a frozen scene, all on one grid of device pixels.
#[derive(Clone, Copy)]
pub struct Lens<'a> {
    pub still: &'a Scene,
    pub scale: f32,
}

/// A picture of part of the canvas.
pub struct Patch {
    left: i32,
    top: i32,
    frame: Frame,
}

/// A device pixel well inside a letter.
#[derive(Debug, Clone, Copy)]
pub struct Dot {
    x: i32,
    y: i32,
    /// How much of the pixel the letter covers, from 0 to 1.
    pub coverage: f32,
}

pub struct Ink {
    pub dots: Vec<Dot>,
    /// The box around the letters, on the canvas.
    pub area: Rect,
    /// The text in one opaque colour, with no shadow.
    pub plain: Node,
}

impl Lens<'_> {
    pub fn draw(&self, nodes: &[Node], area: Rect) -> Result<Patch, Diagnostic> {
        let [left, top] = [area.x, area.y].map(|edge| (edge * self.scale).floor());
        let [right, bottom] = [area.right(), area.bottom()].map(|edge| (edge * self.scale).floor() + 1.0);
        let area = Rect::from_edges(left / self.scale, top / self.scale, right / self.scale, bottom / self.scale);
        let frame = render_nodes(self.still, nodes, area, self.scale, Moment::Settled)?;
        Ok(Patch { left: left as i32, top: top as i32, frame })
    }

    /// The centre of `dot` on the canvas.
    pub fn place(&self, dot: &Dot) -> Point {
        Point::new((dot.x as f32 + 0.5) / self.scale, (dot.y as f32 + 0.5) / self.scale)
    }

    /// Where `text` would fall if nothing clipped or covered it. `None` if it has no letters but emoji.
    pub fn ink(&self, leaf: &Leaf, text: &Text) -> Result<Option<Ink>, Diagnostic> {
        // How heavy letters are drawn can depend on their colour, so they keep it.
        let colour = text.fill.as_ref().and_then(solid).unwrap_or(Rgba::WHITE).with_alpha(255);
        let outline = text.stroke.as_ref().filter(|_| text.fill.is_none());
        let plain = Node::Text(Text {
            fill: outline.is_none().then(|| colour.into()),
            stroke: outline.map(|stroke| Box::new(Stroke::new(colour.into(), stroke.width))),
            shadows: Vec::new(),
            ..text.clone()
        });
        let canvas = self.still.size.rect();
        let reach = leaf.bounds.intersect(&canvas.inflate(canvas.width.min(canvas.height) / 2.0));
        let patch =
            self.draw(&[Group { transform: leaf.transform, ..Group::of(vec![plain.clone()]) }.into()], reach)?;
        let mut dots = patch.dots_of(colour);
        let area = Rect::around(dots.iter().map(|dot| self.place(dot))).inflate(1.0 / self.scale);
        if dots.len() > MOST_DOTS {
            dots = (0..MOST_DOTS).map(|index| dots[index * dots.len() / MOST_DOTS]).collect();
        }
        Ok((!dots.is_empty()).then_some(Ink { dots, area, plain }))
    }
}

impl Patch {
    /// Clear outside the patch.
    pub fn at(&self, dot: &Dot) -> Pixel {
        let (x, y) = ((dot.x - self.left) as u32, (dot.y - self.top) as u32);
        let inside = x < self.frame.width && y < self.frame.height;
        if inside { self.frame.pixels[y as usize * self.frame.width as usize + x as usize] } else { [0; 4] }
    }

    /// The alpha at `dot`, from 0 to 1.
    pub fn opacity(&self, dot: &Dot) -> f32 {
        f32::from(self.at(dot)[3]) / 255.0
    }

    /// The most fully covered pixels that are `colour`.
    fn dots_of(&self, colour: Rgba) -> Vec<Dot> {
        let fullest = self.frame.pixels.iter().map(|pixel| pixel[3]).max().unwrap_or(0);
        let least = (fullest - fullest / 4).max(1);
        let is_colour = |pixel: &Pixel| {
            let wanted = [colour.r, colour.g, colour.b].map(|level| u32::from(level) * u32::from(pixel[3]) / 255);
            wanted.iter().zip(pixel).all(|(wanted, &found)| wanted.abs_diff(found.into()) <= 4)
        };
        let width = self.frame.width as usize;
        let inked = self.frame.pixels.iter().enumerate().filter(|(_, pixel)| pixel[3] >= least && is_colour(pixel));
        let dot = |(index, pixel): (usize, &Pixel)| Dot {
            x: self.left + (index % width) as i32,
            y: self.top + (index / width) as i32,
            coverage: f32::from(pixel[3]) / 255.0,
        };
        inked.map(dot).collect()
    }
}

pub fn solid(paint: &Paint) -> Option<Rgba> {
    match paint {
        Paint::Solid(color) => Some(color.rgba),
        Paint::Gradient(_) | Paint::Pattern(_) => None,
    }
}

/// `node` alone, placed and clipped by the groups of `path`. Those from `faded_from` on also fade and mask it.
pub fn alone(node: Node, path: &[&Group], faded_from: usize) -> Node {
    path.iter().enumerate().rev().fold(node, |node, (depth, group)| {
        let mut shell = Group { transform: group.transform, clip: group.clip.clone(), ..Group::of(vec![node]) };
        if depth >= faded_from {
            (shell.opacity, shell.mask, shell.filters) = (group.opacity, group.mask.clone(), group.filters.clone());
        }
        shell.into()
    })
}
