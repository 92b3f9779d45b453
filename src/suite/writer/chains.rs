//! Tasks of two steps: find a thing, then act on it by its id.

use std::collections::HashMap;

use futures_util::future::try_join_all;
use itertools::Itertools;
use serde_json::{Value, json};

use super::Writer;
use crate::base::document::{self, as_text, items};
use crate::base::text::words;
use crate::base::{Result, Shape, digest};
use crate::model::{ToolSpec, awaited};
use crate::suite::{Expectation, Kind, LookUp, Step, Task, filters};
use crate::surface::Tool;

pub const INSTRUCTIONS: &str = include_str!("chains.txt");
const MOST_CHAINS: usize = 8;
const MOST_WITH_ONE_FINDER: usize = 2;

pub struct Chain<'a> {
    find: &'a Tool,
    act: &'a Tool,
    parameter: &'a str,
}

impl<'a> Writer<'a> {
    pub(super) fn chains(&self) -> Vec<Chain<'a>> {
        let readers = self.tools.iter().copied().filter(|it| it.only_reads() && ids(it).is_empty());
        let finders = readers.filter_map(|it| Some((listed_by(it)?, it))).into_group_map();
        let mut uses = HashMap::<_, usize>::new();
        let chain = |act: &'a Tool| {
            let [(parameter, thing)] = &ids(act)[..] else { return None };
            let find = *finders.get(thing)?.iter().min_by_key(|it| it.name().len())?;
            let used = uses.entry(find.name()).and_modify(|used| *used += 1).or_insert(1);
            (*used <= MOST_WITH_ONE_FINDER).then_some(Chain { find, act, parameter })
        };
        let lot = |tool: &&Tool| digest::of_bytes(format!("{} {}", self.seed, tool.name()));
        let acts = self.tools.iter().copied().filter(|tool| ids(tool).len() == 1);
        let acts = acts.sorted_by_cached_key(lot);
        acts.filter_map(chain).take(MOST_CHAINS).collect()
    }

    /// One that the writer declines or gets wrong is left out.
    pub async fn chain_tasks(&self) -> Result<Vec<Task>> {
        let chains = self.chains();
        let ask = async |chain: &Chain<'_>| self.ask(&self.chain_prompt, &chain.brief(), 0).await;
        let replies = try_join_all(chains.iter().map(ask)).await?;
        let replies: Vec<_> = replies.into_iter().collect::<Option<_>>().ok_or_else(awaited)?;
        let task = |(chain, reply): (&Chain, Result<String, String>)| {
            self.chain_task(chain, &document::records_in_reply(&reply.ok()?, "request").next()?)
        };
        Ok(chains.iter().zip(replies).filter_map(task).collect())
    }

    fn chain_task(&self, Chain { find, act, parameter }: &Chain, said: &Value) -> Option<Task> {
        let (request, arguments) = (said["request"].as_str()?.trim(), said["act"].as_object()?);
        let id = as_text(arguments.get(*parameter)?);
        filters::is_message(request).ok()?;
        filters::leaks_nothing(
            request,
            act,
            &filters::spelled_values(arguments),
            &self.identifiers,
        )
        .ok()?;
        self.matcher.allows(find.name(), said["find"].as_object()?).ok()?;
        self.matcher.allows(act.name(), arguments).ok()?;
        let holds_id = |text: &str| words::whole_matches(text, &id).next().is_some();
        if holds_id(request) || !holds_id(&as_text(&said["result"])) {
            return None;
        }
        // A search can be worded in many ways, and may be tried again.
        let result = said["result"].clone();
        let steps = vec![
            Step { tool: find.name().into(), arguments: None, result: result.clone() },
            Step {
                tool: act.name().into(),
                arguments: Some(arguments.clone()),
                result: Value::Null,
            },
        ];
        let free = items(&said["free"]).filter_map(Value::as_str).filter(|it| it != parameter);
        let free = free.map(String::from).collect();
        let others = self.tools.iter().filter(|it| it.only_reads() && it.name() != act.name());
        let thing = &ids(act)[0].1;
        let alike = others.filter(|it| words::terms(it.name()).contains(thing)).take(MOST_CHAINS);
        let look_up =
            |it: &&Tool| LookUp { tool: glob::Pattern::escape(it.name()), result: result.clone() };
        Some(Task {
            id: format!("{}#steps", act.name()),
            request: request.into(),
            expect: Expectation {
                tool: Some(act.name().into()),
                steps,
                free,
                ..Default::default()
            },
            allow: alike.map(look_up).collect(),
            kind: Some(Kind::FindThenAct),
            ..Task::default()
        })
    }
}

impl Chain<'_> {
    pub fn brief(&self) -> String {
        let [find, act] = [self.find, self.act].map(ToolSpec::of);
        json!({"find": find, "act": act, "parameter": self.parameter}).to_string()
    }
}

/// The stem of what a tool lists or searches for, by its name.
fn listed_by(tool: &Tool) -> Option<String> {
    let is_verb = |word: &String| words::is_among(word, "list search find query lookup");
    let (verbs, rest): (Vec<_>, Vec<_>) = words::split(tool.name()).into_iter().partition(is_verb);
    rest.last().filter(|_| !verbs.is_empty()).map(|noun| words::stem(noun))
}

/// The required ids, each with the stem of what it stands for: its own noun, or else the tool's.
fn ids(tool: &Tool) -> Vec<(&str, String)> {
    let id = |name| match &words::split(name)[..] {
        [.., noun, last] if last == "id" => Some((name, words::stem(noun))),
        [only] if only == "id" => Some((name, words::terms(tool.name()).pop()?)),
        _ => None,
    };
    Shape::of(tool.input_schema()).required().into_iter().filter_map(id).collect()
}
