//! One pass over a file, which keeps its objects and events, and spools their positions.

use std::io::ErrorKind;
use std::path::Path;

use theatrum_core::Fault;

use super::container;
use super::contents::Contents;
use super::interpreter::Interpreter;
use super::lines::Lines;
use crate::spool::Spool;

pub(super) fn read(path: &Path, mut spool: Option<&mut Spool<7>>) -> Result<Contents, Fault> {
    let text = container::open(path)?;
    let (mut lines, mut reader) = (Lines::new(text.bytes), Interpreter::default());
    let (mut first_skipped, mut cut, mut doubt) = (None, None, None);
    loop {
        let line = match lines.next() {
            Ok(Some(line)) => line,
            Ok(None) => break,
            Err(error) if error.kind() == ErrorKind::FileTooLarge => {
                return Err(container::too_large());
            }
            Err(error) if !text.is_zipped => return Err(container::unreadable(error)),
            Err(error) if text.claimed.is_some() => return Err(container::damaged(error)),
            Err(_) => {
                cut = Some(format!("is cut off after line {}", lines.count));
                break;
            }
        };
        match (reader.line(&line), line.has_end) {
            (Ok(()), true) => {}
            (Ok(()), false) => {
                doubt = Some(format!("may be cut off in line {}, which has no end", line.number))
            }
            (Err(_), false) => cut = Some(format!("is cut off in line {}", line.number)),
            (Err(cause), true) => {
                reader.contents.skipped_lines += 1;
                first_skipped.get_or_insert_with(|| {
                    let start = &line.text[..line.text.floor_char_boundary(60)];
                    format!("line {}, {start:?}, because {cause}", line.number)
                });
            }
        }
        reader.check()?;
        if let Some(((object, sample), spool)) = reader.sample.take().zip(spool.as_mut()) {
            spool.push(object as usize, sample)?;
        }
    }

    let mut contents =
        Contents { is_zipped: text.is_zipped, is_cut_off: cut.is_some(), ..reader.contents };
    contents.events.sort_by(|a, b| a.time.total_cmp(&b.time));
    let seconds = contents.seconds();
    contents.notes.extend(cut.or(doubt).map(|cut| format!("this file {cut}, at {seconds} s")));
    contents.notes.extend(first_skipped.map(|first| match contents.skipped_lines {
        1 => format!("1 line was skipped: {first}"),
        count => format!("{count} lines were skipped; the first is {first}"),
    }));
    Ok(contents)
}
