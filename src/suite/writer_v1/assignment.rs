//! One task that is still to be written: what the writer is asked, and what its reply must meet.

use rand::seq::IndexedRandom;
use serde_json::{Map, Value};

use super::filters::{self, Verdict};
use super::prompts::{self, STYLES};
use crate::base::text::words;
use crate::base::{Shape, digest};
use crate::model::embedded;
use crate::suite::draw::Drawer;
use crate::suite::{Kind, Task, View, plausible};
use crate::surface::{Surface, Tool};

/// The surface, as the writer's assignments need it.
pub struct Material<'a> {
    pub tools: Vec<&'a Tool>,
    drawers: Vec<Drawer<'a>>,
    identifiers: Vec<String>,
    /// The stems of each name.
    names: Vec<Vec<String>>,
    pub seed: u64,
}

#[derive(Clone)]
pub struct Slot {
    pub tool: usize,
    /// Among the tool's tasks, or among the no-call tasks.
    pub index: usize,
    pub kind: Kind,
    pub rival: Option<usize>,
}

pub struct Assignment<'a> {
    material: &'a Material<'a>,
    pub slot: Slot,
    arguments: Map<String, Value>,
    omits: Option<String>,
    pub brief: String,
}

impl<'a> Material<'a> {
    pub fn new(surface: &'a Surface, seed: u64) -> Self {
        let tools = surface.callable();
        Self {
            drawers: tools.iter().map(|tool| Drawer::new(tool)).collect(),
            identifiers: filters::identifiers(&tools),
            names: View::Names.texts(&tools).iter().map(|name| words::terms(name)).collect(),
            tools,
            seed,
        }
    }

    /// Each tool takes the three kinds of call in turn.
    pub fn call_slots(&self, tools: &[usize], count: usize) -> Vec<Slot> {
        let texts: Vec<_> =
            self.tools.iter().map(|tool| embedded::gist(tool.name(), &tool.prose())).collect();
        let slots = |(&tool, rivals): (&usize, Vec<usize>)| {
            (0..count).map(move |index| {
                let rival =
                    rivals.iter().copied().cycle().nth(index / 3).filter(|_| index % 3 == 2);
                let kind = match index % 3 {
                    1 => Kind::Optional,
                    _ if rival.is_some() => Kind::Neighbour,
                    _ => Kind::Plain,
                };
                Slot { tool, index, kind, rival }
            })
        };
        tools.iter().zip(embedded::nearest(&texts, tools, 2)).flat_map(slots).collect()
    }

    /// A third of `count` come close to a tool, and a third leave out a value. The rest are errands.
    pub fn no_call_slots(&self, count: usize) -> Vec<Slot> {
        let mut order = Vec::from_iter(0..self.tools.len());
        order.sort_by_cached_key(|tool| {
            digest::of_bytes(format!("{} {}", self.seed, self.tools[*tool].name()))
        });
        let incomplete = order.iter().filter(|tool| !omissible(self.tools[**tool]).is_empty());
        let incomplete = incomplete.cycle().take(count / 3).map(|tool| (*tool, Kind::MissingValue));
        let near = order.iter().rev().cycle().take(count / 3).map(|tool| (*tool, Kind::NoTool));
        let slots = incomplete.chain(near).enumerate();
        slots.map(|(index, (tool, kind))| Slot { tool, index, kind, rival: None }).collect()
    }

    /// The error says why no arguments could be drawn.
    pub fn assign(&'a self, mut slot: Slot, attempt: usize) -> Result<Assignment<'a>, String> {
        let (tool, style) =
            (self.tools[slot.tool], STYLES[(slot.index + 3 * attempt) % STYLES.len()]);
        let (mut arguments, mut omits) = (Map::new(), None);
        let brief = if slot.kind == Kind::NoTool {
            prompts::near_miss(&self.tools, tool, style)
        } else {
            let turn = format!("{:?} {}.{attempt}", slot.kind, slot.index);
            let mut rng = digest::rng(self.seed, &["writer", tool.name(), &turn]);
            let optional = usize::from(slot.kind == Kind::Optional);
            arguments = self.drawers[slot.tool].draw(optional, &mut rng)?;
            let required = Shape::of(tool.input_schema()).with_all_branches().required();
            if slot.kind == Kind::Optional
                && arguments.keys().all(|name| required.contains(&**name))
            {
                slot.kind = Kind::Plain;
            }
            if slot.kind == Kind::MissingValue {
                omits = omissible(tool).choose(&mut rng).map(|name| name.to_string());
                arguments.retain(|name, _| Some(name) != omits.as_ref());
            }
            let rival = slot.rival.map(|rival| self.tools[rival]);
            prompts::call(tool, &arguments, rival, omits.as_deref(), style)
        };
        Ok(Assignment { material: self, slot, arguments, omits, brief })
    }
}

/// The required parameters that nobody could fill in from the rest of a request.
fn omissible(tool: &Tool) -> Vec<&str> {
    let shape = Shape::of(tool.input_schema());
    let properties = shape.properties();
    let is_unguessable = |name: &&str| {
        properties.get(name).is_some_and(|declared| {
            let declared = declared.clone().with_all_branches();
            let about = declared.text("description").unwrap_or_default().to_lowercase();
            ["default", "enum", "const"].iter().all(|keyword| declared.get(keyword).is_none())
                && declared.types().iter().any(|it| words::is_among(it, "string integer number"))
                && !about.contains("default")
                && !plausible::is_free_text(name)
        })
    };
    shape.required().into_iter().filter(is_unguessable).collect()
}

impl Assignment<'_> {
    pub fn values(&self) -> Vec<&Value> {
        filters::spelled_values(&self.arguments)
    }

    /// What a draft has to meet before it is worth rewording.
    pub fn is_complete(&self, request: &str) -> Verdict {
        filters::is_message(request)?;
        filters::states_values(request, &self.arguments)?;
        match self.slot.kind {
            Kind::NoTool if request.trim_end_matches('.') == prompts::NO_NEAR_MISS => {
                Err("some tool could serve any request".into())
            }
            Kind::NoTool => filters::fits_no_name(request, &self.material.names),
            Kind::MissingValue => {
                let given = Value::from(self.arguments.clone()).to_string();
                filters::adds_no_value(request, &given)
            }
            _ => Ok(()),
        }
    }

    pub fn accept(&self, request: &str, reworded: bool) -> Result<Task, String> {
        let Material { tools, identifiers, .. } = self.material;
        let Slot { tool, index, kind, rival } = self.slot;
        self.is_complete(request)?;
        filters::leaks_nothing(request, tools[tool], &self.values(), identifiers)?;
        let (name, request) = (tools[tool].name(), request.to_owned());
        let (task, near) = match kind {
            Kind::NoTool | Kind::MissingValue => (Task::no_call(index, kind, request), Some(tool)),
            _ => (Task::call(name, index, kind, request, Some(self.arguments.clone())), rival),
        };
        let near = near.map(|near| tools[near].name().into());
        Ok(Task { near, omits: self.omits.clone(), reworded, ..task })
    }
}
