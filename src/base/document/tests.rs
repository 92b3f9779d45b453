use serde_json::json;

use super::*;

fn parse(bytes: impl Into<Vec<u8>>) -> Result<Document> {
    Document::parse("sample".into(), bytes.into())
}

fn refusal(bytes: impl Into<Vec<u8>>) -> String {
    parse(bytes).err().expect("the input is refused").cause
}

#[test]
fn encodings_comments_and_line_ends_give_the_same_value() {
    let text = "{\r\n  // menu\r\n  \"dish\": \"crème\",\r\n}";
    let marked = format!("\u{feff}{text}");
    let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    let yaml = "```yaml\r# menu\rdish: crème\r```\r".into();
    for bytes in [little(text), little(&marked), big(text), big(&marked), marked.into(), yaml] {
        assert_eq!(parse(bytes).unwrap().value, json!({"dish": "crème"}));
    }
}

#[test]
fn a_legacy_encoding_is_refused_with_its_line() {
    assert_eq!(refusal(*b"{\n\"dish\": \"cr\xe8me\"}"), "line 2: is not UTF-8 or UTF-16 text");
}

#[test]
fn a_syntax_error_names_its_place() {
    assert!(refusal("{\n \"a\": 1\n \"b\": 2}").starts_with("line 2, column 8"));
    assert!(refusal("a: 1\nb: [2\n").starts_with("line 2"));
}

#[test]
fn half_an_emoji_does_not_lose_the_document() {
    let value = parse(r#"["cut \ud83d", "\ud83d\ude00", "\\ud83d"]"#).unwrap().value;
    assert_eq!(value, json!(["cut \u{fffd}", "😀", "\\ud83d"]));
}

#[test]
fn yaml_keeps_words_that_only_look_like_booleans() {
    let value = parse("enum: [on, off, NO, y, true]\n200: ok\nday: 2026-01-02").unwrap().value;
    let words = json!(["on", "off", "NO", "y", true]);
    assert_eq!(value, json!({"enum": words, "200": "ok", "day": "2026-01-02"}));
}

#[test]
fn yaml_and_json_agree_on_huge_integers_and_odd_keys() {
    let yaml = parse("low: -9223372036854776000\nnull: 1\ntrue: 2\n1.5: 3").unwrap().value;
    assert_eq!(
        yaml,
        parse(r#"{"low": -9223372036854776000, "null": 1, "true": 2, "1.5": 3}"#).unwrap().value
    );
}

#[test]
fn deep_nesting_is_refused() {
    assert!(refusal("[".repeat(100_000)).contains("limit of 120 levels"));
    assert!(refusal(format!("a: {}", "[".repeat(100_000))).contains("YAML"));
}

#[test]
fn an_alias_bomb_is_refused() {
    let mut bomb = String::from("l0: &l0 [x, x, x, x, x, x, x, x, x]\n");
    for level in 1..12 {
        let copies = vec![format!("*l{}", level - 1); 9].join(", ");
        bomb += &format!("l{level}: &l{level} [{copies}]\n");
    }
    assert!(refusal(bomb).contains("too large or too complex"));
}

#[test]
fn pointers_lead_to_lines() {
    let pointers = ["/a~1b/1/name", "/a~1b/1/absent", "/z", ""];
    let json = "{\n\"a/b\": [\n{\"name\": {}},\n{\n/* c */ \"name\":\n2}],\n\"z\": 1}";
    assert_eq!(parse(json).unwrap().text.lines(&pointers), [5, 4, 7, 1]);
    let yaml = "a/b:\n  - name: &x {}\n  - id: *x\n    name: 2\nz: 1";
    assert_eq!(parse(yaml).unwrap().text.lines(&pointers), [4, 3, 5, 1]);
    assert_eq!(parse("{}\n{\n\"a\": 1}").unwrap().text.lines(&["/1/a"]), [3]);
}

#[test]
fn an_extension_counts_in_any_letter_case() {
    for (name, content) in [("A.TOML", "a = 1"), ("A.YML", "{a: 1 # one\n}")] {
        assert_eq!(Document::parse(name.into(), content.into()).unwrap().value["a"], 1);
    }
}
