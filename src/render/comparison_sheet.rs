//! Two reports side by side, for a page or a pull request.

use super::comparison::{meaning, rows, setting, tally};
use super::sheet::{Block, Line, Mark, Section, Sheet, Tone, name, own, quote, tag};
use super::style::{difference, p_value};
use crate::report::compare::{Comparison, Finding, Paired};

pub fn sheet(comparison: &Comparison) -> Sheet {
    let (a, b) = (&comparison.a, &comparison.b);
    let paired = comparison.paired.as_ref().filter(|_| comparison.finding != Finding::Unrelated);
    let (grade, words, tone) = match comparison.finding {
        Finding::Improved => ("↑", "Improved", Tone::Good),
        Finding::Regressed => ("↓", "Regressed", Tone::Poor),
        Finding::NoRealChange => ("=", "No real change", Tone::Quiet),
        Finding::Undecided => ("?", "Undecided", Tone::Quiet),
        Finding::JudgeSensitivity => ("≠", "Judge sensitivity", Tone::Quiet),
        Finding::Unrelated => ("≠", "Unrelated", Tone::Quiet),
    };
    let caveat = (!comparison.comparable).then_some("not comparable");
    let mut lead = vec![own(meaning(comparison.finding))];
    lead.extend(
        caveat
            .map(|_| own(format!("The scores do not compare: {}.", comparison.reasons.join("; ")))),
    );
    lead.extend(paired.map(|Paired { difference: it, .. }| {
        own(format!(
            "On the common tasks: {}. A change under {:.1} points could go unseen.",
            difference(it),
            it.detectable
        ))
    }));

    let sides = rows(a, b).into_iter().map(|[label, a, b]| [own(label), quote(a), quote(b)]);
    let settings = comparison.configuration.iter().map(|it| {
        [
            name(&it.what),
            name(setting(&it.a)),
            name(setting(&it.b)),
            own(if it.configured { "configured" } else { "observed" }),
        ]
    });
    let tools = &comparison.tools;
    let lists = [("Added", &tools.added), ("Removed", &tools.removed), ("Changed", &tools.changed)];
    let lists = lists
        .into_iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(how, names)| own(format!("{how}: ")).names(names, 40));
    let rules = comparison.defects.iter().map(|it| [name(&it.rule), own(it.new), own(it.gone)]);
    let mut sections = vec![
        Section::new("Scores", [Block::table(["", "A", "B"], sides)]),
        Section::new("Juries", [Block::table(["Differs", "A", "B", "How"], settings)]),
        Section::new("Tools", [Block::List(lists.collect())]),
        Section::new("Defects", [Block::table(["Rule", "New", "Gone"], rules)]),
    ];
    sections.extend(paired.into_iter().flat_map(|paired| [by_tool(paired), flipped(paired)]));
    Sheet {
        kind: "Comparison",
        subject: if a.sources == b.sources {
            a.sources.clone()
        } else {
            format!("{} → {}", a.sources, b.sources)
        },
        mark: Some(Mark { grade: grade.into(), figure: words.into(), caveat, tone }),
        lead,
        sections,
    }
}

fn expected(tool: &Option<String>) -> Line {
    tool.as_ref().map_or(own("no call"), name)
}

fn by_tool(paired: &Paired) -> Section {
    let rows = paired.tools.iter().filter(|tool| tool.difference.change != 0.0).map(|tool| {
        let it = &tool.difference;
        let change = tag(
            format!("{:+.1}", it.change),
            if it.change > 0.0 { Tone::Good } else { Tone::Poor },
        );
        let evidence =
            format!("{:+.1} to {:+.1}, {}", it.interval[0], it.interval[1], p_value(it.p_value));
        [
            expected(&tool.tool),
            own(format!("{:.1} → {:.1}", it.before, it.after)),
            change,
            own(evidence),
            own(it.tasks),
        ]
    });
    let note = own(
        "Each has few tasks, and the p-values are not corrected for their number: read these as leads.",
    );
    Section::new(
        "By tool",
        [
            Block::table(["Tool", "A → B", "Change", "95% interval", "Tasks"], rows),
            Block::Note(note),
        ],
    )
}

fn flipped(paired: &Paired) -> Section {
    let rows = paired.flipped.iter().map(|flip| {
        [
            quote(&flip.request),
            expected(&flip.expected),
            name(tally(&flip.answers[0])),
            name(tally(&flip.answers[1])),
        ]
    });
    Section::new("Tasks that flipped", [Block::table(["Request", "Expected", "A", "B"], rows)])
        .aside()
}
