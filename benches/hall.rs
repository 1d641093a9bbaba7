//! The last round of 4,096 players: its worst minute, and then its long pages beside a handler that only sends their bytes.

mod support;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::{Duration, Instant};

use actix_web::web::{self, Bytes};
use actix_web::{App, HttpResponse, HttpServer};
use futures_util::future::{join, join_all};
use serde_json::json;
use support::client::{Client, bearer, text};
use support::server::{Server, memory};
use support::{events, median, milliseconds, percentile};
use tokio::time::{sleep, timeout};

const PLAYERS: usize = 4_096;
const ROUNDS: usize = 12;
const GZIP: &str = "Accept-Encoding: gzip\r\n";

/// Opens a guest's link as a browser does, and returns the header of the log-in.
async fn log_in(client: &mut Client, token: &str) -> String {
    let cookie =
        |client: &Client| format!("Cookie: {}\r\n", client.header("set-cookie").unwrap().split(';').next().unwrap());
    client.headers.clear();
    let page = String::from_utf8(client.fetch("GET", &format!("/guest/{token}"), "").await).unwrap();
    let csrf = page.split(r#"name="csrf" value=""#).nth(1).unwrap().split('"').next().unwrap();
    client.headers = cookie(client);
    client.fetch("POST", &format!("/guest/{token}"), &format!("csrf={csrf}")).await;
    cookie(client)
}

/// One request on a connection of its own, timed from before it connects.
async fn timed(server: &Server, headers: &str, path: &str, post: Option<&str>) -> f64 {
    let began = Instant::now();
    let mut client = Client::connect(&server.address, headers).await;
    client.fetch(if post.is_some() { "POST" } else { "GET" }, path, post.unwrap_or_default()).await;
    milliseconds(began)
}

/// Each phone holds the tournament's page open, and loads it again at each notice, as the page's script does.
async fn worst_minute(server: &Server, event: &str, tokens: &HashMap<String, String>, cookies: &[String]) {
    println!("idle: {:.0} MB", memory(&server.process, "VmRSS").unwrap());
    let (version, mut streams) = (events::draft(&mut server.client().await, event, ROUNDS).await, Vec::new());
    for cookie in cookies {
        let mut stream = Client::connect(&server.address, cookie).await;
        assert_eq!(stream.begin("GET", &format!("/api/v1{event}/live"), "").await, 200);
        streams.push((stream, format!("{cookie}{GZIP}")));
    }
    let (published, loads, opened) =
        (Cell::new(None::<(Instant, u64)>), RefCell::new(Vec::new()), RefCell::new(Vec::new()));
    let phone = async |(mut stream, headers): (Client, String)| {
        let mut has_opened = false;
        loop {
            let mut said = String::new();
            assert!(stream.chunk(&mut |bytes| said += str::from_utf8(bytes).unwrap()).await);
            let head = said.lines().filter_map(|line| line.strip_prefix("data: ")?.parse::<u64>().ok()).max();
            let Some((began, _)) = published.get().filter(|&(_, draft)| head > Some(draft)) else { continue };
            let time = timed(server, &headers, event, None).await;
            loads.borrow_mut().push(time);
            if !std::mem::replace(&mut has_opened, true) {
                opened.borrow_mut().push(milliseconds(began));
            }
        }
    };
    let desk = async {
        sleep(Duration::from_secs(2)).await;
        let (mut client, began) = (server.client().await, Instant::now());
        published.set(Some((began, version["version"].as_u64().unwrap())));
        client.post(&format!("{event}/draft/publish"), &version).await;
        println!("publishing the round: {:.0} ms", milliseconds(began));
        let tables = client.get(&format!("{event}/tables")).await;
        let play = async |(index, table): (usize, &serde_json::Value)| {
            sleep(Duration::from_secs(9) * index as u32 / (PLAYERS / 2) as u32).await;
            let (played, mut times) = (format!("/api/v1/matches/{}", text(&table["match"])), [0.0; 2]);
            for (seat, deed, body) in [(0, "reports", events::score(index)), (1, "confirmations", json!({}))] {
                let player =
                    format!("{}Idempotency-Key: result\r\n", bearer(&tokens[&text(&table["players"][seat]["name"])]));
                times[seat] = timed(server, &player, &format!("{played}/{deed}"), Some(&body.to_string())).await;
            }
            times
        };
        let results = join_all(tables["items"].as_array().unwrap().iter().enumerate().map(play)).await.concat();
        println!(
            "{} results, each reported and confirmed, were in after {:.1} s",
            results.len() / 2,
            milliseconds(began) / 1e3
        );
        results
    };
    let (_, results) = join(timeout(Duration::from_secs(60), join_all(streams.into_iter().map(phone))), desk).await;
    assert_eq!(opened.borrow().len(), PLAYERS);
    println!("every phone showed its table after {:.1} s", percentile(opened.take(), 1.0) / 1e3);
    for (what, times) in [("page loads", loads.take()), ("reports and confirmations", results)] {
        let (count, middle, slow) = (times.len(), median(times.clone()), percentile(times, 0.99));
        println!("{count} {what}: median {middle:.1} ms, 99th percentile {slow:.0} ms");
    }
    println!("peak: {:.0} MB", memory(&server.process, "VmHWM").unwrap());
}

async fn rate(address: &str, headers: &str, path: &str) -> f64 {
    let (began, served) = (Instant::now(), Cell::new(0));
    join_all((0..32).map(async |_| {
        let mut client = Client::connect(address, headers).await;
        while began.elapsed() < Duration::from_secs(1) {
            assert_eq!(client.stream("GET", path, "", |_| {}).await, 200);
            served.set(served.get() + 1);
        }
    }))
    .await;
    f64::from(served.get()) / began.elapsed().as_secs_f64()
}

async fn long_page(server: &Server, what: &str, headers: &str, path: &str) {
    let bytes = Bytes::from(Client::connect(&server.address, headers).await.fetch("GET", path, "").await);
    let size = bytes.len() / 1_000;
    let floor = HttpServer::new(move || {
        let bytes = bytes.clone();
        App::new().default_service(web::to(move || std::future::ready(HttpResponse::Ok().body(bytes.clone()))))
    });
    let floor = floor.disable_signals().tcp_nodelay(true).bind("127.0.0.1:0").unwrap();
    let (address, floor) = (floor.addrs()[0].to_string(), floor.run());
    let (handle, mut rates) = (floor.handle(), [const { Vec::new() }; 2]);
    actix_web::rt::spawn(floor);
    for _ in 0..3 {
        rates[0].push(rate(&server.address, headers, path).await);
        rates[1].push(rate(&address, headers, path).await);
    }
    handle.stop(false).await;
    let [own, floor] = rates.map(median);
    println!("{what} ({size} kB): {own:.0} a second, and the bare handler {floor:.0}: {:.2}", own / floor);
}

fn main() {
    support::run(async {
        let server = Server::start();
        let event = events::swiss(&mut server.client().await, "Open", &events::guests(PLAYERS), ROUNDS).await;
        for round in 1..ROUNDS {
            events::report(&server, &events::publish(&mut server.client().await, &event, round).await).await;
        }
        let links = server.client().await.post(&format!("{event}/guest-links"), "{}").await;
        let tokens: HashMap<String, String> =
            links["items"].as_array().unwrap().iter().map(|link| (text(&link["name"]), text(&link["token"]))).collect();
        let cookies = RefCell::new(Vec::new());
        events::for_each(&server, 8, tokens.values(), async |client, token| {
            let cookie = log_in(client, token).await;
            cookies.borrow_mut().push(cookie);
        })
        .await;
        let cookies = cookies.take();
        server.settle();
        worst_minute(&server.another(), &event, &tokens, &cookies).await;
        server.settle();
        for (page, path) in
            [("pairings", format!("{event}/rounds/{ROUNDS}")), ("standings", format!("{event}/standings"))]
        {
            for (reader, headers) in [("signed out", ""), ("a player", &cookies[0])] {
                long_page(&server, &format!("{page}, {reader}"), headers, &path).await;
                long_page(&server, &format!("{page}, {reader}, gzip"), &format!("{headers}{GZIP}"), &path).await;
            }
        }
    });
}
