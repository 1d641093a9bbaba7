//! The public pages of a site with 100,000 matches, beside one with 10,000.

mod support;

use std::time::Instant;

use support::client::{Client, text};
use support::server::Server;
use support::{events, games, median, milliseconds};

const FIELD: usize = 60;
const ROUNDS: usize = 3;
/// An event has 90 matches, and ten recorded games are imported beside it.
const EACH: usize = 100;

/// There is an account for every ten matches, so a player's own history is as long on both sites.
async fn site(matches: usize) -> Server {
    let (server, accounts) = (Server::start(), matches / 10);
    // Signing up would spend its time on hashing passwords.
    let rows = (0..accounts)
        .map(|number| format!("{0}\t{0}\tp{number}\tf\t{1}\n", events::name(number), uuid::Uuid::new_v4()));
    let file = server.folder().join("accounts.tsv");
    std::fs::write(&file, rows.collect::<String>()).unwrap();
    server.sql(&format!("\\copy people (name, words, username, is_guest, id) FROM '{}'", file.display()));
    let cards = text(&server.client().await.post("/card-sets", games::card_set("cards.toml")).await["id"]);
    let played = games::finished("landfight-played", "cards.toml");
    events::for_each(&server, 4, 0..matches / EACH, async |client, number| {
        let roster: String = (0..FIELD).map(|seat| format!("@p{}\n", (10 * number + seat) % accounts)).collect();
        let event = events::swiss(client, &format!("{} Cup", events::name(number)), &roster, ROUNDS).await;
        for round in 1..=ROUNDS {
            events::report(&server, &events::publish(client, &event, round).await).await;
        }
        client.post(&format!("{event}/finish"), "{}").await;
        for game in played.iter().cycle().skip(number).take(EACH - ROUNDS * FIELD / 2) {
            client.post(&format!("/matches/import?cards={cards}"), game).await;
        }
    })
    .await;
    server.settle();
    assert_eq!(server.sql("SELECT count(*) FROM matches"), matches.to_string());
    server
}

fn pages(server: &Server) -> Vec<(&'static str, String)> {
    let [player, rival] =
        [100, 101].map(|number| server.sql(&format!("SELECT id FROM people WHERE username = 'p{number}'")));
    let oldest =
        |which: &str| server.sql(&format!("SELECT id FROM matches WHERE {which} ORDER BY id LIMIT 1 OFFSET 40"));
    let (name, cup) = (events::name(100).replace(' ', "+"), events::name(10).replace(' ', "+"));
    vec![
        ("home", "/".into()),
        ("matches", "/matches".into()),
        ("matches, far back", format!("/matches?cursor={}", oldest("true"))),
        ("matches by player", format!("/matches?player={name}")),
        ("matches by event", format!("/matches?q={cup}")),
        ("matches by card", "/matches?card=Whelp".into()),
        ("matches by a card that nobody played", "/matches?card=Gravel+Pup".into()),
        ("matches by Land", "/matches?land=Salt+Marsh".into()),
        ("matches of the other game", "/matches?game=take-the-land".into()),
        ("matches with a ruling", "/matches?ruling=true".into()),
        ("tournaments", "/tournaments".into()),
        ("tournaments by name", format!("/tournaments?q={cup}")),
        ("tournaments by player", format!("/tournaments?player={name}")),
        ("players by name", format!("/players?q={name}")),
        ("players by rating", "/players?game=landfight".into()),
        ("a player", format!("/players/{player}")),
        ("head to head", format!("/players/{player}/versus/{rival}")),
        ("a tournament's match", format!("/matches/{}", oldest("tournament IS NOT NULL"))),
        (
            "a replay",
            format!(
                "/matches/{}/games/1",
                server.sql("SELECT id FROM streams WHERE kind = 'match' ORDER BY head DESC LIMIT 1")
            ),
        ),
    ]
}

fn main() {
    support::run(async {
        let sites = [site(10_000).await, site(100_000).await];
        for ((what, small), (_, large)) in pages(&sites[0]).into_iter().zip(pages(&sites[1])) {
            let mut clients =
                [Client::connect(&sites[0].address, "").await, Client::connect(&sites[1].address, "").await];
            let mut times = [const { Vec::new() }; 2];
            for _ in 0..150 {
                for ((client, path), times) in clients.iter_mut().zip([&small, &large]).zip(&mut times) {
                    let began = Instant::now();
                    client.fetch("GET", path, "").await;
                    times.push(milliseconds(began));
                }
            }
            let [small, large] = times.map(median);
            println!("{what}: {small:.2} ms, then {large:.2} ms: {:.2} times", large / small);
        }
    });
}
