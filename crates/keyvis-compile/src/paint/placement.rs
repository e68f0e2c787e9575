//! Where each element ends up: its transform, its motion and its settled box.

use keyvis_scene::{Moment, Motion, Placement, Point, Pose, Property, Rect, Transform, TransformStep};
use keyvis_style::{BackfaceVisibility, ComputedStyle, NodeId, TransformFunction};

use super::Painter;
use super::matrix::{Matrix, flat_step};
use crate::motion::moves;
use crate::svg::{is_foreign, transform_functions};

/// The transforms of one node.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Placed {
    /// Of its group, under any motion.
    pub transform: Transform,
    /// From its own coordinates to the page's, when settled.
    pub world: Transform,
    /// The same for its group. It differs under `preserve-3d`, where each plane in the group has its own transform.
    group_world: Transform,
    /// To the coordinates of the nearest flat ancestor.
    pub(super) matrix: Matrix,
    pub(super) turned_away: bool,
}

impl Default for Placed {
    fn default() -> Self {
        let (transform, matrix) = (Transform::IDENTITY, Matrix::IDENTITY);
        Self { transform, world: transform, group_world: transform, matrix, turned_away: false }
    }
}

impl Painter<'_> {
    pub(super) fn place_all(&mut self) {
        for node in 0..self.page.tree.nodes.len() {
            let placed = self.place(node);
            self.placed.push(placed);
        }
        for piece in self.cast.pieces.values().flatten() {
            let element = &mut self.cast.elements[piece.element];
            element.motion = Some(Box::new(self.schedule.piece_motion(piece)));
            element.bounds = self.placed[piece.node].world.apply_rect(&piece.frame);
        }
    }

    fn place(&mut self, node: NodeId) -> Placed {
        let page = self.page;
        let parent = page.tree[node].parent.map_or_else(Placed::default, |parent| self.placed[parent]);
        if is_foreign(&page.tree[node]) {
            return Placed::default();
        }
        if page.tree[node].text().is_some() || page.is_inside_svg(node) {
            return Placed { world: parent.world, ..Placed::default() };
        }
        let (frame, style) = (page.frame(node), &page.tree[node].style);
        let functions = if page.is_transformable(node) { transform_functions(&page.tree[node]) } else { Vec::new() };
        let mut matrix = self.animate(node, frame, frame, functions);
        if matrix != Matrix::IDENTITY || page.preserves_3d(node) {
            matrix = self.perspective_on(node) * matrix;
        }
        let mut outer = parent.world;
        if page.is_plane(node) {
            (matrix, outer) = (parent.matrix * matrix, parent.group_world);
        }
        if is_absurd(outer * matrix.flatten()) {
            matrix = Matrix::of(TransformFunction::Scale([0.0; 3]), frame);
        }
        let (transform, plane) = match matrix.flatten() {
            flat if page.preserves_3d(node) => (Transform::IDENTITY, flat),
            flat => (flat, Transform::IDENTITY),
        };
        let group_world = outer * self.settled(node, transform);
        let world = group_world * plane;
        if let Some(element) = self.cast.element_mut(node) {
            let areas = page.layout[node].areas().map(|area| client_rect(world, area));
            element.bounds = areas.reduce(|all, next| all.union(&next)).unwrap_or_default();
        }
        let turned_away = style.backface_visibility == BackfaceVisibility::Hidden && matrix.shows_back();
        Placed { transform, world, group_world, matrix, turned_away }
    }

    fn perspective_on(&self, node: NodeId) -> Matrix {
        let from_parent = self.page.tree[node].parent.and_then(|parent| {
            let (style, frame) = (&self.page.tree[parent].style, self.page.frame(parent));
            let origin = frame.origin() + style.perspective_origin.resolve(frame.width, frame.height);
            Some(Matrix::of(TransformFunction::Perspective(style.perspective?), frame).about(origin, 0.0))
        });
        from_parent.unwrap_or(Matrix::IDENTITY)
    }

    /// As [`Self::animate`], for a node inside an SVG.
    pub fn animate_flat(
        &mut self,
        node: NodeId,
        frame: Rect,
        reference: Rect,
        functions: Vec<TransformFunction>,
    ) -> Transform {
        self.animate(node, frame, reference, functions).flatten()
    }

    /// Gives the node's element its motion, and returns the product of the `functions` that the motion did not take
    /// over. They start with those of `translate`, `rotate` and `scale`, and are measured against `reference`.
    fn animate(&mut self, node: NodeId, frame: Rect, reference: Rect, mut functions: Vec<TransformFunction>) -> Matrix {
        let style = &self.page.tree[node].style;
        let mut origin = transform_origin(style, reference);
        if let Some(offset) = self.along_path(node, reference, origin) {
            let individual = style.transform_functions().count() - style.transform.len();
            functions.insert(individual.min(functions.len()), offset);
        }
        if let Some(index) = self.cast.index(node) {
            let mut tracks = self.schedule.tracks(self.page, node, &self.cast.elements[index].id, frame, reference);
            let mut rest = Placement::default();
            if tracks.iter().any(|track| moves(&track.property)) {
                let takes_list = tracks.iter().any(|track| track.property == Property::Transform);
                rest = take_placement(style, &mut functions, takes_list, reference);
            }
            if self.schedule.is_camera(node) && functions.is_empty() {
                origin = frame.intersect(&self.page.view.viewport.rect()).center();
            }
            if self.page.is_inline(node) {
                tracks.retain(|track| !moves(&track.property));
            }
            if !tracks.is_empty() {
                self.cast.elements[index].motion = Some(Box::new(Motion { frame, origin, rest, tracks }));
            }
        }
        product(functions, reference).about(origin, style.transform_origin.z)
    }

    /// The transform of the node's group once its motion has ended.
    pub fn settled(&self, node: NodeId, transform: Transform) -> Transform {
        let rest = Pose { transform, opacity: 1.0, filters: Vec::new(), reveal: None };
        self.cast.motion(node).map_or(transform, |motion| motion.apply(rest, Moment::Settled).transform)
    }
}

/// As `getBoundingClientRect` has it, where a corner behind the viewer lands on the opposite side.
fn client_rect(world: Transform, area: Rect) -> Rect {
    let [p, q, w] = world.0[2];
    let from_behind = Transform(world.0.map(|row| row.map(|cell| -cell)));
    let project = |corner: Point| if p * corner.x + q * corner.y + w < 0.0 { from_behind } else { world }.apply(corner);
    if world.is_identity() { area } else { Rect::around(area.corners().map(project)) }
}

/// Nothing of an element can be seen at such a scale, and its box would overflow a float.
fn is_absurd(transform: Transform) -> bool {
    !transform.0.as_flattened().iter().all(|cell| cell.abs() < 1e15)
}

fn product(functions: Vec<TransformFunction>, reference: Rect) -> Matrix {
    functions.into_iter().fold(Matrix::IDENTITY, |product, function| product * Matrix::of(function, reference))
}

/// The transform of a node that nothing can animate.
pub(crate) fn fixed_transform(style: &ComputedStyle, reference: Rect, functions: Vec<TransformFunction>) -> Transform {
    product(functions, reference).about(transform_origin(style, reference), 0.0).flatten()
}

fn transform_origin(style: &ComputedStyle, reference: Rect) -> Point {
    let origin = &style.transform_origin;
    reference.origin() + Point::new(origin.x.resolve(reference.width), origin.y.resolve(reference.height))
}

/// Moves the flat functions that tracks build on or replace out of `functions`.
fn take_placement(
    style: &ComputedStyle,
    functions: &mut Vec<TransformFunction>,
    takes_list: bool,
    reference: Rect,
) -> Placement {
    let mut rest = Placement::default();
    let individual = [style.translate.is_some(), style.rotate.is_some(), style.scale.is_some()];
    let mut individual = individual.into_iter().filter(|set| *set);
    functions.retain(|function| {
        match (individual.next().is_some(), flat_step(*function, reference)) {
            _ if !function.is_flat() => return true,
            (true, TransformStep::Translate(x, y)) => rest.translate = Point::new(x, y),
            (true, TransformStep::Rotate(degrees)) => rest.rotate = degrees,
            (true, TransformStep::Scale(x, y)) => rest.scale = Point::new(x, y),
            (_, step) if takes_list => rest.transform.push(step),
            _ => return true,
        }
        false
    });
    rest
}
