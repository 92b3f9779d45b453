//! Findings that a maintainer has accepted, each for a reason.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobMatcher};
use serde::Deserialize;

use super::{Basis, Defect, Rule};
use crate::base::{About, Console, Document, Error, Result};

const FORMAT_VERSION: u64 = 1;
const SHAPE: &str =
    "each [[waive]] has a `rule` and a `reason`, and may have a `tool` and a `pointer`";

#[derive(Default)]
pub struct Waivers {
    file: PathBuf,
    waivers: Vec<Waiver>,
}

struct Waiver {
    rule: &'static Rule,
    tool: Option<GlobMatcher>,
    pointer: String,
    reason: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "version")]
    _version: Option<u64>,
    #[serde(default)]
    waive: Vec<StoredWaiver>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredWaiver {
    rule: String,
    tool: Option<String>,
    #[serde(default)]
    pointer: String,
    reason: String,
}

impl Waivers {
    pub const FILE_NAME: &str = "tooljury-waivers.toml";

    /// Those of `named`, else those of the working folder's file, else none.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let nearby = Some(Path::new(Self::FILE_NAME)).filter(|path| path.is_file());
        let Some(path) = named.or(nearby) else { return Ok(Self::default()) };
        let waivers = parse(&Document::read(path)?).about(path.display())?;
        Ok(Self { file: path.into(), waivers })
    }

    /// `was_scanned` says whether the observed rules have run.
    pub fn apply<'a>(
        &self,
        defects: impl IntoIterator<Item = &'a mut Defect>,
        was_scanned: bool,
        console: &Console,
    ) {
        let mut defects = Vec::from_iter(defects);
        for (index, waiver) in self.waivers.iter().enumerate() {
            let mut is_used = !was_scanned && waiver.rule.basis() == Basis::Observed;
            for defect in defects.iter_mut().filter(|defect| waiver.covers(defect)) {
                defect.waived.get_or_insert_with(|| waiver.reason.clone());
                is_used = true;
            }
            if !is_used {
                let (file, number, rule) = (self.file.display(), index + 1, waiver.rule.id);
                console.warn(format!("{file}: waiver {number} ({rule}) matches no finding"));
            }
        }
    }

    /// For one of many surfaces, where a waiver may well be meant for another.
    pub fn apply_where_they_fit(&self, defects: &mut [Defect]) {
        for defect in defects {
            let waiver = self.waivers.iter().find(|waiver| waiver.covers(defect));
            defect.waived = waiver.map(|waiver| waiver.reason.clone());
        }
    }
}

impl Waiver {
    fn covers(&self, defect: &Defect) -> bool {
        let is_tool = |glob: &GlobMatcher| {
            let tool = defect.tool.as_ref();
            tool.is_some_and(|tool| glob.glob().glob() == tool || glob.is_match(tool))
        };
        let rest = defect.pointer.strip_prefix(&self.pointer);
        defect.rule == self.rule.id
            && self.tool.as_ref().is_none_or(is_tool)
            && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

fn parse(document: &Document) -> Result<Vec<Waiver>> {
    if let Some(version) = document.value["version"].as_u64().filter(|it| *it > FORMAT_VERSION) {
        return Err(Error::input(format!("has version {version}")).fix("upgrade tooljury"));
    }
    let stored: Stored = document.typed().map_err(|error| error.fix(SHAPE))?;
    let checked = |(index, stored): (usize, StoredWaiver)| {
        let at =
            |field: &str, cause: &str| document.error_at(&format!("/waive/{index}/{field}"), cause);
        if stored.reason.trim().is_empty() {
            return Err(
                at("reason", "the reason is empty").fix("say why the finding is acceptable")
            );
        }
        let rule = super::rule(&stored.rule)
            .map_err(|error| Error { cause: at("rule", &error.cause).cause, ..error })?;
        let tool = stored.tool.as_deref().map(Glob::new).transpose().map_err(|error| {
            at("tool", &error.to_string()).fix("give a tool's name, or a pattern such as `admin_*`")
        })?;
        let StoredWaiver { pointer, reason, .. } = stored;
        Ok(Waiver { rule, tool: tool.map(|glob| glob.compile_matcher()), pointer, reason })
    };
    stored.waive.into_iter().enumerate().map(checked).collect()
}
