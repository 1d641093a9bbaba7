//! Write-ins from a list to the set, sets from spreadsheets, and saved decks.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::{Server, items, landledger, text};

#[test]
fn a_shop_with_no_cards_typed_in_records_a_game_and_adopts_its_write_ins() {
    let server = Server::start();
    let (organizer, ana) = (server.account("olive"), server.account("ana"));
    let settings = json!({"name": "First night", "stages": [{"lists": "closed"}]});
    let tournament = format!("/tournaments/{}", text(&organizer.post("/tournaments", settings).expect(201)["id"]));
    organizer.send("POST", &format!("{tournament}/roster"), "@ana\nBen").expect(201);
    let list = include_str!("../../assets/decks/dragon.txt")
        .replace("Ash Hatchling", "Stone Ox")
        .replace("Scorch", "Secret Trap");
    let register = |text: &str| ana.send("PUT", &format!("{tournament}/entries/{}/list", ana.id), text);
    assert_eq!(register(&list).expect(422)["rule"], "unknown-card");
    register(&format!("{list}\nwrite-in Stone Ox -> medium Earth creature 4\nwrite-in Secret Trap -> interrupt"))
        .expect(201);
    organizer.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);

    let table = format!("/matches/{}", text(&organizer.get(&format!("{tournament}/tables"))["items"][0]["match"]));
    let pasted = "Game: LandFight\nA: ana\nB: Ben\nLand A: Cinder Caldera\nLand B: Granite Steppe\nFirst: A\n\
                  write-in Granite Steppe -> land Earth +1\nwrite-in STONE OX -> Medium Earth creature 4 -> When summoned: Gain 3 Land Life.\n\
                  A summon Stone Ox\nA attack A1 -> B";
    ana.send("POST", &format!("{table}/games/1/notation"), pasted).expect(201);
    let replay = organizer.get(&format!("{table}/games/1/replay"));
    assert_eq!([&replay["state"]["seats"]["A"]["life"], &replay["state"]["seats"]["B"]["life"]], [38, 35]);
    assert_eq!(replay["steps"][0]["flags"], json!(["STONE OX is a write-in, which the engine cannot check"]));
    let file = server.data.path().join("game.txt");
    std::fs::write(&file, text(&ana.get(&format!("{table}/games/1/notation")))).unwrap();
    assert!(landledger().arg("audit").arg(file).output().unwrap().status.success());

    let waiting = organizer.get(&format!("{tournament}/write-ins"))["items"].clone();
    assert!(waiting.as_array().unwrap().len() == 2 && !waiting.to_string().contains("Secret Trap"), "{waiting}");
    ana.post(&format!("{tournament}/write-ins/adopt"), waiting.clone()).expect(403);
    organizer.post(&format!("{tournament}/write-ins/adopt"), waiting).expect(201);
    assert_eq!(organizer.get(&format!("{tournament}/write-ins"))["items"], json!([]));
    assert_eq!(ana.get(&tournament)["you"]["entry"]["has_list"], true);
    assert_eq!(organizer.get(&format!("{table}/games/1/replay")), replay);
    organizer.post(&format!("{table}/games/1/reports"), json!({"winners": ["A"]})).expect(201);
    ana.post(&format!("{table}/games/2"), json!({"lands": ["Cinder Caldera", "Granite Steppe"], "first": "A"}))
        .expect(201);
    let state = format!("{table}/games/2/state");
    ana.post(
        &format!("{table}/games/2/actions"),
        json!({"version": ana.get(&state)["version"], "action": "A summon Stone Ox"}),
    )
    .expect(201);
    assert_eq!(ana.get(&state)["seats"]["A"]["life"], 41);
}

#[test]
fn a_game_that_is_set_up_again_with_a_newer_set_is_exported_with_both() {
    let server = Server::start();
    let olive = server.account("olive");
    let tournament = olive.create(json!({"name": "First night"}));
    olive.send("POST", &format!("{tournament}/roster"), "Ana\nBen").expect(201);
    olive.post(&format!("{tournament}/stages"), json!({"stage": 1})).expect(201);
    let table = olive.open_matches(&tournament).remove(0);
    let (game, setup) = (format!("{table}/games/1"), json!({"lands": ["Glass Lagoon", "Glass Lagoon"], "first": "A"}));
    olive.post(&game, setup.clone()).expect(201);
    let version = &olive.get(&format!("{game}/state"))["version"];
    let write_in = json!({"version": version, "action": "write-in Stone Ox -> medium Earth creature 4"});
    olive.post(&format!("{game}/actions"), write_in).expect(201);
    let waiting = olive.get(&format!("{tournament}/write-ins"))["items"].clone();
    olive.post(&format!("{tournament}/write-ins/adopt"), waiting).expect(201);
    olive.post(&game, setup).expect(201);
    let export = text(&olive.get(&format!("{table}/export")));
    let (status, said) = crate::auditing::verify(&server, &export, &[]);
    assert_eq!((status, export.matches(r#""line":"card-set""#).count()), (0, 2), "{said}");
}

#[test]
fn a_set_from_a_spreadsheet_grows_by_versions_and_a_saved_deck_is_its_owners_alone() {
    let server = Server::start();
    let (ana, ben) = (server.account("ana"), server.account("ben"));
    let import = |sheet: &str| ana.send("POST", "/card-sets/import?game=landfight&name=Mine", sheet);
    assert_eq!(import("Name\tKind\nOx\tcreature").expect(422)["line"], 2);
    let first = text(&import("Name\tKind\tText\nZap\tBoost\t=1+1").expect(201)["id"]);
    let second = ana
        .post(&format!("/card-sets/{first}/cards"), json!([{"name": "Ox", "face": "small Earth creature 2"}]))
        .expect(201);
    assert_eq!([&second["version"], &second["size"]], [2, 2]);
    assert!(text(&ben.get(&format!("/card-sets/{first}/sheet"))).contains("Zap,boost,,,,'=1+1"));

    let save = |list: &str| ana.post("/decks", json!({"name": "Rams", "list": list})).expect(201);
    let (deck, again) = (save("4 Quarry Ram"), save("3x quarry ram"));
    assert_eq!((&deck["id"], &ana.get("/decks")["items"]), (&again["id"], &json!([again])));
    assert_eq!(ben.get("/decks")["items"], json!([]));
    ben.send("DELETE", &format!("/decks/{}", text(&deck["id"])), "").expect(404);
    ana.send("DELETE", &format!("/decks/{}", text(&deck["id"])), "").expect(204);
}

#[test]
fn a_set_gives_the_source_that_its_id_hashes_and_checks_a_list_for_anyone() {
    let server = Server::start();
    let stranger = server.client("");
    let sets = stranger.get("/card-sets");
    let id = text(&items(&sets).iter().find(|set| set["game"] == "landfight").unwrap()["id"]);
    assert_eq!(hex::encode(Sha256::digest(text(&stranger.get(&format!("/card-sets/{id}/source"))))), id);
    let check = |list: &str| stranger.send("POST", &format!("/card-sets/{id}/list-checks"), list).expect(200);
    let list = include_str!("../../assets/decks/dragon.txt");
    assert_eq!(check(list)["legal"], true);
    let misspelt = check(&list.replace("Scorch", "Scortch"));
    assert_eq!((&misspelt["legal"], &misspelt["problems"][0]["rule"]), (&json!(false), &json!("unknown-card")));
}

#[test]
fn a_type_in_two_letter_cases_is_one_choice_of_the_filter() {
    let server = Server::start();
    let olive = server.account("olive");
    let sheet = "Name,Kind,Size,Type,Strength\nDune,Land,,,\nCamel,Creature,Small,Sand,2\nJerboa,Creature,Small,sand,1\nEel,Creature,Small,Water,1";
    let set = text(&olive.send("POST", "/card-sets/import?game=landfight&name=Desert", sheet).expect(201)["id"]);
    // A sheet's spellings are made alike, but a TOML file is kept as it was written.
    let toml = olive.send("GET", &format!("/card-sets/{set}/source"), "").body.replacen("\"Sand\"", "\"sand\"", 1);
    let set = text(&olive.send("POST", "/card-sets", toml).expect(201)["id"]);
    let page = olive.page(&format!("/cards/{set}?with=Sand")).body;
    assert!(page.contains("Small sand creature") && page.contains("Small Sand creature"));
    assert_eq!([">Camel<", ">Jerboa<", ">Eel<"].map(|name| page.contains(name)), [true, true, false]);
    assert_eq!(page.matches(">Sand</option>").count(), 1);
}
