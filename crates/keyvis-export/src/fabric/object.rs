//! Fabric objects, placed in the scene's coordinates until they are written.

use keyvis_scene::{ElementIndex, Outline, Point, Rect, Segment, Transform, TransformStep};
use kurbo::Shape as _;
use serde_json::{Map, Value, json};

use crate::vector::{Picture, is_ellipse, rounded, union, whole_units};

pub struct Object {
    pub kind: &'static str,
    properties: Map<String, Value>,
    /// Becomes `left` and `top`. Fabric takes it for the centre unless `originX` and `originY` say otherwise.
    pub anchor: Point,
    /// What a person would select, in the parent's coordinates.
    pub frame: Rect,
    /// All that it draws on.
    pub ink: Rect,
    /// The element that a group or a text stands for.
    pub element: Option<ElementIndex>,
    pub children: Vec<Object>,
    /// What a group's children are placed from, in their coordinates.
    middle: Point,
}

impl Object {
    pub fn new(kind: &'static str, frame: Rect) -> Self {
        let (properties, children, middle) = (Map::new(), Vec::new(), frame.center());
        let object = Self { kind, properties, anchor: middle, frame, ink: frame, element: None, children, middle };
        // Fabric's default stroke is 1 wide even when there is none, and it caches, and so resamples, every object.
        let object = object.number("width", frame.width).number("height", frame.height);
        object.set("strokeWidth", 0).set("objectCaching", false)
    }

    pub fn group(children: Vec<Self>) -> Self {
        let frame = union(children.iter().map(|child| child.frame));
        Self { ink: ink_of(&children), children, ..Self::new("Group", frame) }
    }

    /// A group that Fabric draws on a canvas of its own, as large as `area`, and then cuts to the alpha of `clip`.
    pub fn layer(children: Vec<Self>, area: Rect, clip: Self) -> Self {
        let area = whole_units(area);
        Self { children, ..Self::new("Group", area) }
            .set("clipPath", clip.into_json(area.center()))
            .set("layoutManager", json!({"type": "layoutManager", "strategy": "clip-path"}))
    }

    pub fn outline(outline: &Outline) -> Self {
        match outline {
            Outline::Rect(shape) if shape.radii.iter().all(|radius| *radius == shape.radii[0]) => {
                let radius = shape.radii[0];
                let (kind, radii): (_, &[_]) = match is_ellipse(shape) {
                    true if radius.x == radius.y => ("Circle", &[("radius", radius.x)]),
                    true => ("Ellipse", &[("rx", radius.x), ("ry", radius.y)]),
                    false => ("Rect", &[("rx", radius.x), ("ry", radius.y)]),
                };
                radii.iter().fold(Self::new(kind, shape.rect), |object, &(name, value)| object.number(name, value))
            }
            _ => Self::path(outline),
        }
    }

    /// Fabric places a path by the exact box of its curves, which it gets wrong for quadratic ones.
    fn path(outline: &Outline) -> Self {
        let point = |point: Point| kurbo::Point::new(rounded(point.x, 3), rounded(point.y, 3));
        let mut path = kurbo::BezPath::new();
        for segment in outline.to_path().0 {
            match (segment, path.current_position()) {
                (Segment::Move(a), _) => path.move_to(point(a)),
                (_, None) => {}
                (Segment::Line(a), _) => path.line_to(point(a)),
                (Segment::Quad(a, b), Some(start)) => {
                    let cubic = kurbo::QuadBez::new(start, point(a), point(b)).raise();
                    path.curve_to(cubic.p1, cubic.p2, cubic.p3);
                }
                (Segment::Cubic(a, b, c), _) => path.curve_to(point(a), point(b), point(c)),
                (Segment::Close, _) => path.close_path(),
            }
        }
        let commands = path.iter().map(|element| match element {
            kurbo::PathEl::MoveTo(a) => json!(["M", a.x, a.y]),
            kurbo::PathEl::LineTo(a) | kurbo::PathEl::QuadTo(_, a) => json!(["L", a.x, a.y]),
            kurbo::PathEl::CurveTo(a, b, c) => json!(["C", a.x, a.y, b.x, b.y, c.x, c.y]),
            kurbo::PathEl::ClosePath => json!(["Z"]),
        });
        let exact = path.bounding_box();
        let frame = Rect::from_edges(exact.x0 as f32, exact.y0 as f32, exact.x1 as f32, exact.y1 as f32);
        let object = Self::new("Path", frame).set("path", Vec::from_iter(commands));
        object.set_some("fillRule", outline.is_even_odd().then_some("evenodd"))
    }

    pub fn image(picture: Picture) -> Self {
        let Picture { url, area, width, height } = picture;
        let object = Self::new("Image", area).set("width", width).set("height", height);
        object.factor("scaleX", area.width / width as f32).factor("scaleY", area.height / height as f32).set("src", url)
    }

    /// Moves a group by an affine transform.
    pub fn transformed(mut self, transform: Transform) -> Self {
        self.anchor = transform.apply(self.anchor);
        (self.frame, self.ink) = (transform.apply_rect(&self.frame), transform.apply_rect(&self.ink));
        let [_, TransformStep::Rotate(angle), TransformStep::Skew(skew, _), TransformStep::Scale(x, y)] =
            TransformStep::decompose(transform)
        else {
            return self;
        };
        // Fabric skews before it scales.
        let skew = libm::atanf(libm::tanf(skew.to_radians()) * y / x).to_degrees();
        self.set_some("angle", (angle != 0.0).then(|| rounded(angle, 4)))
            .set_some("skewX", (skew.abs() > 1e-3).then(|| rounded(skew, 4)))
            .factor("scaleX", x.abs())
            .factor("scaleY", y.abs())
            .set_some("flipX", (x < 0.0).then_some(true))
            .set_some("flipY", (y < 0.0).then_some(true))
    }

    pub fn set(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.insert(name, value);
        self
    }

    pub fn insert(&mut self, name: &str, value: impl Into<Value>) {
        self.properties.insert(name.to_owned(), value.into());
    }

    pub fn set_some(self, name: &str, value: Option<impl Into<Value>>) -> Self {
        value.into_iter().fold(self, |object, value| object.set(name, value))
    }

    pub fn number(self, name: &str, value: f32) -> Self {
        self.set(name, rounded(value, 3))
    }

    /// A number that is 1 unless stated.
    pub fn factor(self, name: &str, value: f32) -> Self {
        self.set_some(name, Some(rounded(value, 6)).filter(|value| *value != 1.0))
    }

    pub fn is_text(&self) -> bool {
        self.properties.contains_key("fontSize")
    }

    /// Within a parent whose centre is `origin`.
    pub fn into_json(self, origin: Point) -> Value {
        let at = self.anchor - origin;
        let mut json = Map::from_iter([
            ("type".to_owned(), self.kind.into()),
            ("left".to_owned(), rounded(at.x, 3).into()),
            ("top".to_owned(), rounded(at.y, 3).into()),
        ]);
        json.extend(self.properties);
        if self.kind == "Group" {
            json.insert(
                "objects".into(),
                self.children.into_iter().map(|child| child.into_json(self.middle)).collect(),
            );
        }
        json.into()
    }
}

pub fn ink_of(objects: &[Object]) -> Rect {
    union(objects.iter().map(|object| object.ink))
}
