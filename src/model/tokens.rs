//! Token counts without a tokenizer, since each provider has its own.

use super::ToolSpec;

/// A fair guess for English and JSON.
pub fn likely(bytes: usize) -> u64 {
    bytes.div_ceil(4) as u64
}

/// Safely above what providers count, their hidden tool prompts included.
pub fn at_most(bytes: usize) -> u64 {
    bytes as u64 / 2 + 700
}

/// Safely below it. Only names and descriptions count, because some servers drop the rest of a schema.
pub fn at_least(tools: &[ToolSpec]) -> u64 {
    let prose = |tool: &ToolSpec| {
        let parameters = tool.parameters["properties"].as_object().into_iter().flatten();
        let parameters = parameters
            .flat_map(|(name, schema)| [name, schema["description"].as_str().unwrap_or_default()]);
        let words =
            parameters.chain([&*tool.name, &tool.description]).flat_map(str::split_whitespace);
        // Each word is a token or more, and so are the labels around each tool.
        words.count() as u64 + 8
    };
    tools.iter().map(prose).sum()
}
