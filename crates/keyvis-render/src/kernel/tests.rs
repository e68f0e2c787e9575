//! Each kernel against a plain version, and against itself on every instruction set that this processor has.

use std::fmt::Debug;
use std::sync::Arc;

use fearless_simd::{Level, Simd};
use keyvis_scene::{
    BlendMode, Extend, Filter, Gradient, GradientShape, MaskComposite, Path, Point, Rect, Rgba, RoundedRect, Size,
    Stop, Transform,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::sample::{Edge, Sampler};
use super::{LEVEL, blend, blur, composite, gradient, raster, reduce, sample, shadow, vectorized, yuv};
use crate::frame::premultiply;
use crate::grid::{Area, Block, Cover, Place, TILE_WIDTH};
use crate::mask::Mask;
use crate::outline::Edges;
use crate::{Frame, Pixel};

fn levels() -> Vec<Level> {
    let mut levels = vec![*LEVEL, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend([LEVEL.as_sse4_2().map(Simd::level), LEVEL.as_avx2().map(Simd::level)].into_iter().flatten());
    levels
}

/// What `run` gives, which must be the same at every level.
fn everywhere<T: PartialEq + Debug>(run: impl Fn(Level) -> T) -> T {
    let result = run(*LEVEL);
    levels().into_iter().for_each(|level| assert_eq!(run(level), result, "{level:?} differs"));
    result
}

/// The pixels of `block` after `change`, in reading order.
fn changed(block: Block, change: impl Fn(Level, &mut [Block])) -> [Pixel; 64] {
    everywhere(|level| {
        let mut blocks = [block];
        change(level, &mut blocks);
        pixels(blocks[0])
    })
}

fn pixels(block: Block) -> [Pixel; 64] {
    bytemuck::cast(block)
}

fn color() -> impl Strategy<Value = Rgba> {
    let alpha = prop_oneof![Just(255), Just(0), any::<u8>(), any::<u8>()];
    (any::<[u8; 3]>(), alpha).prop_map(|([r, g, b], a)| Rgba { r, g, b, a })
}

fn block() -> impl Strategy<Value = Block> {
    vec(color().prop_map(premultiply), 64).prop_map(|pixels| bytemuck::pod_read_unaligned(pixels.as_flattened()))
}

fn picture() -> impl Strategy<Value = Frame> {
    (1..40_u32, 1..20_u32).prop_flat_map(|(width, height)| {
        vec(color().prop_map(premultiply), (width * height) as usize).prop_map(move |pixels| Frame {
            width,
            height,
            pixels,
        })
    })
}

fn point(reach: f32) -> impl Strategy<Value = Point> {
    (-reach..reach, -reach..reach).prop_map(|(x, y)| Point::new(x, y))
}

fn edge() -> impl Strategy<Value = Edge> {
    select(&[Edge::Clear, Edge::Clamp, Edge::Repeat, Edge::Mirror][..])
}

#[track_caller]
fn assert_near(got: &[u8], want: &[f32], levels: f32) {
    let near = got.iter().zip(want).all(|(&got, want)| (f32::from(got) - want).abs() <= levels);
    assert!(near, "{got:?} is not within {levels} of {want:?}");
}

fn center(index: usize) -> Point {
    Point::new((index % 8) as f32 + 0.5, (index / 8) as f32 + 0.5)
}

const PATCH: Area = Area { left: -16, top: -16, right: 16, bottom: 16 };

fn coverage(mask: &Mask) -> Vec<u8> {
    let level = |x: i32, y: i32| {
        let tile = Place { x: x & -TILE_WIDTH, y: y & -8 };
        mask.cover(&mask.span(tile), (x - tile.x) as usize / 8)[(y & 7) as usize][(x & 7) as usize]
    };
    let row = |y| (-16..16).map(move |x| level(x, y));
    (-16..16).flat_map(row).collect()
}

/// The mean of `value` over a grid of points in each pixel of the patch, as a level.
fn supersampled(steps: usize, value: impl Fn(Point) -> f32) -> Vec<f32> {
    let at = |pixel: usize, step: usize| (pixel % 32) as f32 - 16.0 + ((step % steps) as f32 + 0.5) / steps as f32;
    let samples = |pixel| (0..steps * steps).map(move |step| Point::new(at(pixel, step), at(pixel / 32, step / steps)));
    (0..32 * 32).map(|pixel| samples(pixel).map(&value).sum::<f32>() * 255.0 / (steps * steps) as f32).collect()
}

fn plain_blend(mode: BlendMode, below: f32, above: f32) -> f32 {
    match mode {
        BlendMode::Multiply => below * above,
        BlendMode::Screen => 1.0 - (1.0 - below) * (1.0 - above),
        BlendMode::Overlay => plain_blend(BlendMode::HardLight, above, below),
        BlendMode::Darken => below.min(above),
        BlendMode::Lighten => below.max(above),
        BlendMode::ColorDodge if below == 0.0 => 0.0,
        BlendMode::ColorDodge => (below / (1.0 - above)).min(1.0),
        BlendMode::ColorBurn if below == 1.0 => 1.0,
        BlendMode::ColorBurn => 1.0 - ((1.0 - below) / above).min(1.0),
        BlendMode::HardLight if above <= 0.5 => below * 2.0 * above,
        BlendMode::HardLight => plain_blend(BlendMode::Screen, below, 2.0 * above - 1.0),
        BlendMode::SoftLight if above <= 0.5 => below - (1.0 - 2.0 * above) * below * (1.0 - below),
        BlendMode::SoftLight if below > 0.25 => below + (2.0 * above - 1.0) * (below.sqrt() - below),
        BlendMode::SoftLight => below + (2.0 * above - 1.0) * ((16.0 * below - 12.0) * below + 3.0) * below,
        BlendMode::Difference => (below - above).abs(),
        _ => below + above - 2.0 * below * above,
    }
}

fn straight(pixel: Pixel) -> [f32; 4] {
    let [r, g, b, a] = pixel.map(f32::from);
    [r / a.max(1.0), g / a.max(1.0), b / a.max(1.0), a / 255.0]
}

fn plain_offset(shape: GradientShape, point: Point) -> f32 {
    let length = |by: Point| libm::hypotf(by.x, by.y);
    match shape {
        GradientShape::Linear { start, end } => {
            let (along, to) = (end - start, point - start);
            (along.x * to.x + along.y * to.y) / (length(along) * length(along))
        }
        GradientShape::Radial { start, end, end_radius, .. } => {
            let inside = |offset: f32| {
                let center = start + Point::new((end.x - start.x) * offset, (end.y - start.y) * offset);
                length(point - center) < end_radius * offset
            };
            let halve = |(low, high): (f32, f32), _| match (low + high) / 2.0 {
                middle if inside(middle) => (low, middle),
                middle => (middle, high),
            };
            (0..30).fold((0.0, 100.0), halve).0
        }
        GradientShape::Conic { center, from, start, end } => {
            let angle = libm::atan2f(point.x - center.x, center.y - point.y).to_degrees();
            ((angle - from).rem_euclid(360.0) - start) / (end - start)
        }
    }
}

fn gradient_shape() -> impl Strategy<Value = GradientShape> {
    (0..4, point(20.0), point(5.0), 9.0..30.0_f32).prop_map(|(kind, start, by, size)| match kind {
        0 => GradientShape::Linear { start, end: start + by + Point::new(size, 0.0) },
        1 => GradientShape::Radial { start, start_radius: 0.0, end: start, end_radius: size },
        2 => GradientShape::Radial { start, start_radius: 0.0, end: start + by, end_radius: size },
        _ => GradientShape::Conic { center: start, from: by.x * 70.0, start: size, end: size * 12.0 },
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn compositing_follows_porter_and_duff(below in block(), above in block(), cover in any::<Cover>(), color in color()) {
        let color = premultiply(color);
        let over = changed(below, |level, target| vectorized!(level, composite::over(target, &[above])));
        let covered = changed(below, |level, target| vectorized!(level, composite::over_covered(target, &[above], &[cover])));
        let tinted = changed(below, |level, target| vectorized!(level, composite::color_over(target, color)));
        let stencilled = changed(below, |level, target| vectorized!(level, composite::color_over_covered(target, color, &[cover])));
        let mixed = changed(above, |level, target| vectorized!(level, composite::mix(target, &[below], &[cover])));
        let faded = changed(above, |level, target| vectorized!(level, composite::fade(target, &[below], color[0])));
        prop_assert_eq!(faded, changed(above, |level, target| vectorized!(level, composite::mix(target, &[below], &[[[color[0]; 8]; 8]]))));
        for index in 0..64 {
            let (below, above) = (pixels(below)[index].map(f32::from), pixels(above)[index]);
            let share = f32::from(cover.as_flattened()[index]) / 255.0;
            let laid = |top: Pixel, share: f32| {
                [0, 1, 2, 3].map(|c| f32::from(top[c]) * share + below[c] * (1.0 - f32::from(top[3]) * share / 255.0))
            };
            assert_near(&over[index], &laid(above, 1.0), 0.501);
            assert_near(&covered[index], &laid(above, share), 1.5);
            assert_near(&tinted[index], &laid(color, 1.0), 0.501);
            assert_near(&stencilled[index], &laid(color, share), 1.5);
            assert_near(&mixed[index], &[0, 1, 2, 3].map(|c| below[c] + (f32::from(above[c]) - below[c]) * share), 0.501);
        }
    }

    #[test]
    fn mask_layers_join_as_mask_composite_says(layer in block(), cover in any::<Cover>(), luminance in any::<bool>()) {
        for join in [MaskComposite::Add, MaskComposite::Subtract, MaskComposite::Intersect, MaskComposite::Exclude] {
            let [joined] = everywhere(|level| {
                let mut covers = [cover];
                vectorized!(level, composite::join_mask(&mut covers, &[layer], luminance, join));
                covers
            });
            let want = pixels(layer).into_iter().zip(cover.as_flattened()).map(|(pixel, &below)| {
                let ([r, g, b, a], below) = (pixel.map(f32::from), f32::from(below));
                let above = if luminance { 0.2125 * r + 0.7154 * g + 0.0721 * b } else { a };
                let both = above * below / 255.0;
                [above + below - both, above - both, both, above + below - 2.0 * both][join as usize]
            });
            assert_near(joined.as_flattened(), &want.collect::<Vec<_>>(), 2.0);
        }
    }

    #[test]
    fn separable_blend_modes_follow_their_formulas(below in block(), above in block()) {
        use BlendMode::*;
        for mode in [Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight, Difference, Exclusion] {
            let got = changed(below, |level, target| vectorized!(level, blend::blend(target, &[above], mode)));
            for (index, got) in got.iter().enumerate() {
                let (b, s) = (straight(pixels(below)[index]), straight(pixels(above)[index]));
                let channel = |c: usize| s[3] * (1.0 - b[3]) * s[c] + b[3] * (1.0 - s[3]) * b[c] + s[3] * b[3] * plain_blend(mode, b[c], s[c]);
                assert_near(got, &[channel(0), channel(1), channel(2), s[3] + b[3] - s[3] * b[3]].map(|v| v * 255.0), 0.6);
            }
        }
    }

    #[test]
    fn other_blend_modes_take_luminosity_from_one_side(below in any::<[u8; 3]>(), above in any::<[u8; 3]>()) {
        let flat = |[r, g, b]: [u8; 3]| bytemuck::cast([[r, g, b, 255]; 64]);
        let luminosity = |rgb: &[u8]| 0.3 * f32::from(rgb[0]) + 0.59 * f32::from(rgb[1]) + 0.11 * f32::from(rgb[2]);
        let cases = [(BlendMode::Hue, below, above), (BlendMode::Saturation, below, below), (BlendMode::Color, below, above), (BlendMode::Luminosity, above, below)];
        for (mode, lit_as, hued_as) in cases {
            let got = changed(flat(below), |level, target| vectorized!(level, blend::blend(target, &[flat(above)], mode)))[0];
            prop_assert!((luminosity(&got) - luminosity(&lit_as)).abs() <= 0.6);
            prop_assert!((0..3).all(|a| (0..3).all(|b| hued_as[a] < hued_as[b] || got[a] >= got[b])));
        }
    }

    #[test]
    fn a_color_matrix_works_on_straight_colors(block in block(), amount in 0.0..3.0_f32) {
        for filter in [Filter::Saturate(amount), Filter::Contrast(amount), Filter::Opacity(amount), Filter::HueRotate(amount * 100.0)] {
            let matrix = filter.color_matrix().unwrap();
            let got = changed(block, |level, target| vectorized!(level, blend::recolor(target.as_flattened_mut(), &matrix)));
            for (got, [r, g, b, a]) in got.iter().zip(pixels(block).map(straight)) {
                let [r, g, b, a] = matrix.map(|m| (m[0] * r + m[1] * g + m[2] * b + m[3] * a + m[4]).clamp(0.0, 1.0));
                assert_near(got, &[r * a, g * a, b * a, a].map(|v| v * 255.0), 0.501);
            }
        }
    }

    #[test]
    fn gradients_are_within_a_level_of_their_stops(
        shape in gradient_shape(),
        colors in [color(), color(), color()],
        middle in 0.2..0.8_f32,
        extend in select(&[Extend::Pad, Extend::Reflect][..]),
    ) {
        let stops = [0.0, middle, 1.0].into_iter().zip(colors).map(|(offset, color)| Stop { offset, color: color.into() });
        let gradient = Gradient { shape, stops: stops.collect(), extend, transform: Transform::IDENTITY };
        let ramp = gradient::Ramp::new(&gradient, &Transform::IDENTITY).unwrap();
        let got = changed([[9; 32]; 8], |level, target| vectorized!(level, gradient::shade(&ramp, target, 0, 0)));
        let colors = colors.map(|color| color.to_unit()).map(|[r, g, b, a]| [r * a, g * a, b * a, a].map(|v| v * 255.0));
        for (index, got) in got.iter().enumerate() {
            let offset = plain_offset(shape, center(index));
            let offset = if extend == Extend::Pad { offset.clamp(0.0, 1.0) } else { 1.0 - (offset.rem_euclid(2.0) - 1.0).abs() };
            let (from, share) = if offset < middle { (0, offset / middle) } else { (1, (offset - middle) / (1.0 - middle)) };
            assert_near(got, &[0, 1, 2, 3].map(|c| colors[from][c] + (colors[from + 1][c] - colors[from][c]) * share), 1.05);
        }
    }

    #[test]
    fn sampling_is_bilinear(picture in picture(), edge in edge(), shift in point(12.0), scale in 0.1..2.5_f32, kind in 0..4) {
        let inverse = match kind {
            0 => Transform::translate(shift.x.round(), shift.y.round()),
            1 => Transform::affine([scale, 0.0, 0.0, 2.6 - scale, shift.x, shift.y]),
            2 => Transform::translate(shift.x, shift.y) * Transform::rotate(scale * 100.0),
            _ => Transform([[scale, 0.2, shift.x], [0.0, 1.0, shift.y], [0.02, -0.01, 1.0]]),
        };
        let sampler = Sampler { picture: Arc::new(picture.clone()), inverse, edge, pixelated: false };
        let got = changed([[9; 32]; 8], |level, target| vectorized!(level, sample::shade(&sampler, target, 0, 0)));
        for (index, got) in got.iter().enumerate() {
            let at = inverse.apply(center(index)) - Point::new(0.5, 0.5);
            let corner = |c: usize, right: f32, down: f32| {
                let (x, y) = (at.x.floor() + right, at.y.floor() + down);
                let place = edge.fold(x as i32, picture.width).zip(edge.fold(y as i32, picture.height));
                place.map_or(0.0, |(x, y)| f32::from(picture.row(y)[x][c])) * (1.0 - (at.x - x).abs()) * (1.0 - (at.y - y).abs())
            };
            let want = [0, 1, 2, 3].map(|c| corner(c, 0., 0.) + corner(c, 1., 0.) + corner(c, 0., 1.) + corner(c, 1., 1.));
            assert_near(got, &want, 2.0);
        }
    }

    #[test]
    fn a_blur_is_a_gaussian(picture in picture(), edge in edge(), sigma in 0.3..4.5_f32) {
        let (weights, blank) = (blur::gaussian(sigma), vec![[0; 4]; picture.width as usize]);
        let radius = weights.len() as i32 - 1;
        let lines: Vec<_> = (-radius..=radius).map(|y| edge.fold(y, picture.height).map_or(&blank[..], |y| picture.row(y))).collect();
        let got = everywhere(|level| {
            let mut target = blank.clone();
            vectorized!(level, blur::line(&lines, &weights, edge, &mut blur::Sums::default(), &mut target));
            target
        });
        let bell = |distance: i32| libm::expf(-((distance * distance) as f32) / (2.0 * sigma * sigma));
        let total: f32 = (-radius..=radius).map(bell).sum();
        for (x, got) in (0..).zip(&got) {
            let want = [0, 1, 2, 3].map(|c| {
                let across = |line: &[Pixel]| -> f32 {
                    (-radius..=radius).filter_map(|dx| Some(f32::from(line[edge.fold(x + dx, picture.width)?][c]) * bell(dx))).sum()
                };
                (-radius..).zip(&lines).map(|(dy, line)| across(line) * bell(dy)).sum::<f32>() / (total * total)
            });
            assert_near(got, &want, 0.7);
        }
    }

    #[test]
    fn reducing_takes_the_mean_of_each_area(picture in picture(), share in 0.0..1.0_f32) {
        let width = 1 + (share * picture.width as f32) as usize;
        let (across, down) = (reduce::footprints(picture.width, width as u32), reduce::footprints(picture.height, 1));
        let got = everywhere(|level| {
            let mut target = vec![[0; 4]; width];
            vectorized!(level, reduce::line(&picture, &down[0], &across, &mut Vec::new(), &mut target));
            target
        });
        // With every pixel repeated `width` times, each new one covers a whole number of them.
        let repeated = |x: usize| (0..picture.height as usize).flat_map(move |y| (0..picture.width as usize).map(move |step| ((x * picture.width as usize + step) / width, y)));
        for (x, got) in got.iter().enumerate() {
            let sum = |c: usize| repeated(x).map(|(x, y)| f32::from(picture.row(y)[x][c])).sum::<f32>();
            assert_near(got, &[0, 1, 2, 3].map(|c| sum(c) / picture.pixels.len() as f32), 0.51);
        }
    }

    #[test]
    fn yuv_is_bt709_in_limited_range(block in block()) {
        let (y, u, v) = everywhere(|level| {
            let (mut y, mut u, mut v) = ([0; 64], [0; 16], [0; 16]);
            vectorized!(level, yuv::convert(&[block], 0, [&mut y, &mut u, &mut v]));
            (y, u, v)
        });
        let rgb = pixels(block).map(|pixel| pixel.map(|channel| f32::from(channel) / 255.0));
        let luma = rgb.map(|[r, g, b, _]| 0.2126 * r + 0.7152 * g + 0.0722 * b);
        assert_near(&y, &luma.map(|luma| 16.0 + 219.0 * luma), 0.51);
        // Only a gentle gradient is dithered.
        let tolerance = if y.iter().all(|sample| sample.abs_diff(y[0]) <= 8) { 0.98 } else { 0.51 };
        for (plane, channel, range) in [(u, 2, 1.8556), (v, 0, 1.5748)] {
            let sample = |index: usize| [0, 1, 8, 9].map(|step| index / 4 * 16 + index % 4 * 2 + step).map(|at| rgb[at][channel] - luma[at]);
            assert_near(&plane, &std::array::from_fn::<_, 16, _>(|i| 128.0 + 56.0 * sample(i).iter().sum::<f32>() / range), tolerance);
        }
    }

    #[test]
    fn coverage_is_the_area_inside(corners in [point(40.0), point(40.0), point(40.0)], even_odd in any::<bool>()) {
        let mut edges = Edges::new(PATCH);
        edges.add(&Path::polygon(corners), &Transform::IDENTITY);
        let got = everywhere(|level| coverage(&vectorized!(level, raster::fill(edges.lines(), PATCH, even_odd))));
        let want = supersampled(24, |p| {
            let side = |i: usize| {
                let (along, to) = (corners[(i + 1) % 3] - corners[i], p - corners[i]);
                along.x * to.y > along.y * to.x
            };
            f32::from(side(0) == side(1) && side(1) == side(2))
        });
        assert_near(&got, &want, 8.0);
    }

    #[test]
    fn a_box_shadow_is_the_blurred_box(corner in point(4.0), radius in 0.0..10.0_f32, sigma in 1.0..4.0_f32) {
        let rect = Rect::new(corner.x - 12.0, corner.y - 10.0, 24.0, 20.0);
        let caster = RoundedRect::new(rect, [Point::new(radius, radius); 4]);
        let got = everywhere(|level| coverage(&vectorized!(level, shadow::cast(&caster, sigma, &Mask::new(PATCH), false, PATCH))));
        let core = rect.inflate(-radius);
        let inside = supersampled(4, |p| {
            let nearest = Point::new(p.x.clamp(core.x, core.right()), p.y.clamp(core.y, core.bottom()));
            f32::from(libm::hypotf(p.x - nearest.x, p.y - nearest.y) <= radius)
        });
        let bell: Vec<f32> = (0..32).map(|d| libm::expf(-((d * d) as f32) / (2.0 * sigma * sigma)) / (sigma * 2.506_628)).collect();
        let blurred = |to: usize| (0..1024_usize).map(|at| inside[at] * bell[(at % 32).abs_diff(to % 32)] * bell[(at / 32).abs_diff(to / 32)]).sum();
        assert_near(&got, &(0..1024).map(blurred).collect::<Vec<_>>(), 15.0);
    }
}

#[test]
fn flat_colors_survive_the_widest_blur() {
    let picture = Frame::from_straight(Size { width: 3, height: 1 }, &[255, 0, 77, 255].repeat(3));
    assert_eq!(picture.blurred(&blur::gaussian(4.5), Edge::Mirror, 0).pixels, picture.pixels);
}

#[test]
fn a_gradient_keeps_its_hue_between_two_levels_and_a_flat_colour_stays_flat() {
    let blue_differences = |pixels: [Pixel; 64]| {
        everywhere(|level| {
            let (mut y, mut u, mut v) = ([0; 64], [0; 16], [0; 16]);
            vectorized!(level, yuv::convert(&[bytemuck::cast(pixels)], 0, [&mut y, &mut u, &mut v]));
            u
        })
    };
    assert_eq!(blue_differences([[16, 16, 17, 255]; 64]), [128; 16]);
    // Half a level of blue is 0.22 of a level of U.
    let dithered = blue_differences(std::array::from_fn(|index| [16, 16, 16 + index as u8 % 2, 255]));
    assert_near(&[dithered.iter().filter(|&&sample| sample == 129).count() as u8], &[0.22 * 16.0], 1.0);
}
