//! Working with the JSON Schemas that tools declare, however sloppy they are.

mod shape;
mod validate;

pub use shape::Shape;
pub use validate::Validator;
