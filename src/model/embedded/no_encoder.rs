//! What stands for the encoder in a build without the feature `embedded-models`.

use std::path::Path;
use std::sync::Arc;

use super::Model;
use crate::base::{Console, Error, Result};
use crate::model::Cache;

pub enum Encoder {}

impl Encoder {
    pub async fn load(
        model: &Model,
        _: Option<&Path>,
        _: Option<Arc<Cache>>,
        _: &Console,
    ) -> Result<Self> {
        Err(Error::input(format!("this build leaves out {}", model.name))
            .fix("use `--jury lexical` or language models, or install tooljury with its default features"))
    }

    pub fn weights_hash(&self) -> &str {
        match *self {}
    }

    pub fn embed(&self, _: &[String], _: &(dyn Fn(f64) + Sync)) -> Result<Vec<Vec<f32>>> {
        match *self {}
    }

    pub fn relevance(&self, _: &[(&str, &str)], _: &(dyn Fn(f64) + Sync)) -> Result<Vec<f32>> {
        match *self {}
    }
}
