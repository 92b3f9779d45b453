//! Where the report of `probe`, `audit` or `pact` goes.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output;
use crate::error::Result;
use crate::files;
use crate::render::format::{Format, Presentable};

#[derive(clap::Args)]
pub struct ResultArgs {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Save the report here: as JSON, unless the extension names a format of `render`
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl ResultArgs {
    /// Fails now, rather than after the work, when the report could not be saved.
    pub fn prepare(&self, inputs: &[&Path]) -> Result<()> {
        self.file()
            .into_iter()
            .try_for_each(|out| output::spare(out, inputs).and(files::check_writable(out)))
    }

    pub fn deliver(&self, report: &(impl Serialize + Presentable)) -> Result<()> {
        match self.file().map(|out| (out, Format::of_file(out))) {
            Some((out, Some(format))) => output::deliver_text(&format.render(report), Some(out))?,
            Some((out, None)) => output::deliver(&output::json(report), Some(out))?,
            None => {}
        }
        output::show(self.json || (self.out.is_some() && self.file().is_none()), report, || {
            report.text()
        })
    }

    fn file(&self) -> Option<&Path> {
        self.out.as_deref().filter(|out| *out != Path::new("-"))
    }
}
