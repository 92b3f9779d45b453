//! A damaged surface has to score lower.

use serde_json::Value;

use crate::support::{LIBRARY, Sandbox};

/// The first six damages lower every score, and by a lot. The next four raise no mean.
pub fn assert_valid(study: &Value) {
    let surfaces = study["surfaces"].as_array().unwrap().len();
    for (index, damage) in study["damages"].as_array().unwrap().iter().take(10).enumerate() {
        for change in [&damage["frozen"], &damage["fresh"]] {
            let mean = change["mean"].as_f64().unwrap();
            let holds = if index < 6 {
                mean <= -25.0 && change["lowered"] == surfaces
            } else {
                mean <= 0.0
            };
            assert!(holds, "{damage}");
        }
    }
}

#[test]
fn no_damage_helps_the_library() {
    assert_valid(
        &Sandbox::new().run(&["validity", LIBRARY, "--jury", "lexical", "--json"]).exits(0).json(),
    );
}
