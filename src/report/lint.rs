//! What `lint` writes: the parts of a report that need no judge, at the same paths.

use serde::Serialize;

use super::{Rubric, Scanner};
use crate::lint::{self, Defect};
use crate::score::statistics::rounded;
use crate::score::{Category, declaration, rubric};
use crate::surface::{Source, Surface};

#[derive(Serialize)]
pub struct LintReport {
    kind: &'static str,
    schema_version: &'static str,
    scanner: Scanner,
    rubric: Rubric,
    pub surface: Summary,
    score: Score,
    pub defects: Vec<Defect>,
}

#[derive(Serialize)]
pub struct Summary {
    hash: String,
    sources: Vec<Source>,
    pub tool_count: usize,
}

#[derive(Serialize)]
struct Score {
    categories: Categories,
}

#[derive(Serialize)]
struct Categories {
    declaration: Category,
}

impl LintReport {
    pub fn new(surface: &Surface) -> Self {
        let (defects, hash) = rayon::join(|| lint::defects(surface, None), || surface.hash());
        let declaration = Category {
            value: Some(rounded(declaration::value(surface, &defects))),
            weight: rubric::DECLARATION,
        };
        Self {
            kind: "agent-tool-lint",
            schema_version: "1.0",
            scanner: Scanner::this(),
            rubric: Rubric::current(),
            surface: Summary {
                hash,
                sources: surface.sources.clone(),
                tool_count: surface.tools.len(),
            },
            score: Score { categories: Categories { declaration } },
            defects,
        }
    }

    pub fn declaration(&self) -> f64 {
        self.score.categories.declaration.value.unwrap_or_default()
    }
}
