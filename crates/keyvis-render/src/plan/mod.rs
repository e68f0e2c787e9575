//! A scene at one moment, as ops.
//!
//! Planning is cheap enough to repeat for every frame: masks and pictures are looked up by their content, and only
//! those not seen in the last frame are made.

mod filter;
mod group;
mod image;
mod layer;
mod moving;
mod shape;
mod svg_filter;
mod text;
mod view;

use keyvis_scene::{Diagnostic, Diagnostics, ElementIndex, Moment, Node, Rect, Scene, Transform};

use crate::RenderOptions;
use crate::cache::Cache;
use crate::grid::Area;
use crate::mask::Coverage;
use crate::op::{Op, Picture, Shader};
use view::{View, fit};

/// What each piece of work takes from a frame's budget, in units of about one byte kept or one pixel passed over.
mod cost {
    pub const NODE: u64 = 1024;
    pub const KEPT_PIXEL: u64 = 4;
    pub const BUDGET: u64 = 1 << 29;
    pub const BUDGET_PER_PIXEL: u64 = 64;
}

#[derive(Default)]
pub struct Caches {
    coverages: Cache<Coverage>,
    pictures: Cache<Picture>,
    images: image::Images,
    fonts: text::Fonts,
}

impl Caches {
    pub fn end_frame(&mut self) {
        self.coverages.end_frame();
        self.pictures.end_frame();
        self.images.end_frame();
        self.fonts.end_frame();
    }
}

pub struct Plan {
    pub ops: Vec<Op>,
    /// What was left out.
    pub warnings: Vec<Diagnostic>,
}

/// The whole canvas, on its matte unless the options leave that out.
pub fn plan_scene(
    scene: &Scene,
    moment: Moment,
    options: &RenderOptions,
    area: Area,
    caches: &mut Caches,
) -> Result<Plan, Diagnostic> {
    let mut planner = Planner::new(scene, moment, area, caches);
    let matte = Shader::color(scene.matte).filter(|_| !options.transparent);
    planner.ops.extend(matte.map(|matte| Op::fill(Coverage::blocks(area), matte)));
    // Each side is fitted by itself, so that rounding the size leaves no sliver of matte.
    planner.group(&scene.root, &View::new(fit(scene.size.rect(), area.rect()), area));
    planner.finish()
}

/// What `nodes` draw within `shown`, stretched over `area`.
pub fn plan_nodes(scene: &Scene, nodes: &[Node], moment: Moment, shown: Rect, area: Area) -> Result<Plan, Diagnostic> {
    let mut caches = Caches::default();
    let mut planner = Planner::new(scene, moment, area, &mut caches);
    planner.nodes(nodes, &View::new(fit(shown, area.rect()) * Transform::translate(-shown.x, -shown.y), area));
    planner.finish()
}

/// Its methods give `None` when there is nothing to draw.
struct Planner<'a> {
    scene: &'a Scene,
    moment: Moment,
    canvas: Area,
    caches: &'a mut Caches,
    /// What is drawn so far. A group takes its own ops off the end to wrap them.
    ops: Vec<Op>,
    /// Where the ops that a backdrop sees begin.
    backdrop_root: usize,
    /// Spent alike whether or not a cache has the result, so that a frame does not depend on those before it.
    budget: u64,
    /// The nearest element around the node at hand.
    element: Option<ElementIndex>,
    warnings: Diagnostics,
    over_budget: bool,
}

impl<'a> Planner<'a> {
    fn new(scene: &'a Scene, moment: Moment, area: Area, caches: &'a mut Caches) -> Self {
        let budget = cost::BUDGET + cost::BUDGET_PER_PIXEL * area.pixels();
        Self {
            scene,
            moment,
            canvas: area,
            caches,
            ops: Vec::new(),
            backdrop_root: 0,
            budget,
            element: None,
            warnings: Diagnostics::default(),
            over_budget: false,
        }
    }

    fn finish(self) -> Result<Plan, Diagnostic> {
        if self.over_budget {
            let hint = "use fewer or smaller filters, shadows and nested patterns";
            return Err(Diagnostic::error("too_complex", "the picture takes too much work to draw", hint));
        }
        Ok(Plan { ops: self.ops, warnings: self.warnings.into_vec() })
    }

    fn spend(&mut self, amount: u64) -> Option<()> {
        self.over_budget |= amount > self.budget;
        self.budget = self.budget.saturating_sub(amount);
        (!self.over_budget).then_some(())
    }

    fn nodes(&mut self, nodes: &[Node], view: &View) {
        if view.is_moving() { self.moving_nodes(nodes, view) } else { self.each_node(nodes, view) }
    }

    fn each_node(&mut self, nodes: &[Node], view: &View) {
        for node in nodes {
            if self.spend(cost::NODE).is_none() {
                return;
            }
            match node {
                Node::Group(group) => self.group(group, view),
                Node::Shape(shape) => self.shape(shape, view),
                Node::Shadow(shadow) => self.box_shadow(shadow, view),
                Node::Text(text) => self.text(text, view),
                Node::Image(image) => self.image(image, view),
            };
        }
    }

    /// The ops that `draw` adds.
    fn captured<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> Vec<Op> {
        let start = self.ops.len();
        draw(self);
        self.ops.split_off(start)
    }

    /// The ops that `draw` adds, with nothing behind them for a backdrop to see.
    fn apart<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> Vec<Op> {
        let outer = std::mem::replace(&mut self.backdrop_root, self.ops.len());
        let ops = self.captured(draw);
        self.backdrop_root = outer;
        ops
    }

    fn add(&mut self, ops: impl IntoIterator<Item = Op>) -> Option<()> {
        let start = self.ops.len();
        self.ops.extend(ops.into_iter().filter(|op| !op.bounds.is_empty()));
        (self.ops.len() > start).then_some(())
    }
}
