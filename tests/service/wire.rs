//! A Postgres that servers reach through a relay, which can cut a connection at a chosen statement.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::Server;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cut {
    BeforeCommit,
    /// Postgres commits, and the server never hears of it.
    AfterCommit,
    /// Before this round trip of the next transaction that writes, from 1.
    AtStatement(usize),
}

#[derive(Default)]
struct Plan {
    socket: String,
    cut: Option<Cut>,
}

pub struct Wire {
    /// It starts Postgres and is then killed, which leaves Postgres running.
    pub host: Server,
    plan: Arc<Mutex<Plan>>,
    url: String,
}

impl Wire {
    pub fn start() -> Self {
        let (listener, plan) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Plan>>::default());
        let host = Server::start_with(|serve| serve.arg("--allow-private-webhooks"));
        let url = format!(
            "postgres://landledger:{}@{}/postgres?sslmode=disable",
            host.password(),
            listener.local_addr().unwrap()
        );
        let shared = plan.clone();
        std::thread::spawn(move || {
            for server in listener.incoming().flatten() {
                let plan = shared.clone();
                std::thread::spawn(move || relay(server, &plan));
            }
        });
        let mut wire = Self { host, plan, url };
        wire.take_over();
        wire
    }

    fn take_over(&mut self) {
        self.host.stop(Signal::SIGKILL);
        self.plan.lock().unwrap().socket = format!("{}/.s.PGSQL.5432", self.host.postmaster().unwrap()[4]);
    }

    pub fn server(&self) -> Server {
        Server::start_with(|serve| serve.arg("--allow-private-webhooks").env("DATABASE_URL", &self.url))
    }

    /// Returns the cut that was still waiting to happen.
    pub fn arm(&self, cut: Option<Cut>) -> Option<Cut> {
        std::mem::replace(&mut self.plan.lock().unwrap().cut, cut)
    }

    /// Every process of Postgres dies at once, with nothing saved.
    pub fn crash(&self) {
        let postmaster = self.host.postmaster().unwrap().remove(0);
        let pid = |pid: &str| Pid::from_raw(pid.parse().unwrap());
        let others =
            self.host.value("SELECT string_agg(pid::text, ' ') FROM pg_stat_activity WHERE pid <> pg_backend_pid()");
        [postmaster.as_str()].into_iter().chain(others.split(' ')).for_each(|one| _ = kill(pid(one), Signal::SIGKILL));
    }

    pub fn recover(&mut self) {
        self.host.relaunch();
        self.take_over();
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.host.relaunch();
    }
}

fn relay(mut server: TcpStream, plan: &Mutex<Plan>) -> std::io::Result<()> {
    let mut postgres = UnixStream::connect(plan.lock().unwrap().socket.clone())?;
    let (mut answers, mut back) = (postgres.try_clone()?, server.try_clone()?);
    server.set_nodelay(true)?;
    std::thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while answers.read(&mut buffer).is_ok_and(|read| read > 0 && back.write_all(&buffer[..read]).is_ok()) {}
        back.shutdown(Shutdown::Both)
    });
    let (mut buffer, mut statement) = (vec![0; 1 << 16], None);
    while let Ok(read @ 1..) = server.read(&mut buffer) {
        let says = |word: &[u8]| buffer[..read].windows(word.len()).any(|window| window == word);
        statement = if says(b"BEGIN\0") { Some(1) } else { statement.map(|number| number + 1) };
        let due = |cut: &mut Cut| {
            if let Cut::AtStatement(number) = *cut { statement == Some(number) } else { says(b"COMMIT\0") }
        };
        let cut = plan.lock().unwrap().cut.take_if(due);
        if cut.is_some() {
            server.shutdown(Shutdown::Both)?;
        }
        if cut.is_none_or(|cut| cut == Cut::AfterCommit) {
            postgres.write_all(&buffer[..read])?;
        }
        statement = statement.filter(|_| !says(b"COMMIT\0") && !says(b"ROLLBACK\0"));
    }
    postgres.shutdown(Shutdown::Write)
}
