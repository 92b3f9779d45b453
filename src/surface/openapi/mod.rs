//! OpenAPI 2.0 to 3.2: one tool for each operation.

mod arguments;
mod budget;
mod documents;
mod expand;
mod operation;
mod reach;

use std::collections::BTreeSet;

use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;

pub use expand::CUT;
pub use reach::{Home, Reach};

use self::budget::Budget;
use self::documents::Documents;
use super::{Filter, Source, SourceKind, Surface, check_tool_count};
use crate::base::{Document, Error, Result, Secrets, text};

/// The longest chain of files that refer to further files.
const MAX_FILE_DEPTH: usize = 32;
const PARALLEL_FETCHES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Swagger2,
    V3_0,
    V3_1OrLater,
}

/// Converts, loads the files that the conversion asked for, and converts again until it asks for
/// none. So a file that only an example or a code sample refers to is never opened.
pub async fn read(
    root: Document,
    reach: &Reach<'_>,
    filter: &Filter,
    secrets: &Secrets,
) -> Result<Surface> {
    let mut documents = Documents::new(reach.address()?, root);
    for _ in 0..MAX_FILE_DEPTH {
        let converted = convert(&documents, filter);
        let wanted: BTreeSet<_> = documents.take_wanted();
        if wanted.is_empty() {
            return converted;
        }
        let load =
            async |address| reach.load(&address, secrets).await.map(|loaded| (address, loaded));
        let mut loads = stream::iter(wanted).map(load).buffered(PARALLEL_FETCHES);
        while let Some((address, loaded)) = loads.try_next().await? {
            documents.add(address, loaded)?;
        }
    }
    Err(Error::input(format!(
        "its references run through more than the limit of {MAX_FILE_DEPTH} files in a row"
    ))
    .fix("bundle it into one file"))
}

/// Reads a document that has to stand alone.
pub fn read_alone(root: Document) -> Result<Surface> {
    let documents = Documents::new("about:/input".parse().expect("the URL is fixed"), root);
    let converted = convert(&documents, &Filter::default());
    match documents.take_wanted().is_empty() {
        true => converted,
        false => Err(Error::input("refers to other files").fix("bundle it into one")),
    }
}

fn convert(documents: &Documents, filter: &Filter) -> Result<Surface> {
    let root = documents.root();
    // Without quotes, YAML reads a version such as 2.0 as a number.
    let text_of = |value: &Value| {
        value.as_str().map(String::from).or(value.as_number().map(ToString::to_string))
    };
    let revision =
        text_of(&root.value["openapi"]).or(text_of(&root.value["swagger"])).unwrap_or_default();
    let version = match revision.split('.').collect::<Vec<_>>()[..] {
        ["2", ..] => Version::Swagger2,
        ["3"] | ["3", "0", ..] => Version::V3_0,
        ["3", ..] => Version::V3_1OrLater,
        _ => {
            let cause = format!("is of OpenAPI version `{}`", text::clip(&revision, 20));
            return Err(Error::input(cause).fix("versions 2.0 to 3.2 are read"));
        }
    };
    let source = Source {
        version: text_of(&root.value["info"]["version"]),
        revision: Some(revision),
        ..Source::new(&root.text().name, SourceKind::Openapi)
    };
    let mut operations = operation::all(documents)?;
    if operations.is_empty() {
        let fix = "an agent can call only what stands under `paths`; webhooks and callbacks are calls that the API makes";
        return Err(Error::input("has no operations, so there is nothing to score").fix(fix));
    }
    operations.retain(|operation| filter.admits(&operation.heading));
    check_tool_count(operations.len())?;

    let mut budget = Budget::default();
    let mut surface = Surface::of(source);
    let mut first_error = None;
    // Going on after an error finds the other files that are wanted, in the same round.
    for operation in operations {
        match operation.into_tool(documents, version, &mut budget) {
            Ok(tool) => surface.tools.push(tool),
            Err(error) if !documents.wants_more() || budget.is_spent() => return Err(error),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    first_error.map_or(Ok(surface), Err)
}

#[cfg(test)]
mod tests;
