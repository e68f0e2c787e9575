//! Fills and strokes. Fabric measures gradients and patterns from an object's top left corner.

use keyvis_scene::{
    Diagnostic, Gradient, GradientShape, Group, Moment, Node, Paint, Pattern, Point, Rect, Shape, Stroke, Transform,
};
use serde_json::{Value, json};

use super::Writer;
use super::object::Object;
use crate::vector::gradient::{straight_stops, unrolled};
use crate::vector::{Picture, Place, keyword, rounded, tone_of};

impl Writer<'_> {
    pub(super) fn painted(
        &mut self,
        object: Object,
        fill: Option<&Paint>,
        stroke: Option<&Stroke>,
        place: Place,
    ) -> Result<Object, Diagnostic> {
        let object = match fill {
            Some(paint) => self.paint(object, "fill", paint, place)?,
            None => object.set("fill", Value::Null),
        };
        let Some(stroke) = stroke else { return Ok(object) };
        let dashes = Vec::from_iter(stroke.dashes.iter().map(|&length| rounded(length, 3)));
        Ok(self
            .paint(object, "stroke", &stroke.paint, place)?
            .number("strokeWidth", stroke.width)
            .set("strokeLineCap", keyword(stroke.cap))
            .set("strokeLineJoin", keyword(stroke.join))
            .number("strokeMiterLimit", stroke.miter_limit)
            .set_some("strokeDashArray", (!dashes.is_empty()).then_some(dashes))
            .number("strokeDashOffset", stroke.dash_offset)
            .set("paintFirst", if stroke.under_fill { "stroke" } else { "fill" }))
    }

    fn paint(&mut self, object: Object, property: &str, paint: &Paint, place: Place) -> Result<Object, Diagnostic> {
        let (corner, ink) = (object.frame.origin(), object.ink);
        let value = match paint {
            Paint::Solid(color) => {
                let object = object.set(property, color.rgba.to_string());
                return Ok(object.set_some(&format!("{property}Tone"), tone_of(*color)));
            }
            Paint::Gradient(gradient) => match unrolled(gradient, ink).and_then(|it| gradient_json(&it, corner)) {
                Some(native) => native,
                None => {
                    let is_conic = matches!(gradient.shape, GradientShape::Conic { .. });
                    let reason = if is_conic { "conic gradients" } else { "repeating gradients" };
                    let area = ink.inflate(1.0);
                    let picture =
                        self.flatten(&[Node::Shape(Shape::filled(area, paint.clone()))], area, place, reason)?;
                    picture.map_or(Value::Null, |it| pattern_json(it, Transform::IDENTITY, corner, "no-repeat"))
                }
            },
            Paint::Pattern(pattern) => {
                self.output.report(self.scene, place, ink, "Fabric.js", "vector patterns");
                self.tiles(pattern, corner, place)?
            }
        };
        Ok(object.set(property, value))
    }

    /// The tile is stretched to whole pixels, so that its copies meet.
    fn tiles(&self, pattern: &Pattern, corner: Point, place: Place) -> Result<Value, Diagnostic> {
        let tile = pattern.tile;
        let zoom = Place { to_canvas: place.to_canvas * pattern.transform, ..place }.zoom();
        let [width, height] = [tile.width, tile.height].map(|side| (side * zoom).round().max(1.0));
        let onto_pixels =
            Transform::scale(width / tile.width, height / tile.height) * Transform::translate(-tile.x, -tile.y);
        let Some(back) = onto_pixels.invert().filter(|_| !tile.is_empty()) else { return Ok(Value::Null) };
        let nodes = [Group { transform: onto_pixels, ..Group::of(pattern.content.clone()) }.into()];
        let picture = Picture::draw(self.scene, &nodes, Rect::new(0.0, 0.0, width, height), 1.0, Moment::Settled)?;
        Ok(pattern_json(picture, pattern.transform * back, corner, "repeat"))
    }
}

fn from_corner(transform: Transform, corner: Point) -> Value {
    let matrix = (Transform::translate(-corner.x, -corner.y) * transform).as_affine();
    json!(matrix.map(|matrix| matrix.map(|cell| rounded(cell, 6))))
}

fn pattern_json(picture: Picture, transform: Transform, corner: Point, repeat: &str) -> Value {
    let Picture { url, area, width, height } = picture;
    let pixel = Transform::scale(area.width / width as f32, area.height / height as f32);
    let placed = from_corner(transform * Transform::translate(area.x, area.y) * pixel, corner);
    json!({"type": "pattern", "repeat": repeat, "patternTransform": placed, "source": url})
}

fn gradient_json(gradient: &Gradient, corner: Point) -> Option<Value> {
    // Fabric draws strokes and text badly with a transformed gradient, so a transform is the last resort.
    let moved = !gradient.transform.is_identity();
    let (kind, start, end, radii) = match gradient.shape {
        GradientShape::Linear { start, end } if moved => {
            let (start, end) = transformed_line(start, end, gradient.transform)?;
            return gradient_json(
                &Gradient {
                    shape: GradientShape::Linear { start, end },
                    transform: Transform::IDENTITY,
                    ..gradient.clone()
                },
                corner,
            );
        }
        GradientShape::Linear { start, end } => ("linear", start, end, None),
        GradientShape::Radial { start, start_radius, end, end_radius } => {
            ("radial", start, end, Some([start_radius, end_radius].map(|radius| rounded(radius.max(0.0), 5))))
        }
        GradientShape::Conic { .. } => return None,
    };
    let origin = if moved { Point::default() } else { corner };
    let [[x1, y1], [x2, y2]] = [start - origin, end - origin].map(|point| [rounded(point.x, 5), rounded(point.y, 5)]);
    let stops = straight_stops(&gradient.stops).into_iter().map(|stop| {
        let mut json = json!({"offset": rounded(stop.offset.clamp(0.0, 1.0), 6), "color": stop.color.rgba});
        tone_of(stop.color).into_iter().for_each(|tone| json["tone"] = tone.into());
        json
    });
    let coords = json!({"x1": x1, "y1": y1, "x2": x2, "y2": y2});
    let mut json = json!({"type": kind, "coords": coords, "colorStops": Vec::from_iter(stops)});
    if let Some([r1, r2]) = radii {
        (json["coords"]["r1"], json["coords"]["r2"]) = (r1.into(), r2.into());
    }
    if moved {
        json["gradientTransform"] = from_corner(gradient.transform, corner);
    }
    Some(json)
}

/// The ends of an untransformed linear gradient that looks like a transformed one.
fn transformed_line(start: Point, end: Point, transform: Transform) -> Option<(Point, Point)> {
    let [[a, c, _], [b, d, _], _] = transform.invert()?.0;
    let along = end - start;
    let slope = Point::new(a * along.x + b * along.y, c * along.x + d * along.y);
    let length = (along.x * along.x + along.y * along.y) / (slope.x * slope.x + slope.y * slope.y);
    let start = transform.apply(start);
    Some((start, start + Point::new(slope.x * length, slope.y * length)))
}
