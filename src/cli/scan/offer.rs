//! Offering the language models on this machine to someone who has configured no jury.

use itertools::Itertools;

use super::Args;
use crate::base::{Console, Result, text};
use crate::jury::{Config, Jury, discover};
use crate::model::agent::ACCOUNT_NOTE;
use crate::model::{ModelConfig, RunOptions};
use crate::render::tables;
use crate::scan::Tasks;
use crate::surface::Surface;

const NAME: &str = "chosen";

/// The jury that the user picked, if any. Nothing is sent or started before that.
pub async fn jury(
    args: &Args,
    mut config: Config,
    surface: &Surface,
    tasks: &Tasks<'_>,
    console: &Console,
) -> Result<Option<Jury>> {
    let (dry, silent) = (RunOptions { is_dry: true, ..args.spending.options() }, Console::silent());
    let (mut ready, mut rows) = (Vec::new(), Vec::new());
    for (id, judge) in discover::judges(&[]).await? {
        config.add_jury(NAME, vec![(id.clone(), judge.clone())])?;
        let Ok(alone) = Jury::open(&config, Some(NAME), dry, &silent).await else { continue };
        let forecast = args.scan(&alone, None, &silent).forecast(surface, tasks.clone()).await?;
        let [model, host] =
            [&forecast.models[0].model, &forecast.models[0].host].map(String::clone);
        rows.push([
            (rows.len() + 1).to_string(),
            id.clone(),
            model,
            forecast.requests.to_string(),
            host,
        ]);
        ready.push((id, judge));
    }
    if ready.is_empty() {
        return Ok(None);
    }
    let table = tables::table(["", "judge", "model", "requests", "who would see the tools"], rows);
    console.say(format!(
        "No jury is configured. A grade needs a language model, and these were found here:\n\n{}\n\
         The requests are for a judge by itself. Only the first one that you choose writes tasks.",
        crate::cli::output::plain(&table)
    ));
    if ready.iter().any(|(_, judge)| judge.runs_a_program()) {
        console.say(ACCOUNT_NOTE);
    }
    let chosen = loop {
        let answer =
            console.ask("Type their numbers, or press Enter for a check without them:").await;
        match picked(&answer, &ready) {
            Some(chosen) => break chosen,
            None => console.say(text::inert(&format!(
                "`{answer}` is not a list of numbers from 1 to {}.",
                ready.len()
            ))),
        }
    };
    console.say("To skip this question, name a --jury, or save one with `tooljury init`.");
    if chosen.is_empty() {
        return Ok(None);
    }
    config.add_jury(NAME, chosen)?;
    Jury::open(&config, Some(NAME), args.spending.options(), console).await.map(Some)
}

fn picked(answer: &str, offered: &[(String, ModelConfig)]) -> Option<Vec<(String, ModelConfig)>> {
    let words = answer.split([',', ' ']).filter(|word| !["", "n", "no"].contains(word)).unique();
    words.map(|word| offered.get(word.parse::<usize>().ok()?.checked_sub(1)?).cloned()).collect()
}
