//! Drawing arguments that are valid against a tool's schema.

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, RngExt};
use serde_json::{Map, Value, json};

use super::plausible;
use crate::base::Shape;
use crate::base::json_schema::Validator;
use crate::surface::Tool;

/// A draw picks among branches and values blindly, so it is checked and tried again.
const ATTEMPTS: usize = 24;
const MAX_DEPTH: usize = 12;
/// The most values in one draw, whatever `minItems` and nesting ask for.
const MAX_VALUES: usize = 2_000;
/// A long string counts as several.
const BYTES_PER_VALUE: usize = 128;

pub struct Drawer<'a> {
    schema: &'a Value,
    validator: Result<Validator, String>,
}

impl<'a> Drawer<'a> {
    pub fn new(tool: &'a Tool) -> Self {
        let schema = tool.input_schema();
        let validator = match schema {
            Value::Null => Validator::new(&json!({})),
            declared => Validator::new(declared),
        };
        let validator =
            validator.map_err(|fault| format!("its input schema is not valid: {fault}"));
        Self { schema, validator }
    }

    /// The required arguments, and as many `optional` ones if the tool has them.
    pub fn draw(&self, optional: usize, rng: &mut impl Rng) -> Result<Map<String, Value>, String> {
        let failed = |reason: &str| format!("no arguments could be drawn: {reason}");
        let validator = self.validator.as_ref().map_err(|reason| failed(reason))?;
        let mut reason = String::from("its input schema does not describe an object");
        for attempt in 0..ATTEMPTS {
            let optional = if attempt < ATTEMPTS / 2 { optional } else { attempt % 3 };
            let mut draw = Draw { rng, values_left: MAX_VALUES };
            let shape = draw.settle(Shape::of(self.schema), 0);
            let arguments = Value::Object(draw.object(&shape, optional, 0));
            if draw.values_left == 0 {
                reason = "its required values nest without end, or are too many".into();
                continue;
            }
            match (validator.check(&arguments), arguments) {
                (Ok(()), Value::Object(arguments)) => return Ok(arguments),
                (Err(violation), _) => reason = violation.to_string(),
                _ => {}
            }
        }
        Err(failed(&reason))
    }
}

struct Draw<'r, R> {
    rng: &'r mut R,
    values_left: usize,
}

impl<R: Rng> Draw<'_, R> {
    /// Picks a branch of each union: not null if possible, and a scalar when deep in a cycle.
    fn settle<'a>(&mut self, shape: Shape<'a>, depth: usize) -> Shape<'a> {
        shape.choosing(|branches| {
            let merit = |branch: &Shape| match kind_of(branch) {
                "null" => 0,
                _ if branch.get("not").is_some_and(|not| *not == json!({})) => 0,
                "object" | "array" if depth > MAX_DEPTH / 2 => 1,
                _ => 2,
            };
            let best = branches.iter().map(merit).max();
            let candidates =
                (0..branches.len()).filter(|index| Some(merit(&branches[*index])) == best);
            candidates.choose(self.rng).unwrap_or(0)
        })
    }

    fn value(&mut self, name: &str, shape: Shape, depth: usize) -> Value {
        if depth > MAX_DEPTH || self.values_left == 0 {
            self.values_left = 0;
            return Value::Null;
        }
        self.values_left -= 1;
        let shape = self.settle(shape, depth);
        if let Some(constant) = shape.get("const") {
            return constant.clone();
        }
        if let Some(options) = shape.all("enum").last().and_then(Value::as_array) {
            let telling: Vec<_> =
                options.iter().filter(|option| !option.is_null() && **option != "").collect();
            let chosen = telling.choose(self.rng).copied().or(options.first());
            return chosen.cloned().unwrap_or_default();
        }
        match kind_of(&shape) {
            "null" => Value::Null,
            // The value that changes nothing would give a request nothing to say.
            "boolean" => (shape.get("default") != Some(&Value::Bool(true))).into(),
            "integer" => plausible::number(name, &shape, true, self.rng),
            "number" => plausible::number(name, &shape, false, self.rng),
            "array" => self.array(name, &shape, depth),
            "object" => {
                let optional = usize::from(shape.required().is_empty() && depth < MAX_DEPTH / 2);
                self.object(&shape, optional, depth).into()
            }
            _ => {
                let text = plausible::string(name, &shape, self.rng);
                self.values_left = self.values_left.saturating_sub(text.len() / BYTES_PER_VALUE);
                text.into()
            }
        }
    }

    fn array(&mut self, name: &str, shape: &Shape, depth: usize) -> Value {
        let bound =
            |keyword| shape.get(keyword).and_then(Value::as_u64).map(|bound| bound as usize);
        let positions =
            ["prefixItems", "items"].into_iter().find_map(|keyword| shape.get(keyword)?.as_array());
        let wanted = match positions {
            Some(positions) => positions.len(),
            None if depth > MAX_DEPTH / 2 => 0,
            None if depth > 1 => 1,
            None => self.rng.random_range(1..=2),
        };
        let fewest = bound("minItems").unwrap_or(0).min(self.values_left);
        let length = wanted.min(bound("maxItems").unwrap_or(usize::MAX)).max(fewest);
        let mut items = Vec::new();
        for index in 0..length {
            let item = self.value(name, shape.item(index), depth + 1);
            if index < fewest || positions.is_some() || !items.contains(&item) {
                items.push(item);
            }
        }
        items.into()
    }

    /// The required properties, and `optional` more.
    fn object(&mut self, shape: &Shape, optional: usize, depth: usize) -> Map<String, Value> {
        let properties = shape.properties();
        let mut names = shape.required();
        let fewest = shape.get("minProperties").and_then(Value::as_u64).unwrap_or(0) as usize;
        let extra = optional.max(fewest.saturating_sub(names.len())).min(properties.len());
        let is_offered = |name: &str, shape: &Shape| {
            let is_flagged = |flag: &&str| shape.get(flag) == Some(&Value::Bool(true));
            !["deprecated", "readOnly"].iter().any(is_flagged)
                && (fewest > 0 || !plausible::is_for_machines(name, shape))
        };
        let candidates = properties
            .iter()
            .filter(|(name, shape)| !names.contains(*name) && is_offered(name, shape));
        let chosen = candidates.map(|(name, _)| *name).sample(self.rng, extra);
        names.extend(chosen);
        if depth > 0
            && properties.is_empty()
            && names.is_empty()
            && !shape.all("additionalProperties").any(|more| *more == false)
        {
            names.insert("label");
        }
        let mut draw_property = |name: &str| {
            let declared =
                properties.get(name).cloned().unwrap_or_else(|| shape.other_properties());
            (name.to_owned(), self.value(name, declared, depth + 1))
        };
        names.into_iter().map(&mut draw_property).collect()
    }
}

/// The declared type or, failing that, the one that the other keywords imply.
fn kind_of<'a>(shape: &Shape<'a>) -> &'a str {
    let types = shape.types();
    let implied = [
        ("properties", "object"),
        ("required", "object"),
        ("items", "array"),
        ("minimum", "number"),
    ];
    let implied = || {
        implied.into_iter().find(|(keyword, _)| shape.get(keyword).is_some()).map(|(_, kind)| kind)
    };
    let declared = types.iter().find(|kind| **kind != "null").or(types.first());
    declared.copied().or_else(implied).unwrap_or("string")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_long_strings_are_too_much_to_draw() {
        let rows = json!({"type": "array", "minItems": 1_000, "items": {"type": "string", "minLength": 4_000}});
        let tool = json!({"name": "store", "inputSchema": {"required": ["rows"], "properties": {"rows": rows}}});
        let drawn = Drawer::new(&serde_json::from_value(tool).unwrap())
            .draw(0, &mut crate::base::digest::rng(0, &[]));
        assert!(drawn.unwrap_err().contains("too many"));
    }
}
