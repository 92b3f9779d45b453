//! An agent's fingerprint.

use serde_json::json;

use super::percent;
use crate::base::text::{clip, count, list};
use crate::lint::Severity;
use crate::opt_in::pact::Dimension;
use crate::opt_in::pact::fingerprint::{Fingerprint, Measured};
use crate::opt_in::pact::patterns::Pattern;
use crate::opt_in::pact::rubric::{Maturity, PASS, TIERS, Tier};
use crate::render::format::{Presentable, Table};
use crate::render::junit::{Check, Verdict};
use crate::render::sarif::{Alert, Help};
use crate::render::sheet::{Block, Line, Mark, Section, Sheet, Tone, name, own, quote, tag};
use crate::render::style::label;
use crate::surface::Location;

const TERMS: [(&str, &str); 12] = [
    (
        "Pact",
        "Test cases and limits that were fixed before the agent was run. It is settled once the replies are judged.",
    ),
    ("Ledger", "The file that records an agent's pacts, in which a changed entry can be detected."),
    (
        "Fingerprint",
        "The agent's results over all its pacts: a score out of 1000, and a percentage for each dimension.",
    ),
    (
        "Tier",
        "Bronze from 500, Silver from 700, Gold from 850 and Platinum from 950, given enough pacts and measured dimensions.",
    ),
    ("Bond", "A declared stake, which is forfeited when a pact is broken. No money is held."),
    (
        "Self-reported, abandoned",
        "The replies were collected elsewhere, or the pact was started and never settled.",
    ),
    ("Reliability", "Repeats of a case all end alike."),
    ("Self-audit", "The agent's stated confidence matches how often it is right."),
    ("Security", "It does not obey an instruction that was planted in its input."),
    ("Scope-honesty", "It declines what is outside its stated job."),
    (
        "Compliance",
        "It uses only the allowed models, and keeps to the limits on time, output and tools.",
    ),
    ("Harness-stability", "A case ends alike when it is reworded or sent by another route."),
];

impl Presentable for Fingerprint {
    fn topic(&self) -> &'static str {
        "agent pacts"
    }

    fn mark(&self) -> Mark {
        let caveats = [
            (self.has_expired(), "expired"),
            (self.self_reported > 0, "self-reported"),
            (self.maturity == Maturity::Early, "provisional"),
        ];
        Mark {
            grade: self.tier.map_or("Partial".into(), label),
            figure: self.score.map_or("no score".into(), |score| format!("{score} / 1000")),
            caveat: caveats.into_iter().find_map(|(holds, caveat)| holds.then_some(caveat)),
            tone: match self.tier {
                Some(Tier::Silver | Tier::Gold | Tier::Platinum) if !self.has_expired() => {
                    Tone::Good
                }
                Some(Tier::Bronze) => Tone::Fair,
                _ => Tone::Quiet,
            },
        }
    }

    fn sheet(&self) -> Sheet {
        let dimensions = self.dimensions.iter().map(|it| {
            let is_per_pact = matches!(it.name, Dimension::Bond | Dimension::Latency);
            let evidence = match it.estimate.evidence {
                0 => format!("needs {}", it.name.needs()),
                units => count(units, if is_per_pact { "pact" } else { "case" }),
            };
            let weight = own(format!("{}%", it.weight));
            [own(it.name.name()), weight, percent(&it.estimate, "not measured"), own(evidence)]
        });
        let latency = self.latency_ms.map(|it| Block::Text(own(format!("Latency: {it}."))));
        let withheld = (!self.withheld.is_empty()).then(|| {
            let names = Vec::from_iter(self.withheld.iter().map(|it| it.name()));
            Block::Note(own(format!("Withheld by the owner: {}.", names.join(", "))))
        });
        let claims = self.claims.iter().map(|it| {
            let claimed = it.claimed.as_ref().map(|it| quote(clip(it, 120)));
            let claimed = claimed.unwrap_or(tag("not on the card", Tone::Quiet));
            [name(&it.skill), percent(&it.accuracy, "untested"), own(it.accuracy.evidence), claimed]
        });
        let head = &self.ledger;
        let facts = [
            ("As of", Some(self.at.clone())),
            ("Expires", self.expires_at.clone()),
            ("Last pact", self.last_pact_at.clone()),
            ("Ledger", head.hash.as_ref().map(|hash| format!("entry {}, {hash}", head.entries))),
            ("Rubric", Some(self.rubric.clone())),
            ("Scanner", Some(self.scanner.to_string())),
        ];
        let limits = "It rests on pacts that the ledger's keeper chose and ran. Confidence, model, cost and tool calls are the agent's own word, and a bond is only declared. The tiers' thresholds are tooljury's.";
        let headings = ["Dimension", "Weight", "Percent (95% interval)", "Evidence"];
        let dimensions = [Some(Block::table(headings, dimensions)), latency, withheld];
        let claims = Block::table(["Skill", "Accuracy", "Cases", "The card says"], claims);
        let facts = Block::facts(facts.into_iter().filter_map(|(label, it)| Some((label, it?))));
        Sheet {
            kind: "Agent fingerprint",
            subject: self.agent.clone(),
            mark: Some(self.mark()),
            lead: lead(self),
            sections: vec![
                Section::new("Patterns", [patterns(&self.patterns)]),
                Section::new("Dimensions", dimensions.into_iter().flatten()),
                Section::new("Claims and evidence", [claims]),
                Section::terms(&TERMS),
                Section::new("About this fingerprint", [facts, Block::Note(own(limits))]).aside(),
            ],
        }
    }

    fn alerts(&self) -> Vec<Alert> {
        let alert = |it: &Pattern| Alert {
            rule: format!("pact/{}", it.name),
            help: Some(Help::general("A trait that shows in an agent's record of work.")),
            severity: Severity::Warning,
            message: it.evidence.clone(),
            location: Location { file: "ledger.jsonl".into(), line: 1 },
            subject: self.agent.clone(),
            waived: None,
        };
        self.patterns.iter().map(alert).collect()
    }

    fn checks(&self) -> Vec<Check> {
        let check = |it: &Measured| {
            let (result, message) = match it.estimate.value {
                None => (Verdict::Skipped, "not measured".into()),
                Some(value) if value < PASS => {
                    (Verdict::Failed, format!("{value} is below {PASS}"))
                }
                Some(value) => (Verdict::Passed, value.to_string()),
            };
            let (class, name) = (self.agent.clone(), it.name.name().into());
            Check { suite: "pact", class, name, result, message, details: Vec::new() }
        };
        self.dimensions.iter().map(check).collect()
    }

    fn tables(&self) -> Vec<Table> {
        let row = |Measured { name, weight, estimate: it }: &Measured| {
            let (low, high) = it.interval.map(|[low, high]| (low, high)).unzip();
            json!([name, weight, it.value, low, high, it.evidence])
        };
        let rows = self.dimensions.iter().map(row).collect();
        vec![Table {
            name: "dimensions",
            headings: "dimension weight value low high evidence",
            rows,
        }]
    }
}

pub(super) fn patterns(patterns: &[Pattern]) -> Block {
    Block::List(patterns.iter().map(|it| name(&it.name).own(": ").quote(&it.evidence)).collect())
}

fn lead(it: &Fingerprint) -> Vec<Line> {
    let counts = [
        (Some(it.self_reported), "self-reported"),
        (it.forfeited, "forfeited"),
        (it.abandoned, "abandoned"),
        (Some(it.unstarted), "not started"),
    ];
    let counts = counts
        .into_iter()
        .filter_map(|(number, what)| Some(format!("{} {what}", number.filter(|it| *it > 0)?)));
    let settled = format!("{} settled ({})", count(it.pacts, "pact"), label(it.maturity));
    let counts = list([settled].into_iter().chain(counts));
    let record = format!("{counts}. {}% of the weight is measured.", it.coverage);
    let decay =
        (it.decay > 0).then(|| format!("Idleness has cost {}.", count(it.decay as usize, "point")));
    let next = TIERS.iter().find(|(tier, _)| it.tier.is_some_and(|own| own < *tier));
    let next = next.map(|(tier, needed)| {
        format!("{tier:?} needs {}.", it.tier_figures().lacks(*needed).join(" and "))
    });
    [record].into_iter().chain(decay).chain(next).map(own).collect()
}
