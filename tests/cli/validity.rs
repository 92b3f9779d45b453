//! A damaged surface has to score lower.

use serde_json::Value;

use crate::support::{LIBRARY, Sandbox};

/// The first six damages lower the mean by a lot. Only deleting parameters, whose findings go with them, may raise it.
pub fn assert_valid(study: &Value) {
    for (index, damage) in study["damages"].as_array().unwrap().iter().enumerate() {
        for change in [&damage["frozen"], &damage["fresh"]] {
            let mean = change["mean"].as_f64().unwrap();
            let most = if index < 6 { -15.0 } else { 0.0 };
            assert!(mean <= most || damage["damage"] == "no-parameters", "{damage}");
        }
    }
}

#[test]
fn no_damage_helps_the_library() {
    assert_valid(
        &Sandbox::new().run(&["validity", LIBRARY, "--jury", "lexical", "--json"]).exits(0).json(),
    );
}
