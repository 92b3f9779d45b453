//! Seeded property tests: whatever a reader is given, it returns.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tooljury::Surface;

/// One small source of each kind. The fuzz target starts from the same files.
const SAMPLES: [&str; 5] = [
    include_str!("fixtures/listing.json"),
    include_str!("fixtures/functions.json"),
    include_str!("fixtures/card.json"),
    include_str!("fixtures/openapi.json"),
    include_str!("fixtures/swagger.yaml"),
];

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    let items = value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(index, item)| (index.to_string(), item));
    let fields =
        value.as_object().into_iter().flatten().map(|(key, field)| (key.replace('/', "~1"), field));
    items.chain(fields).for_each(|(step, inner)| pointers(inner, format!("{at}/{step}"), found));
    found.push(at);
}

fn odd_value() -> impl Strategy<Value = Value> {
    let references = [
        "#",
        "#/paths",
        "#/components/schemas/Shelf",
        "#/info/title",
        "#nowhere",
        "%",
        "other.yaml",
    ];
    let plain = [
        json!(null),
        json!(true),
        json!(-1e308),
        json!(""),
        json!("é\u{0}"),
        json!([]),
        json!([[null]]),
        json!({}),
    ];
    select(
        [&plain[..], &references.map(|reference| json!({"$ref": reference, "allOf": 1}))].concat(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn wrong_types_anywhere_give_named_tools_or_an_error(sample in select(&SAMPLES[..4]), edits in prop::collection::vec((any::<Index>(), odd_value()), 1..4)) {
        let mut document: Value = sample.parse().unwrap();
        for (place, value) in edits {
            let mut places = Vec::new();
            pointers(&document, String::new(), &mut places);
            *document.pointer_mut(place.get(&places).as_str()).unwrap() = value;
        }
        match Surface::from_bytes(document.to_string().as_bytes()) {
            Ok(surface) => prop_assert!(surface.tool_names().all(|name| !name.is_empty()) && surface.hash().len() == 64),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }

    #[test]
    fn damaged_bytes_give_tools_or_an_error(sample in select(&SAMPLES[..]), edits in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let mut bytes = sample.as_bytes().to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        prop_assert!(Surface::from_bytes(&bytes).map_or(true, |surface| surface.tool_names().count() > 0));
    }

    #[test]
    fn json_that_is_cut_short_is_never_a_smaller_surface(sample in select(&SAMPLES[..4]), end: Index) {
        let whole = sample.trim_end().as_bytes();
        prop_assert!(Surface::from_bytes(&whole[..end.index(whole.len())]).is_err());
    }
}

#[test]
fn each_sample_hashes_alike_as_windows_saves_it() {
    for sample in SAMPLES {
        let saved = format!("\u{feff}{}", sample.replace('\n', "\r\n"));
        let saved: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(
            Surface::from_bytes(&saved).unwrap().hash(),
            Surface::from_bytes(sample.as_bytes()).unwrap().hash()
        );
    }
}
