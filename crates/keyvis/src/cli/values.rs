//! Flag values, as people type them.

use std::ops::Range;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};

/// Milliseconds, from `200`, `200ms` or `0.2s`.
pub fn time(text: &str) -> Result<f32, String> {
    let lower = text.trim().to_lowercase();
    let (number, unit) = match (lower.strip_suffix("ms"), lower.strip_suffix('s')) {
        (Some(number), _) => (number, 1.0),
        (None, Some(number)) => (number, 1000.0),
        (None, None) => (lower.as_str(), 1.0),
    };
    let time = number.trim().parse::<f64>().ok().map(|number| (number * unit) as f32);
    time.filter(|time| time.is_finite() && *time >= 0.0).ok_or_else(|| "write a time as 200, 200ms or 0.2s".to_owned())
}

/// A [`time`] above zero.
pub fn length(text: &str) -> Result<f32, String> {
    Some(time(text)?).filter(|length| *length > 0.0).ok_or_else(|| "a length must be more than 0".to_owned())
}

/// A factor above zero, from `2` or `2x`.
pub fn scale(text: &str) -> Result<f32, String> {
    let factor = text.trim().trim_end_matches(['x', 'X', '×']).parse::<f32>().ok();
    factor.filter(|factor| factor.is_finite() && *factor > 0.0).ok_or_else(|| "write a scale as 2 or 0.5".to_owned())
}

/// Frames from `A..B`, which ends before B. Either end may be left out.
pub fn frames(text: &str) -> Result<Range<u32>, String> {
    let end = |text: &str, open| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
    let range = text.split_once("..").and_then(|(from, to)| Some(end(from, 0)?..end(to, u32::MAX)?));
    range
        .filter(|range| !range.is_empty())
        .ok_or_else(|| "write frames as A..B with A below B, such as 0..90".to_owned())
}

/// A folder that exists.
pub fn folder(text: &str) -> Result<PathBuf, String> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or_else(|| "there is no such folder".to_owned())
}

/// One of `names`, which `--help` lists.
pub fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = String> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// A file whose extension is one of `endings`.
pub fn ending_in(endings: &'static [&'static str]) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let ending = path.extension().unwrap_or_default();
        match endings.iter().any(|known| ending.eq_ignore_ascii_case(known)) {
            true => Ok(path),
            false => Err(format!("end the name in .{}", endings.join(" or ."))),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_in_either_unit() {
        for text in ["200", "200ms", "0.2s", ".2S", " 200 ms "] {
            assert_eq!(time(text), Ok(200.0), "{text}");
        }
        for text in ["", "-1", "NaN", "inf", "2min", "0,2s", "1e40"] {
            assert!(time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn lengths_and_scales_are_above_zero() {
        assert_eq!((length("1.5s"), scale("2x")), (Ok(1500.0), Ok(2.0)));
        assert!(length("0").is_err() && scale("0").is_err() && scale("nan").is_err());
    }

    #[test]
    fn frame_ranges_may_be_open() {
        assert_eq!((frames("30..60"), frames("..5"), frames("90..")), (Ok(30..60), Ok(0..5), Ok(90..u32::MAX)));
        for text in ["5", "5..5", "9..3", "1-4", "-1..4"] {
            assert!(frames(text).is_err(), "{text}");
        }
    }
}
