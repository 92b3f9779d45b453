//! The changes that need no model: each rule's own repair.

use std::collections::HashMap;

use indexmap::IndexSet;

use crate::lint::{self, Defect};
use crate::report::suggestion::{Method, Suggestion};
use crate::surface::{Surface, Tool};

/// One suggestion for each tool that has something to repair. A waived defect is left alone.
pub fn fixes(surface: &Surface, defects: &[Defect]) -> Vec<Suggestion> {
    let mut by_tool = HashMap::<_, Vec<_>>::new();
    for defect in defects.iter().filter(|defect| defect.waived.is_none()) {
        by_tool.entry(defect.tool.as_deref()).or_default().push(defect);
    }
    let fix = |tool: &Tool| {
        let (mut repaired, mut mends) = (tool.json.clone(), IndexSet::new());
        for defect in by_tool.get(&Some(tool.name()))? {
            let Some(repair) = lint::rule(&defect.rule).ok().and_then(|rule| rule.repair) else {
                continue;
            };
            let before = repaired.clone();
            if repair(&mut repaired, &defect.pointer).is_some() && repaired != before {
                mends.insert(defect.rule.clone());
            }
        }
        (!mends.is_empty())
            .then(|| Suggestion::new(Method::Structural, tool, &repaired, Vec::from_iter(mends)))
    };
    surface.callable().into_iter().filter_map(fix).collect()
}
