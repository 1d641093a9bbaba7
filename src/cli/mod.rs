//! The commands.

mod audit;
mod backup;
mod deck;
mod input;
mod maintenance;
mod serve;
mod swiss;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use clap::{Args, CommandFactory, Parser, Subcommand};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::database::Location;

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// Tournaments for LandFight! and Take The Land, with every game action an event that replays.
#[derive(Parser)]
#[command(version, after_help = "Try it:\n  landledger serve --demo")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the service.
    #[command(
        after_help = "Examples:\n  landledger serve --demo\n  landledger serve --hall\n  landledger serve --public-url https://events.example.org"
    )]
    Serve(serve::Options),
    /// Replay a game written in the notation, and stop at the first broken rule.
    #[command(
        after_help = "Examples:\n  landledger audit game.txt\n  landledger audit game.txt --cards set.toml --json\n\nExit status: 0 legal, 1 a rule is broken, 2 unreadable."
    )]
    Audit(Check),
    /// Work with deck lists.
    #[command(subcommand)]
    Deck(Deck),
    /// Print the Swiss standings of a results file.
    #[command(after_help = "Examples:\n  landledger standings results.csv")]
    Standings {
        /// CSV with the columns round, player1, player2, wins1, wins2 and draws.
        results: PathBuf,
    },
    /// Print the best next Swiss round for a results file.
    #[command(after_help = "Examples:\n  landledger pair results.csv --seed 7")]
    Pair {
        /// CSV with the columns round, player1, player2, wins1, wins2 and draws.
        results: PathBuf,
        /// Chooses among pairings that are equally good.
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
    /// Check the export of a match or tournament, with no server.
    #[command(
        after_help = "Examples:\n  landledger verify match.jsonl\n  landledger verify cup.jsonl --key FINGERPRINT --receipts receipts.json\n\nExit status: 0 sound, 1 altered or against the rules, 2 unreadable."
    )]
    Verify(verify::Options),
    /// Make the derived tables again from the events.
    #[command(after_help = "Examples:\n  landledger rebuild --data-dir /var/lib/landledger")]
    Rebuild(Data),
    /// Save one snapshot of all the data, keys included. A server may be running.
    #[command(after_help = "Examples:\n  landledger backup friday.backup")]
    Backup(backup::Options),
    /// Load a backup into a database that has never been used, and check it.
    #[command(after_help = "Examples:\n  landledger restore friday.backup --data-dir restored")]
    Restore(backup::Options),
    /// Administer the site.
    #[command(subcommand)]
    Admin(Admin),
    /// Print completions for a shell.
    #[command(
        after_help = "Examples:\n  landledger completions bash > ~/.local/share/bash-completion/completions/landledger"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
enum Deck {
    /// List every problem of a deck and its side deck.
    #[command(
        after_help = "Examples:\n  landledger deck check deck.txt\n  landledger deck check deck.csv --cards set.toml\n\nExit status: 0 legal, 1 a rule is broken, 2 unreadable."
    )]
    Check(Check),
}

#[derive(Subcommand)]
enum Admin {
    /// Print an administrator's API token.
    #[command(after_help = "Examples:\n  landledger admin token --demo")]
    Token(Data),
    /// Print a link that sets an account's password. It works once, within a day.
    #[command(after_help = "Examples:\n  landledger admin reset-link olive")]
    ResetLink {
        username: String,
        /// Where the site is.
        #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080")]
        public_url: String,
        #[command(flatten)]
        data: Data,
    },
    /// Sign with a new key from now on, and print it. Earlier receipts stay good.
    #[command(after_help = "Examples:\n  landledger admin replace-key")]
    ReplaceKey(Data),
    /// Run the checks of `verify` over the whole database, and mark what is damaged.
    #[command(after_help = "Examples:\n  landledger admin verify")]
    Verify(Data),
}

#[derive(Args)]
struct Check {
    /// The file, or - for standard input.
    file: PathBuf,
    /// A card set in TOML. Without it, the shipped set.
    #[arg(long, value_name = "SET.toml")]
    cards: Option<PathBuf>,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
struct Data {
    /// Where the private Postgres is kept. It is not used if `DATABASE_URL` is set.
    #[arg(long, value_name = "DIR", env = "LANDLEDGER_DATA_DIR")]
    data_dir: Option<PathBuf>,
    /// Use the demo's separate data.
    #[arg(long)]
    demo: bool,
}

impl Data {
    fn location(&self) -> Location {
        Location {
            url: std::env::var("DATABASE_URL").ok().filter(|url| !url.is_empty()),
            data_dir: self.data_dir.clone(),
            demo: self.demo,
        }
    }
}

/// What a command has to say, and whether all was well.
struct Report {
    text: String,
    sound: bool,
}

/// Runs the `landledger` command line.
#[doc(hidden)]
#[must_use]
pub fn main() -> ExitCode {
    const UNREADABLE: u8 = 2;
    let (report, failure_status) = match Cli::parse().command {
        Command::Serve(options) => (with_runtime(serve::run(options)), 1),
        Command::Rebuild(data) => (with_runtime(maintenance::rebuild(data.location())), 1),
        Command::Admin(Admin::Token(data)) => (with_runtime(maintenance::admin_token(data.location())), 1),
        Command::Admin(Admin::ReplaceKey(data)) => (with_runtime(maintenance::replace_key(data.location())), 1),
        Command::Admin(Admin::Verify(data)) => (with_runtime(maintenance::verify(data.location())), 1),
        Command::Completions { shell } => (Ok(completions(shell)), 1),
        Command::Admin(Admin::ResetLink { username, public_url, data }) => {
            (with_runtime(maintenance::reset_link(data.location(), &username, &public_url)), 1)
        }
        Command::Backup(options) => (with_runtime(backup::write(options)), 1),
        Command::Restore(options) => (with_runtime(backup::restore(options)), 1),
        Command::Verify(options) => (verify::run(&options), UNREADABLE),
        Command::Audit(check) => (audit::run(&check), UNREADABLE),
        Command::Deck(Deck::Check(check)) => (deck::run(&check), UNREADABLE),
        Command::Standings { results } => (swiss::standings(&results), UNREADABLE),
        Command::Pair { results, seed } => (swiss::pair(&results, seed), UNREADABLE),
    };
    match report {
        Ok(Report { text, sound }) => {
            say(&text);
            ExitCode::from(u8::from(!sound))
        }
        Err(error) => {
            anstream::eprintln!("{error}");
            ExitCode::from(failure_status)
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Report {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "landledger", &mut script);
    Report { text: String::from_utf8_lossy(&script).into_owned(), sound: true }
}

/// Shows on a terminal that a long command is at work, until it is dropped.
fn progress(doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix} {msg} ({elapsed})")
        .unwrap_or(ProgressStyle::default_spinner());
    let bar = ProgressBar::new_spinner().with_style(style).with_prefix(doing).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(std::time::Duration::from_millis(120));
    bar
}

/// Prints to standard output, and takes no offence if the reader has gone, as `head` does.
fn say(text: &str) {
    use std::io::Write;
    let _ = anstream::stdout().write_all(text.as_bytes());
}

fn with_runtime(command: impl Future<Output = anyhow::Result<Report>>) -> anyhow::Result<Report> {
    let filter =
        tracing_subscriber::EnvFilter::try_from_default_env().unwrap_or_else(|_| "warn,landledger=info".into());
    let coloured = std::io::IsTerminal::is_terminal(&std::io::stderr());
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).with_ansi(coloured).init();
    actix_web::rt::System::new().block_on(command)
}
