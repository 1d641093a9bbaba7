//! Export, `verify`, `rebuild` and `backup` of ten million events, beside one million.

mod support;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use support::server::{Server, landledger, memory};
use support::{events, games};

const PLAYERS: usize = 1_024;
const ROUNDS: usize = 10;

/// Seconds, and the peak memory in MB.
type Cost = (f64, f64);

fn cost_of(command: &mut Command) -> Cost {
    let (began, mut process, mut peak) = (Instant::now(), command.stdout(Stdio::null()).spawn().unwrap(), 0.0);
    while let Some(so_far) = memory(&process, "VmHWM") {
        peak = so_far;
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(process.wait().unwrap().success());
    (began.elapsed().as_secs_f64(), peak)
}

/// One tournament, whose games are as long as it takes to make so many events.
async fn costs(size: usize) -> [Cost; 4] {
    let (server, game) = (Server::start(), games::long(size / (PLAYERS / 2 * ROUNDS) - 3));
    let event = events::swiss(&mut server.client().await, "Open", &events::guests(PLAYERS), ROUNDS).await;
    for round in 1..=ROUNDS {
        let matches = events::publish(&mut server.client().await, &event, round).await;
        events::for_each(&server, 4, &matches, async |client, played| {
            client.post(&format!("{played}/games/1/notation"), &game).await;
        })
        .await;
        events::report(&server, &matches).await;
    }
    server.settle();
    let peak = memory(&server.process, "VmHWM").unwrap();
    println!("{} events, stored by a server of {peak:.0} MB", server.sql("SELECT sum(head) FROM streams"));
    // Before each, or the server's own check of the record would start beside the longer runs alone.
    let server = server.restarted();
    let exported = server.folder().join("export.jsonl");
    let (began, mut file) = (Instant::now(), BufWriter::new(File::create(&exported).unwrap()));
    let path = format!("/api/v1{event}/export");
    assert_eq!(server.client().await.stream("GET", &path, "", |bytes| file.write_all(bytes).unwrap()).await, 200);
    file.flush().unwrap();
    let export = (began.elapsed().as_secs_f64(), memory(&server.process, "VmHWM").unwrap());
    let server = server.restarted();
    let verify = cost_of(landledger().arg("verify").arg(exported));
    let server = server.restarted();
    let rebuild = cost_of(&mut server.command("rebuild"));
    let server = server.restarted();
    [export, verify, rebuild, cost_of(server.command("backup").arg(server.folder().join("backup")))]
}

fn main() {
    let (small, large) = support::run(async { (costs(1_000_000).await, costs(10_000_000).await) });
    for (what, (small, large)) in ["export", "verify", "rebuild", "backup"].iter().zip(small.into_iter().zip(large)) {
        let (time, memory) = (large.0 / small.0, large.1 / small.1);
        println!(
            "{what}: {:.1} s and {:.0} MB, then {:.1} s and {:.0} MB: {time:.1} and {memory:.2} times",
            small.0, small.1, large.0, large.1
        );
    }
}
