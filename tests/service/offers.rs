//! A page offers only what the server would take.

use serde_json::json;

use crate::access::{browse, sign_in};
use crate::desk::{enter, first_seats_win, publish};
use crate::support::Server;

fn offers(server: &Server, session: &str, page: &str, deed: &str) -> bool {
    let body = browse(server, session, page, None).body_mut().read_to_string().unwrap();
    body.contains(&format!("name=\"do\" value=\"{deed}\""))
}

#[test]
fn after_the_cut_the_staff_are_offered_only_the_changes_that_the_field_still_takes() {
    let server = Server::start();
    let olive = server.account("olive");
    let stages = json!([{"format": "swiss", "rounds": 1}, {"format": "single-elimination", "cut_top": 2}]);
    let (event, entries) = enter(&olive, json!({"name": "Cup", "stages": stages}), "Ana\nBen\nCy\nDai");
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    publish(&olive, &event);
    olive.post(&format!("{}/changes", entries[0]), json!({"change": "drop"})).expect(201);
    let session = sign_in(&server, "olive");
    let offers = |page: &str, deed| offers(&server, &session, page, deed);
    let (players, ben) = (format!("{event}/players"), entries[1].replace("entries", "players"));
    let offered = || [offers(&players, "add"), offers(&players, "return"), offers(&ben, "byes")];
    assert_eq!(offered(), [true; 3]);
    first_seats_win(&olive, &event);
    olive.post(&format!("{event}/stages"), json!({"stage": 2})).expect(201);
    assert_eq!(offered(), [false; 3]);

    // A slip in a bracket can be mended from where it was typed.
    let last = olive.open_matches(&event).remove(0);
    first_seats_win(&olive, &event);
    let results = browse(&server, &session, &format!("{event}/slips"), None).body_mut().read_to_string().unwrap();
    assert!(results.contains(&format!("href=\"{last}\"")));
}

#[test]
fn the_desk_offers_the_organizers_steps_to_no_judge() {
    let server = Server::start();
    let [olive, _] = ["olive", "jude"].map(|name| server.account(name));
    let (event, _) = enter(&olive, json!({"name": "Cup", "stages": [{"format": "swiss", "rounds": 1}]}), "Ana\nBen");
    olive.post(&format!("{event}/staff"), json!({"username": "jude", "role": "judge"})).expect(201);
    let sessions = ["olive", "jude"].map(|name| sign_in(&server, name));
    let offered = |deed| sessions.each_ref().map(|session| offers(&server, session, &format!("{event}/desk"), deed));
    assert_eq!(offered("begin"), [true, false]);
    olive.post(&format!("{event}/stages"), json!({"stage": 1})).expect(201);
    publish(&olive, &event);
    first_seats_win(&olive, &event);
    assert_eq!(offered("finish"), [true, false]);
    olive.post(&format!("{event}/finish"), json!({})).expect(201);
    assert_eq!(offered("reopen"), [true, false]);
}
