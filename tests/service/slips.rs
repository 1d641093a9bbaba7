//! Which match a paper slip goes to.

use serde_json::{Value, json};

use crate::access::{browse, sign_in};
use crate::phones::Event;
use crate::support::text;

#[test]
fn a_match_reopened_after_its_round_is_shown_to_all_and_takes_neither_the_clock_nor_a_slip() {
    let event = Event::begin(json!([{"format": "swiss", "rounds": 3, "minutes": 50}]), &["ana", "ben", "cyd", "dai"]);
    let (olive, path) = (&event.olive, &event.path);
    let first = olive.open_matches(path).remove(0);
    event.finish_tables(2);
    event.publish(2);
    let clock = olive.get(path)["ends_at"].clone();
    let ruling = json!({"reason": "Wrong table", "withdraw_result": true});
    let preview = olive.post(&format!("{first}/rulings/preview"), ruling.clone()).expect(200);
    assert!(preview["effects"].to_string().contains("is open again beside the later tables"));
    olive.post(&format!("{first}/rulings"), ruling).expect(201);

    assert!(clock.is_string() && olive.get(path)["ends_at"] == clock);
    assert_eq!(event.told(path, ["has been reopened", "Open your match"]), [2, 4]);
    assert_eq!(olive.page(&format!("{path}/projector")).body.matches("to finish against").count(), 2);
    let player = text(&olive.get(&first)["seats"][0]["player"]["id"]);
    let penalty = json!({"severity": "game-loss", "infraction": "lateness", "reason": "Late"});
    olive.post(&format!("{path}/entries/{player}/penalties"), penalty).expect(201);
    assert_eq!(olive.get(&first)["rulings"].as_array().unwrap().len(), 1, "it is served in the present round");
    let (desk, slips) = (sign_in(&event.server, "olive"), format!("{path}/slips"));
    let seen = olive.get(&format!("{path}/receipt"))["number"].clone();
    let enter = |slip| browse(&event.server, &desk, &slips, Some(&format!("seen={seen}&{slip}")));
    let mut questioned = enter("table=1&score=12");
    assert_eq!(questioned.status(), 409);
    assert!(questioned.body_mut().read_to_string().unwrap().contains(&format!("href=\"{first}\"")));
    enter("table=2&score=12");
    enter("table=1&score=12&refused=1+12");
    let out = &olive.get(&format!("{path}/desk"))["tables_out"];
    assert_eq!((out.as_array().unwrap().len(), &out[0]["round"]), (1, &json!(1)));
    assert_eq!(out[0]["reopened"], true);
}

#[test]
fn a_slip_never_goes_to_a_match_that_took_its_table_after_it_was_typed() {
    let stages = json!([{"format": "swiss", "rounds": 1}, {"format": "single-elimination", "cut_top": 2}]);
    let event = Event::begin(stages, &["ana", "ben", "cyd", "dai"]);
    let (olive, path, desk) = (&event.olive, &event.path, sign_in(&event.server, "olive"));
    let head = || olive.get(&format!("{path}/receipt"))["number"].clone();
    let enter = |seen: &Value| {
        let slip = format!("seen={seen}&table=1&score=12");
        let mut answer = browse(&event.server, &desk, &format!("{path}/slips"), Some(&slip));
        (answer.status().as_u16(), answer.body_mut().read_to_string().unwrap())
    };
    event.finish_tables(2);
    let in_swiss = head();
    let (status, page) = enter(&in_swiss);
    assert!(status == 422 && page.contains("has its result"), "{status} {page}");

    olive.post(&format!("{path}/stages"), json!({"stage": 2})).expect(201);
    let (status, page) = enter(&in_swiss);
    assert!(status == 422 && page.contains("Table 1 has a new match"), "{status} {page}");
    assert_eq!(olive.get(path)["status"], "running");
    enter(&head());
    assert_eq!(olive.get(path)["status"], "finished");
}

#[test]
fn whoever_types_slips_is_told_of_a_waiting_call() {
    for (format, afterwards) in [("single-elimination", true), ("swiss", false)] {
        let event = Event::begin(json!([{"format": format}]), &["ana", "ben"]);
        let desk = sign_in(&event.server, "olive");
        let is_told = |words| {
            let mut page = browse(&event.server, &desk, &format!("{}/slips", event.path), None);
            page.body_mut().read_to_string().unwrap().contains(words)
        };
        assert!(!is_told("waiting for a judge"));
        event.players[0].post(&format!("{}/calls", event.olive.open_matches(&event.path)[0]), json!({})).expect(201);
        assert!(is_told("Table 1 is waiting for a judge."));
        event.finish_tables(1);
        assert_eq!((is_told("Table 1 is waiting"), is_told("the final places may change")), (false, afterwards));
    }
}

#[test]
fn each_page_of_places_says_that_final_places_may_change_while_an_appeal_waits() {
    let event = Event::begin(json!([{"format": "single-elimination"}]), &["ana", "ben"]);
    let (olive, table) = (&event.olive, event.olive.open_matches(&event.path).remove(0));
    let is_told = |page| olive.page(&format!("{}{page}", event.path)).body.contains("final places may change");
    let told = || ["", "/standings", "/projector"].map(is_told);
    let warning =
        json!({"reason": "An extra card", "penalty": {"seat": "A", "severity": "warning", "infraction": "play"}});
    let ruling = olive.post(&format!("{table}/rulings"), warning).expect(201)["receipt"]["number"].clone();
    event.players[0].post(&format!("{table}/appeals"), json!({"ruling": ruling})).expect(201);
    assert_eq!(told(), [false; 3]);
    event.finish_tables(1);
    assert_eq!(olive.get(&event.path)["status"], "finished");
    assert_eq!(told(), [true; 3]);
    assert!(olive.get(&format!("{}/log", event.path)).to_string().contains("It counts on the word of olive."));
    let verdict = json!({"reason": "It was drawn", "verdict": {"ruling": ruling, "upheld": true}});
    olive.post(&format!("{table}/rulings"), verdict).expect(201);
    assert_eq!(told(), [false; 3]);
}

#[test]
fn a_slip_for_a_table_whose_reports_disagree_is_told_of_both() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
    let table = event.olive.open_matches(&event.path).remove(0);
    for (player, wins) in event.players.iter().zip([[2, 0], [0, 2]]) {
        player.post(&format!("{table}/reports"), json!({"wins": wins})).expect(201);
    }
    let (desk, seen) =
        (sign_in(&event.server, "olive"), &event.olive.get(&format!("{}/receipt", event.path))["number"]);
    let slip = format!("seen={seen}&table=1&score=20");
    let mut answer = browse(&event.server, &desk, &format!("{}/slips", event.path), Some(&slip));
    let page = answer.body_mut().read_to_string().unwrap();
    for words in ["ana reported", "ben reported", "The table is waiting for a judge."] {
        assert!(page.contains(words), "{words}: {page}");
    }
}
