//! A running event whose players each hold a phone.

use serde_json::{Value, json};

use crate::access::{browse, sign_in};
use crate::support::{Client, Server};

pub struct Event {
    pub server: Server,
    pub olive: Client,
    pub players: Vec<Client>,
    pub phones: Vec<String>,
    pub path: String,
}

impl Event {
    pub fn begin(stages: Value, names: &[&str]) -> Self {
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

    pub fn publish(&self, round: u32) {
        let (olive, path) = (&self.olive, &self.path);
        olive.post(&format!("{path}/draft"), json!({"round": round})).expect(201);
        let version = &olive.get(&format!("{path}/desk"))["draft"]["version"];
        olive.post(&format!("{path}/draft/publish"), json!({"version": version})).expect(201);
    }

    pub fn finish_tables(&self, count: usize) {
        for table in &self.olive.open_matches(&self.path)[..count] {
            self.olive.post(&format!("{table}/reports"), json!({"wins": [2, 0]})).expect(201);
        }
    }

    /// On how many phones the page holds each of these.
    pub fn told<const N: usize>(&self, path: &str, words: [&str; N]) -> [usize; N] {
        let page = |phone: &String| browse(&self.server, phone, path, None).body_mut().read_to_string().unwrap();
        let pages: Vec<String> = self.phones.iter().map(page).collect();
        words.map(|words| pages.iter().filter(|page| page.contains(words)).count())
    }
}
