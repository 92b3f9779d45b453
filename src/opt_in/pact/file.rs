//! Reading a pact as its author wrote it.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use super::agent::Route;
use super::checks::Checks;
use super::terms::{Terms, VERSION};
use crate::base::{About, Document, Error, Result, files};

/// What an agent commits to. docs/pact.md explains it.
#[derive(Deserialize, JsonSchema)]
#[schemars(title = "agent-pact v1", extend("$id" = "urn:tooljury:agent-pact:v1"))]
pub struct Written(Terms<Route>);

pub struct PactFile {
    pub path: PathBuf,
    pub terms: Terms,
    /// `via`, and then `also_via`.
    pub routes: Vec<Route>,
}

impl PactFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::of(&Document::read(path)?, path).about(path.display())
    }

    pub fn folder(&self) -> &Path {
        files::folder_of(&self.path)
    }

    fn of(document: &Document, path: &Path) -> Result<Self> {
        let version = document.value["version"].as_u64();
        if let Some(version) = version.filter(|it| *it != u64::from(VERSION)) {
            let cause = format!("is a pact of version {version}");
            return Err(Error::input(cause).fix("upgrade tooljury"));
        }
        let explained =
            |error: Error| error.fix("`tooljury pact commit --help` shows a whole pact");
        let Written(Terms {
            version,
            name,
            agent,
            via,
            also_via,
            scope,
            repeats,
            limits,
            bond,
            must_pass,
            criteria,
            mut cases,
        }) = document.typed().map_err(explained)?;
        for (number, case) in (1..).zip(&mut cases).filter(|(_, case)| case.id.is_empty()) {
            case.id = format!("{number}");
        }
        let seal = |at, route: &Option<Route>| {
            let sealed = route.as_ref().map(Route::sealed).transpose();
            sealed.map_err(|cause| explained(document.error_at(at, cause)))
        };
        let terms = Terms {
            via: seal("/via", &via)?,
            also_via: seal("/also_via", &also_via)?,
            version,
            name,
            agent,
            scope,
            repeats,
            limits,
            bond,
            must_pass,
            criteria,
            cases,
        };
        Checks::new(&terms).map_err(|(at, cause)| explained(document.error_at(&at, cause)))?;
        Ok(Self { path: path.into(), terms, routes: via.into_iter().chain(also_via).collect() })
    }
}
