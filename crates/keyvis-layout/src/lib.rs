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
mod inline;
mod items;
mod output;
mod place;
mod ratio;
mod replaced;
mod root;
mod subgrid;
mod table;
mod tree;

pub use font::{FontOptions, Fonts, installed_families};
use keyvis_scene::{Diagnostics, Size};
use keyvis_style::{NodeId, StyledTree};
pub use output::*;
use taffy::AvailableSpace;

/// `natural_size` answers for each replaced element, whose children are then not laid out.
pub fn layout(
    tree: &StyledTree,
    viewport: Size,
    fonts: &mut Fonts,
    natural_size: &dyn Fn(NodeId) -> Option<NaturalSize>,
    diagnostics: &mut Diagnostics,
) -> Layout {
    let mut boxes = tree::BoxTree::new(viewport, fonts);
    let mut layout = Layout { nodes: vec![NodeLayout::default(); tree.nodes.len()] };
    if let Some(root) = build::build(tree, natural_size, &mut boxes, &mut layout, diagnostics) {
        boxes.compute(root);
        place::fill(&boxes, root, &mut layout);
    }
    layout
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
