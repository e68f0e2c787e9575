//! Form controls and broken images as Chromium's themes draw them.

use keyvis_layout::BoxFragment;
use keyvis_scene::{Node, Path, Point, Rect, Rgba, RoundedRect, Segment, Shape, Stroke};
use keyvis_style::{Appearance, Direction, Element, NodeId, StyledNode};

use super::{Painter, snap};

const ACCENT: Rgba = Rgba::new(0, 117, 255, 255);
const DISABLED: Rgba = Rgba::new(209, 209, 209, 255);
const EDGE: Rgba = Rgba::new(118, 118, 118, 255);
const TRACK: Rgba = Rgba::new(239, 239, 239, 255);
const DARK_TRACK: Rgba = Rgba::new(59, 59, 59, 255);
const DARK_EDGE: Rgba = Rgba::new(133, 133, 133, 255);
const DARK_ACCENT: Rgba = Rgba::new(153, 200, 255, 255);
/// From the best range of values to the worst.
const METER: [Rgba; 3] = [Rgba::new(16, 124, 16, 255), Rgba::new(255, 185, 0, 255), Rgba::new(216, 59, 1, 255)];
const DARK_METER: [Rgba; 3] =
    [Rgba::new(116, 179, 116, 255), Rgba::new(242, 200, 18, 255), Rgba::new(233, 143, 109, 255)];

#[derive(Clone, Copy, PartialEq)]
enum Control {
    Checkbox,
    Radio,
    Slider,
    Progress,
    Meter,
    Menu,
    Swatch,
    Date,
    Time,
}

impl Control {
    fn of(node: &StyledNode) -> Option<Self> {
        let is = |kind: &str| node.attribute("type").is_some_and(|typed| typed.trim().eq_ignore_ascii_case(kind));
        match node.tag() {
            // The page styles its parts, which are boxes of their own.
            tag if !node.children.is_empty() && (tag == "progress" || (tag == "input" && is("range"))) => None,
            "progress" => Some(Self::Progress),
            "meter" => Some(Self::Meter),
            "input" if is("color") => Some(Self::Swatch),
            "input" if is("date") => Some(Self::Date),
            "input" if is("time") => Some(Self::Time),
            _ if node.style.appearance == Appearance::None => None,
            "input" if is("checkbox") => Some(Self::Checkbox),
            "input" if is("radio") => Some(Self::Radio),
            "input" if is("range") => Some(Self::Slider),
            "select" if node.attribute("multiple").is_none() => Some(Self::Menu),
            _ => None,
        }
    }
}

impl Painter<'_> {
    /// What the theme draws in place of the node's background and border. Styling either takes a field or button over.
    pub(super) fn themed_box(&self, node: NodeId, rect: Rect) -> Option<Vec<Node>> {
        const TAKES_OVER: [&str; 7] = [
            "background-color",
            "background-image",
            "border-top-style",
            "border-top-width",
            "border-top-color",
            "border-bottom-style",
            "border-top-left-radius",
        ];
        let node = &self.page.tree[node];
        let (style, control) = (&node.style, Control::of(node));
        if control
            .is_some_and(|control| !matches!(control, Control::Menu | Control::Swatch | Control::Date | Control::Time))
        {
            return Some(Vec::new());
        }
        let is_themed = matches!(node.tag(), "button" | "input" | "select" | "textarea")
            && style.appearance == Appearance::Auto
            && style.border_top_width > 0.0
            && !TAKES_OVER.iter().any(|property| style.declares(property));
        let fill = if control == Some(Control::Menu) && !style.dark_scheme {
            Rgba::WHITE
        } else {
            style.background_color.rgba
        };
        is_themed.then(|| vec![Node::Shape(framed(rounded(rect, 2.0), fill, EDGE))])
    }

    pub(super) fn control(&self, node: NodeId, fragment: &BoxFragment) -> Vec<Node> {
        let node = &self.page.tree[node];
        let Some(control) = Control::of(node) else { return Vec::new() };
        let rect = snap(fragment.border_box);
        let (default_accent, meter, field, edge) = match node.style.dark_scheme {
            true => (DARK_ACCENT, DARK_METER, DARK_TRACK, DARK_EDGE),
            false => (ACCENT, METER, Rgba::WHITE, EDGE),
        };
        let is_disabled = node.attribute("disabled").is_some();
        let accent = if is_disabled { DISABLED } else { node.style.accent_color.unwrap_or(default_accent) };
        let share = node.element().map_or(0.0, Element::fullness);
        let checked = node.attribute("checked").is_some();
        let square = centred(rect.center(), rect.width.min(rect.height));
        let shapes = match control {
            Control::Checkbox if checked => ticked_box(square, accent),
            Control::Checkbox => vec![framed(rounded(square, 2.0), field, edge)],
            Control::Radio if checked => {
                let dot = RoundedRect::ellipse(square.inflate(-0.2 * square.width));
                vec![framed(RoundedRect::ellipse(square), behind(accent), accent), Shape::filled(dot, accent)]
            }
            Control::Radio => vec![framed(RoundedRect::ellipse(square), field, edge)],
            Control::Slider => slider(rect, share, accent),
            Control::Swatch => {
                let color = node.attribute("value").and_then(|value| value.trim().parse().ok()).unwrap_or(Rgba::BLACK);
                vec![framed(snap(fragment.content_box().inflate(-3.0)).into(), color, EDGE)]
            }
            Control::Progress => bar(rect, rect.height / 2.0, share, accent, needs_dark_track(accent)),
            Control::Meter => {
                let color = meter[node.element().map_or(0, Element::ranges_from_optimum)];
                bar(rect, rect.height / 2.0, share, color, node.style.dark_scheme)
            }
            Control::Date | Control::Time => {
                let (room, em) = (fragment.content_box(), node.style.font_size);
                let icon = centred(Point::new(room.right() - 3.0 - em / 2.0, room.center().y), 0.8 * em);
                let ink = if node.style.dark_scheme { Rgba::WHITE } else { Rgba::BLACK };
                if control == Control::Date { calendar(icon, ink) } else { clock(icon, ink) }
            }
            Control::Menu => {
                let inner = fragment.padding_box();
                let x = if node.style.direction == Direction::Ltr { inner.right() - 8.0 } else { inner.x + 8.0 };
                let chevron =
                    polyline(centred(Point::new(x, inner.center().y), 8.0), [(0.0, 0.25), (0.5, 0.75), (1.0, 0.25)]);
                vec![Shape::stroked(chevron, Stroke::new(node.style.color.into(), 2.0))]
            }
        };
        shapes.into_iter().map(Node::Shape).collect()
    }
}

/// A small icon of a landscape, in a thin frame if there is room for one.
pub(super) fn broken_image(room: Rect) -> Vec<Node> {
    const SIDE: f32 = 16.0;
    const FRAME: Rgba = Rgba::new(192, 192, 192, 255);
    const SKY: Rgba = Rgba::new(200, 215, 240, 255);
    const HILL: Rgba = Rgba::new(88, 174, 57, 255);
    let (mut shapes, mut corner) = (Vec::new(), room.origin());
    if room.width.min(room.height) < SIDE {
        return Vec::new();
    }
    if room.width.min(room.height) > SIDE + 2.0 {
        shapes.push(Shape::stroked(room.inflate(-0.5), Stroke::new(FRAME.into(), 1.0)));
        corner = corner + Point::new(2.0, 2.0);
    }
    let icon = Rect::new(corner.x + 1.0, corner.y, SIDE - 2.0, SIDE);
    let hill = polyline(icon.inflate(-1.0), [(0.0, 1.0), (0.4, 0.55), (1.0, 1.0)]);
    shapes.extend([framed(icon.into(), SKY, FRAME), Shape::filled(hill, HILL)]);
    shapes.into_iter().map(Node::Shape).collect()
}

fn centred(center: Point, size: f32) -> Rect {
    Rect::new(center.x - size / 2.0, center.y - size / 2.0, size, size)
}

fn rounded(rect: Rect, radius: f32) -> RoundedRect {
    RoundedRect::new(rect, [Point::new(radius, radius); 4])
}

fn framed(shape: RoundedRect, fill: Rgba, edge: Rgba) -> Shape {
    Shape { fill: Some(fill.into()), ..Shape::stroked(shape.spread(-0.5), Stroke::new(edge.into(), 1.0)) }
}

/// Through points given as shares of `area`.
fn polyline(area: Rect, points: [(f32, f32); 3]) -> Path {
    let [a, b, c] = points.map(|(x, y)| Point::new(area.x + x * area.width, area.y + y * area.height));
    Path(vec![Segment::Move(a), Segment::Line(b), Segment::Line(c)])
}

/// The theme turns dark around an accent that would not show on its light parts.
fn needs_dark_track(accent: Rgba) -> bool {
    accent != DISABLED && accent.contrast(TRACK) < accent.contrast(DARK_TRACK).min(3.0)
}

/// The colour of a tick, and of the ring around a radio's dot.
fn behind(accent: Rgba) -> Rgba {
    if needs_dark_track(accent) { DARK_TRACK } else { Rgba::WHITE }
}

fn ticked_box(square: Rect, accent: Rgba) -> Vec<Shape> {
    let tick = polyline(square, [(0.2, 0.5), (0.4, 0.7), (0.8, 0.2)]);
    vec![
        Shape::filled(rounded(square, 2.0), accent),
        Shape::stroked(tick, Stroke::new(behind(accent).into(), 0.16 * square.height)),
    ]
}

fn calendar(icon: Rect, ink: Rgba) -> Vec<Shape> {
    let line = icon.width / 10.0;
    let sheet = Shape::stroked(rounded(icon.inflate(-line / 2.0), line), Stroke::new(ink.into(), line));
    vec![sheet, Shape::filled(rounded(Rect { height: 3.0 * line, ..icon }, line), ink)]
}

fn clock(icon: Rect, ink: Rgba) -> Vec<Shape> {
    let stroke = Stroke::new(ink.into(), icon.width / 10.0);
    let hands = polyline(icon, [(0.5, 0.2), (0.5, 0.55), (0.75, 0.7)]);
    vec![Shape::stroked(RoundedRect::ellipse(icon), stroke.clone()), Shape::stroked(hands, stroke)]
}

fn bar(rect: Rect, height: f32, share: f32, color: Rgba, is_dark: bool) -> Vec<Shape> {
    let track = snap(Rect { y: rect.center().y - height / 2.0, height, ..rect });
    let width = track.width * share;
    let [start, end] = [height, height - 2.0 * (track.width - width)].map(|across| across.max(0.0) / 2.0);
    let reached = RoundedRect::new(Rect { width, ..track }, [start, end, end, start].map(|it| Point::new(it, it)));
    let (fill, edge) = if is_dark { (DARK_TRACK, DARK_EDGE) } else { (TRACK, EDGE.with_alpha(128)) };
    let frame = Shape::stroked(rounded(track, height).spread(-0.5), Stroke::new(edge.into(), 1.0));
    vec![Shape::filled(rounded(track, height), fill), Shape::filled(reached, color), frame]
}

fn slider(rect: Rect, share: f32, accent: Rgba) -> Vec<Shape> {
    const THUMB: f32 = 16.0;
    let x = THUMB / 2.0 + (rect.width - THUMB) * share;
    let mut shapes = bar(
        Rect { x: rect.x + 1.0, width: rect.width - 2.0, ..rect },
        8.0,
        x / rect.width.max(THUMB),
        accent,
        needs_dark_track(accent),
    );
    shapes.push(Shape::filled(
        RoundedRect::ellipse(centred(Point::new(rect.x + x, rect.center().y), THUMB - 1.0)),
        accent,
    ));
    shapes
}
