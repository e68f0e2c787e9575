//! Gradients, restated for formats that mix straight colours and have fewer kinds.

use keyvis_scene::{Color, Extend, Gradient, GradientShape, Path, Point, Rect, Rgba, Stop};

/// Stops that look the same when colour and alpha are mixed apart, as SVG and canvas do.
pub fn straight_stops(stops: &[Stop]) -> Vec<Stop> {
    const STEPS: u8 = 8;
    let mut straight = Vec::from_iter(stops.first().copied());
    for pair in stops.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let (a, b) = (from.color.rgba, to.color.rgba);
        let cleared =
            |stop: Stop, offset| Stop { offset, color: Color { rgba: stop.color.rgba.fade(0.0), ..stop.color } };
        if a.a == b.a || a.with_alpha(0) == b.with_alpha(0) || from.offset == to.offset {
            straight.push(to);
        } else if a.a == 0 {
            straight.extend([cleared(to, from.offset), to]);
        } else if b.a == 0 {
            straight.extend([cleared(from, to.offset), to]);
        } else {
            straight.extend((1..STEPS).map(|step| {
                let share = f32::from(step) / f32::from(STEPS);
                Stop { offset: from.offset + (to.offset - from.offset) * share, color: a.mix(b, share).into() }
            }));
            straight.push(to);
        }
    }
    straight
}

/// The stops of as many periods as cover the offsets from `low` to `high`, which may lie beyond 0 and 1.
/// `None` if there would be more than `limit`.
fn periods(gradient: &Gradient, low: f32, high: f32, limit: usize) -> Option<Vec<Stop>> {
    let (first, last) = (*gradient.stops.first()?, *gradient.stops.last()?);
    let padded = |low: f32, high: f32| {
        let stops = [&[Stop { offset: low, ..first }], gradient.stops.as_slice(), &[Stop { offset: high, ..last }]];
        stops.concat()
    };
    if gradient.extend == Extend::Pad {
        return Some(padded(low.min(0.0), high.max(1.0)));
    }
    let mut period = padded(0.0, 1.0);
    period.dedup();
    let fits = (high.ceil() - low.floor()) * period.len() as f32 <= limit as f32;
    let copy = |count: i32| {
        let mut stops = period.clone();
        if gradient.extend == Extend::Reflect && count % 2 != 0 {
            stops.reverse();
            stops.iter_mut().for_each(|stop| stop.offset = 1.0 - stop.offset);
        }
        stops.into_iter().map(move |stop| Stop { offset: stop.offset + count as f32, ..stop })
    };
    fits.then(|| (low.floor() as i32..high.ceil() as i32).flat_map(copy).collect())
}

/// A linear or radial gradient that looks the same over `area` without repeating.
/// `None` for other kinds, and if it would take too many stops.
pub fn unrolled(gradient: &Gradient, area: Rect) -> Option<Gradient> {
    const MAX_STOPS: usize = 600;
    let corners = gradient.transform.invert()?.apply_rect(&area).corners();
    let range = |offsets: [f32; 4]| offsets.into_iter().fold((0f32, 1f32), |(low, high), t| (low.min(t), high.max(t)));
    let (low, high) = match gradient.shape {
        GradientShape::Conic { .. } => return None,
        _ if gradient.extend == Extend::Pad => return Some(gradient.clone()),
        GradientShape::Linear { start, end } => {
            let dot = |a: Point, b: Point| a.x * b.x + a.y * b.y;
            range(corners.map(|corner| dot(corner - start, end - start) / dot(end - start, end - start)))
        }
        GradientShape::Radial { start, start_radius: 0.0, end, end_radius } if start == end => {
            range(corners.map(|corner| distance(corner, start) / end_radius))
        }
        GradientShape::Radial { .. } => return None,
    };
    let mut stops = periods(gradient, low, high, MAX_STOPS)?;
    let (low, high) = (low.floor(), high.ceil());
    stops.iter_mut().for_each(|stop| stop.offset = (stop.offset - low) / (high - low));
    let mut shape = gradient.shape;
    match &mut shape {
        GradientShape::Linear { start, end } => {
            let along = |t: f32| *start + Point::new((end.x - start.x) * t, (end.y - start.y) * t);
            (*start, *end) = (along(low), along(high));
        }
        GradientShape::Radial { end_radius, .. } => *end_radius *= high,
        GradientShape::Conic { .. } => {}
    }
    Some(Gradient { shape, stops, extend: Extend::Pad, transform: gradient.transform })
}

fn distance(a: Point, b: Point) -> f32 {
    libm::hypotf(a.x - b.x, a.y - b.y)
}

/// A conic gradient as wedges of one colour each that cover `area`, back to front. Empty for other kinds.
///
/// With `overlap` each reaches under the next few, so that no seams show where edges are smoothed.
pub fn wedges(gradient: &Gradient, area: Rect, overlap: bool) -> Vec<(Path, Color)> {
    let (GradientShape::Conic { center, from, start, end }, Some(inverse)) =
        (gradient.shape, gradient.transform.invert())
    else {
        return Vec::new();
    };
    // A chord across a third of the circle passes its centre at half of the radius.
    let reach = inverse.apply_rect(&area).corners().map(|corner| distance(corner, center));
    let radius = 2.0 * reach.into_iter().fold(1.0, f32::max);
    let rim = |degrees: f32| {
        let (sin, cos) = libm::sincosf((from + degrees).to_radians());
        center + Point::new(sin * radius, -cos * radius)
    };
    let bands = bands(gradient, start, (end - start).max(1e-3));
    let wedge = |(index, &(mut low, color)): (usize, &(f32, Color))| {
        let edge = |later: usize| bands.get(index + later).map_or(360.0, |band| band.0);
        let high = if overlap { edge(4).min(edge(1) + 5.0) } else { edge(1) };
        if overlap && index == 0 {
            low -= 5.0;
        }
        let chords = ((high - low) / 120.0).ceil().max(1.0);
        let arc = (0..=chords as u32).map(|chord| rim(low + (high - low) * chord as f32 / chords));
        (Path::polygon(std::iter::once(center).chain(arc)).transformed(&gradient.transform), color)
    };
    bands.iter().enumerate().map(wedge).collect()
}

/// The angle at which each band of colour starts, from 0 to 360.
fn bands(gradient: &Gradient, start: f32, sweep: f32) -> Vec<(f32, Color)> {
    const LEVELS_APART: f32 = 2.0;
    const LEAST_DEGREES: f32 = 0.5;
    const MAX_STOPS: usize = 4000;
    let Some(stops) = periods(gradient, -start / sweep, (360.0 - start) / sweep, MAX_STOPS) else {
        // Stripes too fine to tell apart.
        let ends = gradient.stops.first().zip(gradient.stops.last());
        return Vec::from_iter(ends.map(|(a, b)| (0.0, a.color.rgba.mix(b.color.rgba, 0.5).into())));
    };
    let mut bands: Vec<(f32, Color)> = Vec::new();
    for pair in stops.windows(2) {
        let [low, high] = [pair[0], pair[1]].map(|stop| start + stop.offset * sweep);
        let (first, last) = (low.max(0.0), high.min(360.0));
        if last <= first {
            continue;
        }
        let (a, b) = (pair[0].color, pair[1].color);
        let count = (levels_between(a.rgba, b.rgba) / LEVELS_APART).min((last - first) / LEAST_DEGREES).ceil().max(1.0);
        let width = (last - first) / count;
        bands.extend((0..count as u32).map(|band| {
            let angle = first + width * band as f32;
            (angle, if a == b { a } else { a.rgba.mix(b.rgba, (angle + width / 2.0 - low) / (high - low)).into() })
        }));
    }
    bands.dedup_by_key(|band| band.1);
    bands
}

fn levels_between(a: Rgba, b: Rgba) -> f32 {
    let apart = [a.r.abs_diff(b.r), a.g.abs_diff(b.g), a.b.abs_diff(b.b), a.a.abs_diff(b.a)];
    f32::from(apart.into_iter().fold(0, u8::max))
}
