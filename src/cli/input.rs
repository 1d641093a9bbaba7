//! Reading the files named on the command line. Every mistake names its file.

use std::io::Read;
use std::path::Path;

use anyhow::{anyhow, ensure};

use crate::rules::{CardSet, GameKind};
use crate::text::{Unreadable, decode};

pub fn text(path: &Path) -> anyhow::Result<String> {
    text_up_to(path, 64)
}

pub fn text_up_to(path: &Path, most_mib: u64) -> anyhow::Result<String> {
    let cannot_read = |error| anyhow!("{}: cannot be read: {error}", path.display());
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path).map_err(cannot_read)?)
    };
    let mut bytes = Vec::new();
    source.take((most_mib << 20) + 1).read_to_end(&mut bytes).map_err(cannot_read)?;
    ensure!(bytes.len() as u64 <= most_mib << 20, "{}: is over the limit of {most_mib} MiB", path.display());
    decode(&bytes).map_err(of(path))
}

pub fn of(path: &Path) -> impl Fn(Unreadable) -> anyhow::Error {
    move |mistake| anyhow!("{}: {mistake}", path.display())
}

/// The set in the file, or else the game's shipped one.
pub fn cards(path: Option<&Path>, game: GameKind) -> anyhow::Result<CardSet> {
    let Some(path) = path else { return Ok(CardSet::shipped(game).clone()) };
    let all = |mistakes: Vec<Unreadable>| {
        mistakes.into_iter().map(|mistake| of(path)(mistake).to_string()).collect::<Vec<_>>().join("\n")
    };
    let set = CardSet::read(&text(path)?).map_err(|mistakes| anyhow!(all(mistakes)))?;
    set.require_game(game).map_err(|cause| of(path)(Unreadable::whole(cause)))?;
    Ok(set)
}
