//! The recorded cases, through the commands and through the service.

use std::fs;
use std::path::{Path, PathBuf};

use nix::sys::signal::Signal;
use serde_json::Value;

use crate::support::{Server, case, landledger, text};

fn games() -> Vec<(PathBuf, Value)> {
    let files = fs::read_dir(case("games"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "txt");
    let games: Vec<_> = files
        .map(|path| (path.clone(), serde_json::from_slice(&fs::read(path.with_extension("json")).unwrap()).unwrap()))
        .collect();
    assert!(games.len() > 80);
    games
}

fn run(words: &[&str], file: &Path, cards: Option<&str>) -> (i32, Value) {
    let output = landledger()
        .args(words)
        .arg(file)
        .arg("--json")
        .args(cards.map(|cards| format!("--cards={}", case(cards).display())))
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| String::from_utf8_lossy(&output.stderr).into()),
    )
}

#[track_caller]
fn assert_state(found: &Value, expected: &Value, file: &Path) {
    for field in ["finished", "winners", "seats"] {
        assert_eq!(found[field], expected["expect"][field], "{}", file.display());
    }
}

#[test]
fn audit_gives_each_games_state_and_its_broken_rule() {
    for (file, expected) in games() {
        let ((status, audit), broken) =
            (run(&["audit"], &file, expected["cards"].as_str()), &expected["expect"]["violation"]);
        assert_state(&audit, &expected, &file);
        assert_eq!((status, &audit["violation"]["line"]), (i32::from(!broken.is_null()), &broken["line"]));
        assert!(broken["rules"].as_array().is_none_or(|rules| rules.contains(&audit["violation"]["rule"])));
    }
}

#[test]
fn deck_check_lists_each_decks_problems() {
    let expected: serde_json::Map<String, Value> =
        serde_json::from_slice(&fs::read(case("decks/expected.json")).unwrap()).unwrap();
    for (name, rules) in expected {
        let (_, checked) = run(&["deck", "check"], &case("decks").join(&name), Some("cards.toml"));
        let mut found: Vec<_> =
            checked["problems"].as_array().unwrap().iter().map(|problem| text(&problem["rule"])).collect();
        found.sort();
        assert_eq!(Value::from(found), rules, "{name}");
    }
}

#[test]
fn an_unreadable_game_is_named_by_file_line_and_cause() {
    let (status, message) = run(&["audit"], &case("games/landfight-choices.txt"), None);
    assert!(
        status == 2 && text(&message).contains("landfight-choices.txt: line 5: “Granite Steppe” is not a card"),
        "{message}"
    );
}

#[test]
fn audit_says_when_a_game_names_another_card_set() {
    let folder = tempfile::tempdir().unwrap();
    let audit = |set: &str, land: &str| {
        let file = folder.path().join("game.txt");
        let lands = format!("Land A: {land}\nLand B: {land}");
        fs::write(&file, format!("Game: LandFight\nCards: {set}\nA: Ana\nB: Ben\n{lands}\nFirst: A")).unwrap();
        let output = landledger().arg("audit").arg(&file).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), said.contains(&format!("names the card set “{set}”")), said.contains("--cards"))
    };
    assert_eq!(audit("Harbour Winter", "Lagoon"), (2, true, true));
    assert_eq!(audit("Harbour Winter", "Cinder Caldera"), (0, true, true));
    assert_eq!(audit("Landledger First Set (unofficial)", "Cinder Caldera"), (0, false, false));
}

#[test]
fn an_imported_game_keeps_its_state_through_a_kill_and_a_rebuild() {
    let mut server = Server::start();
    let (admin, mut imported) = (server.admin(), vec![]);
    for (file, expected) in games() {
        let set = expected["cards"]
            .as_str()
            .map(|cards| text(&admin.send("POST", "/card-sets", fs::read(case(cards)).unwrap()).expect(201)["id"]));
        let answer = admin.send(
            "POST",
            &format!("/matches/import{}", set.map(|id| format!("?cards={id}")).unwrap_or_default()),
            fs::read(&file).unwrap(),
        );
        match expected["expect"]["violation"]["rules"].as_array() {
            Some(rules) => assert!(rules.contains(&answer.expect(422)["rule"])),
            None => imported.push((text(&answer.expect(201)["id"]), file, expected)),
        }
    }
    let listed = |server: &Server| {
        let mut pages = vec![server.client("").get("/matches")];
        while let Some(cursor) = pages.last().unwrap()["next"].as_str() {
            pages.push(server.client("").get(&format!("/matches?cursor={cursor}")));
        }
        pages.iter().flat_map(|page| page["items"].as_array().unwrap().clone()).collect::<Vec<_>>()
    };
    let before = listed(&server);
    assert_eq!(before.len(), imported.len());
    server.stop(Signal::SIGKILL);
    server.relaunch();
    server.sql("DELETE FROM matches").unwrap();
    assert!(server.command(&["rebuild"]).status.success());
    assert_eq!(listed(&server), before);
    let download = server.data.path().join("game.txt");
    for (id, file, expected) in imported {
        assert_state(&server.client("").get(&format!("/matches/{id}/games/1/state")), &expected, &file);
        fs::write(&download, text(&server.client("").get(&format!("/matches/{id}/games/1/notation")))).unwrap();
        assert_state(&run(&["audit"], &download, expected["cards"].as_str()).1, &expected, &file);
    }
}
