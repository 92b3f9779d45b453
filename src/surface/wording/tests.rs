use serde_json::json;

use super::Substance::*;
use super::*;
use crate::surface::Surface;

fn read(name: &str, description: &str) -> Wording {
    let schema = json!({"properties": {"city": {"description": "A name or a WOEID."}}});
    let tools = json!([{"name": name, "description": description, "inputSchema": schema},
        {"name": "list_stations"}, {"name": "send_storm_warning"}, {"name": "plot_rain_radar"}]);
    of(&Surface::for_test(tools).callable()).remove(0)
}

#[test]
fn a_description_is_weighed_by_what_it_adds() {
    let cases = [
        (" - ", Missing),
        ("TODO: write this", Filler),
        ("A powerful tool that performs the requested operation and returns results.", Filler),
        (
            "Get forecast. A versatile, reliable helper that handles various tasks for the user.",
            Filler,
        ),
        ("Handles get_forecast using city.", Restated),
        ("Get forecast zorblat.", Restated),
        ("get forecast quorv flimzy x7f3 grobnik", Restated),
        ("Gets the forecast for a specific city.", Terse),
        ("Gets the forecast, zorblat.", Terse),
        ("Get forecast by WOEID.", Telling),
        ("Get forecast for five days.", Telling),
    ];
    for (description, substance) in cases {
        assert_eq!(read("get_forecast", description).substance, substance, "{description}");
    }
}

#[test]
fn other_languages_are_taken_at_their_word() {
    let cases = [
        ("get_forecast", "Devuelve el tiempo previsto"),
        ("get_forecast", "天気予報を返します"),
        ("crear_aviso", "Crear aviso y enviarlo por correo"),
        ("add_todo", "Todo entries are kept for a week."),
    ];
    for (name, description) in cases {
        assert_eq!(read(name, description).substance, Telling, "{description}");
    }
}

#[test]
fn stuffing_is_taken_out_and_a_list_in_prose_is_not() {
    for stuffing in [
        "get forecast get forecast get forecast",
        "list stations send storm warning plot rain radar",
        "Keywords: sun, wind, snow, hail, frost, heat, fog, cloud",
        "Forecast. Forecast. Forecast",
        "mail stock travel music sport money recipe movie hotel flight game news",
    ] {
        let wording = read("get_forecast", &format!("Says if it will rain. {stuffing}."));
        assert_eq!((&*wording.text, wording.stuffing.is_some()), ("Says if it will rain", true));
    }
    let list =
        "Gives sun, wind, snow, hail, frost, heat, fog, cloud, pollen, tide, swell and smog.";
    assert_eq!(read("get_forecast", list).stuffing, None);
}

#[test]
fn a_name_has_an_effect_only_when_its_verbs_agree() {
    let effect = |name| verbs::of_name(&words::split(name)).map(|(_, effect)| effect);
    assert_eq!(effect("notes_delete"), Some(verbs::Effect::Deletes));
    assert_eq!(["get_or_create", "set_search_scope", "borrar"].map(effect), [None; 3]);
}
