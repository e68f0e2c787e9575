//! Flag values, as people type them.

use std::path::PathBuf;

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

/// A folder that exists.
pub fn folder(text: &str) -> Result<PathBuf, String> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or_else(|| "there is no such folder".to_owned())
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
}
