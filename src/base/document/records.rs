//! JSON objects among other text, as a model writes them.

use serde_json::Value;

/// A report holds parts of a model's records a few levels down, and has to stay readable.
const DEEPEST: usize = 64;

/// The objects with `key` in a model's reply.
pub fn records_in_reply(reply: &str, key: &str) -> impl Iterator<Item = Value> + use<> {
    let found = records(reply, key).into_iter().filter_map(|(_, record)| record);
    found.filter(|record| super::depth(record) <= DEEPEST)
}

/// Each object that has `key`, with its line, and `None` for each line that holds something else.
/// The objects may stand in an array, or over several lines.
pub fn records(content: &str, key: &str) -> Vec<(usize, Option<Value>)> {
    let (mut found, mut rest, mut line) = (Vec::<(usize, Option<Value>)>::new(), content, 1);
    while let Some(next) = rest.chars().next() {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let record = (next == '{').then(|| values.next()?.ok()).flatten();
        let record = record.filter(|it| !it[key].is_null());
        let length = if record.is_some() { values.byte_offset() } else { next.len_utf8() };
        let is_stray = record.is_none() && !next.is_whitespace() && !"[],".contains(next);
        if record.is_some() || (is_stray && found.last() != Some(&(line, None))) {
            found.push((line, record));
        }
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_record_is_found_whatever_stands_before_it() {
        let content = "[{\"custom_id\": \"a\"},\n{\"custom_id\": \"cut\", \"arguments\":\n{\"custom_id\": \"b\"}\n\
            {\"custom_id\": \"cut{\"custom_id\": \"c\"}\nDone!\n{\n\"custom_id\": \"d\"\n}]";
        let found = super::records(content, "custom_id").into_iter();
        let found =
            found.map(|(line, it)| format!("{line} {}", it.unwrap_or_default()["custom_id"]));
        assert_eq!(
            Vec::from_iter(found).join(", "),
            r#"1 "a", 2 null, 3 "b", 4 null, 4 "c", 5 null, 6 "d""#
        );
    }
}
