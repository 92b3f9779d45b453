//! Writing tasks without a language model, for the embedded judges.

use std::collections::HashSet;

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::draw::Drawer;
use super::{Gap, Kind, Plan, Suite, Task, View, off_topic};
use crate::base::digest;
use crate::base::text::{self, Pattern, words};
use crate::surface::wording::{self, Substance, Wording, verbs};
use crate::surface::{Surface, Tool};

pub(super) const WRITER: &str = "templates";
/// Raise this when the wording or the views change, so that old and new suites do not compare.
const REVISION: u32 = 2;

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

const LONGEST_NEED: usize = 240;

pub fn write(surface: &Surface, plan: Plan) -> Suite {
    let tools = surface.callable();
    let mut unrelated = off_topic::choose(&tools, plan.seed);
    let count = plan.tasks_for_each_tool(tools.len(), unrelated.len());

    let (mut tasks, gaps) = calls(surface, count, plan.seed);
    unrelated.truncate(plan.no_call_tasks(tools.len(), tasks.len()));
    let views = [View::Descriptions, View::Names].into_iter().cycle();
    tasks.extend(unrelated.iter().zip(views).enumerate().map(|(n, (request, view))| Task {
        view,
        ..Task::no_call(n, Kind::NoTool, request.to_string())
    }));

    Suite::freeze(tasks, Some(recipe(plan)), gaps)
}

pub(super) fn recipe(plan: Plan) -> super::Recipe {
    plan.recipe(WRITER, &(REVISION, BEFORE_A_VERB, BEFORE_ANYTHING, AFTERWORDS))
}

/// `count` tasks for each tool.
pub(super) fn calls(surface: &Surface, count: usize, seed: u64) -> (Vec<Task>, Vec<Gap>) {
    let tools = surface.callable();
    let for_tool = |(tool, wording): (&&Tool, Wording)| tasks_for(tool, &wording, count, seed);
    let (tasks, gaps): (Vec<_>, Vec<_>) =
        tools.par_iter().zip(wording::of(&tools)).map(for_tool).unzip();
    (tasks.concat(), gaps.into_iter().flatten().collect())
}

/// Takes turns between the name and the description, as long as there is a description.
fn tasks_for(tool: &Tool, wording: &Wording, count: usize, seed: u64) -> (Vec<Task>, Option<Gap>) {
    let mut rng = digest::rng(seed, &["templates", tool.name()]);
    let mut sides = vec![(View::Descriptions, requests(&as_phrase(&wording.name), &mut rng))];
    sides.extend(purpose(wording).map(|purpose| (View::Names, requests(&purpose, &mut rng))));

    let drawer = Drawer::new(tool);
    let (mut tasks, mut gap, mut asked) = (Vec::new(), None, HashSet::new());
    for turn in (0..sides.len()).cycle().take(count) {
        let (view, requests) = &mut sides[turn];
        let Some(request) = requests.find(|request| asked.insert(request.clone())) else { break };
        let arguments = drawer.draw(usize::from(tasks.len() % 3 == 1), &mut rng);
        if let Err(reason) = &arguments {
            gap = Some(Gap { tool: tool.name().into(), reason: reason.clone(), lost: 0 });
        }
        let task = Task::call(tool.name(), tasks.len(), Kind::Plain, request, arguments.ok());
        tasks.push(Task { view: *view, ..task });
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
    Some(format!("{}{rest}", verbs::base(first)?))
}

/// A name as it would be said: `issues_list` is "list the issues", `create_issue` "create an issue".
pub(super) fn as_phrase(name: &[String]) -> String {
    let mut name = name.to_vec();
    let is_verb = |at: &usize| name.get(*at).is_some_and(|word| verbs::is_verb(word));
    let plain_verb = name.iter().position(|word| verbs::effect(word).is_some());
    let Some(verb) = Some(0).filter(is_verb).or(plain_verb) else { return name.join(" ") };
    name[..=verb].rotate_right(1);
    let takes_no_article = |word: &String| {
        words::is_stop_word(word)
            || words::is_among(word, "all back down forward multiple off out up")
            || !word.is_ascii()
    };
    if let Some(object) = name.get(1).filter(|word| !takes_no_article(word)) {
        let is_new = words::is_among(&name[0], "add create generate insert make post send upload");
        let article = match is_new && !name.iter().skip(1).any(|word| word.ends_with('s')) {
            true if object.starts_with(['a', 'e', 'i', 'o']) => "an",
            true => "a",
            false => "the",
        };
        name.insert(1, article.into());
    }
    name.join(" ")
}

/// What the description says the tool is for. A terse one counts here, since it is a sentence that
/// a person might say; in the other direction it would only find its own name again.
fn purpose(wording: &Wording) -> Option<String> {
    static LEAD_IN: Pattern = Pattern::new(
        r"^[[:punct:]\s]*(?: (?:use\s)?(?:this|a)\s(?:tool|endpoint|function|method|operation)\s
            (?:to\s|that\s|will\s|(?:allows|lets)\syou\s(?:to\s)?)? | use\sthis\sto\s )?",
    );
    let says_something = matches!(wording.substance, Substance::Telling | Substance::Terse);
    let sentence = wording.purpose.as_deref().filter(|_| says_something)?;
    let need = text::clip(&sentence[LEAD_IN.find(sentence).map_or(0, str::len)..], LONGEST_NEED);
    Some(need.trim_end_matches([':', ';', ',']).to_owned()).filter(|need| !need.is_empty())
}
