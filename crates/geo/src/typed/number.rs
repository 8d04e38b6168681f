//! Numbers with decimal commas and grouped thousands.

/// Why some digits are not one number.
pub(super) enum NumberFault {
    /// The comma may mark thousands or decimals, as in `3,000`.
    AmbiguousComma,
    Malformed,
}

/// Splits text after the unsigned number that it starts with, which may be empty.
pub(super) fn split_number(text: &str) -> (&str, &str) {
    let bytes = text.as_bytes();
    let digits_at = |at: usize| bytes.iter().skip(at).take_while(|b| b.is_ascii_digit()).count();
    let mut end = 0;
    loop {
        end += match bytes[end..] {
            [b'0'..=b'9' | b'.' | b',', ..] => 1,
            [b' ', ..] if end > 0 && digits_at(end + 1) == 3 => 1,
            [b'e', b'0'..=b'9', ..] if end > 0 => 1,
            [b'e', b'+' | b'-', b'0'..=b'9', ..] if end > 0 => 2,
            _ => return text.split_at(end),
        };
    }
}

/// Reads a number that [`split_number`] found.
pub(super) fn parse_number(text: &str) -> Result<f64, NumberFault> {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let decimal_mark = digits.rfind(['.', ',']).filter(|&at| {
        let mark = &digits[at..=at];
        digits.matches(mark).count() == 1
    });
    let (whole, fraction) =
        decimal_mark.map_or((digits, ""), |at| (&digits[..at], &digits[at + 1..]));

    let leads_thousands = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
    let mut groups = whole.split([' ', ',', '.']);
    let first = groups.next().unwrap_or_default();
    if first == whole {
        if digits.contains(',') && leads_thousands(whole) && fraction.len() == 3 {
            return Err(NumberFault::AmbiguousComma);
        }
    } else if !leads_thousands(first) || groups.any(|group| group.len() != 3) {
        return Err(NumberFault::Malformed);
    }
    let whole = whole.replace([' ', ',', '.'], "");
    format!("{whole}.{fraction}e{exponent}").parse().map_err(|_| NumberFault::Malformed)
}
