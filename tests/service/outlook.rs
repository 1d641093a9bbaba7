//! What players are told of the rest of their day.

use serde_json::{Value, json};

use crate::access::{browse, sign_in};
use crate::support::{Client, Server, text};

struct Event {
    server: Server,
    olive: Client,
    players: Vec<Client>,
    phones: Vec<String>,
    path: String,
}

impl Event {
    fn begin(stages: Value, names: &[&str]) -> Self {
        let server = Server::start();
        let (olive, players) = (server.account("olive"), names.iter().map(|name| server.account(name)).collect());
        let phone = |name: &&str| sign_in(&server, name);
        let (phones, path) =
            (names.iter().map(phone).collect(), olive.create(json!({"name": "Cup", "stages": stages})));
        olive.send("POST", &format!("{path}/roster"), format!("@{}", names.join("\n@"))).expect(201);
        olive.post(&format!("{path}/stages"), json!({"stage": 1})).expect(201);
        if let Some(version) = olive.get(&format!("{path}/desk"))["draft"].get("version") {
            olive.post(&format!("{path}/draft/publish"), json!({"version": version})).expect(201);
        }
        Self { server, olive, players, phones, path }
    }

    fn publish(&self, round: u32) {
        let (olive, path) = (&self.olive, &self.path);
        olive.post(&format!("{path}/draft"), json!({"round": round})).expect(201);
        let version = &olive.get(&format!("{path}/desk"))["draft"]["version"];
        olive.post(&format!("{path}/draft/publish"), json!({"version": version})).expect(201);
    }

    fn finish_tables(&self, count: usize) {
        for table in &self.olive.open_matches(&self.path)[..count] {
            self.olive.post(&format!("{table}/reports"), json!({"wins": [2, 0]})).expect(201);
        }
    }

    /// On how many phones the page holds each of these.
    fn told<const N: usize>(&self, path: &str, words: [&str; N]) -> [usize; N] {
        let page = |phone: &String| browse(&self.server, phone, path, None).body_mut().read_to_string().unwrap();
        let pages: Vec<String> = self.phones.iter().map(page).collect();
        words.map(|words| pages.iter().filter(|page| page.contains(words)).count())
    }

    fn news(&self) -> [usize; 4] {
        self.told(&self.path, ["did not make the cut", "played your last match", "Your next table", "Open your match"])
    }
}

#[test]
fn only_those_with_more_to_play_are_promised_a_table() {
    let stages = json!([{"format": "swiss", "rounds": 1}, {"format": "single-elimination", "cut_top": 3}]);
    let event = Event::begin(stages, &["ana", "ben", "cyd", "dai", "eve", "fay", "gus", "hal"]);
    event.finish_tables(4);
    assert_eq!(event.news(), [0, 0, 0, 8]);

    // One of the four winners misses the cut, and the top seed waits for the final.
    event.olive.post(&format!("{}/stages", event.path), json!({"stage": 2})).expect(201);
    assert_eq!(event.news(), [5, 0, 1, 2]);
    event.finish_tables(1);
    assert_eq!(event.news(), [5, 1, 0, 2]);
    assert_eq!(event.told(&event.path, ["Register your deck"]), [2]);
    let desk = event.olive.get(&format!("{}/desk", event.path));
    assert_eq!(desk["without_list"].as_array().unwrap().len(), 2);
    let outlook = |player: &Client| text(&player.get(&event.path)["you"]["outlook"]);
    let mut outlooks: Vec<String> = event.players.iter().map(outlook).collect();
    outlooks.sort();
    assert_eq!(outlooks[4..], ["missed-cut", "placed", "still-in", "still-in"]);
}

#[test]
fn a_first_loss_in_double_elimination_leaves_a_player_in() {
    let event = Event::begin(json!([{"format": "double-elimination"}]), &["ana", "ben", "cyd", "dai"]);
    event.finish_tables(1);
    assert_eq!(event.news(), [0, 0, 2, 2]);
}

#[test]
fn players_whose_reports_disagree_are_told_to_wait_for_the_judge() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
    let (table, advice) = (&event.olive.open_matches(&event.path)[0], ["report what happened", "wait for the judge"]);
    event.players[0].post(&format!("{table}/reports"), json!({"wins": [2, 0]})).expect(201);
    assert_eq!(event.told(table, advice), [1, 0]);
    assert_eq!(event.told(&event.path, ["waiting for you to confirm", "counts once it is confirmed"]), [1, 1]);
    event.players[1].post(&format!("{table}/reports"), json!({"wins": [0, 2]})).expect(201);
    assert_eq!(event.told(table, advice), [0, 2]);
    assert_eq!(event.told(table, ["reports disagreed, so a judge was called", "ben called a judge"]), [2, 0]);
}

#[test]
fn a_player_who_missed_their_match_is_told_why_they_were_dropped() {
    let event = Event::begin(json!([{"format": "swiss", "rounds": 2}]), &["ana", "ben", "cyd", "dai"]);
    let table = &event.olive.open_matches(&event.path)[0];
    event.olive.post(&format!("{table}/reports"), json!({"wins": [2, 0], "reason": "no-show"})).expect(201);
    assert_eq!(event.told(&event.path, ["You missed your match", "You have dropped"]), [1, 0]);
}

#[test]
fn a_final_place_says_when_it_is_shared() {
    let event = Event::begin(json!([{"format": "single-elimination"}]), &["ana", "ben", "cyd", "dai"]);
    event.finish_tables(2);
    event.finish_tables(1);
    assert_eq!(event.told(&event.path, ["Your final place: ", "Your final place: 3, shared", ", shared"]), [4, 2, 2]);
}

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
fn only_those_whose_pairing_changed_are_told_so() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben", "cyd"]);
    assert_eq!(event.told(&event.path, ["Your pairing has changed", "You have a bye"]), [0, 1]);
    event.olive.send("POST", &format!("{}/roster", event.path), "Dai".to_owned()).expect(201);
    event.olive.post(&format!("{}/latecomers/seat", event.path), json!({})).expect(201);
    assert_eq!(event.told(&event.path, ["Your pairing has changed", "You have a bye"]), [1, 0]);
    assert!(event.olive.page(&format!("{}/projector", event.path)).body.contains("Pairings have changed"));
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
fn whoever_records_a_games_end_is_told_that_it_needs_confirming() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
    let table = &event.olive.open_matches(&event.path)[0];
    let (ana, game) = (&event.players[0], format!("{table}/games/1"));
    ana.post(&game, json!({"lands": ["Glass Lagoon", "Glass Lagoon"], "first": "A"})).expect(201);
    let opponent = if ana.get(table)["you"]["seat"] == "A" { "B" } else { "A" };
    let action =
        json!({"version": ana.get(&format!("{game}/state"))["version"], "action": format!("{opponent} concede")});
    ana.post(&format!("{game}/actions"), action).expect(201);
    let words = ["It counts once your opponent", "Is that right?"];
    assert_eq!(event.told(&format!("{game}/record"), words), [1, 1]);
}

#[test]
fn players_who_meet_as_before_after_a_new_pairing_are_told_so() {
    let event = Event::begin(json!([{"format": "swiss", "rounds": 2}]), &["ana", "ben"]);
    let first = event.olive.open_matches(&event.path).remove(0);
    event.finish_tables(1);
    event.publish(2);
    let void = event.olive.open_matches(&event.path).remove(0);
    let correction = json!({"reason": "Misread", "score": {"wins": [0, 2]}, "pair_again": true});
    event.olive.post(&format!("{first}/rulings"), correction).expect(201);
    assert_eq!(event.told(&void, ["You meet as before", "counts for nothing", "against <bdi>ben"]), [2, 0, 1]);
}

#[test]
fn both_players_hear_of_a_correction_to_their_match() {
    let event = Event::begin(json!([{"format": "swiss", "rounds": 4}]), &["ana", "ben", "cyd", "dai"]);
    let first = event.olive.open_matches(&event.path).remove(0);
    event.finish_tables(2);
    event.publish(2);
    let correction = json!({"reason": "Misread", "score": {"wins": [0, 2]}});
    let again = json!({"reason": "Misread", "score": {"wins": [0, 2]}, "pair_again": true});
    let keeps_clock = || {
        let preview = event.olive.post(&format!("{first}/rulings/preview"), again.clone()).expect(200);
        preview["effects"].to_string().contains("stays with the tables that are kept")
    };
    assert!(!keeps_clock());
    let begun = event.olive.open_matches(&event.path).remove(0);
    let setup = json!({"lands": ["Glass Lagoon", "Glass Lagoon"], "first": "A"});
    event.olive.post(&format!("{begun}/games/1"), setup).expect(201);
    assert!(keeps_clock());
    let kept = event.olive.post(&format!("{first}/rulings/preview"), correction.clone()).expect(200);
    let ranks: Vec<String> = kept["effects"].as_array().unwrap().iter().map(text).collect();
    assert!(ranks.len() >= 2 && ranks.iter().all(|line| line.contains(", after round 1: ")), "{kept}");
    let early = json!({"reason": "Left", "score": {"wins": [2, 0]}});
    let effects = &event.olive.post(&format!("{begun}/rulings/preview"), early).expect(200)["effects"];
    let [points] = &effects.as_array().unwrap()[..] else { panic!("{effects}") };
    assert!(text(points).ends_with(": points 3 → 6.") || text(points).ends_with(": points 0 → 3."), "{effects}");

    event.olive.post(&format!("{first}/rulings"), correction).expect(201);
    assert_eq!(event.told(&event.path, ["id=\"corrected\""]), [2]);
    for (round, phones) in [(3, 2), (4, 0)] {
        event.finish_tables(2);
        event.publish(round);
        assert_eq!(event.told(&event.path, ["id=\"corrected\""]), [phones], "round {round}");
    }
}

#[test]
fn a_penalty_is_named_beside_its_players_table_until_it_is_overturned() {
    let event = Event::begin(json!([{"format": "single-elimination"}]), &["ana", "ben"]);
    let (olive, table) = (&event.olive, &event.olive.open_matches(&event.path)[0]);
    let loss = json!({"reason": "41 cards", "penalty": {"seat": "A", "severity": "game-loss", "infraction": "deck"}});
    let ruling = olive.post(&format!("{table}/rulings"), loss).expect(201)["receipt"]["number"].clone();
    let named = ["In this match you have a game loss for a deck error."];
    assert_eq!(event.told(&event.path, named), [1]);
    event.players[0].post(&format!("{table}/appeals"), json!({"ruling": ruling})).expect(201);
    let laptop = sign_in(&event.server, "olive");
    let page = browse(&event.server, &laptop, table, None).body_mut().read_to_string().unwrap();
    assert!(page.contains("Review the dispute from the start"));
    let verdict = json!({"reason": "Miscounted", "verdict": {"ruling": ruling, "upheld": false}});
    olive.post(&format!("{table}/rulings"), verdict).expect(201);
    assert_eq!(event.told(&event.path, named), [0]);
}

#[test]
fn an_overturning_says_who_has_the_game_and_that_time_stays() {
    let event = Event::begin(json!([{"format": "single-elimination"}]), &["ana", "ben"]);
    let (olive, table) = (&event.olive, &event.olive.open_matches(&event.path)[0]);
    olive.post(&format!("{table}/games/1/reports"), json!({"winners": ["A"]})).expect(201);
    let given = json!({"reason": "Misreported", "game": 1, "game_winners": ["B"], "minutes": 3});
    let ruling = olive.post(&format!("{table}/rulings"), given).expect(201)["receipt"]["number"].clone();
    event.players[0].post(&format!("{table}/appeals"), json!({"ruling": ruling})).expect(201);
    let verdict = json!({"reason": "It was right", "verdict": {"ruling": ruling, "upheld": false}});
    olive.post(&format!("{table}/rulings"), verdict).expect(201);
    let changes = &olive.get(table)["rulings"][1]["changes"];
    assert_eq!([&changes[1], &changes[2]], ["Game 1: ana wins.", "The table keeps its extra time."]);
    assert_eq!(event.told(table, ["ana wins 2–0", "ben wins 2–1", "ben wins 2–0"]), [2, 2, 0]);
}

#[test]
fn a_rewinds_preview_says_that_a_won_game_is_open_again() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
    let (olive, table) = (&event.olive, &event.olive.open_matches(&event.path)[0]);
    let setup = json!({"lands": ["Glass Lagoon", "Glass Lagoon"], "first": "A"});
    olive.post(&format!("{table}/games/1"), setup).expect(201);
    let version = &olive.get(&format!("{table}/games/1/state"))["version"];
    olive.post(&format!("{table}/games/1/actions"), json!({"version": version, "action": "B concede"})).expect(201);
    let preview = olive.post(&format!("{table}/rulings/preview"), json!({"reason": "Misheard", "game": 1, "keep": 0}));
    assert!(preview.expect(200)["changes"].to_string().contains("Game 1 is then unfinished."));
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
fn a_player_whose_result_was_withdrawn_is_told_how_the_match_then_ended() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
    let table = event.olive.open_matches(&event.path).remove(0);
    event.finish_tables(1);
    event
        .olive
        .post(&format!("{table}/rulings"), json!({"reason": "Wrong table", "withdraw_result": true}))
        .expect(201);
    event.finish_tables(1);
    assert_eq!(event.told(&event.path, ["the match went on. It has since ended: "]), [2]);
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
fn a_name_that_is_added_twice_is_refused_with_no_line_number() {
    let event = Event::begin(json!([{"format": "swiss"}]), &["ana", "ben"]);
    let (desk, players) = (sign_in(&event.server, "olive"), format!("{}/players", event.path));
    let page = browse(&event.server, &desk, &players, Some("do=add&name=Ana")).body_mut().read_to_string().unwrap();
    assert!(page.contains("has already entered") && !page.contains("Line 1"), "{page}");
}
