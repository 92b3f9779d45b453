//! Choosing the form of a result that is no report, and can still be a page.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output::{deliver, deliver_text, json, spare};
use crate::error::Result;
use crate::render::sheet::{self, Sheet};

#[derive(clap::Args)]
pub struct PageArgs {
    /// The format [default: by the extension of --out, else text]
    #[arg(long, short, value_enum, ignore_case = true)]
    format: Option<PageFormat>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Save the result here instead of printing it
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PageFormat {
    Text,
    Json,
    Html,
    #[value(alias = "md")]
    Markdown,
}

impl PageArgs {
    pub fn spare(&self, inputs: &[&Path]) -> Result<()> {
        self.out.iter().try_for_each(|out| spare(out, inputs))
    }

    pub fn deliver<T: Serialize>(
        &self,
        result: &T,
        text: fn(&T) -> String,
        page: impl Fn(&T) -> Sheet,
    ) -> Result<()> {
        let out = self.out.as_deref();
        let of_file = || clap::ValueEnum::from_str(out?.extension()?.to_str()?, true).ok();
        match self
            .json
            .then_some(PageFormat::Json)
            .or(self.format)
            .or_else(of_file)
            .unwrap_or(PageFormat::Text)
        {
            PageFormat::Text => deliver_text(&text(result), out),
            PageFormat::Json => deliver(&json(result), out),
            PageFormat::Html => deliver(sheet::html::page(&page(result)).as_bytes(), out),
            PageFormat::Markdown => {
                deliver(sheet::markdown::document(&page(result)).as_bytes(), out)
            }
        }
    }
}
