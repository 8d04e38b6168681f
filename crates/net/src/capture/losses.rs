//! What was left out of a capture, and how that is told.

use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Losses {
    /// Where reading stopped, if that was before the file's proper end.
    pub stopped_at: Option<u64>,
    /// Where raw PDUs could no longer be told apart.
    pub unframed_at: Option<u64>,
    pub cut: u64,
    pub incomplete: u64,
    pub unreadable: u64,
    pub not_udp: u64,
    /// Packets, by link type.
    pub unknown_links: BTreeMap<u16, u64>,
}

impl Losses {
    pub fn sentences(&self, is_gzipped: bool) -> Vec<String> {
        let unpacked = if is_gzipped { " of its unpacked content" } else { "" };
        let damage = self
            .unframed_at
            .or(self.stopped_at)
            .map(|offset| format!("The file is cut short or damaged at byte {offset}{unpacked}."));
        let counts = [
            (self.cut, "packet", "cut short by the capture's snap length"),
            (self.incomplete, "datagram", "left out for want of some fragments"),
            (self.unreadable, "packet", "damaged and left out"),
            (self.not_udp, "packet", "not UDP"),
        ];
        let counts = counts.into_iter().filter(|(count, ..)| *count > 0);
        let links = self.unknown_links.iter().map(|(link, &count)| {
            counted(count, "packet", &format!("of the unknown link type {link} and left out"))
        });
        (damage.into_iter())
            .chain(counts.map(|(count, noun, fate)| counted(count, noun, fate)))
            .chain(links)
            .collect()
    }
}

fn counted(count: u64, noun: &str, fate: &str) -> String {
    format!("{count} {noun}{} {fate}.", if count == 1 { " was" } else { "s were" })
}
