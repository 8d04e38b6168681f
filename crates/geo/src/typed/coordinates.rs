//! Latitudes and longitudes as text: decimal degrees, or degrees with minutes and seconds.

use super::{InputError, mgrs, plain};
use crate::LatLon;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Axis {
    Latitude,
    Longitude,
}

#[derive(Clone, Copy)]
enum Token<'a> {
    /// Digits with their sign, and the place that their mark gives them: 0 for degrees, 1 for
    /// minutes and 2 for seconds.
    Number(&'a str, Option<usize>),
    /// The axis and the sign that a compass letter stands for.
    Hemisphere(Axis, f64),
    Separator,
}

/// Reads a latitude and a longitude, or a grid reference.
pub(super) fn parse_pair(typed: &str) -> Result<LatLon, InputError> {
    let text = plain(typed)?;
    let text = without_brackets(&text);
    if let Some(result) = mgrs::parse(text, typed) {
        return result;
    }
    let fault = |why: &str| {
        InputError::new(
            format!("{typed:?} is not a position: {why}"),
            "write the latitude and then the longitude, as in \"43.672, 7.2\" or \
             \"43°40.3'N 7°12'E\", or an MGRS reference",
        )
    };

    // In "43,7" and "43.6,7.2" a comma between digits can only part the two coordinates.
    let is_bare_pair = text.matches(',').count() == 1
        && text.chars().all(|c| c.is_ascii_digit() || ",+-".contains(c));
    let text = if is_bare_pair || text.contains('.') { text.to_owned() } else { with_points(text) };
    let tokens = tokenize(&text).map_err(|why| fault(&why))?;
    if tokens.iter().filter(|token| matches!(token, Token::Separator)).count() > 1 {
        return Err(InputError::new(
            format!("{typed:?} has more than a latitude and a longitude"),
            "give a height apart, as in { at = \"43.672, 7.2\", alt = 100 }",
        ));
    }
    let (first, second) = split(&tokens).ok_or_else(|| fault("it needs two coordinates"))?;
    match (coordinate(first).map_err(fault)?, coordinate(second).map_err(fault)?) {
        ((_, Some(first)), (_, Some(second))) if first == second => {
            Err(fault("it needs one of N and S, and one of E and W"))
        }
        ((lon, Some(Axis::Longitude)), (lat, _)) | ((lon, _), (lat, Some(Axis::Latitude))) => {
            checked(lat, lon)
        }
        ((lat, _), (lon, _)) => checked(lat, lon),
    }
}

/// Reads a latitude or a longitude that stands alone, leaving its range to [`checked`].
pub(super) fn parse_single(typed: &str, axis: Axis) -> Result<f64, InputError> {
    let (noun, example) = match axis {
        Axis::Latitude => ("latitude", "43.672 or \"43°40.3'N\""),
        Axis::Longitude => ("longitude", "7.2 or \"7°12'E\""),
    };
    let fault = |why: &str| {
        InputError::new(
            format!("{typed:?} is not a {noun}: {why}"),
            format!("write it as in {example}"),
        )
    };
    let text = with_points(&plain(typed)?);
    let tokens = tokenize(&text).map_err(|why| fault(&why))?;
    match coordinate(&tokens).map_err(fault)? {
        (_, Some(named)) if named != axis => {
            Err(fault("its letter belongs to the other coordinate"))
        }
        (degrees, _) => Ok(degrees),
    }
}

/// Refuses coordinates that are out of range, and wraps longitudes counted from 0 to 360.
pub(super) fn checked(lat: f64, lon: f64) -> Result<LatLon, InputError> {
    if !lat.is_finite() || !lon.is_finite() {
        return Err(InputError::new(
            format!("{lat}, {lon} is not a pair of finite numbers"),
            "write the latitude and the longitude in degrees",
        ));
    }
    if lat.abs() > 90.0 {
        let question = "are the latitude and the longitude swapped?";
        let remedy = if lon.abs() <= 90.0 && (-180.0..=360.0).contains(&lat) {
            format!("{question} If so, the latitude is {lon} and the longitude is {lat}")
        } else {
            format!("{question} The latitude comes first, in degrees from -90 to 90")
        };
        return Err(InputError::new(format!("latitude {lat} is past 90 degrees"), remedy));
    }
    if !(-180.0..=360.0).contains(&lon) {
        return Err(InputError::new(
            format!("longitude {lon} is out of range"),
            "write it in degrees from -180 to 180, or from 0 to 360",
        ));
    }
    Ok(LatLon::new(lat, if lon > 180.0 { lon - 360.0 } else { lon }))
}

fn without_brackets(text: &str) -> &str {
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    [('(', ')'), ('[', ']')].into_iter().find_map(inside).map_or(text, str::trim)
}

/// Turns each comma between two digits into a decimal point.
fn with_points(text: &str) -> String {
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let is_decimal = |at: usize| is_digit(at.wrapping_sub(1)) && is_digit(at + 1);
    text.char_indices().map(|(at, c)| if c == ',' && is_decimal(at) { '.' } else { c }).collect()
}

fn tokenize(text: &str) -> Result<Vec<Token<'_>>, String> {
    let mut tokens = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let run_of = |belongs: fn(char) -> bool| {
            let tail = &rest[first.len_utf8()..];
            rest.len() - tail.trim_start_matches(belongs).len()
        };
        let is_number = first.is_ascii_digit() || "+-.".contains(first);
        let (word, after) = rest.split_at(match first {
            _ if is_number => run_of(|c| c.is_ascii_digit() || c == '.'),
            _ if first.is_alphabetic() => run_of(char::is_alphabetic),
            _ => first.len_utf8(),
        });
        rest = after;

        let place =
            [&["°", "d", "deg"][..], &["'"], &["\""]].iter().position(|m| m.contains(&word));
        match (word, tokens.last_mut()) {
            _ if is_number => tokens.push(Token::Number(word, None)),
            (_, Some(Token::Number(_, mark @ None))) if place.is_some() => *mark = place,
            (" " | ":", _) => {}
            ("," | ";" | "/", _) => tokens.push(Token::Separator),
            ("n" | "north", _) => tokens.push(Token::Hemisphere(Axis::Latitude, 1.0)),
            ("s" | "south", _) => tokens.push(Token::Hemisphere(Axis::Latitude, -1.0)),
            ("e" | "east", _) => tokens.push(Token::Hemisphere(Axis::Longitude, 1.0)),
            ("w" | "west", _) => tokens.push(Token::Hemisphere(Axis::Longitude, -1.0)),
            _ => return Err(format!("{word:?} has no place in it")),
        }
    }
    Ok(tokens)
}

/// Parts the two coordinates by the clearest sign there is.
fn split<'a>(tokens: &'a [Token<'a>]) -> Option<(&'a [Token<'a>], &'a [Token<'a>])> {
    let indices = |wanted: fn(&Token) -> bool| -> Vec<usize> {
        (0..tokens.len()).filter(|&at| wanted(&tokens[at])).collect()
    };
    if let [at] = indices(|token| matches!(token, Token::Separator))[..] {
        return Some((&tokens[..at], &tokens[at + 1..]));
    }
    let letters = indices(|token| matches!(token, Token::Hemisphere(..)));
    let degrees = indices(|token| matches!(token, Token::Number(_, Some(0))));
    let at = match (&letters[..], &degrees[..]) {
        (&[0, second], _) => second,
        (&[first, _], _) => first + 1,
        ([], &[_, second]) => second,
        ([], _) if tokens.len().is_multiple_of(2) => tokens.len() / 2,
        _ => return None,
    };
    Some(tokens.split_at(at))
}

/// Signed degrees, with their axis if a letter names it.
fn coordinate(tokens: &[Token]) -> Result<(f64, Option<Axis>), &'static str> {
    const MALFORMED: &str = "a coordinate is degrees, then optionally minutes and seconds";
    let (hemisphere, numbers) = match tokens {
        [Token::Hemisphere(axis, sign), numbers @ ..]
        | [numbers @ .., Token::Hemisphere(axis, sign)] => (Some((*axis, *sign)), numbers),
        numbers => (None, numbers),
    };
    if !(1..=3).contains(&numbers.len()) {
        return Err(MALFORMED);
    }

    let mut sign = hemisphere.map_or(1.0, |(_, sign)| sign);
    let mut degrees = 0.0;
    for (place, token) in numbers.iter().enumerate() {
        let Token::Number(digits, mark) = *token else { return Err(MALFORMED) };
        let value: f64 = digits.parse().map_err(|_| MALFORMED)?;
        let is_signed = digits.starts_with(['+', '-']);
        let is_last = place + 1 == numbers.len();
        if mark.is_some_and(|mark| mark != place)
            || (is_signed && place > 0)
            || (digits.contains('.') && !is_last)
        {
            return Err(MALFORMED);
        }
        if is_signed && hemisphere.is_some() {
            return Err("a coordinate takes a sign or a letter, not both");
        }
        if place > 0 && value >= 60.0 {
            return Err("minutes and seconds must be under 60");
        }
        // The sign is taken from the text, because the degrees of "-0°30'" are zero.
        if digits.starts_with('-') {
            sign = -1.0;
        }
        degrees += value.abs() / [1.0, 60.0, 3600.0][place];
    }
    Ok((sign * degrees, hemisphere.map(|(axis, _)| axis)))
}
