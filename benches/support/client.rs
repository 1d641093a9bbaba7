//! Just enough HTTP/1.1 to load a server from the cores that it runs on.

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

pub struct Client {
    stream: BufReader<TcpStream>,
    /// Sent with each request, each ending in CR LF.
    pub headers: String,
    /// The last answer's status line and headers.
    pub head: String,
}

pub fn bearer(token: &str) -> String {
    format!("Authorization: Bearer {token}\r\n")
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text")).to_owned()
}

impl Client {
    pub async fn connect(address: &str, headers: &str) -> Self {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream: BufReader::with_capacity(1 << 16, stream), headers: headers.to_owned(), head: String::new() }
    }

    /// Sends a request, and reads its answer up to the body.
    pub async fn begin(&mut self, method: &str, path: &str, body: &str) -> u16 {
        let (headers, length) = (&self.headers, body.len());
        let request =
            format!("{method} {path} HTTP/1.1\r\nHost: bench\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
        self.stream.write_all(request.as_bytes()).await.unwrap();
        self.head.clear();
        while self.stream.read_line(&mut self.head).await.unwrap() > 2 {}
        self.head.get(9..12).expect("the server hung up").parse().unwrap()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    async fn pass(&mut self, mut left: usize, sink: &mut impl FnMut(&[u8])) {
        while left > 0 {
            let bytes = self.stream.fill_buf().await.unwrap();
            let taken = bytes.len().min(left);
            assert!(taken > 0, "the answer was cut short");
            sink(&bytes[..taken]);
            self.stream.consume(taken);
            left -= taken;
        }
    }

    /// Reads the next chunk of a body of unknown length. False at its end.
    pub async fn chunk(&mut self, sink: &mut impl FnMut(&[u8])) -> bool {
        let mut line = String::new();
        self.stream.read_line(&mut line).await.unwrap();
        let length = usize::from_str_radix(line.trim(), 16).expect("the answer was cut short");
        self.pass(length, sink).await;
        self.pass(2, &mut |_| {}).await;
        length > 0
    }

    pub async fn stream(&mut self, method: &str, path: &str, body: &str, mut sink: impl FnMut(&[u8])) -> u16 {
        let status = self.begin(method, path, body).await;
        match self.header("content-length") {
            Some(length) => self.pass(length.parse().unwrap(), &mut sink).await,
            None => while self.chunk(&mut sink).await {},
        }
        status
    }

    /// The body of an answer, which must be a success.
    pub async fn fetch(&mut self, method: &str, path: &str, body: &str) -> Vec<u8> {
        let mut answer = Vec::new();
        let status = self.stream(method, path, body, |bytes| answer.extend_from_slice(bytes)).await;
        assert!(status < 400, "{method} {path}: {status} {}", String::from_utf8_lossy(&answer));
        answer
    }

    pub async fn get(&mut self, path: &str) -> Value {
        serde_json::from_slice(&self.fetch("GET", &format!("/api/v1{path}"), "").await).unwrap()
    }

    pub async fn post(&mut self, path: &str, body: impl ToString) -> Value {
        serde_json::from_slice(&self.fetch("POST", &format!("/api/v1{path}"), &body.to_string()).await).unwrap()
    }
}
