//! SISO's names. The text is sorted and is searched where it lies, so nothing is built at start-up.

use std::cmp::Ordering;

/// Lines of a key, a space and a name. The credit's lines start with `#`, which sorts before any key.
const TABLE: &str = include_str!("../../data/type-names.txt");

pub(super) fn find(key: &str) -> Option<&'static str> {
    let mut rest = TABLE;
    while !rest.is_empty() {
        let before = &rest.as_bytes()[..rest.len() / 2];
        let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let (line, after) = rest[start..].split_once('\n')?;
        let (found, name) = line.split_once(' ')?;
        match key.cmp(found) {
            Ordering::Less => rest = &rest[..start],
            Ordering::Greater => rest = after,
            // Git may give the file Windows' line ends.
            Ordering::Equal => return Some(name.trim_end()),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_found() {
        for line in TABLE.lines().filter(|line| !line.starts_with('#')) {
            let (key, name) = line.split_once(' ').unwrap();
            assert_eq!(find(key), Some(name));
        }
        assert_eq!([find("0"), find("1.1"), find("z")], [None; 3]);
    }
}
