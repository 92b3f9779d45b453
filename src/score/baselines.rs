//! What selection would be with no model at all. A jury that does no better has shown little.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::statistics::{mean, rounded};
use super::{Baselines, Evidence};
use crate::suite::{Task, View};
use crate::surface::Tool;

pub fn compute(evidence: &Evidence) -> Option<Baselines> {
    let tools = evidence.surface.callable();
    let selection = |reads_descriptions: bool| {
        let indexes = View::ALL.map(|view| {
            let is_asked = evidence.suite.tasks.iter().any(|task| task.view == view);
            let text = |tool: &&Tool| {
                let name = Some(tool.name()).filter(|_| view != View::Descriptions);
                let description =
                    Some(tool.description()).filter(|_| reads_descriptions && view != View::Names);
                words(&format!("{} {}", name.unwrap_or_default(), description.unwrap_or_default()))
            };
            (
                view,
                index(
                    tools.par_iter().filter(|_| is_asked).map(text).collect(),
                    evidence.rubric.most_holders,
                ),
            )
        });
        let indexes = HashMap::from(indexes);
        let calls = evidence
            .suite
            .tasks
            .par_iter()
            .filter(|task| task.expect.tool.is_some() && task.is_in_the_score());
        let credits: Vec<_> =
            calls.map(|task| (task, credit(task, &tools, &indexes[&task.view]))).collect();
        let mut by_tool = IndexMap::<_, Vec<_>>::new();
        for (task, credit) in credits {
            by_tool.entry(&task.expect.tool).or_default().push(credit);
        }
        mean(by_tool.into_values().filter_map(mean)).map(|share| rounded(100.0 * share))
    };
    Some(Baselines { word_overlap: selection(true)?, names_only: selection(false)? })
}

fn index(texts: Vec<BTreeSet<String>>, most_holders: usize) -> HashMap<String, Vec<usize>> {
    let mut holders = HashMap::<_, Vec<_>>::new();
    for (tool, words) in texts.into_iter().enumerate() {
        words.into_iter().for_each(|word| holders.entry(word).or_default().push(tool));
    }
    holders.retain(|_, tools| tools.len() <= most_holders);
    holders
}

/// The share of right tools among those that tie for the lead.
fn credit(task: &Task, tools: &[&Tool], index: &HashMap<String, Vec<usize>>) -> f64 {
    let mut points = HashMap::<usize, f64>::new();
    for holders in words(&task.request).iter().filter_map(|word| index.get(word)) {
        holders
            .iter()
            .for_each(|tool| *points.entry(*tool).or_default() += 1.0 / holders.len() as f64);
    }
    let most = points.values().copied().map(rounded).fold(0.0, f64::max);
    let leaders = points.iter().filter(|(_, points)| rounded(**points) == most);
    let is_right =
        |tool: usize| task.expect.answers().any(|(name, _)| name == Some(tools[tool].name()));
    mean(leaders.map(|(tool, _)| f64::from(is_right(*tool)))).unwrap_or(0.0)
}

/// Plainer than the judges' reading, so that SPEC.md can give it in a sentence.
fn words(text: &str) -> BTreeSet<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for character in text.chars() {
        if (last.is_lowercase() && character.is_uppercase()) || last.max(character) >= '\u{2e80}' {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
        last = character;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
