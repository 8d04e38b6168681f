//! The parts of a line. An error is the cause, as a clause about the line.

/// A longer name or message is cut short.
const LONGEST_TEXT: usize = 1000;
/// A backslash has no escape of its own, so a space with no width keeps it from acting as one.
/// Some readers would trim any other space from the end of a line.
const PLAIN_BACKSLASH: &str = "\\\u{200b}";

pub(super) type Outcome<T = ()> = Result<T, &'static str>;

/// What one `T=` gives: longitude, latitude, height, roll, pitch and yaw.
pub(super) struct Transform {
    pub fields: [Option<f64>; 6],
    pub has_attitude: bool,
}

pub(super) fn id(text: &str) -> Outcome<u64> {
    u64::from_str_radix(text.trim(), 16)
        .map_err(|_| "it is not a time, a removal, or a hexadecimal id with properties")
}

pub(super) fn number(text: &str) -> Outcome<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or("something in it is not a finite number with a decimal point")
}

/// A field that is left empty is as it was. The coordinates in a game's own flat world are not read.
pub(super) fn transform(text: &str) -> Outcome<Transform> {
    let has_attitude = match text.split('|').count() {
        3 | 5 => false,
        6 | 9 => true,
        _ => return Err("its T= has not 3, 5, 6 or 9 fields"),
    };
    let mut fields = [None; 6];
    for (field, text) in
        fields.iter_mut().zip(text.split('|')).take(if has_attitude { 6 } else { 3 })
    {
        *field = (!text.trim().is_empty()).then(|| number(text)).transpose()?;
    }
    Ok(Transform { fields, has_attitude })
}

/// The keys and the values, still escaped, of `Key=value,Key=value`.
pub(super) fn properties(list: &str) -> impl Iterator<Item = Outcome<(&str, &str)>> {
    let mut rest = Some(list).filter(|list| !list.trim().is_empty());
    std::iter::from_fn(move || {
        let list = rest.take()?;
        // Many programs forget to escape commas, so one that no key follows is taken as text.
        let is_end = |at: &usize| {
            let after = list[at + 1..].trim_start();
            let past_key =
                after.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
            !list[..*at].ends_with('\\') && (after.is_empty() || past_key.starts_with('='))
        };
        let end = list.match_indices(',').map(|(at, _)| at).find(is_end);
        rest = end.map(|end| &list[end + 1..]).filter(|rest| !rest.trim().is_empty());
        let pair = list[..end.unwrap_or(list.len())].split_once('=');
        Some(pair.map(|(key, value)| (key.trim(), value)).ok_or("a property in it has no ="))
    })
}

pub(super) fn unescaped(value: &str) -> Box<str> {
    let value = value.trim();
    value[..value.floor_char_boundary(LONGEST_TEXT)]
        .replace("\\,", ",")
        .replace(PLAIN_BACKSLASH, "\\")
        .into()
}

/// Text that cannot end its property or its line.
pub(super) fn escaped(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let part = |part: &str| match part.trim_end().strip_suffix('\\') {
        Some(start) => format!("{start}{PLAIN_BACKSLASH}"),
        None => part.to_owned(),
    };
    text.split(',').map(part).collect::<Vec<_>>().join("\\,")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(list: &str) -> Vec<(&str, String)> {
        properties(list)
            .map(Result::unwrap)
            .map(|(key, value)| (key, unescaped(value).into()))
            .collect()
    }

    #[test]
    fn commas_end_a_value_only_before_a_key() {
        let found = read(r"Name=a\,Type=b,Pilot=Smith, John, Group=x=y,");
        let wanted = [("Name", "a,Type=b"), ("Pilot", "Smith, John"), ("Group", "x=y")];
        assert_eq!(found, wanted.map(|(key, value)| (key, value.to_owned())));
    }

    #[test]
    fn escaped_text_stays_one_value_on_one_line() {
        for (text, wanted) in
            [("a,T=1", "a,T=1"), ("a\\", "a\\"), ("a\\,T=1", "a\\,T=1"), ("a\r\n-1", "a  -1")]
        {
            let list = format!("Name={},Color=Red", escaped(text));
            assert_eq!(read(&list), [("Name", wanted.to_owned()), ("Color", "Red".to_owned())]);
        }
    }
}
