//! The signing keys, receipts for what is already in the record, and checking a receipt against it.

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::load::Access;
use super::{App, Failure, Outcome, Receipt, matches, tournaments};
use crate::accounts::random;
use crate::common::{EventNumber, MatchId, PersonId, Time, TournamentId, Viewer};
use crate::ledger::signing::{PublicKey, read_receipts};
use crate::ledger::store::{self, Kind};
use crate::matches::{Match, Refusal, require};
use crate::tournament::Tournament;

const MOST_RECEIPTS: usize = 1_000;

#[derive(Debug, Serialize, ToSchema)]
pub struct KeyView {
    pub key: PublicKey,
    /// As printed under standings.
    pub fingerprint: String,
    /// It signs now. The others signed before it.
    pub current: bool,
    /// It began when a backup of this time was restored. What was entered between that time and the restore is lost.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub restored_at: Option<Time>,
}

pub async fn keys(app: &App) -> Outcome<Vec<KeyView>> {
    let mut db = app.snapshot().await?;
    let (keys, restores) = (store::keys(&mut db).await?, crate::queries::dump::restores(&mut db).await?);
    let view = |(index, (key, restored_at)): (usize, (PublicKey, _))| KeyView {
        key,
        fingerprint: key.fingerprint().to_string(),
        current: index == 0,
        restored_at,
    };
    Ok(keys.iter().map(|key| key.public()).zip(restores).enumerate().map(view).collect())
}

/// Every server signs with the new key from its next command on.
pub async fn replace_key(app: &App) -> Outcome<PublicKey> {
    let mut db = app.db().await?;
    store::add_key(&mut db, &random(), false).await?;
    Ok(store::current_key(&mut db).await?.public())
}

/// The caller must already have checked that the viewer may know of the event.
pub async fn for_event(app: &App, stream: Uuid, number: EventNumber) -> Outcome<Receipt> {
    store::receipt(&mut *app.db().await?, stream, number).await?.ok_or(Failure::NotFound("event"))
}

/// For all of the match so far.
pub async fn for_match(app: &App, viewer: &Viewer, id: MatchId) -> Outcome<Receipt> {
    for_event(app, id.0, matches::scene(app, viewer, id).await?.view().head).await
}

/// For all of the tournament so far, and so for every match that has ended.
pub async fn for_tournament(app: &App, viewer: &Viewer, id: TournamentId) -> Outcome<Receipt> {
    for_event(app, id.0, tournaments::scene(app, viewer, id).await?.view().head).await
}

/// For the event that registered a player's present list.
pub async fn for_list(app: &App, viewer: &Viewer, id: TournamentId, player: PersonId) -> Outcome<Receipt> {
    let listed = tournaments::scene(app, viewer, id).await?.entry(player).and_then(|entry| entry.listed);
    for_event(app, id.0, listed.ok_or(Failure::NotFound("list"))?).await
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = ReceiptFinding)]
pub enum Finding {
    Agrees,
    Forged,
    OtherKey,
    Missing,
    Rewritten,
    Damaged,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct ReceiptCheck {
    pub stream: Uuid,
    pub number: EventNumber,
    pub finding: Finding,
    pub sentence: &'static str,
    /// The page of its match or tournament.
    pub page: Option<String>,
}

impl ReceiptCheck {
    pub fn agrees(&self) -> bool {
        self.finding == Finding::Agrees
    }
}

/// A receipt is its own entitlement: only a genuine one learns anything of its stream.
pub async fn check(app: &App, text: &str) -> Outcome<Vec<ReceiptCheck>> {
    let (receipts, ours, mut checks) = (read_receipts(text)?, keys(app).await?, Vec::new());
    require(
        receipts.len() <= MOST_RECEIPTS,
        Refusal::Invalid,
        format!("At most {MOST_RECEIPTS} receipts are checked at once."),
    )?;
    for receipt in receipts {
        let (finding, page) = match ours.iter().any(|own| own.key == receipt.signed.key) {
            _ if !receipt.is_genuine() => (Finding::Forged, None),
            false => (Finding::OtherKey, None),
            true => compare(app, &receipt).await?,
        };
        let sentence = match finding {
            Finding::Agrees => "This server signed it, and the record still holds that event and all before it.",
            Finding::Forged => "Its signature does not fit it: the receipt was changed or made up.",
            Finding::OtherKey => "It was signed by a key that this server does not publish.",
            Finding::Missing => "This server signed it, but the record no longer reaches that event. Keep the receipt.",
            Finding::Rewritten => "This server signed it, but the record now tells another history. Keep the receipt.",
            Finding::Damaged => "This server signed it, but the stored record is damaged. Keep the receipt.",
        };
        checks.push(ReceiptCheck { stream: receipt.stream, number: receipt.number, finding, sentence, page });
    }
    Ok(checks)
}

async fn compare(app: &App, receipt: &Receipt) -> Outcome<(Finding, Option<String>)> {
    let (mut db, id) = (app.db().await?, receipt.stream);
    let (page, loaded) = match store::find(&mut db, Kind::Match, id).await? {
        Some(_) => (format!("/matches/{id}"), app.load::<Match>(&mut db, id, Access::Read).await.map(drop)),
        None => (format!("/tournaments/{id}"), app.load::<Tournament>(&mut db, id, Access::Read).await.map(drop)),
    };
    let finding = match (loaded, store::head_at(&mut db, id, receipt.number).await?) {
        (Err(Failure::NotFound(_)), _) => return Ok((Finding::Missing, None)),
        (_, None) => Finding::Missing,
        (_, Some(head)) if head.hash != receipt.hash => Finding::Rewritten,
        (Err(Failure::Damaged(_)), _) => Finding::Damaged,
        (loaded, _) => loaded.map(|()| Finding::Agrees)?,
    };
    Ok((finding, Some(page)))
}
