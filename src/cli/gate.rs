//! `--fail-under`.

use crate::console::Console;
use crate::error::Exit;

pub fn percentage(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value| (0.0..=100.0).contains(value))
        .ok_or("give a number from 0 to 100")
}

pub fn at_least(floor: Option<f64>, score: f64, console: &Console) -> Exit {
    match floor {
        Some(floor) if score < floor => {
            console.say(format!("The score {score} is below --fail-under {floor}."));
            Exit::GateFailed
        }
        _ => Exit::Done,
    }
}
