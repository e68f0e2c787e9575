//! CSS gradients as scene gradients.

use keyvis_scene::{Extend, Gradient, GradientShape, Paint, Point, Rect, Rgba, Stop, Transform};
use keyvis_style::{ColorSpace, CssGradient, GradientKind, RadialExtent, RadialSize, side_distances};

/// The gradient laid out in `area`.
pub(super) fn gradient_paint(css: &CssGradient, area: Rect) -> Paint {
    let at = |position: &keyvis_style::Pair| area.origin() + position.resolve(area.width, area.height);
    match &css.kind {
        GradientKind::Linear(degrees) => linear(css, area, *degrees),
        &GradientKind::LinearToCorner { right, bottom } => {
            let sign = |positive| if positive { 1.0 } else { -1.0 };
            linear(css, area, libm::atan2f(sign(right) * area.height, -sign(bottom) * area.width).to_degrees())
        }
        GradientKind::Radial { size, center } => {
            let center = at(center);
            // A circle of no size still has to show its last colour.
            let [x, y] = radii(size, center, area).map(|radius| radius.max(1e-3));
            let shape = |from: f32, to: f32| GradientShape::Radial {
                start: center,
                start_radius: from * x,
                end: center,
                end_radius: to * x,
            };
            fit(css, x, Transform::scale(1.0, y / x).about(center), shape)
        }
        GradientKind::Conic { from, center } => {
            let shape = |start: f32, end: f32| GradientShape::Conic {
                center: at(center),
                from: *from,
                start: start * 360.0,
                end: end * 360.0,
            };
            fit(css, 1.0, Transform::IDENTITY, shape)
        }
    }
}

fn linear(css: &CssGradient, area: Rect, degrees: f32) -> Paint {
    let direction = Transform::rotate(degrees).apply(Point::new(0.0, -1.0));
    let length = (area.width * direction.x).abs() + (area.height * direction.y).abs();
    let point = |offset: f32| {
        let distance = (offset - 0.5) * length;
        area.center() + Point::new(direction.x * distance, direction.y * distance)
    };
    fit(css, length, Transform::IDENTITY, |from, to| GradientShape::Linear { start: point(from), end: point(to) })
}

fn radii(size: &RadialSize, center: Point, area: Rect) -> [f32; 2] {
    use RadialExtent::{ClosestCorner, ClosestSide, FarthestCorner};
    let extent = match size {
        RadialSize::Circle(extent) | RadialSize::Ellipse(extent) => *extent,
        RadialSize::Radii(radii) => return [radii.x.resolve(area.width), radii.y.resolve(area.height)],
    };
    let pick = if matches!(extent, ClosestSide | ClosestCorner) { f32::min } else { f32::max };
    let [x, y] = side_distances(center, area, pick);
    match (size, matches!(extent, ClosestCorner | FarthestCorner)) {
        (RadialSize::Circle(_), true) => [libm::hypotf(x, y); 2],
        (RadialSize::Circle(_), false) => [pick(x, y); 2],
        (_, true) => [x, y].map(|side| side * std::f32::consts::SQRT_2),
        (_, false) => [x, y],
    }
}

/// Brings the stops into 0..1, and asks `shape` for the geometry between the CSS offsets that those now stand for.
fn fit(css: &CssGradient, length: f32, transform: Transform, shape: impl Fn(f32, f32) -> GradientShape) -> Paint {
    let mut stops = stops(css, length.max(1e-3));
    let (first, (last, last_color)) = (stops[0].0, stops[stops.len() - 1]);
    let radial = matches!(css.kind, GradientKind::Radial { .. });
    let (mut from, mut to) = if css.repeating { (first, last) } else { (first.min(0.0), last.max(1.0)) };
    if to - from < 1e-6 || !(to - from).is_finite() || stops.iter().all(|stop| stop.1 == last_color) {
        return last_color.into();
    }
    // A radius cannot be negative.
    if radial && from < 0.0 && !css.repeating {
        let inside = stops.partition_point(|stop| stop.0 <= 0.0);
        let (a, b) = (stops[inside - 1], stops[inside.min(stops.len() - 1)]);
        stops.splice(..inside, [(0.0, if b.0 > a.0 { a.1.mix(b.1, a.0 / (a.0 - b.0)) } else { a.1 })]);
        from = 0.0;
    }
    let stop = |(offset, color): (f32, Rgba)| Stop { offset: (offset - from) / (to - from), color: color.into() };
    let stops = stops.into_iter().map(stop).collect();
    if radial && from < 0.0 {
        let periods = (-from / (to - from)).ceil() * (to - from);
        (from, to) = ((from + periods).max(0.0), to + periods);
    }
    let extend = if css.repeating { Extend::Repeat } else { Extend::Pad };
    Paint::Gradient(Box::new(Gradient { shape: shape(from, to), stops, extend, transform }))
}

/// Every stop's offset (CSS Images 3, "color stop fixup").
fn offsets(css: &CssGradient, length: f32) -> Vec<f32> {
    let last = css.stops.len() - 1;
    let mut offsets: Vec<f32> = Vec::new();
    for (index, stop) in css.stops.iter().enumerate() {
        let default = if index == 0 { Some(0.0) } else { (index == last).then_some(1.0) };
        let Some(offset) = stop.position.map(|position| position.resolve(length) / length).or(default) else {
            continue;
        };
        let (previous, steps) = (offsets.last().copied().unwrap_or(offset), index + 1 - offsets.len());
        offsets.extend((1..=steps).map(|step| previous + (offset - previous).max(0.0) * step as f32 / steps as f32));
    }
    offsets
}

/// The stops, with more between them where a hint or a colour space bends the way from one to the next.
fn stops(css: &CssGradient, length: f32) -> Vec<(f32, Rgba)> {
    let offsets = offsets(css, length);
    let mut stops = vec![(offsets[0], css.stops[0].color)];
    for (pair, ends) in css.stops.windows(2).zip(offsets.windows(2)) {
        let (span, [from, to]) = (ends[1] - ends[0], [pair[0].color, pair[1].color]);
        let hint = pair[1].hint.map(|hint| ((hint.resolve(length) / length - ends[0]) / span).clamp(1e-4, 1.0 - 1e-4));
        let bend = hint.map_or(1.0, |hint| libm::logf(0.5) / libm::logf(hint));
        let color =
            |offset: f32| css.interpolation.mix(&pair[0], &pair[1], libm::powf((offset - ends[0]) / span, bend));
        match hint {
            _ if span <= 0.0 => {}
            _ if css.interpolation.space != ColorSpace::Srgb => {
                subdivide((ends[0], from), (ends[1], to), 0, &color, &mut stops)
            }
            Some(hint) => stops.extend(around_hint(hint).map(|share| ends[0] + span * share).map(|at| (at, color(at)))),
            None => {}
        }
        stops.push((ends[1], to));
    }
    stops
}

/// Where Chromium samples the curve of a hint: twice on its shorter side, and seven times from it into the longer.
fn around_hint(hint: f32) -> [f32; 9] {
    let near = hint.min(1.0 - hint);
    let share = |step: usize| {
        if step < 2 { near * (step + 1) as f32 / 3.0 } else { near + (1.0 - near) * (step - 2) as f32 / 13.0 }
    };
    std::array::from_fn(|step| if hint > 0.5 { 1.0 - share(8 - step) } else { share(step) })
}

/// Adds the stops between two others that plain mixing needs to follow `color` within a few levels.
fn subdivide(
    from: (f32, Rgba),
    to: (f32, Rgba),
    depth: u8,
    color: &impl Fn(f32) -> Rgba,
    stops: &mut Vec<(f32, Rgba)>,
) {
    const DEEPEST: u8 = 7;
    const TOLERANCE: f32 = 2.5 / 255.0;
    let at = |share: f32| from.0 + (to.0 - from.0) * share;
    let strays = |share: f32| {
        let [wanted, mixed] = [color(at(share)), from.1.mix(to.1, share)].map(Rgba::to_unit);
        (0..4).any(|channel| {
            (wanted[channel] - mixed[channel]).abs() * if channel < 3 { wanted[3] } else { 1.0 } > TOLERANCE
        })
    };
    if depth < DEEPEST && [0.25, 0.5, 0.75].into_iter().any(strays) {
        let middle = (at(0.5), color(at(0.5)));
        subdivide(from, middle, depth + 1, color, stops);
        stops.push(middle);
        subdivide(middle, to, depth + 1, color, stops);
    }
}
