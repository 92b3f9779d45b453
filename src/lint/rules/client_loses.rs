use itertools::Itertools;
use rayon::prelude::*;

use super::prelude::*;
use crate::lint::parameter::SHOWS_A_VALUE;
use crate::surface::Tool;
use crate::surface::client::{BUILT_IN, Profile};

pub static RULE: Rule = Rule {
    id: "client-loses",
    since: Ruleset::V2,
    severity: Severity::Note,
    confidence: Confidence::High,
    finds: "a part of a declaration that some client never shows the model: a unit or a form that only the schema states, \
        the end of a long text, or the descriptions in a large schema",
    why: "Clients rewrite and cut what a server declares. The model has to guess at what is gone.",
    fix: "Say it in the description, and early. Keep schemas and texts within the limit that the finding names.",
    example: Some([
        r#"{"name": "pay_fine", "inputSchema": {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "integer", "format": "cents", "description": "What the member pays."}}}}"#,
        r#"{"name": "pay_fine", "inputSchema": {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "integer", "format": "cents", "description": "What the member pays, in cents."}}}}"#,
    ]),
    check: Check::BeforeClient(check),
    ..Rule::USUAL
};

/// Formats that say nothing that a model would not assume.
const PLAIN_FORMATS: &str = "int32 int64 uint uint8 uint16 uint32 uint64 float double uri url email uuid guid password binary byte";

fn check(surface: &Surface) -> Vec<Finding> {
    let clients = surface.setting.client.as_ref().map_or(&BUILT_IN[..], std::slice::from_ref);
    // One finding for each cause, whichever clients have it.
    let gathered = |losses: &dyn Fn(&Profile) -> Vec<Spot>| {
        let all =
            clients.iter().flat_map(|it| losses(it).into_iter().map(|loss| (loss, &it.title)));
        let by_cause = all.into_group_map().into_iter().sorted();
        by_cause
            .map(|((at, loss), clients)| (at, format!("in {}, {loss}", text::list(clients))))
            .collect_vec()
    };
    // Whatever serves an API to these clients has to adapt it.
    let is_listed = |tool: &Tool| {
        surface.setting.client.is_some() || (!tool.is_operation() && tool.takes_arguments())
    };
    let of_tool = |(index, tool): (usize, &Tool)| {
        let spots = gathered(&|client| losses(client, tool, surface));
        spots.into_iter().map(move |(at, evidence)| Finding::in_tool(index, at, evidence))
    };
    let of_server = gathered(&|client| {
        // A client that shows none would give every server the same finding.
        let longest = client.instructions.longest.filter(|it| *it > 0 || clients.len() == 1);
        at("", cut(&surface.instructions, longest, "the server's instructions"))
    });
    let tools = surface.tools.par_iter().enumerate().filter(|(_, tool)| is_listed(tool));
    let of_server =
        of_server.into_par_iter().map(|(_, evidence)| Finding::in_instructions(evidence));
    tools.flat_map_iter(of_tool).chain(of_server).collect()
}

fn cut(text: &str, longest: Option<usize>, what: &str) -> Option<String> {
    let (longest, (end, _)) = (longest?, text.char_indices().nth(longest?)?);
    let last_sentence =
        text[end..].rsplit(". ").find(|it| !it.trim().is_empty()).unwrap_or_default();
    Some(match longest {
        0 => format!("{what} never reach the model"),
        _ => format!(
            "only {longest} characters of {what} reach the model, and so not {}",
            quoted(last_sentence.trim())
        ),
    })
}

fn losses(client: &Profile, tool: &Tool, surface: &Surface) -> Vec<Spot> {
    let is_deferred = client.search.as_ref().is_some_and(|it| {
        surface.tools.len() >= it.from_tools
            && it.always_loaded.as_ref().is_none_or(|key| tool.json["_meta"][key] != true)
    });
    let mut lost = at(
        "/description",
        cut(tool.description(), client.longest_description(is_deferred), "the description"),
    );
    if surface.setting.client.is_some()
        && client.names.of(&surface.setting.server, tool, true).is_none()
    {
        lost.push(("/name".into(), "the name is too long, and the tool is left out".into()));
    }
    if let Some(most) =
        client.schemas.most_bytes.filter(|_| client.schemas.loses_descriptions(tool.input_schema()))
    {
        lost.push((
            "/inputSchema".into(),
            format!(
                "the schema is over {most} bytes, so none of its descriptions reaches the model"
            ),
        ));
    }
    let Some(kept) = &client.schemas.keeps else { return lost };
    for (name, shape) in tool.parameters() {
        let shape = shape.with_all_branches();
        let stated = |keyword: &'static str| {
            let value = shape.text(keyword).filter(|_| !kept.iter().any(|it| it == keyword))?;
            Some((keyword, value))
        };
        let Some((keyword, value)) = stated("format").or_else(|| stated("pattern")) else {
            continue;
        };
        let about = shape.text("description").unwrap_or_default();
        let said = words::terms(&format!("{name} {about}"));
        let is_date = value.starts_with("date");
        let is_told = SHOWS_A_VALUE.is_in(about)
            || ["ISO", "RFC", "YYYY"].iter().any(|it| about.contains(it))
            || (keyword == "format"
                && !is_date
                && words::terms(value).iter().all(|it| said.contains(it)));
        if !is_told && !words::is_among(value, PLAIN_FORMATS) && shape.get("enum").is_none() {
            let what = if shape.types().contains("string") { "form" } else { "unit" };
            let loss = format!(
                "the {what} of `{name}` never reaches the model, since only `{keyword}` gives it: {}",
                quoted(value)
            );
            lost.push((place(&shape), loss));
        }
    }
    lost
}
