use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "schema-complex",
    harm: Harm::Call(HINDERS),
    severity: Severity::Note,
    finds: "more than 20 parameters, or fields nested more than 5 deep",
    why: "Models get more arguments wrong as there are more to choose from and more levels to \
        build.",
    fix: "Split the tool by use, or drop the parameters that an agent does not need.",
    yields_to: &["tool-heavy"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

const MOST_PARAMETERS: usize = 20;
const DEEPEST: usize = 5;

fn check(tool: &Entry) -> Vec<Spot> {
    let depth = tool.fields.iter().map(|(path, _)| path.split('.').count()).max().unwrap_or(0);
    let wide = (tool.parameters.len() > MOST_PARAMETERS)
        .then(|| format!("it has {} parameters", tool.parameters.len()));
    let deep = (depth > DEEPEST).then(|| format!("its fields are nested {depth} deep"));
    at("/inputSchema", wide.or(deep))
}
