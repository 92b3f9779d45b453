//! Opening a saved report. It may be a stranger's, so it is only ever data.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use jsonschema::Validator;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::envelope::Envelope;
use super::{Report, SurfaceRecord, kind};
use crate::base::{About, Document, Error, Result, files, text};
use crate::jury::JuryRecord;
use crate::score::Evidence;
use crate::suite::Task;
use crate::surface::Surface;

/// The most judges × tasks × repeats in one report.
const MAX_BALLOTS: usize = 2_000_000;
const MAX_JUDGES: usize = 200;

/// A file that says it is a report.
pub struct Opened {
    /// The file, as the user named it.
    pub name: String,
    pub document: Document,
    /// What it came in, if it is signed.
    pub envelope: Option<Envelope>,
    /// Whether it was taken out of a page.
    pub is_page: bool,
}

/// A report that has the published shape. Its figures are still only claims.
pub struct Stored {
    pub name: String,
    /// As it was written, with any field that this version does not know. Null for one that was not read.
    pub json: Value,
    pub report: Report,
    pub surface: Surface,
    pub is_signed: bool,
}

impl Opened {
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let open = |bytes: Vec<u8>| {
            let carried = super::page::report_in(&bytes).transpose()?;
            let (is_page, bytes) = (carried.is_some(), carried.unwrap_or(bytes));
            let document = Document::parse_report(files::publishable_name(path), bytes)?;
            let envelope: Option<Envelope> =
                document.value.get("payloadType").map(|_| document.typed()).transpose()?;
            let document = envelope.as_ref().map_or(Ok(document), Envelope::report)?;
            Ok(Self { name: name.clone(), document: of_known_kind(document)?, envelope, is_page })
        };
        open(files::read_or_stdin(path)?).about(&name)
    }

    pub fn kind(&self) -> &str {
        kind::of(&self.document.value)
    }

    /// As the report of a scan.
    pub fn conforming(self) -> Result<Stored> {
        if self.kind() != kind::SCAN {
            return Err(other_kind(&self.document).about(&self.name));
        }
        let Self { name, document, envelope, .. } = self;
        let report = conform(&document).about(&name)?;
        let surface = report.to_surface();
        Ok(Stored { name, json: document.value, report, surface, is_signed: envelope.is_some() })
    }
}

impl Stored {
    pub fn read(path: &Path) -> Result<Self> {
        Opened::read(path)?.conforming()
    }

    pub fn evidence(&self) -> Evidence<'_> {
        let Report { suite, jury, ballots, defects, .. } = &self.report;
        Evidence {
            rubric: self.report.rubric.formulas(),
            surface: &self.surface,
            suite,
            jury,
            ballots,
            defects,
        }
    }
}

impl From<Report> for Stored {
    fn from(report: Report) -> Self {
        Self {
            name: String::new(),
            json: Value::Null,
            surface: report.to_surface(),
            report,
            is_signed: false,
        }
    }
}

impl Report {
    pub fn to_surface(&self) -> Surface {
        let SurfaceRecord { tools, sources, faults, instructions, .. } = self.surface.clone();
        Surface { tools, sources, faults, instructions, setting: self.setting.clone() }
    }
}

fn other_kind(document: &Document) -> Error {
    let cause = document.value["kind"].as_str().map_or("has no `kind`".into(), |kind| {
        format!("is of the kind `{}`", text::clip(kind, 80))
    });
    Error::input(format!("{cause}, so it is no {}", kind::SCAN))
        .fix("`tooljury scan --out FILE` writes one")
}

fn of_known_kind(document: Document) -> Result<Document> {
    let (kind, version) = (kind::of(&document.value), document.value["schema_version"].as_str());
    if !kind::ALL.contains(&kind) {
        return Err(other_kind(&document));
    }
    let major = version.and_then(|version| version.split('.').next()?.parse::<u64>().ok());
    if let Some(major) = major.filter(|major| *major > 1) {
        return Err(Error::input(format!("is a report of version {major}")).fix("upgrade tooljury"));
    }
    Ok(document)
}

fn validator<T: JsonSchema>() -> Validator {
    let schema = schemars::schema_for!(T).to_value();
    jsonschema::options().offline().build(&schema).expect("the types give a valid schema")
}

fn check(document: &Document, schema: &Validator) -> Result<()> {
    schema.validate(&document.value).map_err(|fault| {
        let (pointer, cause) =
            (fault.instance_path().to_string(), text::clip(&fault.masked().to_string(), 200));
        let error =
            document.error_at(&pointer, format!("`{pointer}` does not fit the schema: {cause}"));
        error.fix("use the file as its scanner wrote it")
    })
}

/// The schema can place a fault within a flattened field, which serde cannot.
pub fn fitting<T: JsonSchema + DeserializeOwned>(document: &Document) -> Result<T> {
    document.typed().map_err(|error| check(document, &validator::<T>()).err().unwrap_or(error))
}

fn conform(document: &Document) -> Result<Report> {
    static SCHEMA: LazyLock<Validator> = LazyLock::new(validator::<Report>);
    check(document, &SCHEMA)?;
    let report: Report = document.typed()?;
    let trials = report.suggestions.iter().filter_map(|suggestion| suggestion.trial.as_ref());
    let polls = trials
        .map(|trial| (&trial.jury, &trial.tasks))
        .chain([(&report.jury, &report.suite.tasks)]);
    let mut ballots = 0_usize;
    for (jury, tasks) in polls {
        check_ids(jury, tasks)?;
        ballots = ballots.saturating_add(
            (jury.judges.len() * tasks.len()).saturating_mul(jury.repeats as usize),
        );
        if ballots > MAX_BALLOTS || jury.judges.len() > MAX_JUDGES {
            return Err(Error::input(format!(
                "is past the limit of {MAX_JUDGES} judges or {MAX_BALLOTS} ballots"
            )));
        }
    }
    Ok(report)
}

fn check_ids(jury: &JuryRecord, tasks: &[Task]) -> Result<()> {
    let judges = jury.judges.iter().map(|judge| ("judges", &judge.id));
    let mut seen = HashSet::new();
    match judges.chain(tasks.iter().map(|task| ("tasks", &task.id))).find(|id| !seen.insert(*id)) {
        Some((what, id)) => {
            Err(Error::input(format!("two {what} have the id `{}`", text::clip(id, 80))))
        }
        None => Ok(()),
    }
}
