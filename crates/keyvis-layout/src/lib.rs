//! A styled tree to boxes and lines of glyphs, as Chromium lays them out.
//!
//! Internal to keyvis; its interface may change in any release.
//!
//! Taffy places blocks, floats, flex and grid items and positioned boxes, working on this crate's own box tree. Lines of
//! text, tables, columns, subgrids and replaced elements are laid out here. The result is by styled node, so no
//! anonymous box is seen outside, and it depends on nothing but the tree, the viewport and the fonts.

mod build;
mod columns;
mod controls;
mod convert;
mod font;
mod initial_letter;
mod inline;
mod items;
mod output;
mod place;
mod ratio;
mod replaced;
mod root;
mod subgrid;
mod table;
mod traits;
mod tree;

pub use font::{FontOptions, Fonts, installed_families};
pub use inline::reach_within;
use keyvis_scene::{Diagnostics, Rect};
use keyvis_style::{NodeId, StyledTree};
pub use output::*;
use taffy::AvailableSpace;

impl Layout {
    /// Of a tree in which nothing has been laid out yet.
    pub fn empty(tree: &StyledTree) -> Self {
        Self { nodes: vec![NodeLayout::default(); tree.nodes.len()] }
    }

    /// Lays out `root` in a viewport of its own: the tree's root, or a `<foreignObject>`. `natural_size` answers for
    /// each replaced element, whose children are then not laid out.
    pub fn add_root(
        &mut self,
        tree: &StyledTree,
        (root, viewport): (NodeId, Rect),
        fonts: &mut Fonts,
        natural_size: &dyn Fn(NodeId) -> Option<NaturalSize>,
        diagnostics: &mut Diagnostics,
    ) {
        let mut boxes = tree::BoxTree::new(viewport, fonts);
        if let Some(root) = build::build(tree, root, natural_size, &mut boxes, self, diagnostics) {
            boxes.compute(root);
            place::fill(&boxes, root, self);
        }
    }
}

/// Down to the 64ths of a pixel that browsers measure in.
fn snap(length: f32) -> f32 {
    (length * 64.0 + 0.01_f32.copysign(length)).trunc() / 64.0
}

fn snap_up(length: f32) -> f32 {
    (length * 64.0 - 0.01).ceil() / 64.0
}

/// The shrink-to-fit width in `available`, given a way to measure the narrowest and the widest.
fn fit_content(available: AvailableSpace, mut measure: impl FnMut(AvailableSpace) -> f32) -> f32 {
    let AvailableSpace::Definite(room) = available else { return measure(available) };
    match measure(AvailableSpace::MaxContent) {
        widest if widest <= room => widest,
        widest => measure(AvailableSpace::MinContent).max(room).min(widest),
    }
}
