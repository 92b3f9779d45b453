//! Where the report of `probe`, `audit` or `pact` goes.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output;
use crate::base::{Result, files};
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
        self.file().into_iter().try_for_each(|out| {
            output::refuse_overwrite(out, inputs).and(files::check_writable(out))
        })
    }

    pub fn deliver(&self, report: &(impl Serialize + Presentable)) -> Result<()> {
        self.file()
            .map(|out| output::present(report, Format::of_file(out), Some(out)))
            .transpose()?;
        output::show(self.json || (self.out.is_some() && self.file().is_none()), report, || {
            report.text()
        })
    }

    fn file(&self) -> Option<&Path> {
        self.out.as_deref().filter(|out| *out != Path::new("-"))
    }
}
