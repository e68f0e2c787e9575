//! CSS in an SVG cannot lay text out or count. What such tracks change is drawn for every frame, and shown in turn.

use std::sync::Arc;

use keyvis_scene::{
    Element, FillMode, Group, Keyframe, Moment, Motion, Node, Paint, PlayDirection, Property, Scene, Timeline, Timing,
    Track, TrackOrigin, Value,
};

const FRAME_MILLISECONDS: f32 = 1000.0 / 30.0;
/// A longer scene is drawn less often.
const MAX_FRAMES: f32 = 300.0;

/// A scene that plays like `timeline` for its duration, with only tracks that move, fade, filter and clip.
pub fn flipbook(timeline: &dyn Timeline) -> Arc<Scene> {
    let settled = timeline.scene_at(Moment::Settled);
    if !settled.restyles() {
        return settled;
    }
    let step = FRAME_MILLISECONDS.max(settled.duration / MAX_FRAMES);
    let times = (0..(settled.duration / step).round() as u32).map(|frame| frame as f32 * step);
    // Each page turns just early, so that rounding cannot make it late for its own frame.
    let mut frames = Vec::from_iter(times.map(|time| ((time - 0.5).max(0.0), timeline.scene_at(Moment::At(time)))));
    frames.push((settled.duration, settled.clone()));
    frames.dedup_by(|later, earlier| Arc::ptr_eq(&later.1, &earlier.1));
    if frames.iter().any(|(_, scene)| scene.elements.len() != settled.elements.len()) {
        return settled;
    }

    let mut book = Scene::clone(&settled);
    let roots = Vec::from_iter(frames.iter().map(|(time, scene)| (*time, [adopt(&mut book, scene)])));
    let versions = Vec::from_iter(roots.iter().map(|(time, root)| (*time, root.as_slice())));
    book.root = Group::of(merge(&mut book.elements, &versions));
    for motion in book.elements.iter_mut().flat_map(|element| &mut element.motion) {
        motion.tracks.retain(|track| track.property.composites());
    }
    Arc::new(book)
}

/// The root of `scene`, pointing into the fonts and images of `book`.
fn adopt(book: &mut Scene, scene: &Scene) -> Node {
    fn places<T: Clone + PartialEq>(all: &mut Vec<T>, items: &[T]) -> Vec<usize> {
        let place = |item: &T| {
            all.iter().position(|known| known == item).unwrap_or_else(|| {
                all.push(item.clone());
                all.len() - 1
            })
        };
        items.iter().map(place).collect()
    }
    let (fonts, images) = (places(&mut book.fonts, &scene.fonts), places(&mut book.images, &scene.images));
    let mut root = scene.root.clone().into();
    renumber(&mut root, &fonts, &images);
    root
}

fn renumber(node: &mut Node, fonts: &[usize], images: &[usize]) {
    let (fill, stroke) = match node {
        Node::Shadow(_) => return,
        Node::Image(image) => {
            image.asset = images[image.asset];
            return;
        }
        Node::Group(group) => {
            let masks = group.mask.iter_mut().flat_map(|layer| &mut layer.content);
            return group.children.iter_mut().chain(masks).for_each(|node| renumber(node, fonts, images));
        }
        Node::Text(text) => {
            text.runs.iter_mut().for_each(|run| run.font = fonts[run.font]);
            (&mut text.fill, &mut text.stroke)
        }
        Node::Shape(shape) => (&mut shape.fill, &mut shape.stroke),
    };
    for paint in fill.iter_mut().chain(stroke.iter_mut().map(|stroke| &mut stroke.paint)) {
        if let Paint::Pattern(pattern) = paint {
            pattern.content.iter_mut().for_each(|node| renumber(node, fonts, images));
        }
    }
}

/// Some nodes as they are from a time on.
type Version<'a> = (f32, &'a [Node]);

/// Shares all that the versions have in common, so that only the smallest parts that change become pages.
fn merge(elements: &mut Vec<Element>, versions: &[Version]) -> Vec<Node> {
    let stretches = Vec::from_iter(versions.chunk_by(|a, b| alike(a.1, b.1)));
    if stretches.len() > 1 {
        let pages = stretches.iter().enumerate().map(|(index, stretch)| {
            let nodes = merge(elements, stretch);
            page(elements, nodes, stretch[0].0, stretches.get(index + 1).map(|next| next[0].0))
        });
        return pages.collect();
    }
    let each = |part: &dyn Fn(&[Node]) -> &[Node]| Vec::from_iter(versions.iter().map(|(time, it)| (*time, part(it))));
    match versions[0].1 {
        [Node::Group(group)] => {
            let children =
                merge(elements, &each(&|nodes| if let [Node::Group(it)] = nodes { &it.children } else { &[] }));
            vec![Group { children, ..without_children(group) }.into()]
        }
        [leaf] => vec![leaf.clone()],
        nodes => (0..nodes.len()).flat_map(|at| merge(elements, &each(&|nodes| &nodes[at..=at]))).collect(),
    }
}

/// Whether the two can be merged part by part.
fn alike(a: &[Node], b: &[Node]) -> bool {
    match (a, b) {
        ([Node::Group(a)], [Node::Group(b)]) => without_children(a) == without_children(b),
        ([a], [b]) => a == b,
        _ => a.len() == b.len(),
    }
}

fn without_children(group: &Group) -> Group {
    let Group { element, transform, opacity, blend, isolate, .. } = *group;
    let (filters, backdrop, clip, mask) =
        (group.filters.clone(), group.backdrop.clone(), group.clip.clone(), group.mask.clone());
    Group { element, transform, opacity, blend, isolate, filters, backdrop, clip, mask, children: Vec::new() }
}

/// `nodes`, shown only from `start` until `end`. The last page has no end, and is the one that shows without motion.
fn page(elements: &mut Vec<Element>, nodes: Vec<Node>, start: f32, end: Option<f32>) -> Node {
    let (resting, delay, duration) = end.map_or((1.0, 0.0, start), |end| (0.0, start, end - start));
    let held = |offset| Keyframe { offset, value: Some(Value::Number(1.0 - resting)), easing: Default::default() };
    let track = Track {
        property: Property::Opacity,
        origin: TrackOrigin::Edit,
        timing: Timing {
            delay,
            duration,
            iterations: Some(1.0),
            direction: PlayDirection::Normal,
            fill: FillMode::None,
        },
        keyframes: vec![held(0.0), held(1.0)],
    };
    let motion = Some(Box::new(Motion { tracks: vec![track], ..Motion::default() }));
    elements.push(Element { motion, ..Element::default() });
    Group { element: Some(elements.len() - 1), opacity: resting, ..Group::of(nodes) }.into()
}
