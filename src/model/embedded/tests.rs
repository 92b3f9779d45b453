use serde::Deserialize;

use super::*;

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}

#[test]
fn bm25_matches_the_formula_worked_by_hand() {
    // Two texts of two terms each: "oven" is in one (rarity ln 2), "heat" in both (ln 1.2).
    let scores = Bm25::new(&strings(&["heat oven", "heat water"])).scores("heat the oven");
    let (oven, heat) = (2_f32.ln(), 1.2_f32.ln());
    assert!((scores[0] - 1.0 / 2.2).abs() < 1e-6);
    assert!((scores[1] - heat / (oven + heat) / 2.2).abs() < 1e-6);
}

#[test]
fn trigrams_see_through_a_run_together_name() {
    let scores =
        Trigrams::new(&strings(&["weatherforecast", "stock price"])).scores("the forecast");
    assert!(scores[0] > 0.4 && scores[1] == 0.0, "{scores:?}");
}

#[test]
fn ties_are_shared_out_and_blank_texts_never_win() {
    let texts = strings(&["same", "same", ""]);
    let pick = |n: usize| best(&n.to_string(), &texts, [(0, 1.0), (1, 1.0), (2, 9.0)].into_iter());
    let firsts = (0..200).filter(|n| pick(*n)[0].index == 0).count();
    assert!((80..=120).contains(&firsts), "{firsts}");
    assert!((0..200).all(|n| pick(n).iter().map(|it| it.index).sum::<usize>() == 1));
}

/// Written by `tests/reference/encoders.py` with sentence-transformers.
#[derive(Deserialize)]
struct Reference {
    texts: Vec<String>,
    embeddings: std::collections::BTreeMap<String, Vec<Vec<f32>>>,
    logits: Vec<f32>,
}

async fn encoder(name: &str) -> Encoder {
    let ranker = Ranker::load(Model::named(name).unwrap(), None, None, &Console::default()).await;
    ranker.unwrap().encoder.unwrap()
}

#[tokio::test]
#[ignore = "downloads the embedded models"]
async fn encoders_agree_with_sentence_transformers() {
    let reference: Reference =
        serde_json::from_str(include_str!("../../../tests/reference/encoders.json")).unwrap();
    let largest_gap = |ours: &[f32], theirs: &[f32]| {
        assert!(!theirs.is_empty() && ours.len() == theirs.len());
        ours.iter().zip(theirs).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    };
    assert_eq!(reference.embeddings.len(), 2);
    for (name, theirs) in &reference.embeddings {
        let ours = encoder(name).await.embed(&reference.texts, &|_| {}).unwrap();
        let gap = largest_gap(&ours.concat(), &theirs.concat());
        println!("{name}: largest gap {gap:e}");
        assert!(gap < 1e-5);
    }
    let pairs: Vec<_> =
        reference.texts.iter().map(|text| (&*reference.texts[0], &**text)).collect();
    let ours = encoder("ms-marco-MiniLM-L6-v2").await.relevance(&pairs, &|_| {}).unwrap();
    let gap = largest_gap(&ours, &reference.logits);
    println!("cross-encoder: largest gap {gap:e}");
    assert!(gap < 1e-3);
}

#[test]
fn every_model_has_thresholds() {
    assert!(MODELS.iter().all(|model| Thresholds::built_in(model).full.is_finite()));
}

#[test]
fn among_very_many_texts_a_distant_twin_is_still_the_nearest() {
    let mut texts = vec!["lists the books".to_owned(); MOST_COMPARED + 1];
    (texts[0], texts[MOST_COMPARED]) = ("lists the walrus".into(), "feeds the walrus".into());
    assert_eq!(nearest(&texts, &[0], 1), [[MOST_COMPARED]]);
}
