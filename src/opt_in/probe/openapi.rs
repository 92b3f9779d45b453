//! Whether an OpenAPI document describes the service that it was found at.

use serde_json::Value;
use url::Url;

use super::OpenApi;
use crate::base::{Document, document};
use crate::transport::exchange::Answer;
use crate::transport::http;

pub fn places(service: &Url) -> Vec<Url> {
    let names = ["openapi.json", "openapi.yaml", "swagger.json"];
    let places = names
        .into_iter()
        .flat_map(|name| [http::beneath(service, name), service.join(&format!("/{name}")).ok()]);
    itertools::Itertools::unique(places.flatten()).collect()
}

pub fn document_in(answer: &Answer) -> Option<Value> {
    let document = Document::parse(String::new(), answer.body.clone()).ok()?.value;
    let is_openapi = document.get("openapi").or(document.get("swagger")).is_some();
    (answer.status == 200 && is_openapi).then_some(document)
}

/// The service's URL is the document's own, a server's, or that of a declared path, on a host that the document serves.
pub fn examine(document: &Value, found_at: &Url, service: &Url) -> OpenApi {
    let paths = document::fields(&document["paths"]).map(|(path, _)| path);
    let paths = Vec::from_iter(paths.filter(|path| path.starts_with('/')));
    let wanted = segments(service.path());
    let serves = |server: &Url| {
        let is_declared =
            |rest: &[&str]| rest.is_empty() || paths.iter().any(|path| fits(&segments(path), rest));
        http::host(server) == http::host(service)
            && (found_at == service
                || wanted.strip_prefix(&*segments(server.path())).is_some_and(is_declared))
    };
    let matches = !paths.is_empty() && servers(document, found_at).iter().any(serves);
    OpenApi { paths: paths.len(), matches }
}

fn servers(document: &Value, found_at: &Url) -> Vec<Url> {
    let filled = |server: &Value| {
        let variables = document::fields(&server["variables"]).take(16);
        let fill = |url: String, (name, it): (&String, &Value)| {
            url.replacen(&format!("{{{name}}}"), it["default"].as_str().unwrap_or_default(), 1)
        };
        Some(variables.fold(server["url"].as_str()?.into(), fill))
    };
    let mut urls =
        Vec::from_iter(document::items(&document["servers"]).take(64).filter_map(filled));
    if urls.is_empty() {
        let host = document["host"].as_str().map(|host| format!("//{host}")).unwrap_or_default();
        urls.push(host + document["basePath"].as_str().unwrap_or("/"));
    }
    urls.iter().filter_map(|url| found_at.join(url).ok()).collect()
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

/// A service's URL may stop short of a path, as `/v1` does of `/v1/pets`.
fn fits(template: &[&str], path: &[&str]) -> bool {
    let mut pairs = template.iter().zip(path);
    template.len() >= path.len()
        && pairs.all(|(declared, given)| declared == given || declared.starts_with('{'))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn paths_match_on_the_documents_own_servers_only() {
        let found_at = "https://a.example/openapi.json".parse().unwrap();
        let cases = [
            (json!({}), "/pets/7", true),
            (json!({}), "/openapi.json", true),
            (json!({}), "/owners", false),
            (
                json!({"servers": [{"url": "/{v}", "variables": {"v": {"default": "v2"}}}]}),
                "/v2",
                true,
            ),
            (json!({"servers": [{"url": "/v2"}]}), "/pets", false),
            (json!({"servers": [{"url": "https://b.example"}]}), "/openapi.json", false),
            (json!({"host": "a.example", "basePath": "/v1"}), "/v1/pets", true),
        ];
        for (mut document, path, expected) in cases {
            document["paths"] = json!({"/pets/{id}": {}});
            let service = format!("https://a.example{path}").parse().unwrap();
            assert_eq!(
                super::examine(&document, &found_at, &service).matches,
                expected,
                "{document} {path}"
            );
        }
    }
}
