//! CSS easing functions.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::lerp;

/// Displayed and stored in CSS notation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub enum Easing {
    #[default]
    Linear,
    CubicBezier([f32; 4]),
    Steps {
        count: u32,
        jump_start: bool,
        jump_end: bool,
    },
    /// `linear(…)`: pairs of input and output, by rising input.
    Points(Vec<(f32, f32)>),
}

impl Easing {
    pub const EASE: Self = Self::CubicBezier([0.25, 0.1, 0.25, 1.0]);

    /// `before` holds a stepped easing short of a jump at exactly `progress`.
    pub fn apply(&self, progress: f32, before: bool) -> f32 {
        match *self {
            Self::Linear => progress,
            Self::CubicBezier(_) if progress == 0.0 || progress == 1.0 => progress,
            Self::CubicBezier([x1, y1, x2, y2]) => {
                let curve = |a: f32, b: f32, t: f32| 3.0 * (1.0 - t) * t * ((1.0 - t) * a + t * b) + t * t * t;
                let (low, high) = (0..22).fold((0.0, 1.0), |(low, high), _| match (low + high) / 2.0 {
                    middle if curve(x1, x2, middle) < progress => (middle, high),
                    middle => (low, middle),
                });
                curve(y1, y2, (low + high) / 2.0)
            }
            Self::Steps { count, jump_start, jump_end } => {
                let reached = progress * count as f32;
                let step = reached.floor() + f32::from(jump_start) - f32::from(before && reached.fract() == 0.0);
                let jumps = (count as f32 + f32::from(jump_start) + f32::from(jump_end) - 1.0).max(1.0);
                step.clamp(0.0, jumps) / jumps
            }
            Self::Points(ref points) => match points.windows(2).find(|pair| progress < pair[1].0) {
                Some(&[(x0, y0), (x1, y1)]) if x1 > x0 => lerp(y0, y1, (progress - x0) / (x1 - x0)),
                _ => points.last().map_or(progress, |point| point.1),
            },
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let steps = |count, jump_start, jump_end| Some(Self::Steps { count, jump_start, jump_end });
        let (name, rest) = text.split_once('(').unwrap_or((text, ")"));
        let arguments: Vec<&str> = rest.strip_suffix(')')?.split(',').map(str::trim).collect();
        match (name.trim(), arguments.as_slice()) {
            ("linear", [""]) => Some(Self::Linear),
            ("ease", [""]) => Some(Self::EASE),
            ("ease-in", [""]) => Some(Self::CubicBezier([0.42, 0.0, 1.0, 1.0])),
            ("ease-out", [""]) => Some(Self::CubicBezier([0.0, 0.0, 0.58, 1.0])),
            ("ease-in-out", [""]) => Some(Self::CubicBezier([0.42, 0.0, 0.58, 1.0])),
            ("step-start", [""]) => steps(1, true, false),
            ("step-end", [""]) => steps(1, false, true),
            ("cubic-bezier", [a, b, c, d]) => {
                let points = [number(a)?, number(b)?, number(c)?, number(d)?];
                [points[0], points[2]].iter().all(|x| (0.0..=1.0).contains(x)).then_some(Self::CubicBezier(points))
            }
            ("steps", [count, position @ ..]) => {
                let count = count.parse().ok().filter(|&count| count > 0)?;
                match position {
                    [] | ["end" | "jump-end"] => steps(count, false, true),
                    ["start" | "jump-start"] => steps(count, true, false),
                    ["jump-both"] => steps(count, true, true),
                    ["jump-none"] => steps(count, false, false),
                    _ => None,
                }
            }
            ("linear", [_, _, ..]) => linear_points(&arguments).map(Self::Points),
            _ => None,
        }
    }
}

fn number(text: &str) -> Option<f32> {
    text.parse().ok().filter(|value: &f32| value.is_finite())
}

/// Spreads the points that give no input evenly between those that do.
fn linear_points(arguments: &[&str]) -> Option<Vec<(f32, f32)>> {
    let mut given: Vec<(Option<f32>, f32)> = Vec::new();
    for argument in arguments {
        let (inputs, outputs): (Vec<&str>, Vec<&str>) =
            argument.split_whitespace().partition(|word| word.ends_with('%'));
        let output = number(outputs.first()?)?;
        if inputs.is_empty() {
            given.push((None, output));
        }
        for input in inputs {
            given.push((Some(number(input.strip_suffix('%')?)? / 100.0), output));
        }
    }
    given.first_mut()?.0.get_or_insert(0.0);
    given.last_mut()?.0.get_or_insert(1.0);
    let mut previous = f32::MIN;
    let mut points = Vec::new();
    for run in given.split_inclusive(|(input, _)| input.is_some()) {
        let next = run.last()?.0?.max(previous);
        for (left, (_, output)) in (1..=run.len()).rev().zip(run) {
            previous = if left == 1 { next } else { lerp(previous, next, 1.0 / left as f32) };
            points.push((previous, *output));
        }
    }
    Some(points)
}

impl std::str::FromStr for Easing {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(&text.trim().to_ascii_lowercase())
            .ok_or_else(|| format!("`{text}` is not an easing; use ease, linear, cubic-bezier(…) or steps(…)"))
    }
}

impl fmt::Display for Easing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Linear => f.write_str("linear"),
            Self::CubicBezier([a, b, c, d]) => write!(f, "cubic-bezier({a}, {b}, {c}, {d})"),
            Self::Steps { count, jump_start, jump_end } => {
                let jumps = [["none", "end"], ["start", "both"]][usize::from(*jump_start)][usize::from(*jump_end)];
                write!(f, "steps({count}, jump-{jumps})")
            }
            Self::Points(points) => {
                let points: Vec<_> =
                    points.iter().map(|(input, output)| format!("{output} {}%", input * 100.0)).collect();
                write!(f, "linear({})", points.join(", "))
            }
        }
    }
}

impl From<Easing> for String {
    fn from(easing: Easing) -> Self {
        easing.to_string()
    }
}

impl TryFrom<String> for Easing {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
