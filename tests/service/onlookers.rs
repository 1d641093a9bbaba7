//! What a tournament's public pages and its projector say.

use serde_json::json;

use crate::access::browse;
use crate::phones::Event;
use crate::support::{Server, text};

#[test]
fn a_stranger_finds_a_guests_matches_from_a_search_for_their_name() {
    let server = Server::start();
    let olive = server.account("olive");
    let path = olive.create(json!({"name": "Cup", "stages": [{"format": "single-elimination"}]}));
    olive.send("POST", &format!("{path}/roster"), "Ana\nBen".to_owned()).expect(201);
    olive.post(&format!("{path}/stages"), json!({"stage": 1})).expect(201);
    let (table, ana) =
        (&olive.open_matches(&path)[0], &olive.get(&format!("{path}/entries"))["items"][0]["player"]["id"]);
    let own_page = format!("{path}/standings/{}", text(ana));
    for (page, link) in [("/matches?player=Ana", &path), (&format!("{path}/players"), &own_page), (&own_page, table)] {
        let body = browse(&server, "", page, None).body_mut().read_to_string().unwrap();
        assert!(body.contains(&format!("href=\"{link}\"")), "{page} leads to {link}");
    }
}

#[test]
fn the_standings_offer_every_stages_results_and_the_round_that_they_show() {
    let stages = json!([{"format": "swiss", "rounds": 2}, {"format": "single-elimination", "cut_top": 2}]);
    let event = Event::begin(stages, &["ana", "ben", "cyd", "dai"]);
    let (olive, path) = (&event.olive, &event.path);
    event.finish_tables(2);
    event.publish(2);
    event.finish_tables(2);
    olive.post(&format!("{path}/stages"), json!({"stage": 2})).expect(201);
    event.finish_tables(1);
    let downloads = |query: &str| -> Vec<String> {
        let page = olive.page(&format!("{path}/standings{query}")).body;
        let links = page.split("href=\"/api/v1").skip(1).map(|rest| rest.split('"').next().unwrap());
        links.filter(|link| link.contains(".csv")).map(|link| text(&olive.get(link))).collect()
    };
    let files = downloads("");
    assert!(files[0].contains("place,player"));
    assert_eq!(files.iter().map(|file| file.lines().count() - 1).collect::<Vec<_>>(), [4, 4, 1]);
    let leader = |query| downloads(query)[0].lines().nth(1).unwrap().split(',').nth(2).unwrap().to_owned();
    assert_eq!([leader("?round=1"), leader("?round=2")], ["3", "6"]);
}

#[test]
fn a_bracket_marks_the_player_who_forfeited_and_not_their_opponent() {
    let event = Event::begin(json!([{"format": "single-elimination"}]), &["ana", "ben"]);
    let (olive, path) = (&event.olive, &event.path);
    let ben = text(&olive.get(&format!("{path}/entries"))["items"][1]["player"]["id"]);
    let penalty = json!({"severity": "disqualification", "infraction": "conduct", "reason": "Peeking"});
    olive.post(&format!("{path}/entries/{ben}/penalties"), penalty).expect(201);
    let page = olive.page(&format!("{path}/bracket")).body;
    assert!(page.contains("<bdi>ana</bdi>") && page.contains("<bdi>ben <em class=\"tag warn\">disqualified</em>"));
}

#[test]
fn a_bracket_says_why_a_waiting_player_will_forfeit() {
    let event = Event::begin(json!([{"format": "single-elimination"}]), &["ana", "ben", "cyd"]);
    let (olive, path) = (&event.olive, &event.path);
    let ana = text(&olive.get(&format!("{path}/entries"))["items"][0]["player"]["id"]);
    let penalty = json!({"severity": "disqualification", "infraction": "conduct", "reason": "Peeking"});
    olive.post(&format!("{path}/entries/{ana}/penalties"), penalty).expect(201);
    let waiting = &olive.get(&format!("{path}/bracket"))["sides"][0]["rounds"][1]["slots"][0]["seats"][0];
    assert_eq!((&waiting["player"]["name"], &waiting["gone"]), (&json!("ana"), &json!("disqualified")));
    assert!(olive.page(&format!("{path}/bracket")).body.contains("<bdi>ana <em class=\"tag warn\">disqualified</em>"));
}

#[test]
fn a_pod_of_two_has_seats_like_the_others() {
    let server = Server::start();
    let olive = server.account("olive");
    let path = olive.create(json!({"name": "Club", "game": "take-the-land", "stages": [{"format": "pods"}]}));
    olive.send("POST", &format!("{path}/roster"), "Amy\nBo\nCal\nDev\nEli".to_owned()).expect(201);
    olive.post(&format!("{path}/stages"), json!({"stage": 1})).expect(201);
    let version = &olive.get(&format!("{path}/desk"))["draft"]["version"];
    olive.post(&format!("{path}/draft/publish"), json!({"version": version})).expect(201);
    for (page, mark) in [("rounds/1", "class=\"seat\""), ("projector", "<small>seat ")] {
        assert_eq!(olive.page(&format!("{path}/{page}")).body.matches(mark).count(), 5, "{page}");
    }
}

#[test]
fn a_players_page_tells_their_final_place_from_their_rank_and_a_disqualification_has_one_name() {
    let bracket = json!({"format": "single-elimination", "cut_top": 4, "third_place": true});
    let event = Event::begin(json!([{"format": "swiss", "rounds": 1}, bracket]), &["ana", "ben", "cyd", "dai"]);
    let (olive, path) = (&event.olive, &event.path);
    event.finish_tables(2);
    let standings = olive.get(&format!("{path}/standings"));
    let [first, second] = [0, 1].map(|row| text(&standings["rows"][row]["player"]["id"]));
    olive.post(&format!("{path}/stages"), json!({"stage": 2})).expect(201);
    let penalty = json!({"severity": "disqualification", "infraction": "conduct", "reason": "Peeking"});
    olive.post(&format!("{path}/entries/{first}/penalties"), penalty).expect(201);
    event.finish_tables(1);
    let page = |rest: &str| olive.page(&format!("{path}/{rest}")).body;
    assert_eq!(page("bracket").matches("<em class=\"tag warn\">disqualified</em>").count(), 2);

    let last = olive.open_matches(path).remove(0);
    let is_at_a = text(&olive.get(&last)["seats"][0]["player"]["id"]) == second;
    olive.post(&format!("{last}/reports"), json!({"wins": if is_at_a { [0, 2] } else { [2, 0] }})).expect(201);
    let runner_up = page(&format!("standings/{second}"));
    for words in ["Final place: 2.", "Rank 1 in the standings after round 1, with 3 points."] {
        assert!(runner_up.contains(words), "{words}");
    }
    assert!(page(&format!("standings/{first}")).contains("<span class=\"tag\">disqualified</span>"));
}

#[test]
fn the_projector_names_the_tiebreak_that_decides_the_cut() {
    let stages = json!([{"format": "swiss", "rounds": 1}, {"format": "single-elimination", "cut_top": 2}]);
    let event = Event::begin(stages, &["ana", "ben", "cyd", "dai", "eve", "fay"]);
    for (table, lost) in event.olive.open_matches(&event.path).iter().zip([0, 0, 1]) {
        event.olive.post(&format!("{table}/reports"), json!({"wins": [2, lost]})).expect(201);
    }
    let page = event.olive.page(&format!("{}/projector", event.path)).body;
    assert!(page.contains("Game-win rate puts ") && page.contains(": 100.00% to 66.67%."), "{page}");
}

#[test]
fn the_front_page_leads_with_the_result_that_came_in_last() {
    let event = Event::begin(json!([{"format": "swiss", "rounds": 1}]), &["ana", "ben", "cyd", "dai"]);
    let mut tables = event.olive.open_matches(&event.path);
    tables.sort();
    for table in tables.iter().rev() {
        event.olive.post(&format!("{table}/reports"), json!({"wins": [2, 0]})).expect(201);
    }
    let home = browse(&event.server, &event.phones[0], "/", None).body_mut().read_to_string().unwrap();
    let (_, results) = home.split_once("Latest results").unwrap();
    assert!(results.find(&tables[0]).unwrap() < results.find(&tables[1]).unwrap(), "{results}");
}

#[test]
fn the_log_speaks_of_lists_only_where_there_are_any() {
    let server = Server::start();
    let olive = server.account("olive");
    for (game, has_lists) in [("landfight", true), ("take-the-land", false)] {
        let path = olive.create(json!({"name": "Club", "game": game}));
        olive.send("POST", &format!("{path}/roster"), "Amy\nBo").expect(201);
        olive.post(&format!("{path}/stages"), json!({"stage": 1})).expect(201);
        assert_eq!(olive.get(&format!("{path}/log")).to_string().contains("locked the lists"), has_lists, "{game}");
    }
}

#[test]
fn a_pods_bracket_says_who_won_in_place_of_a_score() {
    let stages = json!([{"format": "pods", "rounds": 1}, {"format": "pod-playoff", "cut_top": 4}]);
    let event = Event::begin(stages, &["ana", "ben", "cyd", "dai"]);
    let finish_the_pod = || {
        let table = &event.olive.open_matches(&event.path)[0];
        event.olive.post(&format!("{table}/reports"), json!({"wins": [0, 1, 0, 0]})).expect(201);
    };
    finish_the_pod();
    event.olive.post(&format!("{}/stages", event.path), json!({"stage": 2})).expect(201);
    finish_the_pod();
    let bracket = event.server.client("").page(&format!("{}/bracket", event.path)).body;
    assert_eq!(["<b>won</b>", "<b>0</b>"].map(|mark| bracket.matches(mark).count()), [1, 0]);
}
