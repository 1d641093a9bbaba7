//! Game actions over HTTP from 32 clients in separate matches, beside `pgbench` inserting rows of their size.

mod support;

use std::cell::{Cell, RefCell};
use std::time::Instant;

use serde_json::{Value, json};
use support::client::{Client, bearer, text};
use support::events::for_each;
use support::server::Server;
use support::{games, median};

const CLIENTS: usize = 32;
const RUNS: usize = 3;

/// A game that is ready for its actions, each with the header of the player who sends it.
struct Table {
    path: String,
    version: Value,
    actions: Vec<(String, String)>,
}

async fn open(client: &mut Client, terms: Value, lines: impl Iterator<Item = String>) -> Table {
    let opened = client.post("/matches", terms).await;
    let sent_by =
        |line: &str| bearer(&text(&opened["seats"].get(&line[..1]).unwrap_or(&opened["seats"]["A"])["token"]));
    let actions = lines.map(|line| (sent_by(&line), line)).collect();
    Table { path: format!("/matches/{}/games/1", text(&opened["id"])), version: json!(0), actions }
}

/// A reference game of LandFight!, to be recorded at the table from its first action to its last.
async fn at_table(client: &mut Client, cards: &Value, game: &str) -> Table {
    let header = |name: &str| game.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    let lands: Vec<&str> = ["A", "B", "C", "D"].iter().filter_map(|seat| header(&format!("Land {seat}"))).collect();
    let guests = &["Ana", "Ben", "Cy", "Dai"][..lands.len()];
    let terms = json!({"game": "landfight", "mode": "table", "best_of": 1, "guests": guests, "cards": cards});
    let lines = game.lines().filter(|line| !line.is_empty() && !line.contains(':') && !line.starts_with('#'));
    let table = open(client, terms, lines.map(str::to_owned)).await;
    let begun = client.post(&table.path, json!({"lands": lands, "first": header("First")})).await;
    Table { version: begun["receipt"]["number"].clone(), ..table }
}

/// Take The Land, dealt by the server: 14 actions and twice as many events, with the time banks running.
async fn online(client: &mut Client) -> Table {
    let terms = json!({"game": "take-the-land", "mode": "online", "best_of": 1, "guests": ["Ana", "Ben"]});
    let plays = (4..9).flat_map(|number| [format!("A play {number}"), format!("B play {}", number + 2)]);
    open(client, terms, ["A ready", "B ready", "A cut", "B cut"].map(String::from).into_iter().chain(plays)).await
}

/// Opens so many games, and then plays them all. Returns the actions accepted a second.
async fn rate(server: &Server, games: usize, keyed: bool, open: impl AsyncFn(&mut Client, usize) -> Table) -> f64 {
    let (tables, accepted) = (RefCell::new(Vec::new()), Cell::new(0));
    for_each(server, 4, 0..games, async |client, index| {
        let table = open(client, index).await;
        tables.borrow_mut().push(table);
    })
    .await;
    let began = Instant::now();
    for_each(server, CLIENTS, tables.take(), async |client, Table { path, mut version, actions }| {
        let path = path + "/actions";
        for (player, action) in actions {
            client.headers = if keyed { format!("{player}Idempotency-Key: {version}\r\n") } else { player };
            version =
                client.post(&path, json!({"version": version, "action": action})).await["receipt"]["number"].take();
            accepted.set(accepted.get() + 1);
        }
    })
    .await;
    f64::from(accepted.get()) / began.elapsed().as_secs_f64()
}

fn pgbench(server: &Server) -> f64 {
    server.sql("DROP TABLE IF EXISTS floor; CREATE TABLE floor (LIKE events INCLUDING ALL)");
    let size = server.sql("SELECT avg(length(record))::int FROM events WHERE number > 2").parse().unwrap();
    let (script, record, hash) = (server.folder().join("floor.sql"), "x".repeat(size), "x".repeat(32));
    let insert = format!("INSERT INTO floor VALUES (md5(:client_id::text)::uuid, :n, '{record}', '{hash}')");
    std::fs::write(&script, format!("\\set n :n + 1\n{insert};\n")).unwrap();
    let clients = CLIENTS.to_string();
    let flags =
        ["-n", "-M", "prepared", "-c", &clients, "-j", "2", "-T", "5", "-D", "n=0", "-f", script.to_str().unwrap()];
    let said = server.postgres("pgbench", &flags);
    said.lines().find_map(|line| line.strip_prefix("tps = ")?.split(' ').next()?.parse().ok()).unwrap()
}

fn main() {
    support::run(async {
        let server = Server::start();
        let cards = server.client().await.post("/card-sets", games::card_set("cards.toml")).await["id"].take();
        let mut played = games::finished("landfight-played", "cards.toml");
        played.retain(|game| !game.contains("First-turn"));
        let table =
            async |client: &mut Client, index: usize| at_table(client, &cards, &played[index % played.len()]).await;
        let (mut own, mut floor) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            own.push(rate(&server, 600, false, &table).await);
            floor.push(pgbench(&server));
        }
        let (own, floor) = (median(own), median(floor));
        println!(
            "landledger: {own:.0} appends/s\npgbench: {floor:.0} appends/s\nthat is {:.2} of pgbench",
            own / floor
        );
        let keyed = rate(&server, 600, true, &table).await;
        println!("with an idempotency key on each, {keyed:.0} a second: {:.2} of pgbench", keyed / floor);
        let dealt = rate(&server, 1_500, false, async |client, _| online(client).await).await;
        println!("Take The Land online, {dealt:.0} a second: {:.2} of pgbench", dealt / floor);
    });
}
