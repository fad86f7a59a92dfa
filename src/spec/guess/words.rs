//! The types of tokens that are not integers: reals, words and alphabets.

use super::Bounds;
use super::sample::{FEW, Token, distinct_up_to};

const MAX_WORDS: usize = 100;

/// Whether all of these are numbers, and at least one has a decimal point.
pub fn is_real(tokens: &[Token]) -> bool {
    let is_number = |token: &Token| {
        let is_whole = |digits: &[u8]| {
            digits.first().is_some_and(u8::is_ascii_digit)
                && digits.last().is_some_and(u8::is_ascii_digit)
        };
        is_whole(token.strip_prefix(b"-").unwrap_or(token))
            && str::from_utf8(token).is_ok_and(|text| text.parse::<f64>().is_ok())
    };
    tokens.iter().all(is_number) && tokens.iter().any(|token| token.contains(&b'.'))
}

/// The text of the `real(…)` type for these tokens. `None` if one has an exponent, which the reader does
/// not take.
pub fn real(tokens: &[Token], bounds: Bounds) -> Option<String> {
    let mut numbers = Vec::new();
    for token in tokens {
        let text = str::from_utf8(token)
            .ok()
            .filter(|text| !text.contains(['e', 'E']))?;
        numbers.push((text.parse::<f64>().ok()?, text));
    }
    let digits = numbers
        .iter()
        .filter_map(|(_, text)| Some(text.split_once('.')?.1.len()))
        .max()?;
    let (low, high) = (
        numbers.iter().min_by(|a, b| a.0.total_cmp(&b.0))?,
        numbers.iter().max_by(|a, b| a.0.total_cmp(&b.0))?,
    );
    let (low, high) = match bounds {
        Bounds::Seen => (low.1.to_owned(), high.1.to_owned()),
        Bounds::Guessed => {
            let round = 10_f64.powf(high.0.max(-low.0).max(1.0).log10().ceil());
            (
                if low.0 < 0.0 { -round } else { 0.0 }.to_string(),
                round.to_string(),
            )
        }
    };
    Some(format!("real({low}, {high}, digits = {digits})"))
}

/// The few words that `tokens` are drawn from, if they recur too often to be arbitrary strings.
pub fn vocabulary<'a>(tokens: &[Token<'a>]) -> Option<Vec<Token<'a>>> {
    let words = distinct_up_to(tokens.iter().copied(), 8)?;
    let letters = words.iter().all(|word| word.len() == 1);
    let recur = tokens.len() > words.len() * if tokens.len() > FEW { 4 } else { 1 };
    // Short strings over a tiny alphabet also recur, but are not keywords.
    let are_strings = !letters && words.len() > 3 && distinct_up_to(words.concat(), 3).is_some();
    ((recur || letters) && !are_strings).then_some(words)
}

/// `word(…)` with every token that was seen.
pub fn word(tokens: &[Token]) -> Option<String> {
    let words: Option<Vec<_>> = distinct_up_to(tokens.iter().copied(), MAX_WORDS)?
        .into_iter()
        .map(quoted)
        .collect();
    Some(format!("word({})", words?.join(", ")))
}

/// The token in quotes, or `None` if a description cannot spell it. A `\` is not escaped here: that is
/// for whoever writes the TOML.
pub fn quoted(token: Token) -> Option<String> {
    let text = str::from_utf8(token)
        .ok()
        .filter(|text| !text.contains(char::is_control))?;
    let quote = ['"', '\'']
        .into_iter()
        .find(|quote| !text.contains(*quote))?;
    Some(format!("{quote}{text}{quote}"))
}

/// The symbols in `tokens` with how often each occurs. Those that usually mean a free cell come first,
/// since shrinking moves towards the start of an alphabet.
pub fn symbol_counts(tokens: &[Token]) -> Vec<(u8, usize)> {
    let mut counts = [0; 256];
    tokens
        .iter()
        .flat_map(|token| token.iter())
        .for_each(|symbol| counts[usize::from(*symbol)] += 1);
    let mut symbol_counts: Vec<_> = (0..=u8::MAX)
        .zip(counts)
        .filter(|(_, count)| *count > 0)
        .collect();
    let rank = |symbol: u8| match symbol {
        b'.' => 0,
        b'#' => 1,
        b'0'..=b'9' | b'a'..=b'z' => 2,
        b'A'..=b'Z' => 3,
        _ => 4,
    };
    symbol_counts.sort_by_key(|(symbol, _)| rank(*symbol));
    symbol_counts
}

/// The alphabet of `tokens`, in quotes. For a person to finish, five or more letters or digits widen to
/// their whole class.
pub fn alphabet(tokens: &[Token], bounds: Bounds) -> Option<String> {
    let mut symbols: Vec<_> = symbol_counts(tokens)
        .into_iter()
        .map(|(symbol, _)| symbol)
        .collect();
    for class in [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'] {
        if bounds == Bounds::Guessed
            && symbols.len() > 4
            && symbols.iter().all(|symbol| class.contains(symbol))
        {
            symbols = class.collect();
        }
    }
    symbols_of(&symbols)
}

/// These symbols in quotes, with ranges for runs of letters or digits.
pub fn symbols_of(symbols: &[u8]) -> Option<String> {
    let mut text = Vec::new();
    for run in symbols
        .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a + 1 == *b)
    {
        match run {
            // Anywhere but at the end, these could read as a range and as a separator.
            [b'-' | b','] => {}
            [first, _, _, .., last] => text.extend([*first, b'-', *last]),
            _ => text.extend(run),
        }
    }
    text.extend(b"-,".iter().filter(|last| symbols.contains(last)));
    text.iter()
        .all(u8::is_ascii_graphic)
        .then(|| quoted(&text))?
}
