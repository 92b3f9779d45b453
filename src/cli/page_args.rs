//! Choosing the form of a result that is no report, and can still be a page.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output;
use crate::base::Result;
use crate::render::format::{Format, Presentable};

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
    pub fn refuse_overwrite(&self, inputs: &[&Path]) -> Result<()> {
        self.out.iter().try_for_each(|out| output::refuse_overwrite(out, inputs))
    }

    pub fn deliver(&self, result: &(impl Serialize + Presentable)) -> Result<()> {
        let out = self.out.as_deref();
        let of_file = || clap::ValueEnum::from_str(out?.extension()?.to_str()?, true).ok();
        let format = match self.json.then_some(PageFormat::Json).or(self.format).or_else(of_file) {
            Some(PageFormat::Json) => None,
            Some(PageFormat::Html) => Some(Format::Html),
            Some(PageFormat::Markdown) => Some(Format::Markdown),
            Some(PageFormat::Text) | None => Some(Format::Text),
        };
        output::present(result, format, out)
    }
}
