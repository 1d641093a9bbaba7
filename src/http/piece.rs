//! The long middle of a page, rendered and compressed once for all who see the same, and sent between each one's own
//! top and bottom.

use std::convert::Infallible;
use std::io::Write;
use std::sync::{Arc, OnceLock};

use actix_web::body::{MessageBody, SizedStream};
use actix_web::web::Bytes;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};

use crate::service::{Outcome, Shelf, Turns};
use crate::views::{Edition, TournamentScene};

/// Where a template takes its piece. A user's text cannot hold it, since that is escaped.
const PLACE: &str = "<!--piece-->";
const GZIP_HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255];
const LAST_BLOCK: [u8; 5] = [1, 0, 0, 255, 255];

pub struct Piece {
    html: Bytes,
    /// Deflate blocks that end on a byte and refer to nothing before them, and the checksum of what they hold.
    deflated: OnceLock<(Bytes, Crc)>,
}

impl Piece {
    /// `page` with this piece in its place.
    pub fn within(&self, page: &str, gzip: bool) -> impl MessageBody + use<> {
        let (top, bottom) = page.split_once(PLACE).unwrap_or((page, ""));
        let parts = if gzip {
            self.gzipped(top.as_bytes(), bottom.as_bytes())
        } else {
            [top.to_owned().into(), self.html.clone(), bottom.to_owned().into()]
        };
        let length = parts.iter().map(|part| part.len() as u64).sum();
        let parts = parts.into_iter().filter(|part| !part.is_empty()).map(Ok::<_, Infallible>);
        SizedStream::new(length, futures_util::stream::iter(parts))
    }

    /// One gzip member (RFC 1952), in which the top and the bottom are stored as they are.
    fn gzipped(&self, top: &[u8], bottom: &[u8]) -> [Bytes; 3] {
        let (middle, of_middle) = self.deflated.get_or_init(|| {
            let (mut encoder, mut sum) = (DeflateEncoder::new(Vec::new(), Compression::new(3)), Crc::new());
            encoder.write_all(&self.html).and_then(|()| encoder.flush()).expect("a vector takes any bytes");
            sum.update(&self.html);
            (Bytes::copy_from_slice(encoder.get_ref()), sum)
        });
        let mut sum = Crc::new();
        sum.update(top);
        sum.combine(of_middle);
        sum.update(bottom);
        let start = [&GZIP_HEADER[..], &stored(top)].concat();
        let end = [&stored(bottom)[..], &LAST_BLOCK, &sum.sum().to_le_bytes(), &sum.amount().to_le_bytes()].concat();
        [start.into(), middle.clone(), end.into()]
    }
}

/// Deflate's blocks without compression (RFC 1951, 3.2.4).
fn stored(bytes: &[u8]) -> Vec<u8> {
    let block = |chunk: &[u8]| {
        let length = chunk.len() as u16;
        [&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), chunk].concat()
    };
    bytes.chunks(u16::MAX.into()).map(block).collect::<Vec<_>>().concat()
}

/// A piece's name, and whether it shows the players'.
type Key = (String, bool);

/// The latest edition of the pieces that were last asked for.
pub struct Pieces {
    kept: Shelf<Key, (Edition, Arc<Piece>)>,
    misses: Turns<Key>,
}

impl Default for Pieces {
    fn default() -> Self {
        Self { kept: Shelf::holding(32), misses: Turns::default() }
    }
}

impl Pieces {
    /// `render` may depend on nothing but the scene that it is given, and what `name` says.
    pub async fn get(
        &self,
        name: String,
        scene: &TournamentScene,
        render: impl AsyncFnOnce(&TournamentScene) -> Outcome<String>,
    ) -> Outcome<Arc<Piece>> {
        let piece = |html: String| Arc::new(Piece { html: html.into(), deflated: OnceLock::new() });
        let Some((edition, shared)) = scene.shared() else { return render(scene).await.map(piece) };
        let key = (name, edition.shows_names);
        let kept = || self.kept.open().get(&key).filter(|kept| kept.0 == edition).map(|kept| kept.1.clone());
        if let Some(kept) = kept() {
            return Ok(kept);
        }
        let _turn = self.misses.take(key.clone()).await;
        if let Some(kept) = kept() {
            return Ok(kept);
        }
        let fresh = piece(render(&shared).await?);
        self.kept.open().put(key, (edition, fresh.clone()));
        Ok(fresh)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spliced_page_unzips_to_its_three_parts() {
        for (top, middle, bottom) in [(0, 0, 0), (10, 100_000, 1), (70_000, 5, 140_000)] {
            let [top, middle, bottom] =
                [("ab", top), ("<tr>é", middle), ("z", bottom)].map(|(text, times)| text.repeat(times));
            let piece = Piece { html: middle.clone().into(), deflated: OnceLock::new() };
            let zipped = piece.gzipped(top.as_bytes(), bottom.as_bytes()).concat();
            assert!(
                std::io::read_to_string(flate2::read::GzDecoder::new(&zipped[..])).unwrap() == top + &middle + &bottom
            );
        }
    }
}
