use super::Rule;

mod adapted_for_provider;
mod description_missing;
mod description_shared;
mod entry_unreadable;
mod input_schema_invalid;
mod name_collision;
mod name_duplicate;
mod not_portable;
mod output_schema_invalid;
mod parameter_undescribed;
mod parameter_untyped;
mod protocol_fault;
mod reference_unresolved;
mod required_undeclared;

pub static RULES: &[&Rule] = &[
    &entry_unreadable::RULE,
    &protocol_fault::RULE,
    &name_duplicate::RULE,
    &name_collision::RULE,
    &description_missing::RULE,
    &description_shared::RULE,
    &input_schema_invalid::RULE,
    &reference_unresolved::RULE,
    &required_undeclared::RULE,
    &parameter_untyped::RULE,
    &parameter_undescribed::RULE,
    &output_schema_invalid::RULE,
    &not_portable::RULE,
    &adapted_for_provider::RULE,
];

/// What one rule finds in some tools, as "tool pointer".
#[cfg(test)]
fn found(rule: &Rule, tools: serde_json::Value) -> Vec<String> {
    let defects = super::defects(&crate::surface::Surface::for_test(tools), None).into_iter();
    let of_rule = defects.filter(|defect| defect.rule == rule.id);
    of_rule
        .map(|defect| format!("{} {}", defect.tool.unwrap_or_default(), defect.pointer))
        .collect()
}
