//! The figures of docs/performance.md. `cargo bench` runs all, and `cargo bench -- lint` one.
//! `benches/install` fetches the peers and the sample listing first.

mod ballots;
mod embedded;
mod lint;
mod measure;
mod surfaces;

use measure::Folder;

fn main() {
    let wanted =
        Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    let benchmarks: [(_, fn(&Folder)); 10] = [
        ("start", lint::start),
        ("lint", lint::run),
        ("embedded", embedded::scans),
        ("encoder", embedded::encoder),
        ("latency", ballots::latency),
        ("commands", ballots::commands),
        ("prefix", ballots::prefix),
        ("search", ballots::search),
        ("growth", ballots::growth),
        ("ballots", ballots::many),
    ];
    for (name, run) in benchmarks {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            run(&Folder::new());
        }
    }
}
