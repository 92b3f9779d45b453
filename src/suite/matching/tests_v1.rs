use serde_json::json;

use super::*;

fn verdict(given: Value, expected: Value) -> Result<(), String> {
    let surface = Surface::for_test(json!([{"name": "order", "inputSchema": {
        "type": "object",
        "required": ["item"],
        "properties": {
            "item": {"type": "string"},
            "note": {"type": "string"},
            "count": {"type": "number", "default": 1},
            "gift": {"type": "boolean"},
            "size": {"enum": ["x-l", "xl"]},
            "shop": {"type": ["string", "integer"]},
            "stops": {"type": "array", "items": {"properties": {"city": {}, "floor": {"default": 0}}}},
        },
    }}]));
    Matcher::new(&surface, MatchRules::V1).check(
        "order",
        given.as_object().unwrap(),
        expected.as_object(),
        Leeway::default(),
    )
}

fn same_item(given: &str, expected: &str) -> bool {
    verdict(json!({"item": given}), json!({"item": expected})).is_ok()
}

#[test]
fn the_schema_comes_first() {
    assert!(
        verdict(json!({"item": 7}), json!({"item": 7})).unwrap_err().starts_with("invalid: /item")
    );
}

#[test]
fn short_strings_forgive_case_and_separators_but_not_numbers() {
    assert!(same_item("Green_Tea", "green tea"));
    assert!(same_item("2027/03/01", "2027-03-01"));
    assert!(!same_item("black tea", "green tea"));
    assert!(!same_item("15 kg", "1.5 kg"));
    assert!(!same_item("5", "-5"));
    assert!(!same_item("*", "."));
}

#[test]
fn free_text_may_be_reworded_a_little() {
    assert!(same_item("Leave it by the back door, please", "leave it by the back door"));
    assert!(!same_item("ring the bell twice", "leave it by the back door"));
    assert!(!same_item("leave it by door 12 at the back", "leave it by door 14 at the back"));
}

#[test]
fn enum_values_are_exact() {
    assert!(
        verdict(json!({"item": "a", "size": "xl"}), json!({"item": "a", "size": "x-l"})).is_err()
    );
}

#[test]
fn numbers_compare_by_value() {
    assert!(
        verdict(
            json!({"item": "a", "count": 2.0, "shop": "7"}),
            json!({"item": "a", "count": 2, "shop": 7})
        )
        .is_ok()
    );
    assert_eq!(
        verdict(json!({"item": "a", "count": 3}), json!({"count": 2})),
        Err("`count` is 3, not 2".into())
    );
}

#[test]
fn a_default_may_be_given_or_left_out() {
    assert!(verdict(json!({"item": "a"}), json!({"item": "a", "count": 1})).is_ok());
    assert!(
        verdict(json!({"item": "a", "count": 1, "gift": false, "note": ""}), json!({"item": "a"}))
            .is_ok()
    );
    assert_eq!(
        verdict(json!({"item": "a"}), json!({"count": 2})),
        Err("`count` is missing".into())
    );
}

#[test]
fn extra_arguments_are_wrong() {
    assert_eq!(
        verdict(json!({"item": "a", "gift": true}), json!({})),
        Err("`gift` was not asked for".into())
    );
    let invented = Err("`rush` is not a declared parameter".into());
    assert_eq!(verdict(json!({"item": "a", "rush": false}), Value::Null), invented);
    assert!(verdict(json!({"item": "a", "gift": true}), Value::Null).is_ok());
}

#[test]
fn the_rule_holds_at_any_depth_and_lists_keep_their_order() {
    let expected = json!({"stops": [{"city": "Oslo"}, {"city": "Bergen"}]});
    let stops = |stops| verdict(json!({"item": "a", "stops": stops}), expected.clone());
    assert!(stops(json!([{"city": "oslo", "floor": 0}, {"city": "Bergen"}])).is_ok());
    assert_eq!(
        stops(json!([{"city": "Bergen"}, {"city": "Oslo"}])),
        Err(r#"`stops[0].city` is "Bergen", not "Oslo""#.into())
    );
}
