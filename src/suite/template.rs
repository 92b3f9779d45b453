//! Writing tasks without a language model, for the embedded judges.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rand::seq::SliceRandom;
use rayon::prelude::*;
use regex::Regex;

use super::draw::Drawer;
use super::{Gap, Plan, Suite, Task, View, off_topic};
use crate::digest;
use crate::surface::{Surface, Tool};
use crate::text::{self, words};

/// Raise this when the wording or the views change, so that old and new suites do not compare.
const REVISION: u32 = 1;

// Frames hold stop words only, so they favour no tool.
const BEFORE_A_VERB: [&str; 8] = [
    "Please {}.",
    "Can you {}?",
    "I need to {}.",
    "Help me {}.",
    "I would like to {}.",
    "Could you {}?",
    "We want to {}.",
    "Let's {}.",
];
const BEFORE_ANYTHING: [&str; 8] = [
    "I need this: {}.",
    "Help me with this: {}.",
    "Can you do this: {}?",
    "What I want is this: {}.",
    "We would like this: {}.",
    "Could you help with this: {}?",
    "Please do this: {}.",
    "This is what we need: {}.",
];
const AFTERWORDS: [&str; 7] = [
    "",
    " Thanks.",
    " Thank you.",
    " I need it today.",
    " It is for me.",
    " That is what I need.",
    " Now, please.",
];

const VERBS: &str = "accept activate add analyze answer append apply approve archive assign attach book \
    build calculate call cancel capture change check clear click clone close compare complete compute \
    convert copy count create delete deploy describe disable dismiss display download drag echo edit enable \
    end evaluate execute export extend extract fetch fill find fork forward generate get handle hold hover \
    import insert install invite join leave link list load look make manage mark merge modify move navigate \
    open pay place post press preview provide publish push put query read record register reject remove \
    rename renew reply report request reserve reset resize resolve restore retrieve return run save \
    schedule search select send set share show start stop submit subscribe suggest switch take toggle \
    transfer translate trigger type unassign unlink update upload validate verify view wait write";

const LONGEST_NEED: usize = 240;

pub fn write(surface: &Surface, plan: Plan) -> Suite {
    let tools = surface.callable();
    let (names, descriptions) = (View::Names.texts(&tools), View::Descriptions.texts(&tools));
    let boilerplate = boilerplate(&descriptions);
    let mut unrelated = off_topic::choose(&tools, plan.seed);
    let count = plan.tasks_for_each_tool(tools.len(), unrelated.len());

    let for_tool = |(index, tool): (usize, &&Tool)| {
        let purpose = purpose(&descriptions[index], &boilerplate);
        tasks_for(tool, &names[index], purpose.as_deref(), count, plan.seed)
    };
    let (tasks, gaps): (Vec<_>, Vec<_>) = tools.par_iter().enumerate().map(for_tool).unzip();
    let mut tasks = tasks.concat();
    unrelated.truncate(plan.no_call_tasks(tools.len(), tasks.len()));
    let views = [View::Descriptions, View::Names].into_iter().cycle();
    tasks.extend(
        unrelated
            .iter()
            .zip(views)
            .enumerate()
            .map(|(n, (request, view))| Task::no_call(n, request, view)),
    );

    let templates = (REVISION, BEFORE_A_VERB, BEFORE_ANYTHING, AFTERWORDS, VERBS);
    Suite::freeze(
        tasks,
        Some(plan.recipe("templates", &templates)),
        gaps.into_iter().flatten().collect(),
    )
}

/// Takes turns between the name and the description, as long as there is a description.
fn tasks_for(
    tool: &Tool,
    name: &str,
    purpose: Option<&str>,
    count: usize,
    seed: u64,
) -> (Vec<Task>, Option<Gap>) {
    let mut rng = digest::rng(seed, &["templates", tool.name()]);
    let mut sides = vec![(View::Descriptions, requests(name, &mut rng))];
    sides.extend(purpose.map(|purpose| (View::Names, requests(purpose, &mut rng))));

    let drawer = Drawer::new(tool);
    let (mut tasks, mut gap, mut asked) = (Vec::new(), None, HashSet::new());
    for turn in (0..sides.len()).cycle().take(count) {
        let (view, requests) = &mut sides[turn];
        let Some(request) = requests.find(|request| asked.insert(request.clone())) else { break };
        let arguments = drawer.draw(tasks.len(), &mut rng);
        gap = arguments
            .as_ref()
            .err()
            .map(|reason| Gap { tool: tool.name().into(), reason: reason.clone() })
            .or(gap);
        tasks.push(Task::call(tool.name(), tasks.len(), request, arguments.ok(), *view));
    }
    (tasks, gap)
}

/// Every way to ask for `need`, the plainest first.
fn requests(need: &str, rng: &mut impl rand::Rng) -> std::vec::IntoIter<String> {
    let (mut frames, need) = match as_command(need) {
        Some(command) => (BEFORE_A_VERB, command),
        None => (BEFORE_ANYTHING, need.to_owned()),
    };
    frames.shuffle(rng);
    let framed = frames.map(|frame| frame.replacen("{}", &need, 1));
    let all = AFTERWORDS
        .iter()
        .flat_map(|afterword| framed.iter().map(move |text| format!("{text}{afterword}")));
    all.collect::<Vec<_>>().into_iter()
}

/// "Returns the sum" becomes "return the sum". `None` when it does not start with a known verb.
fn as_command(need: &str) -> Option<String> {
    let (first, rest) = need.split_at(need.find(' ').unwrap_or(need.len()));
    let first = first.to_lowercase();
    let forms = [Some(first.clone()), first.strip_suffix("ies").map(|stem| format!("{stem}y"))]
        .into_iter()
        .chain(["s", "es"].map(|ending| first.strip_suffix(ending).map(String::from)));
    let verb = forms.flatten().find(|form| VERBS.split_whitespace().any(|verb| verb == form))?;
    Some(format!("{verb}{rest}"))
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    static BREAK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(?:e\.g|i\.e|etc|vs)\.|([.!?]\s|[.!?]$|[。！？]|\s\|\s|\n\s*(?:\n|[-*•#]))|(\n)\s*\p{Lu}")
            .expect("the pattern is fixed")
    });
    let breaks = BREAK.captures_iter(text).filter_map(|found| found.get(1).or(found.get(2)));
    let mut start = 0;
    let bounds = breaks.map(|found| found.range()).chain(std::iter::once(text.len()..text.len()));
    let pieces = bounds.map(move |gap| &text[std::mem::replace(&mut start, gap.end)..gap.start]);
    pieces.map(str::trim).filter(|piece| !words::content(piece).is_empty())
}

/// Sentences that most descriptions share, such as a product's name or a list of error codes.
fn boilerplate(descriptions: &[String]) -> HashSet<&str> {
    let mut holders = HashMap::<_, usize>::new();
    for sentence in descriptions.iter().flat_map(|text| sentences(text).collect::<HashSet<_>>()) {
        *holders.entry(sentence).or_default() += 1;
    }
    holders.retain(|_, holders| *holders > 1 && *holders * 2 > descriptions.len());
    holders.into_keys().collect()
}

/// The first sentence that is the tool's own, which is where a description says what it is for.
fn purpose(description: &str, boilerplate: &HashSet<&str>) -> Option<String> {
    static LEAD_IN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)^\W*(?:(?:use )?(?:this|a) (?:tool|endpoint|function|method|operation) (?:to |that |will |(?:allows|lets) you (?:to )?)?|use this to )?")
            .expect("the pattern is fixed")
    });
    let sentence = sentences(description).find(|sentence| !boilerplate.contains(sentence))?;
    let need = text::clip(&LEAD_IN.replace(sentence, ""), LONGEST_NEED);
    Some(need.trim_end_matches([':', ';', ',']).to_owned()).filter(|need| !need.is_empty())
}
