//! What a scan would send, to whom, and at what cost.

use serde::Serialize;

use super::{Jury, Questions};
use crate::model::{Client, Profile, Usage, tokens};
use crate::surface::Surface;

/// A call or a short decline. A model that reasons takes more.
const LIKELY_OUTPUT_TOKENS: u64 = 80;
/// The writer's two requests for one task, the draft and the rewording, in bytes.
const LIKELY_BRIEFS: [usize; 2] = [2_400, 1_000];

#[derive(Serialize)]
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
    /// With `is_stand_in`, the suite has the size of the one that the writer has yet to write.
    pub fn forecast(
        &self,
        surface: &Surface,
        questions: &Questions,
        is_stand_in: bool,
    ) -> Forecast {
        let of_model = |(id, client): (&str, &Client)| {
            let (mut sizes, mut cached) = (Vec::new(), 0);
            if self.judges.iter().any(|judge| judge.id == id) {
                for (_, request) in questions.prompts(client).requests() {
                    match client.has_reply(request) {
                        true => cached += 1,
                        false => sizes.push(request.size()),
                    }
                }
            }
            let ballots = sizes.len();
            if is_stand_in && self.writer.as_ref().is_some_and(|writer| writer.id == id) {
                sizes.extend(questions.tasks.iter().flat_map(|_| LIKELY_BRIEFS));
            }
            ModelForecast::new(id, client.profile(), &sizes, ballots, cached)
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
            tasks_are_estimated: is_stand_in,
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
    /// The first `ballots` requests are those, and the rest the writer's.
    fn new(
        id: &str,
        profile: &Profile,
        request_sizes: &[usize],
        ballots: usize,
        cached: u64,
    ) -> Self {
        let usage = |sizes: &[usize]| Usage {
            input_tokens: sizes.iter().copied().map(tokens::likely).sum(),
            output_tokens: sizes.len() as u64 * LIKELY_OUTPUT_TOKENS,
            ..Usage::default()
        };

        let Usage { input_tokens, output_tokens, .. } = usage(request_sizes);
        let (ballots, briefs) = request_sizes.split_at(ballots);
        let priced = profile
            .ballot_price()
            .zip(profile.price)
            .map(|(of_ballots, full)| of_ballots.of(&usage(ballots)) + full.of(&usage(briefs)));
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
