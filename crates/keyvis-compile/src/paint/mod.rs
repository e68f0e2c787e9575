//! From boxes and styles to scene nodes, as Chromium paints them.

mod background;
mod border;
mod border_image;
mod boxes;
mod controls;
mod dashes;
mod decoration;
mod effects;
mod gradient;
mod ink;
mod layers;
mod matrix;
mod offset;
mod order;
mod placement;
mod replaced;
mod text;

use keyvis_scene::{Diagnostic, Group, Node, Point, Rect, Transform};
use keyvis_style::NodeId;
use rustc_hash::FxHashSet;

pub(crate) use background::has_background;
pub(crate) use ink::advance;
pub(crate) use matrix::flat_step;
pub(crate) use placement::{Placed, fixed_transform};

use crate::assets::Assets;
use crate::elements::Cast;
use crate::motion::Schedule;
use crate::page::Page;
use crate::svg::SvgIndex;

/// Draws one laid-out page, and fills in the boxes and motion of its elements on the way.
pub(crate) struct Painter<'a> {
    pub page: &'a Page,
    pub assets: &'a mut Assets,
    pub cast: &'a mut Cast,
    pub schedule: &'a Schedule<'a>,
    pub svg_index: SvgIndex<'a>,
    /// By node.
    pub placed: Vec<Placed>,
    /// Stacking contexts that cannot be clipped whole.
    leaking: FxHashSet<NodeId>,
}

/// The scene's root, and the area of the page that the canvas shows.
pub(crate) fn paint(page: &Page, assets: &mut Assets, cast: &mut Cast, schedule: &Schedule) -> (Group, Rect) {
    let mut painter = Painter {
        page,
        assets,
        cast,
        schedule,
        svg_index: SvgIndex::new(&page.tree),
        placed: Vec::new(),
        leaking: FxHashSet::default(),
    };
    painter.place_all();
    let canvas = page.canvas(|node| painter.cast.bounds(node));
    let mut drawn = Node::from(painter.root(canvas));
    if canvas.origin() != Point::default() {
        drawn = Group { transform: Transform::translate(-canvas.x, -canvas.y), ..Group::of(vec![drawn]) }.into();
        for element in &mut cast.elements {
            element.bounds = element.bounds.translate(Point::default() - canvas.origin());
        }
    }
    (Group::of(vec![drawn]), canvas)
}

impl Painter<'_> {
    pub fn report(&mut self, node: NodeId, diagnostic: Diagnostic) {
        self.assets.diagnostics.push(diagnostic.at(self.page.tree.span(node)));
    }
}

/// Each edge moved to the nearest whole pixel. As in Chromium, a sliver keeps one pixel.
pub(crate) fn snap(rect: Rect) -> Rect {
    let round = |edge: f32| (edge + 0.5).floor();
    let size = |start: f32, size: f32| (round(start + size) - round(start)).max(f32::from(size > 1.0 / 16.0));
    Rect::new(round(rect.x), round(rect.y), size(rect.x, rect.width), size(rect.y, rect.height))
}

/// Whether `outer` holds all of `inner`.
fn covers(outer: &Rect, inner: &Rect) -> bool {
    let outer = outer.inflate(0.01);
    outer.x <= inner.x && outer.y <= inner.y && outer.right() >= inner.right() && outer.bottom() >= inner.bottom()
}
