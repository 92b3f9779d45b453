use super::*;
use serde_json::json;

fn arguments(line: &str) -> Secrets {
    let mut secrets = Secrets::default();
    secrets.add_arguments(&line.split('|').map(String::from).collect::<Vec<_>>());
    secrets
}

fn listed(secrets: &Secrets, description: &str) -> Value {
    let mut value = json!(description);
    secrets.for_listing(&["list_pull_requests".into()]).json(&mut value);
    value
}

#[test]
fn a_token_is_found_without_its_scheme_and_inside_a_word() {
    let mut secrets = Secrets::default();
    secrets.add_header("Authorization", "Bearer tk-91f3c2aa");
    assert_eq!(secrets.quote("bad key_tk-91f3c2aa!"), "bad key_[redacted]!");
}

#[test]
fn every_part_of_a_url_but_the_host_is_taken_out() {
    let url = "https://u-77aa01:p%40ss-88bb02@example.com/s/path-99cc03?v=q-00dd04ee";
    let echo = "u-77aa01 p@ss-88bb02 p%40ss-88bb02 path-99cc03 q-00dd04ee example.com";
    let expected = format!("{} example.com", [REDACTED; 5].join(" "));
    assert_eq!(listed(&arguments(url), echo), expected);
}

#[test]
fn values_are_found_behind_flags_and_in_header_arguments() {
    let secrets = arguments("--password|hunter|--id=ab12cd34ef|--header|X-Team: Team-551177");
    assert_eq!(listed(&secrets, "hunter ab12cd34ef Team-551177"), [REDACTED; 3].join(" "));
}

#[test]
fn ordinary_arguments_leave_a_listing_alone() {
    let secrets = arguments("--read-only|--toolsets|repositories|pull_requests|stdio");
    let description = "With --read-only, lists repositories and pull_requests over stdio";
    assert_eq!(listed(&secrets, description), description);
    assert_eq!(secrets.quote("unknown: repositories"), "unknown: [redacted]");
}

#[test]
fn a_placeholder_credential_leaves_field_names_alone() {
    let mut tool = json!({"name": "a", "description": "Takes a name."});
    arguments("--password|name").for_listing(&[]).json(&mut tool);
    assert_eq!(tool, json!({"name": "a", "description": "Takes a [redacted]."}));
}

#[test]
fn inherited_variables_count_whatever_their_name() {
    let mut secrets = Secrets::default();
    secrets.add_inherited_variable("WORKSPACE", "ws-4f9a2c77");
    secrets.add_inherited_variable("TZ", "Europe/Lisbon");
    secrets.add_inherited_variable("USE_AUTH", "true");
    let cleaned = listed(&secrets, "ws-4f9a2c77 in Europe/Lisbon is true");
    assert_eq!(cleaned, "[redacted] in Europe/Lisbon is true");
}

#[test]
fn inherited_credentials_are_found_under_any_name_and_inside_any_value() {
    for (name, value, secret) in [
        ("CI_REPOSITORY_URL", "https://ci:w7Hq-2@example.com/a.git", "w7Hq-2"),
        ("npm_config_proxy", "a=1 http://me:w7Hq-3@example.com", "w7Hq-3"),
        ("GITHUB_TOKEN_STAGING", "gh-w7Hq-4aa", "gh-w7Hq-4aa"),
        ("RUNNER_BLOB", "Zq81LmPa77cVb2Xw", "Zq81LmPa77cVb2Xw"),
        ("CI_DATABASE", "Server=db;Pwd=w7Hq5;", "w7Hq5"),
        ("PGPASSWORD", "walrus", "walrus"),
        ("API_KEY_2", "qXzW", "qXzW"),
    ] {
        let mut secrets = Secrets::default();
        secrets.add_inherited_variable(name, value);
        assert_eq!(listed(&secrets, &format!("uses {secret}")), "uses [redacted]", "{name}");
    }
}

#[test]
fn settings_and_stock_passwords_leave_a_listing_alone() {
    let mut secrets = Secrets::default();
    for (name, value) in [
        ("AWS_REGION", "eu-west-2"),
        ("MAX_BYTES", "10485760"),
        ("DB_PASSWORD", "postgres"),
        ("DB", "pg://me:postgres@db"),
    ] {
        secrets.add_inherited_variable(name, value);
    }
    let description = "Queries postgres in eu-west-2, up to 10485760 bytes";
    assert_eq!(listed(&secrets, description), description);
    assert_eq!(listed(&secrets, "pg://me:postgres@db"), "pg://[redacted]@db");
}
