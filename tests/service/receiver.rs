//! A small HTTP server on loopback, for what Landledger sends and fetches.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::time::Duration;

pub struct Receiver {
    pub url: String,
    requests: mpsc::Receiver<Request>,
}

pub struct Request {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Request {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

impl Receiver {
    /// Answers with these statuses, and then with 200.
    pub fn answering(statuses: &'static [u16]) -> Self {
        let mut statuses = statuses.iter().copied();
        Self::serving(move |_| (statuses.next().unwrap_or(200), Vec::new()))
    }

    pub fn serving(mut answer: impl FnMut(&Request) -> (u16, Vec<u8>) + Send + 'static) -> Self {
        let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
        let url = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().map(|stream| BufReader::new(stream.unwrap())) {
                let head: Vec<String> =
                    (&mut stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
                let fields = head.iter().filter_map(|line| line.split_once(": "));
                let headers: HashMap<_, _> =
                    fields.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
                let (length, mut body) =
                    (headers.get("content-length").map_or(0, |length| length.parse().unwrap()), String::new());
                (&mut stream).take(length).read_to_string(&mut body).unwrap();
                let request = Request { path: head[0].split(' ').nth(1).unwrap().to_owned(), headers, body };
                let (status, body) = answer(&request);
                let head =
                    format!("HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
                stream.get_mut().write_all(&[head.into_bytes(), body].concat()).unwrap();
                let _ = sender.send(request);
            }
        });
        Self { url, requests }
    }

    pub fn next(&self) -> Request {
        self.requests.recv_timeout(Duration::from_secs(60)).unwrap()
    }
}
