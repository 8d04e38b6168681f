//! How an object is to be drawn.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::value::serde_as_text;
use crate::{Fault, Handle, Object, Offset, Relation, WorldView};

/// Red, green, blue and opacity. In data it is `"#rrggbb"`, `"#rrggbbaa"` or a name such as `"red"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

const NAMES: [(&str, u32); 12] = [
    ("white", 0xffffff),
    ("black", 0x000000),
    ("grey", 0x808080),
    ("gray", 0x808080),
    ("red", 0xff0000),
    ("orange", 0xffa500),
    ("yellow", 0xffff00),
    ("green", 0x008000),
    ("cyan", 0x00ffff),
    ("blue", 0x0000ff),
    ("magenta", 0xff00ff),
    ("brown", 0xa52a2a),
];

impl Colour {
    /// It leaves a texture as it is.
    pub const WHITE: Self = Self::rgb(255, 255, 255);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }
}

impl FromStr for Colour {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let digits = text
            .trim()
            .strip_prefix('#')
            .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let bits = match digits.map(|digits| (digits.len(), u32::from_str_radix(digits, 16))) {
            Some((6, Ok(rgb))) => Some(rgb << 8 | 0xff),
            Some((8, Ok(rgba))) => Some(rgba),
            _ => NAMES
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(text.trim()))
                .map(|(_, rgb)| rgb << 8 | 0xff),
        };
        let known = NAMES.iter().map(|(name, _)| *name).chain(["#rrggbb"]);
        bits.map(|bits| Self(bits.to_be_bytes()))
            .ok_or_else(|| Fault::unknown("colour", text, known))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = u32::from_be_bytes(self.0);
        if self.0[3] == 255 { write!(f, "#{:06x}", bits >> 8) } else { write!(f, "#{bits:08x}") }
    }
}

serde_as_text!(Colour);

/// How an object is to be drawn. One that has no such component has the default, at no cost, and
/// setting one adds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Appearance {
    /// White by default.
    #[serde(alias = "color")]
    pub colour: Colour,
    /// The name of a picture, which the colour tints.
    pub texture: Option<String>,
    /// Whether it is drawn.
    pub visible: bool,
    /// Whether its body axes are drawn.
    pub show_axes: bool,
    /// Text to show in place of its name.
    pub label: Option<String>,
    /// Where the label goes, in the object's own frame.
    pub label_offset: Offset,
    /// Whether the label is drawn.
    pub show_label: bool,
    /// Whether it takes its owner's colour and texture in place of its own.
    pub like_owner: bool,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            colour: Colour::WHITE,
            texture: None,
            visible: true,
            show_axes: false,
            label: None,
            label_offset: Offset::default(),
            show_label: true,
            like_owner: false,
        }
    }
}

impl Object<'_> {
    /// Its own appearance, or else the default: a start for changing it.
    pub fn appearance(self) -> Appearance {
        self.get().cloned().unwrap_or_default()
    }
}

impl WorldView {
    /// An object's appearance as it is to be drawn, with its owner's colour and texture if it takes them.
    #[doc(hidden)]
    pub fn drawn_as(&self, object: Handle) -> Option<Appearance> {
        let object = self.get(object)?;
        let takes_from = |object: &Object<'_>| {
            let like_owner = object.get::<Appearance>().is_some_and(|look| look.like_owner);
            self.get(object.parent(Relation::Ownership).filter(|_| like_owner)?)
        };
        let Appearance { colour, texture, .. } =
            std::iter::successors(Some(object), takes_from).last()?.appearance();
        Some(Appearance { colour, texture, ..object.appearance() })
    }
}
