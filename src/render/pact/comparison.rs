//! Two agents side by side.

use serde::Serialize;

use super::fingerprint::patterns;
use super::{dot, percent};
use crate::pact::Dimension;
use crate::pact::measure::Estimate;
use crate::render::format::Presentable;
use crate::render::plot;
use crate::render::sheet::{Block, Section, Sheet, Tone, own, tag};
use crate::report::fingerprint::Fingerprint;
use crate::score::statistics::exceeds;
use crate::text::{clip, count};

const SIDES: [&str; 2] = ["A", "B"];

#[derive(Serialize)]
pub struct Comparison {
    kind: &'static str,
    schema_version: &'static str,
    agents: [Fingerprint; 2],
    dimensions: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: Dimension,
    a: Estimate,
    b: Estimate,
    /// `A` or `B`, where the difference is established.
    ahead: Option<&'static str>,
}

impl Comparison {
    pub fn new(agents: [Fingerprint; 2]) -> Self {
        let row = |name| {
            let [a, b] = agents.each_ref().map(|agent| {
                agent
                    .dimensions
                    .iter()
                    .find(|it| it.name == name)
                    .map(|it| it.estimate.clone())
                    .unwrap_or_default()
            });
            let leads = |own: &Estimate, other: &Estimate| {
                Some(exceeds((own.value?, own.interval?), (other.value?, other.interval?)))
            };
            let ahead = [leads(&a, &b), leads(&b, &a)].iter().position(|it| *it == Some(true));
            Row { name, a, b, ahead: ahead.map(|side| SIDES[side]) }
        };
        Self {
            kind: "agent-fingerprint-comparison",
            schema_version: "1.0",
            dimensions: Dimension::ALL.map(row).into(),
            agents,
        }
    }

    /// `None` when nothing was measured.
    pub fn picture(&self) -> Option<String> {
        let dots = self.dimensions.iter().flat_map(|row| {
            [(&row.a, 0), (&row.b, 1)].map(|(it, side)| {
                Some((dot(format!("{}  {}", row.name.name(), SIDES[side]), it)?, side))
            })
        });
        let [a, b] = self.agents.each_ref().map(|it| clip(&it.agent, 30));
        plot::dots_in_two_inks(
            &format!("A: {a} · B: {b}"),
            "percent, with 95% interval",
            &Vec::from_iter(dots.flatten()),
        )
    }

    pub fn sheet(&self) -> Sheet {
        let sides = || SIDES.into_iter().zip(&self.agents);
        let lead = sides().map(|(side, it)| {
            let (mark, pacts) = (it.mark(), count(it.pacts, "pact"));
            let caveat = mark.caveat.map(|it| format!(", {it}")).unwrap_or_default();
            own(format!("{side}: "))
                .name(&it.agent)
                .own(format!(", {}, {}, {pacts}{caveat}.", mark.grade, mark.figure))
        });
        let rows = self.dimensions.iter().map(|row| {
            let absent = |side: usize| {
                if self.agents[side].withheld.contains(&row.name) {
                    "withheld"
                } else {
                    "not measured"
                }
            };
            [
                own(row.name.name()),
                percent(&row.a, absent(0)),
                percent(&row.b, absent(1)),
                row.ahead.map_or(own(""), |side| tag(side, Tone::Good)),
            ]
        });
        let latencies =
            sides().filter_map(|(side, it)| Some(own(format!("{side}: {}.", it.latency_ms?))));
        let note = "An agent is ahead where the 95% interval of the difference leaves out 0. Each has its own pacts, so that shows the better agent only if they are alike.";
        let mut sections = vec![
            Section::new(
                "Dimensions",
                [Block::table(["Dimension", "A", "B", "Ahead"], rows), Block::Note(own(note))],
            ),
            Section::new(
                "Picture",
                self.picture().map(|svg| Block::picture(&svg, "The table of dimensions, drawn")),
            ),
            Section::new("Latency", [Block::List(latencies.collect())]),
        ];
        sections.extend(sides().map(|(side, it)| {
            Section::new(format!("Patterns of {side}"), [patterns(&it.patterns)])
        }));
        let subject = format!("{} and {}", self.agents[0].agent, self.agents[1].agent);
        Sheet { kind: "Two fingerprints", subject, mark: None, lead: lead.collect(), sections }
    }
}
