//! Working with the JSON Schemas that tools declare, however sloppy they are.

mod rewrite;
mod shape;
mod validate;

pub use rewrite::{SCHEMA_KEYWORDS, SCHEMA_MAP_KEYWORDS, modernise, visit_mut};
pub use shape::{Shape, resolve, type_of};
pub use validate::Validator;
