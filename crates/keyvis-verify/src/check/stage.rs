//! A scene at one moment, as a flat list of what it draws.

use keyvis_scene::{ElementIndex, Group, Moment, Node, Paint, Rect, Rgba, Scene, Text, Transform};

/// `scene` as it stands at `moment`, with no motion left in it.
pub fn freeze(scene: &Scene, moment: Moment) -> Scene {
    let mut still = scene.clone();
    hold(&mut still.root, scene, moment);
    still.elements.iter_mut().for_each(|element| element.motion = None);
    still
}

fn hold(group: &mut Group, scene: &Scene, moment: Moment) {
    for child in &mut group.children {
        if let Node::Group(child) = child {
            hold(child, scene, moment);
        }
    }
    let pose = scene.pose(group, moment);
    (group.transform, group.opacity, group.filters) = (pose.transform, pose.opacity, pose.filters);
    if let Some(reveal) = pose.reveal {
        group.children = vec![Group::clipped(reveal, std::mem::take(&mut group.children)).into()];
    }
}

/// A node that is not a group, and all that it inherits.
pub struct Leaf<'a> {
    pub node: &'a Node,
    /// The groups around it, from the root inwards.
    pub path: Vec<&'a Group>,
    pub element: Option<ElementIndex>,
    /// To the canvas.
    pub transform: Transform,
    pub opacity: f32,
    /// On the canvas, before any clip; a little large for text.
    pub bounds: Rect,
    /// The part of `bounds` that the canvas and the bounding boxes of the clips leave.
    pub shown: Rect,
}

/// The leaves of a frozen scene, back to front, except those too faint to see and the reflections of text.
pub fn leaves(still: &Scene) -> Vec<Leaf<'_>> {
    let mut leaves = Vec::new();
    collect(&mut vec![&still.root], Transform::IDENTITY, still.size.rect(), &mut leaves);
    let upright: Vec<_> = leaves.iter().filter(|leaf| !leaf.is_mirrored()).filter_map(Leaf::text).collect();
    leaves.retain(|leaf| !(leaf.is_mirrored() && leaf.text().is_some_and(|text| upright.contains(&text))));
    leaves
}

fn collect<'a>(path: &mut Vec<&'a Group>, outer: Transform, window: Rect, leaves: &mut Vec<Leaf<'a>>) {
    const FAINTEST: f32 = 0.02;
    let group = path[path.len() - 1];
    let (transform, opacity) = (outer * group.transform, opacity(path));
    if opacity < FAINTEST {
        return;
    }
    let window = group.clip.as_ref().map_or(window, |clip| window.intersect(&transform.apply_rect(&clip.bounds())));
    for node in &group.children {
        let own = match node {
            Node::Group(child) => {
                path.push(child);
                collect(path, transform, window, leaves);
                path.pop();
                continue;
            }
            Node::Text(text) => text.runs.iter().fold(Rect::default(), |all, run| all.union(&run.bounds())),
            Node::Shape(shape) => shape.bounds(),
            Node::Shadow(shadow) => shadow.caster().rect,
            Node::Image(image) => image.rect,
        };
        let (element, bounds) = (path.iter().rev().find_map(|group| group.element), transform.apply_rect(&own));
        let shown = bounds.intersect(&window);
        leaves.push(Leaf { node, path: path.clone(), element, transform, opacity, bounds, shown });
    }
}

pub fn opacity(groups: &[&Group]) -> f32 {
    groups.iter().map(|group| group.opacity).product()
}

impl<'a> Leaf<'a> {
    fn is_mirrored(&self) -> bool {
        let [[a, c, _], [b, d, _], _] = self.transform.0;
        a * d < b * c
    }

    /// The text, if this draws letters and not only their shadow.
    pub fn text(&self) -> Option<&'a Text> {
        match self.node {
            Node::Text(text) if text.fill.is_some() || text.stroke.is_some() => Some(text),
            _ => None,
        }
    }

    /// The colours of each fill, stroke and tile in it, in order along a gradient, with the leaf's opacity.
    pub fn colours(&self) -> Vec<Vec<Rgba>> {
        let mut paints = Vec::new();
        self.node.visit(&mut |node| paints.extend(node.paints()));
        let colours = |paint: &Paint| match paint {
            Paint::Solid(color) => vec![color.rgba.fade(self.opacity)],
            Paint::Gradient(gradient) => gradient.stops.iter().map(|stop| stop.color.rgba.fade(self.opacity)).collect(),
            Paint::Pattern(_) => Vec::new(),
        };
        paints.into_iter().map(colours).collect()
    }
}

/// The characters of `text`, with a space wherever a run starts a new line.
pub fn words(text: &Text) -> String {
    let mut words = String::new();
    for (index, run) in text.runs.iter().enumerate() {
        if index > 0 && text.runs[index - 1].origin.y != run.origin.y {
            words.push(' ');
        }
        words.push_str(&run.text);
    }
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}
