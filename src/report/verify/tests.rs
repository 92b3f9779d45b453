use std::collections::HashSet;

use super::*;
use crate::base::Document;
use crate::report::Opened;

/// The first value at each place, whichever item of a list it is in.
fn leaves(
    value: &Value,
    pointer: String,
    place: String,
    found: &mut (HashSet<String>, Vec<String>),
) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, it)| {
            leaves(
                it,
                crate::base::document::child_pointer(&pointer, key),
                format!("{place}/{key}"),
                found,
            )
        }),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(at, it)| leaves(it, format!("{pointer}/{at}"), place.clone(), found)),
        _ if found.0.insert(place) => found.1.push(pointer),
        _ => {}
    }
}

fn opened(json: &Value) -> Option<Stored> {
    let document = Document::parse_report(String::new(), json.to_string().into()).ok()?;
    Opened { name: String::new(), document, envelope: None, is_page: false }.conforming().ok()
}

/// A real report, cut down to be quick, with a fault, a gap and a second family, so that each has a say.
fn sample(rubric: &crate::score::Rubric) -> Value {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/results/library.files.json");
    let Stored { report: Report { suite, mut jury, mut ballots, .. }, mut surface, .. } =
        Stored::read(path.as_ref()).unwrap();
    surface.faults.push(
        serde_json::from_value(
            json!({"kind": "protocol", "source": "s", "detail": "a stray line"}),
        )
        .unwrap(),
    );
    let gap = serde_json::from_value(
        json!({"tool": surface.tools[0].name(), "reason": "none", "lost": 1}),
    )
    .unwrap();
    let suite =
        Suite::freeze(suite.tasks.into_iter().step_by(6).collect(), suite.recipe, vec![gap]);
    ballots.retain(|ballot| suite.tasks.iter().any(|task| task.id == ballot.task));
    let first = jury.judges[0].clone();
    let copies = ballots
        .iter()
        .filter(|it| it.judge == first.id)
        .map(|it| Ballot { judge: "other".into(), ..it.clone() });
    ballots.extend(Vec::from_iter(copies));
    jury.judges.push(JudgeRecord { id: "other".into(), family: "other".into(), ..first });
    jury.fingerprint = fingerprint(&json!(jury));
    json!(Report::new(rubric, surface, suite, jury, ballots))
}

#[test]
fn no_field_can_move_a_figure_while_the_hashes_stand() {
    let honest = sample(score::rubric::DEFAULT);
    assert_eq!(doubt(&opened(&honest).unwrap()), None);
    let (mut found, mut moved) = (Default::default(), 0);
    leaves(&honest, String::new(), String::new(), &mut found);
    for pointer in found.1.iter().filter(|it| !it.starts_with("/score")) {
        let mut forged = honest.clone();
        let field = forged.pointer_mut(pointer).unwrap();
        *field = match field.take() {
            Value::Bool(it) => (!it).into(),
            Value::Number(it) => it.as_u64().map_or(json!(0.4), |it| json!(it + 1)),
            _ => "other".into(),
        };
        let Some(stored) = opened(&forged) else { continue };
        forged["score"] = json!(score::reported(&stored.evidence()));
        if forged["score"] != honest["score"] {
            assert!(opened(&forged).is_none_or(|it| doubt(&it).is_some()), "{pointer}");
            moved += 1;
        }
    }
    assert!(moved >= 10, "{moved}");
}

#[test]
fn whether_a_judge_fills_arguments_follows_from_its_protocol() {
    let mut forged = sample(score::rubric::DEFAULT);
    forged.as_object_mut().unwrap().remove("circumstances_hash");
    forged["jury"]["judges"][0]["fills_arguments"] = false.into();
    forged["score"] = json!(score::reported(&opened(&forged).unwrap().evidence()));
    assert!(doubt(&opened(&forged).unwrap()).unwrap().contains("fills_arguments"));
}
