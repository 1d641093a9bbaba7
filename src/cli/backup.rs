//! `landledger backup` and `restore`.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::maintenance::{with_app, with_app_for};
use super::{Data, Report, progress};
use crate::database::Purpose;
use crate::service::{backup, checks};
use crate::text::count;

#[derive(clap::Args)]
pub struct Options {
    /// The backup's file.
    file: PathBuf,
    #[command(flatten)]
    data: Data,
}

/// The file appears only once it is whole and on disk, and only its owner can read it.
pub async fn write(Options { file, data }: Options) -> anyhow::Result<Report> {
    ensure!(!file.exists(), "{} exists already: name a new file.", file.display());
    let unwritable = |error| anyhow!("Cannot write {}: {error}.", file.display());
    let folder = file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let unfinished = tempfile::NamedTempFile::new_in(folder).map_err(unwritable)?;
    let (mut packed, _bar) = (BufWriter::new(GzEncoder::new(unfinished, Compression::fast())), progress("Backing up"));
    let taken =
        with_app_for(Purpose::Backup, &data.location(), async |app| backup::write(app, &mut packed).await).await?;
    let whole =
        packed.into_inner().map_err(|error| error.into_error()).and_then(GzEncoder::finish).map_err(unwritable)?;
    whole.as_file().sync_all().map_err(unwritable)?;
    whole.persist_noclobber(&file).map_err(|error| unwritable(error.error))?;
    let text =
        format!("Backed up as of {}. The file holds the signing keys and every secret.\n", taken.format("%F %T UTC"));
    Ok(Report { text, sound: true })
}

pub async fn restore(Options { file, data }: Options) -> anyhow::Result<Report> {
    let packed = File::open(&file).map_err(|error| anyhow!("Cannot read {}: {error}.", file.display()))?;
    let _bar = progress("Restoring");
    let (taken, sweep) = with_app(&data.location(), async |app| {
        let taken = backup::restore(app, BufReader::new(GzDecoder::new(packed))).await?;
        Ok((taken, checks::sweep(app, true, |_| {}).await?))
    })
    .await?;
    let (events, taken) = (count(sweep.events, "event"), taken.format("%F %T UTC"));
    let summary = format!("Restored and checked {events}, as of {taken}. A new key signs from now on.\n");
    let damage = sweep.damaged.iter().map(|damage| format!("Not sound: {damage}.\n"));
    Ok(Report { text: [summary].into_iter().chain(damage).collect(), sound: sweep.damaged.is_empty() })
}
