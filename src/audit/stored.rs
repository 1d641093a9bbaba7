//! The checks of `verify`, for one stream as a database holds it.

use std::collections::HashMap;

use uuid::Uuid;

use super::replay::{fold_match, fold_tournament};
use crate::ledger::chain::{Damage, Head, Link};
use crate::matches::CardSets;
use crate::tournament::Pairing;

/// A database withholds nothing, and its stream's row must name the last event.
fn require_whole(stream: Uuid, head: Head, links: &[Link]) -> Result<(), Damage> {
    if let Some(link) = links.iter().find(|link| link.lacks_a_secret()) {
        return Err(link.damage("one of its sealed parts is missing"));
    }
    let last = links.last().map(Link::head).unwrap_or_default();
    let cause = "it is missing, or is not the recorded head".into();
    if last == head { Ok(()) } else { Err(Damage { stream, number: head.number.min(last.number + 1), cause }) }
}

/// `pairing` is what the match's tournament says of it.
pub fn check_match(
    id: Uuid,
    head: Head,
    links: &[Link],
    sets: &CardSets,
    pairing: Option<&Pairing>,
) -> Result<(), Damage> {
    let replayed = fold_match(id, links, sets)?;
    require_whole(id, head, links)?;
    let Some((pairing, (number, hash))) = pairing.and_then(|pairing| Some((pairing, pairing.recorded.as_ref()?)))
    else {
        return Ok(());
    };
    let agrees =
        replayed.record.terms.players == pairing.table.players && replayed.stood_at(*number, hash, &pairing.result);
    let cause = "its tournament recorded another history up to it".into();
    if agrees { Ok(()) } else { Err(Damage { stream: id, number: *number, cause }) }
}

pub fn check_tournament(id: Uuid, head: Head, links: &[Link]) -> Result<(), Damage> {
    fold_tournament(id, links, &HashMap::new())?;
    require_whole(id, head, links)
}
