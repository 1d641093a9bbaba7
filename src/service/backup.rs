//! A backup: one snapshot of every table that is not derived. `docs/server.md` gives its format.

use std::io::{BufRead, Write};

use anyhow::{Context, anyhow};
use futures_util::TryStreamExt;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{App, Failure, Outcome, rebuild};
use crate::accounts::random;
use crate::common::Time;
use crate::ledger::store;
use crate::matches::{Refusal, require};
use crate::queries::dump;

const FORMAT: &str = "landledger-backup/1";
/// `COPY` doubles a backslash in data, so no row can be this line.
const END_OF_TABLE: &[u8] = b"\\.\n";
const LONGEST_LINE: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    taken: Time,
    schema: i64,
    /// Each table and its columns, in the order in which they follow.
    tables: Vec<(String, Vec<String>)>,
}

/// Returns when the snapshot was taken.
pub async fn write(app: &App, file: &mut impl Write) -> Outcome<Time> {
    let (mut db, mut digest, mut tables) = (app.snapshot().await?, Sha256::new(), Vec::new());
    let (taken, schema) = (store::now(&mut db).await?, dump::schema_version(&mut db).await?);
    for table in dump::TABLES {
        tables.push((table.to_owned(), dump::columns(&mut db, table).await?));
    }
    let header = Header { format: FORMAT.into(), taken, schema, tables };
    let mut put = |bytes: &[u8]| {
        digest.update(bytes);
        file.write_all(bytes).context("The backup could not be written")
    };
    put((serde_json::to_string(&header).map_err(anyhow::Error::from)? + "\n").as_bytes())?;
    for (table, columns) in &header.tables {
        let mut rows = dump::read(&mut db, table, columns).await?;
        while let Some(row) = rows.try_next().await? {
            put(row.as_ref())?;
        }
        put(END_OF_TABLE)?;
    }
    writeln!(file, "{}", hex::encode(digest.finalize())).context("The backup could not be written")?;
    Ok(taken)
}

struct Lines<R> {
    file: R,
    digest: Sha256,
}

impl<R: BufRead> Lines<R> {
    fn next(&mut self) -> Outcome<Vec<u8>> {
        let mut line = Vec::new();
        let read = std::io::Read::take(&mut self.file, LONGEST_LINE).read_until(b'\n', &mut line);
        require(
            read.is_ok() && line.ends_with(b"\n"),
            Refusal::Invalid,
            "That is not a whole backup: it is damaged or cut short.",
        )?;
        self.digest.update(&line);
        Ok(line)
    }
}

/// One transaction, into a database that nobody has used. Returns when the backup was taken.
pub async fn restore(app: &App, file: impl BufRead) -> Outcome<Time> {
    let (mut lines, mut db) = (Lines { file, digest: Sha256::new() }, app.begin().await?);
    let header = serde_json::from_slice::<Header>(&lines.next()?).ok().filter(|header| header.format == FORMAT);
    let header = header.ok_or_else(|| Failure::invalid("That is not a backup that this Landledger can read."))?;
    let newer = "That backup was made by a newer Landledger: upgrade this one to restore it.";
    require(header.schema <= dump::schema_version(&mut db).await?, Refusal::Invalid, newer)?;
    let used = "This database already holds people or events, and a restore overwrites nothing: name a new --data-dir or database.";
    require(dump::make_room(&mut db).await?, Refusal::NotNow, used)?;
    let mut known = IndexMap::new();
    for table in dump::TABLES {
        known.insert(table, dump::columns(&mut db, table).await?);
    }
    for (table, columns) in &header.tables {
        let fits = known.get(table.as_str()).is_some_and(|known| columns.iter().all(|column| known.contains(column)));
        require(fits, Refusal::Invalid, "That backup names a table or column that Landledger does not have.")?;
        let (mut copy, mut rows) = (dump::write(&mut db, table, columns).await?, Vec::new());
        loop {
            let line = lines.next()?;
            if line == END_OF_TABLE {
                break;
            }
            rows.extend(line);
            if rows.len() > 1 << 20 {
                copy.send(std::mem::take(&mut rows)).await?;
            }
        }
        copy.send(rows).await?;
        copy.finish().await.map_err(|error| anyhow!("The backup's table {table} does not load: {error}."))?;
    }
    let digest = hex::encode(lines.digest.clone().finalize());
    require(
        lines.next()?.trim_ascii() == digest.as_bytes(),
        Refusal::Invalid,
        "That backup does not match its checksum.",
    )?;
    store::add_key(&mut db, &random(), false).await?;
    dump::finish(&mut db, header.taken).await?;
    rebuild::within(app, &mut db, |_| {}).await?;
    db.commit().await?;
    Ok(header.taken)
}
