use super::*;
use crate::opt_in::probe::*;

fn profile() -> Profile {
    let description = "Gives the tide at any harbour. ".repeat(17);
    Profile {
        name: "Tide tables".into(),
        description,
        has_image: true,
        has_uri: true,
        services: 2,
        declares_x402: true,
        ..Profile::default()
    }
}

fn working() -> Endpoint {
    Endpoint {
        resolves: true,
        response: Some(Response {
            request: "tools/list".into(),
            status: 200,
            json: true,
            milliseconds: 499,
        }),
        mcp: Some(Mcp { tools: 1, called: Some("tide".into()), succeeded: true, problem: None }),
        x402: Some(Demand { documented: true, ..Demand::default() }),
        ..Endpoint::default()
    }
}

fn assessed(profile: Profile, endpoints: Vec<Endpoint>) -> Assessment {
    assess(&Evidence { profile, endpoints, ..Evidence::default() })
}

#[test]
fn the_scales_own_example_is_75_and_tier_a() {
    let community = Some(Community { stars: Some(3), ..Community::default() });
    let Assessment { scores, recommendations, signals, .. } = assess(&Evidence {
        profile: profile(),
        endpoints: vec![working()],
        community,
        offline: false,
    });
    assert_eq!((scores.metadata_score, scores.liveness_score, scores.community_score), (23, 50, 2));
    assert_eq!((scores.quality_score, scores.quality_tier), (75, Tier::A));
    assert_eq!(
        recommendations,
        ["Tier S needs 15 more points.", "+3: Earn more stars", "+2: List more services, up to 4"]
    );
    let most = |layer| signals.iter().filter(|it| it.layer == layer).map(|it| it.most).sum::<u32>();
    assert_eq!(
        [Layer::Metadata, Layer::Base, Layer::Protocol, Layer::Excellence, Layer::Community]
            .map(most),
        [25, 25, 60, 5, 25]
    );
}

fn standing(metadata: u32, liveness: u32, community: u32) -> Standing {
    Standing { metadata, liveness, community, is_spam: false, is_callable: true }
}

#[test]
fn each_tier_starts_at_its_floor() {
    use Tier::*;
    for (metadata, liveness, community, below, at) in [
        (10, 15, 0, F, C),
        (20, 30, 5, C, B),
        (20, 45, 10, B, A),
        (25, 50, 15, A, S),
        (25, 50, 20, S, SPlus),
    ] {
        assert_eq!(
            [liveness - 1, liveness].map(|it| standing(metadata, it, community).tier()),
            [below, at]
        );
    }
    assert_eq!([standing(0, 0, 0), standing(25, 50, 25)].map(Standing::tier), [F, SPlus]);
}

#[test]
fn each_gate_caps_the_tier_whatever_the_score() {
    use Tier::*;
    let best = standing(25, 50, 25);
    let cases = [
        ([standing(25, 14, 25), standing(25, 15, 25)], [C, B]),
        ([standing(9, 50, 25), standing(10, 50, 25)], [C, A]),
        ([standing(17, 50, 25), standing(18, 50, 25)], [A, S]),
        ([standing(25, 39, 25), standing(25, 40, 25)], [A, S]),
        ([Standing { is_callable: false, ..best }, Standing { is_spam: true, ..best }], [A, F]),
    ];
    for (standings, tiers) in cases {
        assert_eq!(standings.map(Standing::tier), tiers);
    }
    assert_eq!(standing(17, 50, 25).next_step().unwrap(), "Tier S needs a metadata score of 18.");
    assert_eq!(
        standing(20, 5, 0).next_step().unwrap(),
        "Tier B needs 30 more points, and a liveness score of 15."
    );
}

#[test]
fn liveness_counts_from_a_metadata_score_of_8() {
    let scores = [1, 2].map(|services| {
        assessed(Profile { name: "bot".into(), services, ..Profile::default() }, vec![working()])
            .scores
    });
    assert_eq!(scores.map(|it| (it.metadata_score, it.liveness_score)), [(7, 0), (8, 50)]);
}

#[test]
fn a_quick_error_and_a_slow_answer_earn_only_their_part() {
    let answering = |status, milliseconds| {
        let response = Some(Response { request: "GET".into(), status, json: true, milliseconds });
        assessed(profile(), vec![Endpoint { resolves: true, response, ..Endpoint::default() }])
            .scores
            .liveness_score
    };
    assert_eq!(
        [answering(200, 499), answering(200, 500), answering(500, 1), answering(402, 1)],
        [25, 20, 5, 5]
    );
}

#[test]
fn only_plain_mass_production_is_spam() {
    let is_spam = |name: &str, description: &str| {
        metadata::spam(&Profile { name: name.into(), description: description.into(), ..profile() })
            .is_some()
    };
    let fair = "Looks up the tide at any harbour.";
    for (name, description) in [
        ("Agent #42", fair),
        ("bot_00417", fair),
        ("Falcon 0x9af3", ""),
        ("Tides", "Lorem ipsum dolor sit amet"),
        ("{{name}}", fair),
    ] {
        assert!(is_spam(name, description), "{name}");
    }
    for name in ["x402-api", "Agent 47", "Tides 2026", "ERC-8004", "潮汐表", "127.0.0.1:8080"] {
        assert!(!is_spam(name, fair), "{name}");
    }
    assert!(!is_spam("127.0.0.1:8080", "") && !is_spam("tides.example:8443", ""));
}
