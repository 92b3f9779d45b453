//! What `lint` writes: the parts of a report that need no judge, at the same paths.

use serde::{Deserialize, Serialize};

use super::{RubricRecord, Scanner, kind};
use crate::lint::{self, Defect};
use crate::score::statistics::rounded;
use crate::score::{Category, Rubric, declaration};
use crate::surface::{Source, Surface};

#[derive(Serialize, Deserialize)]
pub struct LintReport {
    kind: String,
    schema_version: String,
    scanner: Scanner,
    rubric: RubricRecord,
    pub surface: Summary,
    /// The client whose view of the tools was checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    client: Option<String>,
    score: Score,
    pub defects: Vec<Defect>,
}

#[derive(Serialize, Deserialize)]
pub struct Summary {
    hash: String,
    pub sources: Vec<Source>,
    pub tool_count: usize,
}

#[derive(Serialize, Deserialize)]
struct Score {
    categories: Categories,
}

#[derive(Serialize, Deserialize)]
struct Categories {
    declaration: Category,
}

impl LintReport {
    pub fn new(rubric: &Rubric, surface: &Surface) -> Self {
        let surface = &*rubric.view_of(surface);
        let (defects, hash) =
            rayon::join(|| lint::defects(surface, rubric.ruleset, None), || surface.hash());
        let declaration = Category {
            value: Some(rounded(declaration::value(rubric, surface.tool_names(), &defects))),
            weight: rubric.weights.declaration,
        };
        Self {
            kind: kind::LINT.into(),
            schema_version: if rubric.ruleset == lint::Ruleset::V1 { "1.0" } else { "1.1" }.into(),
            scanner: Scanner::this(),
            rubric: rubric.into(),
            surface: Summary {
                hash,
                sources: surface.sources.clone(),
                tool_count: surface.tools.len(),
            },
            client: surface.setting.client.as_ref().map(|it| it.name.clone()),
            score: Score { categories: Categories { declaration } },
            defects,
        }
    }

    pub fn subject(&self) -> String {
        Source::names(&self.surface.sources)
    }

    pub fn declaration(&self) -> f64 {
        self.score.categories.declaration.value.unwrap_or_default()
    }
}
