//! Two agents side by side.

use serde::Serialize;

use super::fingerprint::patterns;
use super::{dot, percent};
use crate::base::text::{clip, count};
use crate::opt_in::pact::Dimension;
use crate::opt_in::pact::fingerprint::Fingerprint;
use crate::opt_in::pact::measure::Estimate;
use crate::render::format::Presentable;
use crate::render::plot;
use crate::render::sheet::{Block, Section, Sheet, Tone, own, tag};
use crate::score::statistics::exceeds;

/// As the JSON calls them.
const KEYS: [&str; 2] = ["A", "B"];
const SIDES: [&str; 2] = ["First", "Second"];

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

impl Presentable for Comparison {
    fn sheet(&self) -> Sheet {
        let sides = || SIDES.into_iter().zip(&self.agents);
        let lead = sides().map(|(side, it)| {
            let (mark, pacts) = (it.mark(), count(it.pacts, "pact"));
            let caveat = mark.caveat.map(|it| format!(", {it}")).unwrap_or_default();
            own(format!("{side}: "))
                .name(&it.agent)
                .own(format!(", {}, {}, {pacts}{caveat}.", mark.grade, mark.figure))
        });
        let rows = self.dimensions.iter().map(|row| {
            let is_withheld = |side: usize| self.agents[side].withheld.contains(&row.name);
            let absent = |side| if is_withheld(side) { "withheld" } else { "not measured" };
            let ahead = row
                .ahead
                .map_or(own(""), |key| tag(SIDES[usize::from(key == KEYS[1])], Tone::Good));
            [own(row.name.name()), percent(&row.a, absent(0)), percent(&row.b, absent(1)), ahead]
        });
        let latencies =
            sides().filter_map(|(side, it)| Some(own(format!("{side}: {}.", it.latency_ms?))));
        let note = "An agent is ahead where the 95% interval of the difference leaves out 0. Each has its own pacts, so that shows the better agent only if they are alike.";
        let table = Block::table(["Dimension", SIDES[0], SIDES[1], "Ahead"], rows);
        let picture =
            self.picture().map(|svg| Block::picture(&svg, "The table of dimensions, drawn"));
        let mut sections = vec![
            Section::new("Dimensions", [table, Block::Note(own(note))]),
            Section::new("Picture", picture),
            Section::new("Latency", [Block::List(latencies.collect())]),
        ];
        sections.extend(sides().map(|(side, it)| {
            Section::new(format!("{side} agent's patterns"), [patterns(&it.patterns)])
        }));
        let subject = format!("{} and {}", self.agents[0].agent, self.agents[1].agent);
        Sheet { kind: "Two fingerprints", subject, mark: None, lead: lead.collect(), sections }
    }
}

impl Comparison {
    pub fn new(agents: [Fingerprint; 2]) -> Self {
        let row = |name| {
            let [a, b] = agents.each_ref().map(|agent| {
                let measured = agent.dimensions.iter().find(|it| it.name == name);
                measured.map(|it| it.estimate.clone()).unwrap_or_default()
            });
            let leads = |own: &Estimate, other: &Estimate| {
                Some(exceeds((own.value?, own.interval?), (other.value?, other.interval?)))
            };
            let ahead = [leads(&a, &b), leads(&b, &a)].iter().position(|it| *it == Some(true));
            Row { name, a, b, ahead: ahead.map(|side| KEYS[side]) }
        };
        let dimensions = Dimension::ALL.map(row).into();
        Self { kind: "agent-fingerprint-comparison", schema_version: "1.0", dimensions, agents }
    }

    /// `None` when nothing was measured.
    pub fn picture(&self) -> Option<String> {
        let dots = self.dimensions.iter().flat_map(|row| {
            [(&row.a, 0), (&row.b, 1)].map(|(it, side)| {
                Some((dot(format!("{}  {}", row.name.name(), SIDES[side]), it)?, side))
            })
        });
        let [a, b] = self.agents.each_ref().map(|it| clip(&it.agent, 30));
        let dots = Vec::from_iter(dots.flatten());
        plot::dots_in_two_inks(
            &format!("First: {a} · Second: {b}"),
            "percent, with 95% interval",
            &dots,
        )
    }
}
