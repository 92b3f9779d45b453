//! The leaderboard.

use serde_json::json;

use crate::support::bench::{Bench, FIVE, MUDDLE};
use crate::support::{LIBRARY, strings};

#[test]
fn only_verified_complete_and_comparable_reports_share_a_ranking() {
    let bench = Bench::new();
    let scan = |name: &str| bench.scan(&format!("reports/{name}.json"), &[]);
    let mut forged = scan("good");
    forged["score"]["value"] = 99.into();
    bench.sandbox.write("reports/forged.json", forged).write("reports/notes.json", "[]");
    bench.sandbox.write("reports/copy.json", bench.sandbox.json("reports/good.json"));
    bench.append_to_description("It is quick.");
    scan("alike");
    bench.append_to_description(MUDDLE);
    scan("muddled");
    bench.set_jury(&FIVE, "temperature = 0.5");
    scan("other-jury");
    bench.run(&["scan", LIBRARY, "--jury", "lexical", "--out", "reports/screening.json"]).exits(0);
    bench.set_jury(&FIVE, "price = { input = 1, output = 1 }\ntemperature = 0.7");
    let unpaid = "scan tools.json --judges jury.toml --suite suite.json --max-cost 0.1 --out reports/unpaid.json";
    bench.run(&Vec::from_iter(unpaid.split(' '))).exits(3);

    let run = bench.run(&["rank", "reports", "--json"]);
    let ranking = run.exits(1).says("forged.json: `/score/value`").json();
    let groups = ranking["groups"].as_array().unwrap().iter().map(|group| {
        let ranks =
            Vec::from_iter(group["entries"].as_array().unwrap().iter().map(|it| &it["rank"]));
        json!([group["title"], ranks]).to_string()
    });
    let mut groups = Vec::from_iter(groups);
    groups.sort();
    assert_eq!(
        groups,
        [
            r#"["Checks",[1]]"#,
            r#"["Grades, 2 to 4 tools",[1,1,3]]"#,
            r#"["Grades, 2 to 4 tools",[1]]"#
        ]
    );
    assert_eq!(
        strings(&ranking["unranked"], "reason"),
        [
            "it is not a report that can be read",
            "it does not verify: `/score/value` is not what it should be",
            "it is incomplete"
        ]
    );

    assert_eq!(bench.sandbox.read("leaderboard/ranking.csv").lines().count(), 9);
    let slug = ranking["groups"][0]["entries"][0]["slug"].as_str().unwrap();
    assert!(
        bench
            .sandbox
            .read("leaderboard/index.html")
            .contains(&format!("href=\"entries/{slug}.html\""))
    );
    bench.run(&["verify", &format!("leaderboard/entries/{slug}.json")]).exits(0);
    bench.run(&["rank", "nothing.json"]).fails(2, "nothing.json: no such file");
}

#[test]
fn a_screening_in_a_script_that_its_judges_do_not_read_is_not_ranked() {
    let sandbox = crate::support::Sandbox::new();
    let tools = json!([{"name": "get_weather", "description": "查询某个城市今天的天气"}, {"name": "plan_route", "description": "规划两地之间的驾车路线"}]);
    sandbox
        .write("tools.json", tools)
        .run(&["scan", "tools.json", "--jury", "lexical", "-o", "r.json"])
        .exits(0);
    let ranking = sandbox.run(&["rank", "r.json", "--json"]).exits(0).json();
    assert_eq!(strings(&ranking["unranked"], "reason"), ["its rules and judges read English only"]);
}
