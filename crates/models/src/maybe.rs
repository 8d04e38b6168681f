//! An optional number in the room of one, for what every entity has.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "Option<f64>", into = "Option<f64>")]
pub(crate) struct Maybe(f64);

impl Maybe {
    #[inline]
    pub fn get(self) -> Option<f64> {
        (!self.0.is_nan()).then_some(self.0)
    }
}

impl Default for Maybe {
    #[inline]
    fn default() -> Self {
        None.into()
    }
}

impl From<Option<f64>> for Maybe {
    #[inline]
    fn from(number: Option<f64>) -> Self {
        Self(number.unwrap_or(f64::NAN))
    }
}

impl From<Maybe> for Option<f64> {
    fn from(number: Maybe) -> Self {
        number.get()
    }
}
