//! A scan's report in every format.

mod confusion;
mod exports;
mod index;
mod priorities;
pub mod screening;
mod task_list;
mod tool_list;

use itertools::Itertools;
use serde_json::json;

use self::index::ReportIndex;
use super::format::{Presentable, Table};
use super::junit::Check;
use super::sarif::Alert;
use super::sheet::{Block, Line, Mark, Section, Sheet, Tone, gauge, name, own, quote, tag};
use super::style::{figure, label};
use super::{defects, parts, questions, setting, terminal};
use crate::base::text::{self, count};
use crate::jury::JudgeRecord;
use crate::report::Report;
use crate::score::Standing;
use crate::score::provisional::Reason;

const CONTEST: &str = "tooljury verify report.json --explain
tooljury rerun report.json --out mine.json
tooljury contest report.json mine.json --out issue.md";

const TERMS: [(&str, &str); 6] = [
    ("Task", "A request in natural language, with the call that it should lead to."),
    ("Judge, jury", "A model that is asked the tasks, and the group of such models."),
    ("Ballot", "One judge's answer to one task."),
    (
        "Kept, trimmed",
        "The best and the worst judges are trimmed. The score is the mean of those that are kept.",
    ),
    ("Unsettled", "The declarations leave the right call open, so the task earns nothing."),
    ("Defect", "Something to fix, which a rule found in the declarations or in the ballots."),
];

impl Presentable for Report {
    fn carried(&self) -> Option<Vec<u8>> {
        serde_json::to_vec(self).ok()
    }

    fn topic(&self) -> &'static str {
        match (self.score.screening, self.is_screening()) {
            (true, _) => "tool declarations",
            (false, true) => "tool screening",
            (false, false) => "tool legibility",
        }
    }

    fn mark(&self) -> Mark {
        let score = &self.score;
        if score.screening {
            return screening::mark(self);
        }
        let caveat = [(!score.complete, "incomplete"), (score.provisional, "provisional")];
        let caveat = caveat.into_iter().find_map(|(holds, caveat)| holds.then_some(caveat));
        let Some((value, grade)) = score.value.zip(score.grade) else {
            return Mark {
                grade: "–".into(),
                figure: "no score".into(),
                caveat,
                tone: Tone::Quiet,
            };
        };
        let mark = Mark::out_of_100(label(grade), value);
        Mark { caveat, tone: if score.complete { mark.tone } else { Tone::Quiet }, ..mark }
    }

    fn sheet(&self) -> Sheet {
        if self.score.screening {
            return screening::sheet(self);
        }
        let index = ReportIndex::new(self);
        let sections = vec![
            parts::failed(self),
            questions::section(self, usize::MAX),
            priorities::section(&index),
            categories(self),
            setting::section(self),
            parts::section(self, usize::MAX),
            judges(self),
            origins(self),
            confusion::section(&index),
            tool_list::section(&index),
            defects::by_rule(&self.defects),
            configuration(self).aside(),
            limits(self),
            Section::terms(&TERMS),
            Section::new("Contest it", [
                Block::Text(own("Every figure follows from the report's JSON. Download it from the top of the page into an empty folder. These commands check the arithmetic, ask your own judges the same tasks, and write up the difference:")),
                Block::Commands(CONTEST.into()),
                Block::Note(own("`rerun` asks your default jury. To get a grade from it, run `tooljury init` first, or add `--jury claude-code`. Otherwise only the small embedded models are asked.")),
            ]).aside(),
        ];
        Sheet {
            kind: if self.is_screening() { "Tool-use screening" } else { "Tool-use report" },
            subject: self.subject(),
            mark: Some(self.mark()),
            lead: lead(self),
            sections,
        }
    }

    fn alerts(&self) -> Vec<Alert> {
        defects::alerts(&self.defects, &self.surface.sources)
    }

    fn checks(&self) -> Vec<Check> {
        exports::checks(&ReportIndex::new(self)).chain(defects::checks(&self.defects)).collect()
    }

    fn tables(&self) -> Vec<Table> {
        let index = ReportIndex::new(self);
        vec![
            exports::tools(&index),
            exports::ballots(&index),
            defects::table(&self.defects),
            exports::judges(self),
            exports::tags(self),
        ]
    }

    fn text(&self) -> String {
        match self.score.screening {
            true => screening::text(self, screening::ANY_FILE),
            false => terminal::summary(self),
        }
    }
}

fn lead(report: &Report) -> Vec<Line> {
    let score = &report.score;
    let interval =
        score.interval.map(|[low, high]| format!("95% interval {low:.1} to {high:.1}. "));
    let tools = count(score.tools.len(), "tool");
    let tasks = count(report.suite.tasks.len(), "task");
    let judges = count(report.jury.judges.len(), "judge");
    let size =
        own(format!("{}{tools}, {tasks}, {judges} of the jury ", interval.unwrap_or_default()));
    let bounds = score.bounds.map(|[low, high]| {
        own(format!(
            "Ballots are missing, and could put the score anywhere from {low:.1} to {high:.1}."
        ))
    });
    let screening = report.is_screening().then(|| own("A screening: small models matched requests to names and descriptions, and no arguments were tested."));
    let foreign = report.is_beyond_its_judges().then(|| own(terminal::ENGLISH_ONLY));
    let size = size.name(&report.jury.name).own(".");
    let meaning = score.value.filter(|_| !report.is_screening()).map(|_| {
        let grades = (0..=100).rev().map(|value| (report.rubric.formulas().grade(value.into()), value));
        let lowest = grades.tuple_windows().filter(|(a, b)| a.0 != b.0).map(|((grade, value), _)| format!("{grade:?} from {value}"));
        own(format!(
            "The score says how often language models picked the right tool and called it correctly, from the declarations alone. The letters are {}, and F below that.",
            text::list(lowest)
        ))
    });
    let provisional = (score.provisional && score.value.is_some()).then(|| {
        let reasons = score.provisional_reasons.iter().filter_map(|it| Reason::of_sentence(it));
        let remedies = reasons.map(Reason::remedy).unique().join(", and ");
        let why = own("It is provisional, for these reasons: ")
            .quote(score.provisional_reasons.join("; "))
            .own(".");
        if remedies.is_empty() { why } else { why.own(format!(" To settle it, {remedies}.")) }
    });
    [score.withheld.map(own), meaning, Some(size), provisional, bounds, screening, foreign]
        .into_iter()
        .flatten()
        .collect()
}

fn categories(report: &Report) -> Section {
    let named = report.score.categories.named().into_iter().zip(terminal::MEANINGS);
    let rows = named.map(|((category, it), meaning)| {
        [own(category), gauge(it.value, None, "not measured"), own(it.weight), own(meaning)]
    });
    let notes = terminal::category_notes(report).map(|note| Block::Note(own(note)));
    let table = Block::table(["Category", "Value", "Weight", "Meaning"], rows);
    Section::new("Categories", [table].into_iter().chain(notes))
}

fn judges(report: &Report) -> Section {
    let rows = report.score.judges.iter().map(|judge| {
        let standing = match judge.standing {
            Standing::Kept => own("kept"),
            Standing::TrimmedLow => tag("trimmed (low)", Tone::Quiet),
            Standing::TrimmedHigh => tag("trimmed (high)", Tone::Quiet),
            Standing::Absent => tag("absent", Tone::Poor),
        };
        let missing = match judge.missing {
            0 => String::new(),
            missing => format!(" {} missing", count(missing, "ballot")),
        };
        let [selection, arguments, restraint] = [judge.selection, judge.arguments, judge.restraint]
            .map(|value| own(value.map_or("–".into(), figure)));
        let total = gauge(judge.total, None, "none");
        [name(&judge.id), total, standing.own(missing), selection, arguments, restraint]
    });
    let untrimmed = report.score.untrimmed.map(|mean| {
        Block::Note(own(format!(
            "The score is the mean of the kept judges. The mean of all who were present is {}.",
            figure(mean)
        )))
    });
    let table =
        Block::table(["Judge", "Total", "Standing", "Selection", "Arguments", "Restraint"], rows);
    Section::new("Judges", [table].into_iter().chain(untrimmed))
}

fn origins(report: &Report) -> Section {
    let rows = report.score.origins.iter().map(|it| {
        let lost = it.lost_to_others.map_or("–".into(), |share| format!("{share:.1}%"));
        [name(&it.name), own(it.tools), gauge(it.selection, None, "not tested"), own(lost)]
    });
    let table = Block::table(["Source", "Tools", "Chosen", "Lost to other sources"], rows);
    Section::new("Sources", [table])
}

fn configuration(report: &Report) -> Section {
    let row = |judge: &JudgeRecord| {
        let mut model = name(&judge.model);
        if judge.served_models.iter().any(|served| *served != judge.model) {
            model = model.own(", served as ").names(&judge.served_models, 5);
        }
        if let Some(version) = &judge.program_version {
            model = model.own(", through ").name(version);
        }
        let mut settings = name(json!(judge.settings));
        if judge.configured != judge.settings {
            settings = settings.own(", configured as ").name(json!(judge.configured));
        }
        let mut hashes = own("prompt ").name(&judge.prompt_hash);
        if let Some(weights) = &judge.weights_hash {
            hashes = hashes.own(" weights ").name(weights);
        }
        model = model.own(" at ").name(&judge.provider).own(" over ").name(&judge.protocol);
        [name(&judge.id), model, settings, hashes]
    };
    let (jury, suite) = (&report.jury, &report.suite);
    let writer = suite.recipe.as_ref().map_or("typed", |recipe| &recipe.writer);
    let checkers = suite.check.iter().flat_map(|check| &check.checkers).map(|it| {
        let controls = format!("{} of {} controls right", it.controls_right, it.controls);
        ("Tasks checked by", format!("{} ({controls})", it.model))
    });
    let facts = [
        ("Fingerprint", jury.fingerprint.clone()),
        ("Trim, repeats", format!("{}, {}", jury.trim, jury.repeats)),
        ("Window", jury.window.map_or("none".into(), |window| json!(window).to_string())),
        ("Tasks made by", writer.into()),
        ("Suite hash", suite.hash.clone()),
        ("Suite protocol", suite.protocol.clone()),
        ("Surface hash", report.surface.hash.clone()),
        ("Rubric, ruleset", format!("{}, {}", report.rubric.version, report.rubric.ruleset)),
        ("Scanner", report.scanner.to_string()),
        ("Written", report.created_at.clone()),
    ];
    if report.is_check() {
        let about_surface = facts.into_iter().skip_while(|(label, _)| *label != "Surface hash");
        return Section::new("Configuration", [Block::facts(about_surface)]);
    }
    let table = Block::table(["Judge", "Model", "Settings", "Hashes"], jury.judges.iter().map(row));
    Section::new("Configuration", [table, Block::facts(facts.into_iter().chain(checkers))])
}

fn limits(report: &Report) -> Section {
    let always = [
        "The score says how well this jury understood the declarations, on these tasks. No tool was called, so it does not say whether one works.",
        "It compares only with scores from the same jury and kind of suite, on surfaces of a similar size.",
    ];
    let is_generated = report.suite.recipe.is_some();
    let circle =
        is_generated.then(|| own("The tasks were written from the surface that they test."));
    let gaps = report.suite.gaps.first().map(|first| {
        own("The tasks fall short for ")
            .names(report.suite.gaps.iter().map(|gap| &gap.tool), 5)
            .own(". The first: ")
            .then(quote(text::clip(&first.reason, 200)))
    });
    let lines =
        terminal::limits(report).into_iter().chain(gaps).chain(always.map(own)).chain(circle);
    Section::new("Limits", [Block::List(lines.collect())])
}
