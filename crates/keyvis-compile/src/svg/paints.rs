//! usvg's fills and strokes as scene paints.

use keyvis_scene::{
    Extend, Gradient, GradientShape, Group, LineCap, LineJoin, Paint, Pattern, Point, Rect, Rgba, Stop, Stroke,
    Transform,
};

use super::convert::{Converter, transform};

impl Converter<'_> {
    /// `placed` is a transform that the outline has already been given.
    pub(super) fn fill_and_stroke(
        &mut self,
        fill: Option<&usvg::Fill>,
        stroke: Option<&usvg::Stroke>,
        order: usvg::PaintOrder,
        placed: Transform,
    ) -> (Option<Paint>, Option<Box<Stroke>>) {
        let fill = fill.map(|fill| self.paint(fill.paint(), fill.opacity().get(), placed));
        let stroke = stroke.map(|stroke| Stroke {
            paint: self.paint(stroke.paint(), stroke.opacity().get(), placed),
            width: stroke.width().get(),
            cap: match stroke.linecap() {
                usvg::LineCap::Butt => LineCap::Butt,
                usvg::LineCap::Round => LineCap::Round,
                usvg::LineCap::Square => LineCap::Square,
            },
            join: match stroke.linejoin() {
                usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => LineJoin::Miter,
                usvg::LineJoin::Round => LineJoin::Round,
                usvg::LineJoin::Bevel => LineJoin::Bevel,
            },
            miter_limit: stroke.miterlimit().get(),
            dashes: stroke.dasharray().unwrap_or_default().to_vec(),
            dash_offset: stroke.dashoffset(),
            under_fill: order == usvg::PaintOrder::StrokeAndFill,
        });
        (fill, stroke.map(Box::new))
    }

    fn paint(&mut self, paint: &usvg::Paint, opacity: f32, placed: Transform) -> Paint {
        match paint {
            usvg::Paint::Color(color) => rgba(*color, opacity).into(),
            usvg::Paint::LinearGradient(linear) => {
                let (start, end) = (Point::new(linear.x1(), linear.y1()), Point::new(linear.x2(), linear.y2()));
                gradient(linear, GradientShape::Linear { start, end }, opacity, placed)
            }
            usvg::Paint::RadialGradient(radial) => {
                let shape = GradientShape::Radial {
                    start: Point::new(radial.fx(), radial.fy()),
                    start_radius: radial.fr().get(),
                    end: Point::new(radial.cx(), radial.cy()),
                    end_radius: radial.r().get(),
                };
                gradient(radial, shape, opacity, placed)
            }
            usvg::Paint::Pattern(pattern) => {
                let (area, content) = (pattern.rect(), self.children(pattern.root()));
                Paint::Pattern(Box::new(Pattern {
                    tile: Rect::new(0.0, 0.0, area.width(), area.height()),
                    content: if opacity < 1.0 { vec![Group { opacity, ..Group::of(content) }.into()] } else { content },
                    transform: placed * transform(pattern.transform()) * Transform::translate(area.x(), area.y()),
                }))
            }
        }
    }
}

fn rgba(color: usvg::Color, opacity: f32) -> Rgba {
    Rgba::new(color.red, color.green, color.blue, 255).fade(opacity)
}

fn gradient(source: &usvg::BaseGradient, shape: GradientShape, opacity: f32, placed: Transform) -> Paint {
    let mut stops: Vec<Stop> = Vec::new();
    for stop in source.stops() {
        let next =
            Stop { offset: stop.offset().get(), color: rgba(stop.color(), stop.opacity().get() * opacity).into() };
        stops.extend(stops.last().map(|previous| straight_steps(*previous, next)).unwrap_or_default());
        stops.push(next);
    }
    let extend = match source.spread_method() {
        usvg::SpreadMethod::Pad => Extend::Pad,
        usvg::SpreadMethod::Reflect => Extend::Reflect,
        usvg::SpreadMethod::Repeat => Extend::Repeat,
    };
    Paint::Gradient(Box::new(Gradient { shape, stops, extend, transform: placed * transform(source.transform()) }))
}

/// SVG mixes colour and alpha apart, and scenes premultiplied. These stops make up the difference.
fn straight_steps(from: Stop, to: Stop) -> Vec<Stop> {
    const STEPS: u8 = 8;
    let [a, b] = [from, to].map(|stop| stop.color.rgba);
    if a.a == b.a || a.with_alpha(0) == b.with_alpha(0) {
        return Vec::new();
    }
    let step = |index| {
        let mix = |from: f32, to: f32| from + (to - from) * f32::from(index) / f32::from(STEPS);
        let channels = std::array::from_fn(|channel| mix(a.to_unit()[channel], b.to_unit()[channel]));
        Stop { offset: mix(from.offset, to.offset), color: Rgba::from_unit(channels).into() }
    };
    (1..STEPS).map(step).collect()
}
