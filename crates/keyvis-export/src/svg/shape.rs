//! Shapes, shadows and images, and the paints that fill them.

use keyvis_scene::{
    BLUR_REACH, BoxShadow, Color, Diagnostic, Extend, Filter, Gradient, GradientShape, Image, LineCap, LineJoin,
    Outline, Paint, Rect, Shape, Stroke, Transform,
};

use super::Writer;
use super::markup::{Tag, numbers};
use crate::vector::gradient::{straight_stops, wedges};
use crate::vector::{images, is_opaque, keyword, rounded, tone_of};

/// resvg samples an image without filtering it first, so beyond this factor fine detail turns into moiré.
const MOST_SHRINKING: f32 = 1.5;

impl Writer<'_> {
    pub(super) fn shape(&mut self, shape: &Shape) -> Result<Tag, Diagnostic> {
        // Editors keep clipped wedges as vectors, which they do not do for a pattern.
        if let (Some(paint), None) = (&shape.fill, &shape.stroke)
            && let Some(wedges) = conic(paint, shape.bounds())
        {
            return Ok(wedges.set("clip-path", self.clip(&shape.outline)));
        }
        self.painted(filled_outline(&shape.outline), shape.fill.as_ref(), shape.stroke.as_deref(), shape.bounds())
    }

    /// A shape of its own with one blur, which is the form of shadow that editors import.
    pub(super) fn box_shadow(&mut self, shadow: &BoxShadow) -> Tag {
        let reach = shadow.sigma * BLUR_REACH + 1.0;
        let (frame, caster) = (shadow.frame, shadow.caster());
        let (shape, clip) = if shadow.inset {
            (Outline::around(&caster, frame.rect.inflate(reach)), frame.into())
        } else {
            (caster.into(), Outline::around(&frame, caster.rect.inflate(reach)))
        };
        let blur = (shadow.sigma > 0.0).then(|| self.filter_chain(&[Filter::Blur(shadow.sigma)], shape.bounds()));
        let tag = filled_outline(&shape).marker("effect", "shadow");
        colored(tag, "fill", shadow.color).set_some("filter", blur).set("clip-path", self.clip(&clip))
    }

    /// The file is written once, however often it shows.
    pub(super) fn image(&mut self, image: &Image) -> Tag {
        let id = match self.images.get(&image.asset) {
            Some(id) => id.clone(),
            None => {
                let picture =
                    images::embed(self.scene, image, self.place).map_err(|warning| self.output.warn(warning)).ok();
                let id = picture.map(|picture| {
                    let natural = Rect::new(0.0, 0.0, picture.width as f32, picture.height as f32);
                    (self.definitions.define(Tag::image(&picture.url, natural)), natural)
                });
                self.images.entry(image.asset).or_insert(id).clone()
            }
        };
        let Some((id, natural)) = id else { return Tag::new("g") };
        let Rect { x, y, width, height } = image.rect;
        let stretch = Transform::translate(x, y) * Transform::scale(width / natural.width, height / natural.height);
        let tag = Tag::using(&id).transform("transform", stretch);
        if image.pixelated {
            return tag.set("style", "image-rendering:pixelated");
        }
        let zoom = self.place.zoom() * self.options.scale;
        let [across, down] = [width, height].map(|side| (side * zoom).round().max(1.0));
        let shrinks = natural.width > across * MOST_SHRINKING || natural.height > down * MOST_SHRINKING;
        let size = (across.min(natural.width) as u32, down.min(natural.height) as u32);
        let Some(url) = shrinks.then(|| images::reduced(self.scene, image, size.0, size.1)).flatten() else {
            return tag;
        };
        let reduced = self.definitions.define(Tag::image(&url, Rect::new(0.0, 0.0, width, height)));
        Tag::switch(tag, Tag::using(&reduced).point(["x", "y"], image.rect.origin()))
    }

    /// Sets the fill and the stroke of something that lies within `area`.
    pub(super) fn painted(
        &mut self,
        tag: Tag,
        fill: Option<&Paint>,
        stroke: Option<&Stroke>,
        area: Rect,
    ) -> Result<Tag, Diagnostic> {
        let tag = match fill {
            Some(paint) => self.paint(tag, "fill", paint, area)?,
            None => tag.set("fill", "none"),
        };
        match stroke {
            Some(stroke) => Ok(stroke_geometry(self.paint(tag, "stroke", &stroke.paint, area)?, stroke)),
            None => Ok(tag),
        }
    }

    fn paint(&mut self, tag: Tag, property: &str, paint: &Paint, area: Rect) -> Result<Tag, Diagnostic> {
        let server = match paint {
            Paint::Solid(color) => return Ok(colored(tag, property, *color)),
            Paint::Gradient(gradient) => match conic(paint, area) {
                Some(wedges) => pattern(area.inflate(2.0)).child(wedges),
                None => gradient_tag(gradient),
            },
            Paint::Pattern(tiles) => {
                let content = self.draw_apart(&tiles.content)?;
                // resvg puts an upright tile on whole pixels. A lean too slight to see lets a moving one lie between.
                let lean = Transform::skew(if self.place.is_moving() { 1e-4 } else { 0.0 }, 0.0);
                pattern(tiles.tile).transform("patternTransform", tiles.transform * lean).children(content)
            }
        };
        Ok(tag.set(property, self.definitions.url(server)))
    }
}

fn filled_outline(outline: &Outline) -> Tag {
    Tag::outline(outline).set_some("fill-rule", outline.is_even_odd().then_some("evenodd"))
}

pub fn stroke_geometry(tag: Tag, stroke: &Stroke) -> Tag {
    tag.number("stroke-width", stroke.width)
        .set_some("stroke-linecap", (stroke.cap != LineCap::Butt).then(|| keyword(stroke.cap)))
        .set_some("stroke-linejoin", (stroke.join != LineJoin::Miter).then(|| keyword(stroke.join)))
        .number_unless("stroke-miterlimit", stroke.miter_limit, 4.0)
        .set_some("stroke-dasharray", (!stroke.dashes.is_empty()).then(|| numbers(stroke.dashes.clone(), 3)))
        .number_unless("stroke-dashoffset", stroke.dash_offset, 0.0)
        .set_some("paint-order", stroke.under_fill.then_some("stroke"))
}

/// `property` is `fill`, `stroke` or `stop`. Alpha is stated apart, since Inkscape paints `rgba()` black.
pub fn colored(tag: Tag, property: &str, color: Color) -> Tag {
    let tag = tone_of(color).into_iter().fold(tag, |tag, tone| tag.marker(property, tone));
    let tag = tag.set(if property == "stop" { "stop-color" } else { property }, color.rgba.with_alpha(255));
    tag.number_unless(&format!("{property}-opacity"), color.rgba.to_unit()[3], 1.0)
}

fn pattern(tile: Rect) -> Tag {
    let view = numbers([tile.x, tile.y, tile.width, tile.height], 3);
    Tag::new("pattern").set("patternUnits", "userSpaceOnUse").area(tile).set("viewBox", view)
}

fn conic(paint: &Paint, area: Rect) -> Option<Tag> {
    let Paint::Gradient(gradient) = paint else { return None };
    // Translucent wedges would darken where they overlap; with edges left sharp they need not.
    let overlap = is_opaque(paint);
    let wedges = wedges(gradient, area, overlap).into_iter();
    let tag = Tag::new("g").marker("effect", "conic").set_some("shape-rendering", (!overlap).then_some("crispEdges"));
    Some(tag.children(wedges.map(|(path, color)| colored(Tag::path(&path), "fill", color)))).filter(Tag::has_children)
}

fn gradient_tag(gradient: &Gradient) -> Tag {
    let tag = match gradient.shape {
        GradientShape::Linear { start, end } => {
            Tag::new("linearGradient").point(["x1", "y1"], start).point(["x2", "y2"], end)
        }
        GradientShape::Radial { start, start_radius, end, end_radius } => {
            let tag = Tag::new("radialGradient").point(["cx", "cy"], end).number("r", end_radius);
            if start == end { tag } else { tag.point(["fx", "fy"], start) }.number_unless("fr", start_radius, 0.0)
        }
        // Only one that is squashed flat has no wedges. Without stops, this paints nothing.
        GradientShape::Conic { .. } => return Tag::new("linearGradient"),
    };
    let stops = straight_stops(&gradient.stops).into_iter();
    tag.set("gradientUnits", "userSpaceOnUse")
        .transform("gradientTransform", gradient.transform)
        .set_some("spreadMethod", (gradient.extend != Extend::Pad).then(|| keyword(gradient.extend)))
        .children(
            stops.map(|stop| colored(Tag::new("stop").set("offset", rounded(stop.offset, 5)), "stop", stop.color)),
        )
}
