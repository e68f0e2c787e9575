//! Which element a difference between two pictures is most likely in.

use keyvis_scene::{ElementIndex, Group, Moment, Node, Point, Rect, Scene, Transform};

/// The element that draws the node whose box best matches `spots`: it holds many of them, and little else.
pub fn likeliest(scene: &Scene, moment: Moment, spots: &[Point]) -> Option<ElementIndex> {
    let mut boxes = Vec::new();
    drawn_boxes(scene, moment, &scene.root, Transform::IDENTITY, None, &mut boxes);
    let scored = boxes.into_iter().map(|(element, area)| {
        let area = area.intersect(&scene.size.rect()).inflate(2.0);
        let held = spots.iter().filter(|&&spot| area.contains(spot)).count() as f32;
        (element, held * held / (area.width * area.height).sqrt())
    });
    // Of equals the last wins, which is the one in front.
    scored.filter(|(_, score)| *score > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(element, _)| element)
}

fn drawn_boxes(
    scene: &Scene,
    moment: Moment,
    group: &Group,
    outer: Transform,
    element: Option<ElementIndex>,
    boxes: &mut Vec<(ElementIndex, Rect)>,
) {
    let pose = scene.pose(group, moment);
    let (to_canvas, element) = (outer * pose.transform, group.element.or(element));
    let on_canvas = |area: Rect| {
        let spread = pose.filters.iter().fold(area, |area, filter| filter.grow(area));
        element.map(|element| (element, to_canvas.apply_rect(&spread)))
    };
    boxes.extend(group.backdrop.as_ref().and_then(|backdrop| on_canvas(backdrop.area.rect)));
    for node in &group.children {
        match node {
            Node::Group(inner) => drawn_boxes(scene, moment, inner, to_canvas, element, boxes),
            _ => boxes.extend(on_canvas(scene.bounds(node, moment))),
        }
    }
}
