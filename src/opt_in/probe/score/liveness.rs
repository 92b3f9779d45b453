//! Layer 2: what the endpoints did.

use super::{Flags, Layer, Signal};
use crate::base::text::count;
use crate::opt_in::probe::{A2a, Demand, Endpoint, Mcp, OpenApi};

const FAST_MILLISECONDS: u64 = 500;
/// A protocol earns this for showing what it offers, and the rest for working.
const DISCOVERY: u32 = 7;
const PROTOCOL: u32 = 15;

type Finding = Option<(u32, String)>;

pub fn flags(endpoints: &[Endpoint]) -> Flags {
    let any = |holds: &dyn Fn(&Endpoint) -> bool| endpoints.iter().any(holds);
    Flags {
        tool_call_ok: any(&|it| it.mcp.as_ref().is_some_and(|mcp| mcp.succeeded)),
        a2a_functional: any(&|it| {
            it.a2a.as_ref().is_some_and(|a2a| a2a.answered || a2a.wants_payment)
        }),
        x402_verified: any(&Endpoint::has_valid_demand),
        api_ok: any(&|it| {
            it.is_bare_api() || it.openapi.as_ref().is_some_and(|document| document.matches)
        }),
    }
}

/// `None` when no endpoint was to be visited.
pub fn signals(endpoints: Option<&[Endpoint]>) -> Vec<Signal> {
    let visited = endpoints.unwrap_or_default();
    let nothing =
        Endpoint { problem: Some("the card lists no HTTP endpoint".into()), ..Endpoint::default() };
    // Reversed, so that the first of equals is taken.
    let best = visited.iter().rev().max_by_key(|it| (base_points(it), !it.refused));
    let best = best.unwrap_or(&nothing);
    let protocol = |id, fix, find: &dyn Fn(&Endpoint) -> Finding| {
        let found = visited.iter().rev().filter_map(|it| {
            find(it).map(|(points, seen)| (points, format!("{}: {seen}", it.host)))
        });
        let (points, evidence) =
            found.max_by_key(|(points, _)| *points).unwrap_or((0, super::NOT_OFFERED.into()));
        Signal::new(Layer::Protocol, id, PROTOCOL, fix).earning(points, evidence)
    };
    let protocols = [
        protocol(
            "mcp",
            "Serve MCP, with a read-only tool that needs no argument and works",
            &|it| it.mcp.as_ref().map(mcp),
        ),
        protocol(
            "a2a",
            "Serve an A2A card with skills, and answer messages at its address",
            &|it| it.a2a.as_ref().map(a2a),
        ),
        protocol(
            "x402",
            "Answer 402 with scheme, network, asset, amount and payTo in `accepts`",
            &|it| it.x402.as_ref().map(x402),
        ),
        protocol("openapi", "Serve openapi.json, with paths that match the service's URL", &|it| {
            it.openapi.as_ref().map(openapi)
        }),
    ];
    let all = base(best).into_iter().chain(protocols).chain([excellence(visited)]);
    let is_unseen = endpoints.is_none_or(|all| {
        !all.is_empty() && all.iter().all(|it| it.refused && it.response.is_none())
    });
    let unseen = |signal: Signal| Signal::new(signal.layer, &signal.id, signal.most, &signal.fix);
    all.map(|signal| if is_unseen { unseen(signal) } else { signal }).collect()
}

pub fn base_points(endpoint: &Endpoint) -> u32 {
    base(endpoint).iter().map(|signal| signal.points).sum()
}

/// Speed and JSON count only in a good answer: a quick error is no sign of life.
fn base(endpoint: &Endpoint) -> [Signal; 4] {
    let signal = |id, most, fix| Signal::new(Layer::Base, id, most, fix);
    let is_paid =
        endpoint.has_valid_demand() || endpoint.a2a.as_ref().is_some_and(|it| it.wants_payment);
    let response = endpoint.response.as_ref();
    let good =
        response.filter(|it| matches!(it.status, 200 | 202) || (it.status == 402 && is_paid));
    let of_host = |seen: &str| {
        if endpoint.host.is_empty() { seen.into() } else { format!("{}: {seen}", endpoint.host) }
    };
    let problem = endpoint.problem.as_deref().unwrap_or("no answer");
    let answer = response.map(|it| format!("HTTP {} to {}", it.status, it.request));
    let answer = of_host(answer.as_deref().unwrap_or(problem));
    let seen = |words: Option<String>| words.unwrap_or("no good answer".into());
    [
        signal("dns", 5, "List an endpoint whose name resolves")
            .met(endpoint.resolves, of_host(if endpoint.resolves { "resolves" } else { problem })),
        signal("http", 10, "Have an endpoint answer with 200, or with a valid 402")
            .met(good.is_some(), answer),
        signal("json", 5, "Answer with JSON").met(
            good.is_some_and(|it| it.json),
            seen(good.map(|it| if it.json { "JSON" } else { "not JSON" }.into())),
        ),
        signal("speed", 5, "Answer in under 500 ms").met(
            good.is_some_and(|it| it.milliseconds < FAST_MILLISECONDS),
            seen(good.map(|it| format!("{} ms", it.milliseconds))),
        ),
    ]
}

fn earned(is_found: bool, works: bool) -> u32 {
    u32::from(is_found) * DISCOVERY + u32::from(works) * (PROTOCOL - DISCOVERY)
}

fn mcp(mcp: &Mcp) -> (u32, String) {
    let (tools, problem) = (count(mcp.tools, "tool"), mcp.problem.as_deref());
    let seen = match (&mcp.called, problem) {
        (Some(tool), None) => format!("{tools}; {tool} answered"),
        (Some(tool), Some(problem)) => format!("{tools}; {tool} failed: {problem}"),
        (None, Some(problem)) => problem.into(),
        (None, None) => format!("{tools}; none was safe to call"),
    };
    (earned(mcp.tools > 0, mcp.succeeded), seen)
}

fn a2a(a2a: &A2a) -> (u32, String) {
    let card = if a2a.has_card { "a card with skills" } else { "no card with a name and skills" };
    let message = a2a.problem.as_deref().unwrap_or(if a2a.wants_payment {
        "a message was answered with 402"
    } else {
        "a message was taken"
    });
    (earned(a2a.has_card, a2a.answered || a2a.wants_payment), format!("{card}; {message}"))
}

fn x402(demand: &Demand) -> (u32, String) {
    let version =
        demand.version.map(|version| format!(" of version {version}")).unwrap_or_default();
    let seen = if demand.lacks.is_empty() {
        format!("a valid demand{version}")
    } else {
        format!("a demand{version} that lacks {}", demand.lacks.join(", "))
    };
    (earned(true, demand.lacks.is_empty()), seen)
}

fn openapi(document: &OpenApi) -> (u32, String) {
    let paths = count(document.paths, "path");
    let matching = if document.matches { "matching" } else { "not matching" };
    let seen = format!("a document with {paths}, {matching} the service's URL");
    (earned(true, document.matches), seen)
}

/// Nothing is ever paid, so the round trip is any call that worked without payment.
fn excellence(endpoints: &[Endpoint]) -> Signal {
    let explains = endpoints.iter().any(|it| {
        it.has_valid_demand() && it.x402.as_ref().is_some_and(|demand| demand.documented)
    });
    let is_free = |it: &Endpoint| {
        it.is_bare_api()
            || it.mcp.as_ref().is_some_and(|mcp| mcp.succeeded)
            || it.a2a.as_ref().is_some_and(|a2a| a2a.answered)
    };
    let seen = match (explains, endpoints.iter().any(is_free)) {
        (false, _) => "no valid 402 that describes its resource",
        (true, false) => "a 402 that describes its resource, but no free call worked",
        (true, true) => "a 402 that describes its resource, and a free call that worked",
    };
    let fix = "Describe the resource in a valid 402, and offer one call for free";
    let signal = Signal::new(Layer::Excellence, "excellence", 5, fix);
    signal.met(explains && endpoints.iter().any(is_free), seen)
}
