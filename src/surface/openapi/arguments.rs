//! An operation's parameters and body, as the properties of one object.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::Version;
use super::documents::{Documents, Node};
use super::expand::Expander;
use crate::base::Result;
use crate::base::document::{self, child_pointer};

/// OpenAPI 3 says that parameters for these headers are to be ignored.
const RESERVED_HEADERS: [&str; 3] = ["accept", "content-type", "authorization"];
/// A body with one of these is more than a list of properties, so it stays one argument.
const BINDING_KEYWORDS: [&str; 6] =
    ["oneOf", "anyOf", "not", "if", "patternProperties", "minProperties"];
const MAX_BODY_PARTS: usize = 256;

#[derive(Default)]
pub struct Inputs<'a>(IndexMap<String, Argument<'a>>);

struct Argument<'a> {
    /// `path`, `query`, `header`, `cookie`, `formData` or `body`.
    place: &'a str,
    /// Its name in the API; `None` for a whole body.
    name: Option<&'a str>,
    is_required: bool,
    /// Several when members of an `allOf` each say something about it.
    schemas: Vec<Node<'a>>,
    /// The parameter or request body that wraps the schema, and may describe it.
    wrappers: Vec<Node<'a>>,
}

pub fn gather<'a>(
    documents: &'a Documents,
    version: Version,
    operation: &Node<'a>,
    (path, path_item): (&'a str, &Node<'a>),
) -> Result<Inputs<'a>> {
    let written =
        [path_item, operation].into_iter().flat_map(|owner| owner.child("parameters").items());
    let followed: Vec<_> = written
        .map(|written| documents.follow(written.clone()).map(|target| [written, target]))
        .collect();
    let body = Some(operation.child("requestBody")).filter(|body| body.value.is_object());
    let mut body = body.map(|body| documents.follow(body)).transpose()?;
    // An operation's parameter replaces the path's of the same name and place.
    let mut parameters = IndexMap::new();
    for pair in followed {
        let [written, parameter] = pair?;
        let (Some(name), Some(place)) =
            (parameter.value["name"].as_str(), parameter.value["in"].as_str())
        else {
            let error = parameter.error("a parameter lacks its `name` or its `in`");
            return Err(error.fix("give both, as strings"));
        };
        parameters.insert((name, place), [written, parameter]);
    }

    let mut inputs = Inputs::default();
    // The request cannot be made without them, declared or not.
    let placeholders = path.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0));
    let is_declared = |name: &str| {
        parameters.contains_key(&(name.trim_matches(['+', '*', '?']), "path"))
            || parameters.contains_key(&(name, "path"))
    };
    for name in
        IndexSet::<_>::from_iter(placeholders.filter(|name| !name.is_empty() && !is_declared(name)))
    {
        inputs.add(Argument {
            place: "path",
            name: Some(name),
            is_required: true,
            schemas: Vec::new(),
            wrappers: Vec::new(),
        });
    }
    for ((name, place), [written, parameter]) in parameters {
        if place == "body" {
            body = Some(parameter);
        } else if version == Version::Swagger2
            || place != "header"
            || !RESERVED_HEADERS.contains(&&*name.to_lowercase())
        {
            // In Swagger 2 a parameter is its own schema.
            let schema =
                schema_of(documents, &parameter).map_or(parameter.clone(), |(_, schema)| schema);
            let is_required = place == "path" || parameter.value["required"] == true;
            let overrides = Some(written).filter(|_| version == Version::V3_1OrLater);
            let wrappers = [parameter].into_iter().chain(overrides).collect();
            let schemas = vec![schema];
            inputs.add(Argument { place, name: Some(name), is_required, schemas, wrappers });
        }
    }
    body.into_iter().for_each(|body| inputs.add_body(documents, version, body));
    Ok(inputs)
}

/// The schema of a parameter, body or response, with its media type. JSON is preferred, then forms.
pub fn schema_of<'a>(documents: &'a Documents, owner: &Node<'a>) -> Option<(&'a str, Node<'a>)> {
    let rank = |kind: &str| {
        let preferred = ["application/json", "json", "urlencoded", "form-data"];
        preferred.iter().position(|part| kind.contains(part)).unwrap_or(9)
    };
    let schema_in = |(kind, media): (&'a str, Node<'a>)| {
        let media = documents.follow(media).ok()?;
        let mut schemas =
            ["schema", "itemSchema"].into_iter().map(|field| (kind, media.child(field)));
        schemas.find(|(_, schema)| !schema.value.is_null())
    };
    let offered = [("json", owner.clone())].into_iter().chain(owner.child("content").fields());
    offered.filter_map(schema_in).min_by_key(|(kind, _)| (rank(kind), *kind))
}

impl<'a> Inputs<'a> {
    /// Where two arguments have one name, the later gets its place as a prefix.
    fn add(&mut self, argument: Argument<'a>) {
        let mut key = argument.name.unwrap_or("body").to_owned();
        while self.0.contains_key(&key) {
            let prefix = if argument.name.is_some() { argument.place } else { "request" };
            key = format!("{prefix}_{key}");
        }
        self.0.insert(key, argument);
    }

    fn add_body(&mut self, documents: &'a Documents, version: Version, body: Node<'a>) {
        let is_required = body.value["required"] == true;
        let schema = schema_of(documents, &body).map(|(_, schema)| schema);
        // A body that is said to be optional stays one argument if it requires fields, so that it demands them only when it is given.
        let plain = schema.as_ref().and_then(|schema| plain_object(documents, version, schema));
        let Some((properties, required)) =
            plain.filter(|(_, required)| required.is_empty() || body.value["required"] != false)
        else {
            let (schemas, wrappers) = (Vec::from_iter(schema), vec![body]);
            return self.add(Argument {
                place: "body",
                name: None,
                is_required,
                schemas,
                wrappers,
            });
        };
        for (name, schemas) in properties {
            let is_read_only = |schema: &Node| {
                schema.value["readOnly"] == true
                    || documents
                        .follow(schema.clone())
                        .is_ok_and(|target| target.value["readOnly"] == true)
            };
            if !schemas.iter().any(is_read_only) {
                let is_required = required.contains(name);
                let (name, wrappers) = (Some(name), Vec::new());
                self.add(Argument { place: "body", name, is_required, schemas, wrappers });
            }
        }
    }

    pub fn schema(&self, expander: &mut Expander<'a>) -> Value {
        let property = |(key, argument): (&String, &Argument<'a>)| {
            (key.clone(), argument.schema(&child_pointer("/inputSchema/properties", key), expander))
        };
        let mut schema = json!({"type": "object"});
        schema["properties"] = self.0.iter().map(property).collect();
        let required = self.0.iter().filter(|(_, argument)| argument.is_required);
        let mut required: Vec<_> = required.map(|(key, _)| key.as_str()).collect();
        required.sort_unstable();
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        schema
    }

    /// Where each argument goes in the HTTP request.
    pub fn places(&self) -> impl Iterator<Item = (String, Value)> {
        self.0.iter().map(|(key, argument)| {
            let mut place = json!({"in": argument.place});
            if let Some(name) = argument.name {
                place["name"] = name.into();
            }
            (key.clone(), place)
        })
    }
}

impl<'a> Argument<'a> {
    fn schema(&self, within: &str, expander: &mut Expander<'a>) -> Value {
        let mut schema = match &self.schemas[..] {
            // An undeclared part of the path, or a body without a schema, such as a raw upload.
            [] => json!({"type": "string"}),
            [schema] => expander.schema(within, schema),
            members => {
                let members = members.iter().enumerate().map(|(index, member)| {
                    expander.schema(&format!("{within}/allOf/{index}"), member)
                });
                Value::from_iter([("allOf", Value::from_iter(members))])
            }
        };
        for wrapper in &self.wrappers {
            expander.annotate(&mut schema, wrapper.value);
        }
        expander.anchor(within, self.wrappers.first().or(self.schemas.first()));
        schema
    }
}

type Properties<'a> = IndexMap<&'a str, Vec<Node<'a>>>;

/// The properties and required names of a schema that is nothing more than those, through `$ref` and `allOf`.
fn plain_object<'a>(
    documents: &'a Documents,
    version: Version,
    schema: &Node<'a>,
) -> Option<(Properties<'a>, IndexSet<&'a str>)> {
    let (mut properties, mut required) = (Properties::new(), IndexSet::new());
    let mut parts = vec![schema.clone()];
    for index in 0..MAX_BODY_PARTS {
        let Some(part) = parts.get(index).cloned() else {
            let is_complete = required.iter().all(|name| properties.contains_key(name));
            return (is_complete && !properties.is_empty()).then_some((properties, required));
        };
        let mut inner = part.child("allOf").items();
        if let Some(reference) = part.value["$ref"].as_str() {
            inner.push(documents.resolve(part.file, reference)?);
        }
        inner.retain(|new| !parts.iter().any(|known| std::ptr::eq(known.value, new.value)));
        parts.extend(inner);
        if part.value.get("$ref").is_some() && version != Version::V3_1OrLater {
            continue;
        }
        let is_other_type = part.value["type"].as_str().is_some_and(|kind| kind != "object");
        let takes_any_name =
            part.value["additionalProperties"].as_object().is_some_and(|schema| !schema.is_empty());
        if is_other_type
            || takes_any_name
            || BINDING_KEYWORDS.iter().any(|keyword| part.value.get(keyword).is_some())
        {
            return None;
        }
        for (name, property) in part.child("properties").fields() {
            properties.entry(name).or_default().push(property);
        }
        required.extend(document::items(&part.value["required"]).filter_map(Value::as_str));
    }
    None
}
