//! A probe's report.

use jiff::Timestamp;
use serde_json::json;

use super::report::ProbeReport;
use super::score::{FRESH_DAYS, Layer, Signal, Tier};
use crate::base::document;
use crate::lint::Severity;
use crate::render::format::{Presentable, Table};
use crate::render::junit::{Check, Verdict};
use crate::render::sarif::{Alert, Help};
use crate::render::sheet::{Block, Mark, Section, Sheet, Tone, name, own, quote, remark, tag};
use crate::render::style::label;
use crate::surface::Location;

const SHOWN_RECOMMENDATIONS: usize = 6;

const TERMS: [(&str, &str); 7] = [
    (
        "Tier",
        "F from 0, C from 25, B from 55, A from 75, S from 90 and S+ from 95. Low liveness or metadata, or no working call, lowers the highest tier that it can reach.",
    ),
    ("Metadata", "What the agent's card says about it."),
    ("Liveness", "Whether its endpoints answer, and how well."),
    ("Community", "Stars, feedback and age, from a registry or a file of yours."),
    ("Signal", "One thing that earns points."),
    ("Proven callable", "A harmless test request got a valid answer."),
    (
        "MCP, A2A, x402",
        "Protocols for tools, for messages between agents, and for payments. An agent need not offer them all.",
    ),
];

impl Presentable for ProbeReport {
    fn topic(&self) -> &'static str {
        "agent probe"
    }

    fn mark(&self) -> Mark {
        let now = Timestamp::now();
        let tone = match self.tier(now) {
            // Metadata alone cannot pass 25, so its F says nothing against the agent.
            _ if self.evidence.offline => Tone::Quiet,
            Tier::F => Tone::Poor,
            Tier::C | Tier::B => Tone::Fair,
            Tier::A | Tier::S | Tier::SPlus => Tone::Good,
        };
        let caveat = if self.evidence.offline {
            Some("metadata only")
        } else {
            self.is_stale(now).then_some("stale")
        };
        let figure = format!("{} / 100", self.assessment.scores.quality_score);
        Mark { grade: self.tier(now).to_string(), figure, caveat, tone }
    }

    fn sheet(&self) -> Sheet {
        let (it, scores) = (&self.assessment, &self.assessment.scores);
        let layers = format!(
            "Metadata {} of 25, liveness {} of 50, community {} of 25.",
            scores.metadata_score, scores.liveness_score, scores.community_score
        );
        let stale =
            format!("This was measured more than {FRESH_DAYS} days ago, which caps the tier at A.");
        let flags = json!(it.flags);
        let set = document::fields(&flags).filter(|(_, is_set)| **is_set == true);
        let proven = Vec::from_iter(set.map(|(flag, _)| flag));
        let proof = if proven.is_empty() {
            own("Nothing was proven to be callable.")
        } else {
            own("Proven callable: ").names(proven, 4)
        };
        let signals = |title, layers: &[Layer]| {
            let row = |signal: &Signal| {
                let points = own(format!("{} of {}", signal.points, signal.most));
                let seen = match signal.measured {
                    true => remark(&signal.evidence),
                    false => tag("not measured", Tone::Quiet),
                };
                [name(&signal.id), points, seen]
            };
            let rows = it.signals.iter().filter(|signal| layers.contains(&signal.layer)).map(row);
            Section::new(title, [Block::table(["Signal", "Points", "Evidence"], rows)])
        };
        let endpoints = self.evidence.endpoints.iter().map(|it| {
            let answer = it.response.as_ref().map(|it| {
                format!("HTTP {} to {}, in {} ms", it.status, it.request, it.milliseconds)
            });
            let answer = answer.or(it.problem.clone()).unwrap_or("no answer".into());
            [name(&it.host), own(label(it.kind)), quote(answer)]
        });
        let endpoints = Block::table(["Host", "Declared as", "Answer"], endpoints);
        let next = it.recommendations.iter().take(SHOWN_RECOMMENDATIONS).map(remark).collect();
        let mut lead = vec![own(layers), proof];
        lead.extend(self.is_stale(Timestamp::now()).then(|| own(stale)));
        let facts = [
            ("Source", self.evidence.profile.source.clone()),
            ("Measured", self.quality_scored_at.clone()),
            ("Rubric", self.rubric.clone()),
            ("Scanner", self.scanner.to_string()),
        ];
        let limits = "This is one visit from one place. It says whether the agent answers, not whether its answers are right, and changes no scan's score. The four protocols earn 20 at most together.";
        Sheet {
            kind: "Agent probe",
            subject: self.subject().into(),
            mark: Some(self.mark()),
            lead,
            sections: vec![
                Section::new("What to do next", [Block::List(next)]),
                signals("Metadata", &[Layer::Metadata]),
                signals("Liveness", &[Layer::Base, Layer::Protocol, Layer::Excellence]),
                signals("Community", &[Layer::Community]),
                Section::new("Endpoints", [endpoints]),
                Section::terms(&TERMS),
                Section::new("About this probe", [Block::facts(facts), Block::Note(own(limits))])
                    .aside(),
            ],
        }
    }

    fn alerts(&self) -> Vec<Alert> {
        let alert = |signal: &Signal| Alert {
            rule: format!("probe/{}", signal.id),
            help: Some(Help::general(
                "A signal of an agent's probe that earns less than it could.",
            )),
            severity: if signal.layer == Layer::Base { Severity::Warning } else { Severity::Note },
            message: format!(
                "{} of {} points: {}. {}.",
                signal.points, signal.most, signal.evidence, signal.fix
            ),
            location: Location { file: self.evidence.profile.source.clone(), line: 0 },
            subject: self.subject().into(),
            waived: None,
        };
        let signals = self.assessment.signals.iter();
        signals.filter(|signal| verdict(signal) == Verdict::Failed).map(alert).collect()
    }

    fn checks(&self) -> Vec<Check> {
        let check = |it: &Signal| Check {
            suite: "probe",
            class: label(it.layer),
            name: it.id.clone(),
            result: verdict(it),
            message: it.evidence.clone(),
            details: vec![it.fix.clone()],
        };
        self.assessment.signals.iter().map(check).collect()
    }

    fn tables(&self) -> Vec<Table> {
        let row =
            |it: &Signal| json!([it.id, it.layer, it.points, it.most, it.measured, it.evidence]);
        let headings = "signal layer points most measured evidence";
        let rows = self.assessment.signals.iter().map(row).collect();
        vec![Table { name: "signals", headings, rows }]
    }
}

/// A protocol that the agent does not offer is no failure.
fn verdict(signal: &Signal) -> Verdict {
    match signal {
        _ if signal.points >= signal.most => Verdict::Passed,
        _ if !signal.measured || signal.evidence == crate::opt_in::probe::score::NOT_OFFERED => {
            Verdict::Skipped
        }
        _ => Verdict::Failed,
    }
}
