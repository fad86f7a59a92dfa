//! Parsing times, sizes and tolerances as statements and people write them.

use std::time::Duration;

use bytesize::ByteSize;

/// `2s`, `500ms`, `1.5s`, `10m`. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text.trim()).ok(),
    };
    let allowed = Duration::from_millis(1)..=Duration::from_secs(30 * 24 * 3600);
    parsed
        .filter(|time| allowed.contains(time))
        .ok_or_else(|| "expected a time from 1ms to 30 days, such as 2s or 500ms".into())
}

/// `256MiB`, `1GiB`. A bare number is MiB, and so is `MB`: that is what judges mean by it.
pub fn size(text: &str) -> Result<ByteSize, String> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = match text.trim()[number.len()..].to_ascii_lowercase().as_str() {
        "k" | "kb" => "kib".into(),
        "" | "m" | "mb" => "mib".into(),
        "g" | "gb" => "gib".into(),
        other => other.to_owned(),
    };
    let parsed = format!("{} {unit}", number.trim()).parse::<ByteSize>().ok();
    parsed
        .filter(|size| (ByteSize::b(1)..=ByteSize::tib(1)).contains(size))
        .ok_or_else(|| "expected a size from 1B to 1TiB, such as 256MiB".into())
}

pub fn tolerance(text: &str) -> Result<f64, String> {
    let parsed = text.trim().parse::<f64>().ok();
    parsed
        .filter(|error| error.is_finite() && *error >= 0.0)
        .ok_or_else(|| "expected a number that is not negative, such as 1e-6".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_limits_as_judges_mean_them() {
        for text in ["256", "256MB", "256 MiB", "256m", "0.25GB"] {
            assert_eq!(size(text), Ok(ByteSize::mib(256)), "{text}");
        }
        for text in ["1.5", "1.5s", "1500ms", "1s 500ms"] {
            assert_eq!(duration(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1e99", "much"] {
            assert!(size(text).is_err() && duration(text).is_err(), "{text}");
        }
    }
}
