//! Positions and quantities as people type them.

mod coordinates;
mod mgrs;
mod number;
mod position;
mod position_table;
mod quantity;
mod schema;
mod units;

use std::fmt;

pub use position::{Height, Position};
pub use quantity::{Acceleration, Angle, Length, Seconds, Speed, TurnRate};

/// Text that cannot be read, and what to do about it.
///
/// It displays as the cause and the remedy on a line each, so that the two can be told apart again
/// after passing through serde as a message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// What is wrong, on one line.
    pub cause: String,
    /// What to write instead, on one line.
    pub remedy: String,
}

impl InputError {
    /// An error from its two lines, each starting in lower case and without a final full stop.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> InputError {
        InputError { cause: cause.into(), remedy: remedy.into() }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.cause, self.remedy)
    }
}

impl std::error::Error for InputError {}

/// Lower-cases text, and undoes what word processors and web pages do to spaces, signs and marks.
fn plain(text: &str) -> Result<String, InputError> {
    const LONGEST: usize = 200;
    if text.len() > LONGEST {
        let start: String = text.chars().take(20).collect();
        return Err(InputError::new(
            format!("the text that starts {start:?} is too long for a position or a quantity"),
            format!("write one value, in at most {LONGEST} bytes"),
        ));
    }
    let simplify = |c: char| match c {
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}' => None,
        '−' | '–' | '—' | '‐' | '‑' => Some('-'),
        '′' | '’' | '‘' | '´' | '`' | 'ʹ' => Some('\''),
        '″' | '”' | '“' | 'ʺ' => Some('"'),
        'º' | '˚' => Some('°'),
        c if c.is_whitespace() => Some(' '),
        c => Some(c.to_ascii_lowercase()),
    };
    let simple: String = text.chars().filter_map(simplify).collect();
    Ok(simple.trim().replace("''", "\""))
}
