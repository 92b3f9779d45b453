//! What is built on scans: suggested rewrites, and measurements of the score and its judges.

pub mod calibrate;
pub mod labelled;
pub mod study;
pub mod suggest;
pub mod thresholds;
pub mod validity;
