use super::prelude::*;
use crate::surface::wording::verbs::{self, Effect};

pub static RULE: Rule = Rule {
    id: "annotation-contradicted",
    harm: Harm::Choice(HINDERS),
    finds: "a hint that contradicts the verb of both the name and the description",
    why: "Clients use the hints to decide whether to ask the user first.",
    fix: "Correct the hint, or the name.",
    example: Some([
        r#"{"name": "delete_hold", "description": "Removes a reservation.", "annotations": {"readOnlyHint": true}}"#,
        r#"{"name": "delete_hold", "description": "Removes a reservation.", "annotations": {"destructiveHint": true}}"#,
    ]),
    yields_to: &["annotation-invalid"],
    check: Check::EachTool(check),
    ..Rule::USUAL
};

fn check(tool: &Entry) -> Vec<Spot> {
    let hints = &tool.json["annotations"];
    let Some((verb, effect)) = verbs::of_name(&tool.wording.name) else { return Vec::new() };
    let opening =
        tool.wording.purpose.as_deref().and_then(|purpose| verbs::base(purpose.split(' ').next()?));
    if opening.and_then(|verb| verbs::effect(&verb)) != Some(effect) {
        return Vec::new();
    }
    let wrong = match effect {
        Effect::Reads => [("destructiveHint", true)].as_slice(),
        // Something may be created only to be returned, such as a chart.
        Effect::Writes if verb == "create" => &[],
        Effect::Writes => &[("readOnlyHint", true)],
        // To remove a label or a member need not destroy it.
        Effect::Deletes if tool.ruleset > Ruleset::V1 && verb == "remove" => {
            &[("readOnlyHint", true)]
        }
        Effect::Deletes => &[("readOnlyHint", true), ("destructiveHint", false)],
    };
    let found = wrong.iter().find(|(hint, value)| hints[hint] == *value);
    let spot = |(hint, value): &(&str, bool)| {
        (format!("/annotations/{hint}"), format!("the name says `{verb}`, and `{hint}` is {value}"))
    };
    Vec::from_iter(found.map(spot))
}
