//! Whole numbers in as few bytes as they need, as Protocol Buffers writes a `sint64`.

pub(super) fn write(number: i64, bytes: &mut Vec<u8>) {
    let mut rest = (number << 1 ^ number >> 63) as u64;
    // Lengths cannot be predicted, so the usual ones take no branch.
    if rest < 1 << 28 {
        let length = ((rest | 1).ilog2() / 7 + 1) as usize;
        let spread =
            rest & 0x7f | (rest & 0x3f80) << 1 | (rest & 0x1f_c000) << 2 | (rest & 0xfe0_0000) << 3;
        let (marks, end) = (0x80_8080 >> (8 * (4 - length)), bytes.len() + length);
        bytes.extend_from_slice(&((spread | marks) as u32).to_le_bytes());
        return bytes.truncate(end);
    }
    while rest >= 0x80 {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8);
}

/// There are none if one is cut short, or too long.
pub(super) fn read_all(bytes: &[u8]) -> Option<Vec<i64>> {
    let read = |bytes: &[u8]| {
        let bits = bytes.iter().rev().fold(0, |bits, byte| bits << 7 | u64::from(byte & 0x7f));
        (bytes.len() <= 10 && *bytes.last()? < 0x80)
            .then_some((bits >> 1) as i64 ^ -((bits & 1) as i64))
    };
    bytes.split_inclusive(|byte| *byte < 0x80).map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_the_standard_bytes_and_come_back() {
        let written = |numbers: &[i64]| {
            let mut bytes = Vec::new();
            numbers.iter().for_each(|number| write(*number, &mut bytes));
            bytes
        };
        assert_eq!(written(&[0, -1, 1, -64, 75]), [0, 1, 2, 0x7f, 0x96, 0x01]);
        assert_eq!(written(&[i32::MIN.into()]), [0xff, 0xff, 0xff, 0xff, 0x0f]);
        let edges =
            (0..63).flat_map(|bit| [(1 << bit) - 1, 1 << bit, -(1 << bit), -(1 << bit) - 1]);
        let edges: Vec<i64> = edges.chain([i64::MIN, i64::MAX]).collect();
        assert_eq!(read_all(&written(&edges)), Some(edges));
        assert_eq!(
            (read_all(&[1, 0x80]), read_all(&[[0x80; 10].as_slice(), &[1]].concat())),
            (None, None)
        );
    }
}
