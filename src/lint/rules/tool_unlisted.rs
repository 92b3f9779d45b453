use super::prelude::*;
use crate::lint::peers::{self, Referral};
use crate::surface::wording::{generated, verbs};
use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;

pub static RULE: Rule = Rule {
    id: "tool-unlisted",
    since: Ruleset::V2,
    harm: Harm::Choice(HINDERS),
    finds: "a description, or a server's instructions, sending the reader to a tool that is not listed",
    why: "A model calls a tool that does not exist, or gives up on a step that it thinks it cannot take.",
    fix: "Correct the name, list that tool, or say what to do without it.",
    example: Some([
        r#"{"name": "renew_loan", "description": "Moves the due date. Call the `find_loan` tool first."}"#,
        r#"{"name": "renew_loan", "description": "Moves the due date. Call the `find_loan` tool first."}, {"name": "find_loan"}"#,
    ]),
    check: Check::Whole(check),
    ..Rule::USUAL
};

static CALLED_A_TOOL: Pattern = Pattern::new(r"^[`'\x22*]*\stool\b");
static CALLED_ELSE: Pattern = Pattern::new(
    r"^[`'\x22*]*(?:[=:(/]|\s(?:=|(?:param\w*|argument|field|property|option|flag|value|mode|method|action|command|operation|function|header|scope|permission|event|api|endpoint)s?\b))",
);

fn check(surface: &Surface, entries: &[Entry]) -> Vec<Finding> {
    // A name is often given without the prefix that all of them have.
    let endings = |name: &str| {
        let name = words::split(name);
        Vec::from_iter((0..name.len()).map(|start| name[start..].concat()))
    };
    let names =
        entries.iter().flat_map(|tool| [Some(tool.name()), generated::handler(tool)]).flatten();
    let listed: HashSet<_> = names.flat_map(endings).collect();
    let styles: HashSet<_> = entries.iter().map(|tool| joint(tool.name())).collect();
    // A name that one of these tools declares is that of a parameter or a value.
    let evidence = |text: &str, tools: &[Entry]| {
        let is_unlisted = |it: &Referral| {
            let name = words::split(it.name);
            let looks_like_one = it.sends_the_reader()
                && styles.contains(&joint(it.name))
                && it.name.starts_with(char::is_lowercase)
                && verbs::is_verb(&name[0])
                && (joint(it.name) != Some('-') || it.before.ends_with('`'))
                && !CALLED_ELSE.is_in(it.after);
            (looks_like_one || (CALLED_A_TOOL.is_in(it.after) && it.sends_the_reader()))
                && !endings(it.name).iter().rev().skip(1).any(|ending| listed.contains(ending))
                && !tools.iter().any(|tool| {
                    tool.input_schema().to_string().contains(&format!("\"{}\"", it.name))
                })
        };
        let unlisted = peers::mentions(text).filter(is_unlisted).map(|it| it.name).unique();
        let names = text::list(unlisted);
        (!names.is_empty()).then(|| format!("no tool is listed as {names}"))
    };
    let finding = |(index, tool): (usize, &Entry)| {
        let evidence = evidence(tool.description(), std::slice::from_ref(tool))?;
        Some(Finding::in_tool(index, "/description", evidence))
    };
    let of_server = evidence(&surface.instructions, entries).map(|it| Finding {
        harm: Some(Harm::None),
        ..Finding::in_instructions(format!("in the server's instructions, {it}"))
    });
    entries.par_iter().enumerate().filter_map(finding).chain(of_server).collect()
}

/// What joins the words of a name. `None` is a capital.
fn joint(name: &str) -> Option<char> {
    name.chars().find(|c| "_-.".contains(*c))
}
