//! Whether two decimal numbers are within a tolerance.
//!
//! The difference is taken digit by digit. Doubles would make `1e400` equal to `2e400`, lose the
//! last digits of a long integer, and put `0.100001` more than `1e-6` away from `0.1`.

use super::Tolerance;

/// Whether both tokens are numbers, and `|actual - expected| <= max(absolute, relative * |expected|)`.
///
/// A number has an optional sign, decimal digits with an optional point, and an optional exponent.
/// So `inf`, `nan` and `0x1p3` are words, which only match themselves.
pub fn is_close(expected: &[u8], actual: &[u8], tolerance: Tolerance) -> bool {
    /// Covers the rounding of the last few operations, so that the bound itself is inside.
    const SLACK: f64 = 1.0 + 1e-13;

    let (Some(expected), Some(actual)) = (Decimal::parse(expected), Decimal::parse(actual)) else {
        return false;
    };
    let (error, error_power) = expected.distance(&actual);
    let is_within = |allowed: f64, (scale, scale_power): (f64, i64)| {
        let power = (error_power - scale_power).clamp(-400, 400) as i32;
        allowed * scale > 0.0 && error / scale * 10f64.powi(power) <= allowed * SLACK
    };
    error == 0.0
        || is_within(tolerance.absolute, (1.0, 0))
        || is_within(tolerance.relative, expected.distance(&Decimal::ZERO))
}

/// Whether the token has only digits, after an optional sign.
pub fn is_integer(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").or(token.strip_prefix(b"+"));
    digits.unwrap_or(token).iter().all(u8::is_ascii_digit)
}

struct Decimal<'a> {
    sign: i64,
    whole: &'a [u8],
    fraction: &'a [u8],
    exponent: i64,
    /// The power of ten of the first digit that is not zero.
    top: Option<i64>,
}

impl<'a> Decimal<'a> {
    const ZERO: Self = Self {
        sign: 1,
        whole: &[],
        fraction: &[],
        exponent: 0,
        top: None,
    };

    fn parse(token: &'a [u8]) -> Option<Self> {
        let (sign, rest) = match token {
            [b'-', rest @ ..] => (-1, rest),
            [b'+', rest @ ..] => (1, rest),
            _ => (1, token),
        };
        let digits = |text: &'a [u8]| {
            text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
        };
        let (whole, rest) = digits(rest);
        let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), digits);
        let exponent = match rest {
            _ if whole.is_empty() && fraction.is_empty() => return None,
            [] => 0,
            [b'e' | b'E', rest @ ..] => i64::from(str::from_utf8(rest).ok()?.parse::<i32>().ok()?),
            _ => return None,
        };
        let zeros = whole
            .iter()
            .chain(fraction)
            .position(|&digit| digit != b'0');
        let top = zeros.map(|zeros| exponent + whole.len() as i64 - 1 - zeros as i64);
        Some(Self {
            sign,
            whole,
            fraction,
            exponent,
            top,
        })
    }

    /// The digit that counts `10^power`, with the number's sign.
    fn digit(&self, power: i64) -> i64 {
        let place = power - self.exponent;
        let digit = match usize::try_from(place) {
            Ok(from_point) => self.whole.iter().nth_back(from_point),
            Err(_) => self.fraction.get((-place - 1) as usize),
        };
        digit.map_or(0, |digit| self.sign * i64::from(digit - b'0'))
    }

    /// `|self - other|` to 17 digits, as a factor and a power of ten.
    fn distance(&self, other: &Self) -> (f64, i64) {
        let bottom = |number: &Self| {
            number
                .top
                .map(|_| number.exponent - number.fraction.len() as i64)
        };
        let (Some(top), Some(bottom)) = (
            self.top.max(other.top),
            bottom(self).into_iter().chain(bottom(other)).min(),
        ) else {
            return (0.0, 0);
        };
        // The difference stays small only while written digits cancel, so a huge exponent costs nothing.
        let (mut difference, mut power) = (0_i64, top + 1);
        while power > bottom && difference.abs() < 100_000_000_000_000_000 {
            power -= 1;
            difference = difference * 10 + self.digit(power) - other.digit(power);
        }
        (difference.abs() as f64, power)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_exact_at_any_size() {
        for (expected, actual, tolerance, close) in [
            ("0.100000", "0.100001", 1e-6, true),
            ("0.100000", "0.1000010001", 1e-6, false),
            ("1000000", "1000001", 1e-6, true),
            ("1000000", "999998.9", 1e-6, false),
            ("1", "0.9999999999999999999999", 1e-6, true),
            ("0", "-0", 0.0, true),
            ("0.0000004", "-0.0000004", 1e-6, true),
            ("1", "-1", 1e-6, false),
            ("0.5", ".5", 0.0, true),
            ("5", "+5.", 0.0, true),
            ("1500", "1.5E+3", 0.0, true),
            ("9007199254740993", "9007199254740992", 0.0, false),
            ("9007199254740993", "9007199254740992", 1e-18, false),
            ("1e400", "2e400", 1e-6, false),
            ("1e400", "1.0000001e400", 1e-6, true),
            ("1e400", "0", 1e-6, false),
            ("0", "1e2000000000", 1e-6, false),
            ("0e2000000000", "1e-2000000000", 1e-6, true),
            ("0", "1e-2000000000", 0.0, false),
        ] {
            let found = is_close(
                expected.as_bytes(),
                actual.as_bytes(),
                Tolerance::either(tolerance),
            );
            assert_eq!(found, close, "{expected} {actual} {tolerance}");
        }
    }

    #[test]
    fn only_decimals_are_numbers() {
        for word in [
            "",
            "nan",
            "inf",
            "0x0p0",
            ".",
            "-",
            "e0",
            "0e",
            "0,0",
            "0f",
            "--0",
            "0e99999999999",
        ] {
            assert!(
                !is_close(b"0", word.as_bytes(), Tolerance::either(1.0)),
                "{word}"
            );
            assert!(
                !is_close(word.as_bytes(), b"0", Tolerance::either(1.0)),
                "{word}"
            );
        }
    }
}
