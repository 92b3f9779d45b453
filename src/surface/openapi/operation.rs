//! Finding the operations, naming them, and turning each into a tool.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::budget::Budget;
use super::documents::{Documents, Node};
use super::expand::{Direction, Expander};
use super::{Version, arguments};
use crate::base::text::words;
use crate::base::{About, Result, digest};
use crate::surface::Tool;
use crate::surface::tool::EXTENSION;

const METHODS: [&str; 9] =
    ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

pub struct Operation<'a> {
    /// The tool without its schemas: enough to filter by before they are expanded.
    pub heading: Tool,
    node: Node<'a>,
    path: &'a str,
    path_item: Node<'a>,
}

pub fn all(documents: &Documents) -> Result<Vec<Operation<'_>>> {
    let paths = documents.follow(documents.root().child("paths"))?;
    let path_items = paths.fields().into_iter().filter(|(path, _)| !path.starts_with("x-"));
    // Every path is followed before an error counts, so that all their files load in one round.
    let path_items: Vec<_> =
        path_items.map(|(path, item)| (path, item.clone(), documents.follow(item))).collect();
    let mut operations = Vec::new();
    // Many paths may refer to one path item, so even the headings can blow up.
    let mut budget = Budget::default();
    for (path, written, path_item) in path_items {
        let path_item = path_item?;
        let beside_reference =
            written.value.get("$ref").map(|_| written.fields()).unwrap_or_default();
        let standard = path_item.fields().into_iter().chain(beside_reference);
        let standard = standard.filter(|(method, _)| METHODS.contains(&&*method.to_lowercase()));
        for (method, node) in standard.chain(path_item.child("additionalOperations").fields()) {
            let node = documents.follow(node)?;
            let heading = heading(method, path, &node, &path_item);
            budget.charge(&heading.json)?;
            operations.push(Operation { heading, node, path, path_item: path_item.clone() });
        }
    }
    // The order of a map's keys means nothing, so it must not reach the surface's hash.
    operations.sort_by_cached_key(|operation| {
        ["path", "method"]
            .map(|field| operation.heading.json[EXTENSION][field].as_str().map(String::from))
    });
    tell_namesakes_apart(&mut operations);
    Ok(operations)
}

fn heading(method: &str, path: &str, operation: &Node, path_item: &Node) -> Tool {
    let text = |node: &Node, field: &str| {
        node.value[field].as_str().map(str::trim).filter(|text| !text.is_empty()).map(String::from)
    };
    let prose = |node: &Node| {
        let mut parts: Vec<_> =
            ["summary", "description"].into_iter().filter_map(|field| text(node, field)).collect();
        if parts.len() == 2 && parts[1].starts_with(parts[0].trim_end_matches('.')) {
            parts.remove(0);
        }
        Some(parts.join("\n\n")).filter(|prose| !prose.is_empty())
    };
    let id = text(operation, "operationId")
        .or(operation.value["operationId"].as_number().map(ToString::to_string));
    let name = id.as_deref().map(words::identifier).filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| {
        words::identifier(&format!("{} {}", method.to_lowercase(), path.replace("/{", " by ")))
    });

    let mut tool = json!({"name": name, "description": prose(operation).or_else(|| prose(path_item)).unwrap_or_default(), "inputSchema": null});
    for field in
        ["tags", "deprecated"].into_iter().filter(|field| operation.value.get(field).is_some())
    {
        tool[field] = operation.value[field].clone();
    }
    tool[EXTENSION] = json!({"kind": "operation", "method": method.to_uppercase(), "path": path});
    if let Some(id) = id {
        tool[EXTENSION]["operationId"] = id.into();
    }
    let anchors = vec![operation.anchor(""), operation.child("operationId").anchor("/name")];
    Tool { json: tool, anchors }
}

/// The suffix comes from the route, so a name does not depend on the order of the operations.
fn tell_namesakes_apart(operations: &mut [Operation]) {
    let mut holders = HashMap::<String, usize>::new();
    for operation in operations.iter() {
        *holders.entry(operation.heading.name().into()).or_default() += 1;
    }
    for Operation { heading, .. } in
        operations.iter_mut().filter(|operation| holders[operation.heading.name()] > 1)
    {
        let origin = &heading.json[EXTENSION];
        let route = digest::of_json(&[&origin["method"], &origin["path"]]);
        heading.json["name"] = format!("{}_{}", heading.name(), &route[..6]).into();
    }
}

impl<'a> Operation<'a> {
    pub fn into_tool(
        self,
        documents: &'a Documents,
        version: Version,
        budget: &mut Budget,
    ) -> Result<Tool> {
        let Self { heading: mut tool, node, path, path_item } = self;
        let inputs = arguments::gather(documents, version, &node, (path, &path_item))?;
        let name = tool.name().to_owned();
        let mut expand = |direction, build: &dyn Fn(&mut Expander<'a>) -> Value| {
            Expander::within_budget(documents, version, direction, budget, build)
                .about(format!("the operation `{name}`"))
        };
        let (schema, anchors) = expand(Direction::Input, &|expander| inputs.schema(expander))?;
        tool.json["inputSchema"] = schema;
        tool.anchors.extend(anchors);
        if let Some(result) = result_schema(documents, &node) {
            let (schema, anchors) =
                expand(Direction::Output, &|expander| expander.schema("/outputSchema", &result))?;
            tool.json["outputSchema"] = schema;
            tool.anchors.extend(anchors);
        }
        let places: Map<_, _> = inputs.places().collect();
        if !places.is_empty() {
            tool.extend("parameters", places.into());
        }
        Ok(tool)
    }
}

/// The schema of the first success that has one or, when no success is listed, of the default response.
fn result_schema<'a>(documents: &'a Documents, operation: &Node<'a>) -> Option<Node<'a>> {
    let responses = operation.child("responses");
    let mut successes: Vec<_> =
        responses.fields().into_iter().filter(|(status, _)| status.starts_with('2')).collect();
    successes.sort_by_key(|(status, _)| *status);
    if successes.is_empty() {
        successes.push(("default", responses.child("default")));
    }
    successes.into_iter().find_map(|(_, response)| match documents.follow(response.clone()) {
        Ok(response) => arguments::schema_of(documents, &response).map(|(_, schema)| schema),
        // Expanding the reference itself marks it as one that leads nowhere.
        Err(_) => Some(response),
    })
}
