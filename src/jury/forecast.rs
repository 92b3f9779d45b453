//! What a scan would send, to whom, and at what cost.

use serde::Serialize;

use super::{Jury, Questions};
use crate::model::{Client, Profile, Usage, tokens};
use crate::surface::Surface;

/// A call or a short decline. A model that reasons takes more.
const LIKELY_OUTPUT_TOKENS: u64 = 80;

/// Requests to the writer or to a checker that have yet to be made.
pub struct Preparation<'a> {
    /// The model's id.
    pub member: &'a str,
    /// Of each request, in bytes.
    pub sizes: Vec<usize>,
    /// Of all the replies.
    pub output_tokens: u64,
}

#[derive(Default, Serialize)]
pub struct Forecast {
    pub tools: usize,
    pub tasks: usize,
    /// The tasks are not written yet, so the figures rest on stand-ins.
    pub tasks_are_estimated: bool,
    /// Every host that would see the surface.
    pub hosts: Vec<String>,
    pub requests: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// US dollars, without prompt caching. Null when some model has no price.
    pub cost: Option<f64>,
    pub models: Vec<ModelForecast>,
}

#[derive(Serialize)]
pub struct ModelForecast {
    pub id: String,
    pub model: String,
    pub host: String,
    pub requests: u64,
    /// Replies that the cache already holds.
    pub cached: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cost: Option<f64>,
}

impl Jury {
    /// With any `preparations`, the suite only has the size of the one that they will give.
    pub fn forecast(
        &self,
        surface: &Surface,
        questions: &Questions,
        preparations: &[Preparation],
    ) -> Forecast {
        let of_model = |(id, client): (&str, &Client)| {
            let (mut sizes, mut cached) = (Vec::new(), 0);
            if self.judges.iter().any(|judge| judge.id == id) {
                questions.for_each_request(client, |task, request| {
                    let task = &questions.tasks[task];
                    // One look-up is likely where some are allowed.
                    let turns =
                        task.expect.steps.len().max(1 + usize::from(!task.allow.is_empty()));
                    match client.has_reply(request) {
                        true => cached += 1,
                        false => sizes.extend(std::iter::repeat_n(
                            request.size(),
                            turns + usize::from(questions.is_deferring),
                        )),
                    }
                });
            }
            let ballots = sizes.len();
            let own = preparations.iter().filter(|it| it.member == id);
            sizes.extend(own.clone().flat_map(|it| &it.sizes));
            let written = own.map(|it| it.output_tokens).sum();
            ModelForecast::new(id, client.profile(), &sizes, ballots, written, cached)
        };
        let models: Vec<_> = self
            .members()
            .filter(|(_, client)| client.profile().is_language_model())
            .map(of_model)
            .collect();
        let contacted = models.iter().filter(|model| model.requests > 0);
        let total = |count: fn(&ModelForecast) -> u64| models.iter().map(count).sum();
        Forecast {
            tools: surface.tools.len(),
            tasks: questions.tasks.len(),
            tasks_are_estimated: !preparations.is_empty(),
            hosts: indexmap::IndexSet::<_>::from_iter(contacted.map(|model| model.host.clone()))
                .into_iter()
                .collect(),
            requests: total(|model| model.requests),
            input_tokens: total(|model| model.input_tokens),
            output_tokens: total(|model| model.output_tokens),
            cost: models.iter().try_fold(0.0, |sum, model| Some(sum + model.cost?)),
            models,
        }
    }
}

impl ModelForecast {
    /// The first `ballots` requests are those, and the replies to the rest take `written` tokens.
    fn new(
        id: &str,
        profile: &Profile,
        request_sizes: &[usize],
        ballots: usize,
        written: u64,
        cached: u64,
    ) -> Self {
        let usage = |sizes: &[usize], output_tokens| Usage {
            input_tokens: sizes.iter().copied().map(tokens::likely).sum(),
            output_tokens,
            ..Usage::default()
        };
        let (ballots, briefs) = request_sizes.split_at(ballots);
        let ballots = usage(ballots, ballots.len() as u64 * LIKELY_OUTPUT_TOKENS);
        let briefs = usage(briefs, written);
        let Usage { input_tokens, output_tokens, .. } = ballots + briefs;
        let priced = profile
            .ballot_price()
            .zip(profile.price)
            .map(|(of_ballots, full)| of_ballots.of(&ballots) + full.of(&briefs));
        Self {
            id: id.into(),
            model: profile.model.clone(),
            host: profile.host.clone(),
            requests: request_sizes.len() as u64,
            cached,
            input_tokens,
            output_tokens,
            cost: priced.or(profile.is_free.then_some(0.0)),
        }
    }
}
