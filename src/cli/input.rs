//! Reading the files named on the command line. Every mistake names its file.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::rules::{CardSet, GameKind};
use crate::text::{Unreadable, decode};

const MOST_MIB: u64 = 64;

fn cannot_read(path: &Path) -> impl Fn(std::io::Error) -> anyhow::Error {
    move |error| anyhow!("{}: cannot be read: {error}", path.display())
}

fn open(path: &Path) -> anyhow::Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin()));
    }
    Ok(Box::new(std::fs::File::open(path).map_err(cannot_read(path))?))
}

pub fn text(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    open(path)?.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes).map_err(cannot_read(path))?;
    ensure!(bytes.len() as u64 <= MOST_MIB << 20, "{}: is over the limit of {MOST_MIB} MiB", path.display());
    decode(&bytes).map_err(of(path))
}

/// A file of any length, as UTF-8. One with a byte-order mark may be UTF-16.
pub fn stream(path: &Path) -> anyhow::Result<impl BufRead> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(open(path)?);
    let mut file = BufReader::with_capacity(1 << 16, decoded);
    file.fill_buf().map_err(cannot_read(path))?;
    Ok(file)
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
    let set = CardSet::from_toml(&text(path)?).map_err(|mistakes| anyhow!(all(mistakes)))?;
    set.require_game(game).map_err(|cause| of(path)(Unreadable::whole(cause)))?;
    Ok(set)
}
