//! Exactly how two juries differ.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::record::{JudgeRecord, JuryRecord};
use crate::base::digest;

#[derive(Serialize)]
pub struct Discrepancy {
    /// Such as `trim`, or `judge gpt: configured.temperature`.
    pub what: String,
    pub a: Value,
    pub b: Value,
    /// False for what a run observed, which is not in the fingerprint.
    pub configured: bool,
}

pub fn between(a: &JuryRecord, b: &JuryRecord) -> Vec<Discrepancy> {
    let mut found = Vec::new();
    let whole = |jury: &JuryRecord| json!({"trim": jury.trim, "repeats": jury.repeats, "window": jury.window});
    differences("", &whole(a), &whole(b), true, &mut found);
    for pair in counterparts(&a.judges, &b.judges) {
        if let [Some(first), Some(second)] = pair {
            let name = format!("judge {}: ", first.id);
            differences(&name, &configured(first), &configured(second), true, &mut found);
            let has_refusal =
                [first, second].iter().any(|judge| judge.settings != judge.configured);
            differences(
                &name,
                &observed(first, has_refusal),
                &observed(second, has_refusal),
                false,
                &mut found,
            );
        } else {
            let id = pair.iter().flatten().map(|judge| judge.id.as_str()).collect::<String>();
            let [a, b] = pair.map(|judge| {
                json!(judge.map(|judge| format!("{} {}", judge.provider, judge.model)))
            });
            found.push(Discrepancy { what: format!("judge {id}"), a, b, configured: true });
        }
    }
    let order = |jury: &JuryRecord| json!({"seed of the tool order": jury.seed, "largest window": jury.layouts.iter().map(|layout| layout.tools.len()).max()});
    if a.window.is_some() && b.window.is_some() {
        differences("", &order(a), &order(b), false, &mut found);
    }
    found
}

fn configured(judge: &JudgeRecord) -> Value {
    let JudgeRecord { model, weights_hash, protocol, prompt_hash, configured, .. } = judge;
    json!({"model": model, "weights_hash": weights_hash, "protocol": protocol, "prompt_hash": prompt_hash, "configured": configured})
}

fn observed(judge: &JudgeRecord, with_settings: bool) -> Value {
    let adaptations = BTreeSet::from_iter(
        judge.adaptations.iter().map(|change| json!(change.kind).to_string().replace('"', "")),
    );
    let settings = with_settings.then_some(&judge.settings);
    json!({"provider": judge.provider, "served_models": judge.served_models, "settings": settings, "adaptations": adaptations, "program_version": judge.program_version, "supplied": judge.supplied})
}

/// Judges that are the same pair up first, then those of one model, then those of one id.
fn counterparts<'a>(
    a: &'a [JudgeRecord],
    b: &'a [JudgeRecord],
) -> Vec<[Option<&'a JudgeRecord>; 2]> {
    let keys: [fn(&JudgeRecord) -> String; 3] =
        [JudgeRecord::identity, |judge| judge.model.clone(), |judge| judge.id.clone()];
    let mut pairs: Vec<_> = a.iter().map(|judge| [Some(judge), None]).collect();
    let mut unpaired = Vec::from_iter(b);
    for key in keys {
        let mut keyed: Vec<_> = unpaired.iter().map(|judge| key(judge)).collect();
        for [first, second] in pairs.iter_mut().filter(|[_, second]| second.is_none()) {
            let wanted = first.map(key);
            if let Some(at) = keyed.iter().position(|key| Some(key) == wanted.as_ref()) {
                keyed.remove(at);
                *second = Some(unpaired.remove(at));
            }
        }
    }
    pairs.extend(unpaired.into_iter().map(|judge| [None, Some(judge)]));
    pairs
}

fn differences(name: &str, a: &Value, b: &Value, configured: bool, found: &mut Vec<Discrepancy>) {
    if let (Value::Object(first), Value::Object(second)) = (a, b) {
        let joint = if name.is_empty() || name.ends_with(' ') { "" } else { "." };
        for key in first.keys().chain(second.keys().filter(|key| !first.contains_key(*key))) {
            differences(&format!("{name}{joint}{key}"), &a[key], &b[key], configured, found);
        }
    } else if digest::canonical(a) != digest::canonical(b) {
        found.push(Discrepancy { what: name.into(), a: a.clone(), b: b.clone(), configured });
    }
}
