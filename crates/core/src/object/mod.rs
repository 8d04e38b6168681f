//! What an object is: its handle, identity and type, and the request that creates it.

mod handle;
mod identity;
mod object_type;
mod reader;
mod request;

pub use handle::Handle;
pub use identity::{Force, Identity, NetworkId};
pub use object_type::{Category, ObjectKind, ObjectType, TypePattern};
pub use reader::{Object, Rows};
pub use request::NewObject;
pub(crate) use request::Velocity;
