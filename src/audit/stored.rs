//! The checks of `verify`, for one stream as a database holds it.

use uuid::Uuid;

use super::replay::{Claim, MatchReplay, TournamentReplay};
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

fn split(stream: Uuid, links: &[Link]) -> Result<(&Link, &[Link]), Damage> {
    links.split_first().ok_or_else(|| Damage { stream, number: 1, cause: "it is missing".into() })
}

/// `pairing` is what the match's tournament says of it.
pub fn check_match(
    id: Uuid,
    head: Head,
    links: &[Link],
    sets: &CardSets,
    pairing: Option<&Pairing>,
) -> Result<(), Damage> {
    let recorded = pairing.and_then(|pairing| Some((pairing, pairing.recorded.clone()?)));
    let claim = recorded.clone().map(|(pairing, (number, hash))| Claim {
        by: (id, number),
        number,
        hash,
        result: pairing.result.clone(),
    });
    let (first, rest) = split(id, links)?;
    let mut replay = MatchReplay::begin(first, claim.into_iter().collect())?;
    rest.iter().try_for_each(|link| replay.push(link, sets))?;
    require_whole(id, head, links)?;
    let cause = "its tournament recorded another history up to it";
    let players = replay.end(cause)?.terms.players;
    match recorded.filter(|(pairing, _)| pairing.table.players != players) {
        Some((_, (number, _))) => Err(Damage { stream: id, number, cause: cause.into() }),
        None => Ok(()),
    }
}

pub fn check_tournament(id: Uuid, head: Head, links: &[Link]) -> Result<(), Damage> {
    let (first, rest) = split(id, links)?;
    let mut replay = TournamentReplay::begin(first)?;
    rest.iter().try_for_each(|link| replay.push(link))?;
    require_whole(id, head, links)
}
