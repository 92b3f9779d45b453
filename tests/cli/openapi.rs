//! OpenAPI descriptions of several files, and what they may refer to.

use serde_json::json;

use crate::support::http::{Server, ok, status};
use crate::support::{Sandbox, strings};

fn referring_to(target: &str) -> String {
    let body = json!({"content": {"application/json": {"schema": {"$ref": target}}}});
    json!({"openapi": "3.0.3", "paths": {"/pets": {"post": {"summary": "Adds a pet.", "requestBody": body}}}}).to_string()
}

const PET: &str = "type: object\nproperties:\n  tag: {type: string}\n  mother: {$ref: 'Pet.yaml'}";

#[test]
fn findings_keep_the_file_and_line_that_they_came_from() {
    let sandbox = Sandbox::new();
    sandbox
        .write("spec/api.json", referring_to("../common/Pet.yaml"))
        .write("common/Pet.yaml", PET);
    let defects =
        sandbox.run(&["lint", "spec/api.json", "--json"]).exits(0).json()["defects"].take();
    assert_eq!(defects[0]["location"], json!({"file": "common/Pet.yaml", "line": 3}));
    assert_eq!(defects[0]["pointer"], "/inputSchema/properties/tag");
}

#[test]
fn leaving_the_project_folder_needs_the_flag() {
    let sandbox = Sandbox::new();
    sandbox
        .write("project/api.json", referring_to("../other/Pet.yaml"))
        .write("other/Pet.yaml", PET);
    sandbox
        .run(&["surface", "project/api.json"])
        .fails(2, "outside its project folder")
        .says("--allow-external-refs");
    sandbox.run(&["surface", "project/api.json", "--allow-external-refs"]).exits(0);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(sandbox.path("other"), sandbox.path("project/link")).unwrap();
        sandbox
            .write("project/linked.json", referring_to("link/Pet.yaml"))
            .run(&["surface", "project/linked.json"])
            .exits(2);
    }
    sandbox.write(".git/HEAD", "").run(&["surface", "project/api.json"]).exits(0);
}

#[test]
fn another_host_needs_the_flag_and_never_gets_the_headers() {
    let other = Server::start(|_| status(200, PET));
    let document = referring_to(&format!("{}/Pet.yaml", other.url));
    let home = Server::start(move |_| status(200, &document));
    let sandbox = Sandbox::new();
    sandbox.run(&["surface", &home.url]).fails(2, "another host");
    assert!(other.requests().is_empty());
    sandbox.run(&["surface", &home.url, "--allow-external-refs", "--header", "X-Key: k"]).exits(0);
    assert_eq!(other.requests()[0].header("x-key"), "");
}

#[test]
fn a_document_from_the_web_never_reads_a_file() {
    let sandbox = Sandbox::new();
    let document = referring_to(&format!(
        "file://{}",
        sandbox.write("Pet.yaml", PET).path("Pet.yaml").display()
    ));
    let home = Server::start(move |_| ok(document.parse().unwrap()));
    sandbox
        .run(&["surface", &home.url, "--allow-external-refs"])
        .fails(2, "a file on this machine");
}

#[test]
fn a_file_that_is_no_schema_brings_nothing_in() {
    let sandbox = Sandbox::new();
    sandbox
        .write("api.json", referring_to("keys.json"))
        .write("keys.json", json!({"token": "tk-90ce41"}));
    assert!(!sandbox.run(&["surface", "api.json"]).exits(0).stdout.contains("tk-90ce41"));
}

#[test]
fn operations_are_selected_by_name_route_or_tag() {
    let sandbox = Sandbox::new();
    let paths = json!({
        "/pets": {"get": {"operationId": "pets/list", "tags": ["Pets"]}, "post": {"operationId": "pets/add", "tags": ["Pets"]}},
        "/shops/{id}": {"get": {"operationId": "getShop"}},
    });
    sandbox.write("api.json", json!({"openapi": "3.1.0", "paths": paths}));
    let surface = |filter: &[&str]| sandbox.run(&[&["surface", "api.json"], filter].concat());
    assert_eq!(surface(&["--tag", "pets", "--exclude", "POST *"]).tool_names(), ["pets_list"]);
    assert_eq!(
        strings(&surface(&["--include", "/shops/{id},pets/a*"]).json()["tools"], "name"),
        ["pets_add", "getShop"]
    );
    surface(&["--tag", "toys"]).fails(2, "leave no tool");
}

#[test]
fn what_a_request_cannot_do_without_is_required() {
    let schema = |body: &str| {
        let content = "content: {application/json: {schema: {required: [text], properties: {text: {type: string}}}}}";
        let api = format!(
            "openapi: 3.0.3\npaths:\n  /boxes/{{box}}/cards:\n    post:\n      requestBody: {{{body}{content}}}"
        );
        Sandbox::new().write("api.yaml", api).run(&["surface", "api.yaml"]).exits(0).json()["tools"]
            [0]["inputSchema"]
            .take()
    };
    assert_eq!(schema("")["required"], json!(["box", "text"]));
    let optional = schema("required: false, ");
    assert_eq!(
        [&optional["required"], &optional["properties"]["body"]["required"]],
        [&json!(["box"]), &json!(["text"])]
    );
}
