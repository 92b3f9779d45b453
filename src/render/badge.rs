//! A result as a small SVG.

use maud::html;

use super::sheet::{Mark, Tone};

pub fn svg(topic: &str, mark: &Mark) -> String {
    let figure = mark.figure.split(" / ").next().unwrap_or_default();
    // White on each of these has a contrast above 4.5.
    let colour = match mark.tone {
        Tone::Good => "#1a7f37",
        Tone::Fair => "#9a6700",
        Tone::Poor => "#cf222e",
        Tone::Quiet => "#6e7781",
    };
    let mut parts =
        vec![(topic.to_owned(), "#3d444d"), (format!("{} {figure}", mark.grade), colour)];
    parts.extend(mark.caveat.map(|caveat| (caveat.into(), "#6e7781")));
    let label = Vec::from_iter(parts.iter().map(|(words, _)| &**words)).join(": ");
    let mut width = 0;
    let placed = Vec::from_iter(parts.iter().map(|(words, colour)| {
        let (left, length) = (width, breadth(words));
        width += length + 12;
        (words, colour, left, length)
    }));
    let badge = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height="20" role="img" aria-label=(label) {
            title { (label) }
            clipPath #corners { rect width=(width) height="20" rx="3" {} }
            g clip-path="url(#corners)" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11" {
                @for (words, colour, left, length) in placed {
                    rect x=(left) width=(length + 12) height="20" fill=(colour) {}
                    text x=(left + 6) y="14" fill="#fff" textLength=(length) { (words) }
                }
            }
        }
    };
    badge.into_string() + "\n"
}

/// About Verdana's, in pixels. `textLength` makes up the difference.
fn breadth(words: &str) -> usize {
    let of = |letter: char| match letter {
        'i' | 'l' | 'j' => 3,
        ' ' | '.' | 't' | 'f' | 'r' => 4,
        'm' | 'w' | '%' | '+' => 10,
        _ => 7,
    };
    words.chars().map(of).sum()
}
