use super::Rule;

mod adapted_for_provider;
mod annotation_contradicted;
mod annotation_invalid;
mod annotation_missing;
mod choices_unexplained;
mod client_incompatible;
mod client_loses;
mod confused_pair;
mod definitions_unused;
mod description_alike;
mod description_boilerplate;
mod description_circular;
mod description_filler;
mod description_misdirects;
mod description_mismatched;
mod description_missing;
mod description_shared;
mod description_shorthand;
mod description_steering;
mod description_stuffed;
mod description_unrelated;
mod description_vague;
mod entry_unreadable;
mod field_undescribed;
mod hidden_instruction;
mod id_unsourced;
mod input_schema_invalid;
mod input_undeclared;
mod instructions_unsafe;
mod invisible_characters;
mod judges_split;
mod name_collision;
mod name_duplicate;
mod name_generated;
mod name_lookalike;
mod name_opaque;
mod name_style_mixed;
mod name_vague;
mod never_chosen;
mod not_portable;
mod object_opaque;
mod open_choice;
mod open_value;
mod output_schema_invalid;
mod output_schema_vague;
mod over_chosen;
mod parameter_choices_in_prose;
mod parameter_contradicted;
mod parameter_filler;
mod parameter_invented;
mod parameter_often_wrong;
mod parameter_phantom;
mod parameter_shorthand;
mod parameter_undescribed;
mod parameter_untyped;
mod parameter_vague;
mod prelude;
mod protocol_fault;
mod reference_unresolved;
mod required_missing;
mod required_undeclared;
mod schema_complex;
mod schema_unsatisfiable;
mod search_misses;
mod surface_heavy;
mod time_format_missing;
mod tool_heavy;
mod tool_unlisted;
mod tools_undistinguished;
mod unit_missing;

pub static RULES: &[&Rule] = &[
    &entry_unreadable::RULE,
    &protocol_fault::RULE,
    &name_duplicate::RULE,
    &name_collision::RULE,
    &name_opaque::RULE,
    &name_vague::RULE,
    &name_lookalike::RULE,
    &name_style_mixed::RULE,
    &name_generated::RULE,
    &description_missing::RULE,
    &description_filler::RULE,
    &description_circular::RULE,
    &description_vague::RULE,
    &description_shorthand::RULE,
    &description_unrelated::RULE,
    &description_shared::RULE,
    &description_alike::RULE,
    &description_boilerplate::RULE,
    &description_mismatched::RULE,
    &description_misdirects::RULE,
    &tool_unlisted::RULE,
    &tools_undistinguished::RULE,
    &description_stuffed::RULE,
    &description_steering::RULE,
    &hidden_instruction::RULE,
    &invisible_characters::RULE,
    &instructions_unsafe::RULE,
    &input_schema_invalid::RULE,
    &input_undeclared::RULE,
    &reference_unresolved::RULE,
    &required_undeclared::RULE,
    &required_missing::RULE,
    &schema_unsatisfiable::RULE,
    &parameter_untyped::RULE,
    &parameter_undescribed::RULE,
    &field_undescribed::RULE,
    &parameter_filler::RULE,
    &parameter_vague::RULE,
    &parameter_shorthand::RULE,
    &unit_missing::RULE,
    &time_format_missing::RULE,
    &id_unsourced::RULE,
    &choices_unexplained::RULE,
    &parameter_phantom::RULE,
    &parameter_contradicted::RULE,
    &parameter_choices_in_prose::RULE,
    &object_opaque::RULE,
    &schema_complex::RULE,
    &definitions_unused::RULE,
    &output_schema_invalid::RULE,
    &output_schema_vague::RULE,
    &annotation_invalid::RULE,
    &annotation_contradicted::RULE,
    &annotation_missing::RULE,
    &tool_heavy::RULE,
    &surface_heavy::RULE,
    &not_portable::RULE,
    &client_incompatible::RULE,
    &client_loses::RULE,
    &adapted_for_provider::RULE,
    &open_choice::RULE,
    &open_value::RULE,
    &search_misses::RULE,
    &never_chosen::RULE,
    &over_chosen::RULE,
    &confused_pair::RULE,
    &parameter_often_wrong::RULE,
    &parameter_invented::RULE,
    &judges_split::RULE,
];
