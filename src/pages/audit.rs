//! The pages for anyone who doubts: receipts, a tournament's log, and a match's dispute report.

use actix_web::web::{Path, ServiceConfig};
use actix_web::{get, route};
use askama::Template;

use super::page::{Page, Reply};
use crate::common::{MatchId, TournamentId};
use crate::service::audit_log;
use crate::service::receipts::{self, KeyView, ReceiptCheck};
use crate::service::{Receipt, matches};
use crate::views::{AuditLog, DisputeReport, MatchView, TournamentView};

pub fn routes(config: &mut ServiceConfig) {
    config.service(check_receipts).service(tournament_log).service(dispute_report);
}

/// A receipt as the API spells it, for the device to keep.
pub fn json(receipt: &Receipt) -> String {
    serde_json::to_string(receipt).unwrap_or_default()
}

#[derive(Template)]
#[template(path = "receipts.html")]
struct Receipts<'a> {
    page: &'a Page,
    keys: Vec<KeyView>,
    checks: Vec<ReceiptCheck>,
}

#[route("/receipts", method = "GET", method = "POST")]
async fn check_receipts(mut page: Page) -> Reply {
    let mut checks = Vec::new();
    if page.posted {
        let outcome = async {
            let text = page.form.pasted_or_uploaded()?;
            receipts::check(page.app(), &text).await
        }
        .await;
        checks = page.settle(outcome)?.unwrap_or_default();
    }
    page.show(&Receipts { page: &page, keys: receipts::keys(page.app()).await?, checks })
}

#[derive(Template)]
#[template(path = "tournament/log.html")]
struct Log<'a> {
    page: &'a Page,
    t: TournamentView,
    log: AuditLog,
    seal: Receipt,
}

#[get("/tournaments/{id}/log")]
async fn tournament_log(page: Page, id: Path<TournamentId>) -> Reply {
    let (scene, log) = audit_log::read(page.app(), page.viewer(), *id, page.query.optional("cursor")?).await?;
    let t = scene.view();
    page.show(&Log { page: &page, seal: receipts::for_event(page.app(), id.0, t.head).await?, t, log })
}

#[derive(Template)]
#[template(path = "match/dispute.html")]
struct Dispute<'a> {
    page: &'a Page,
    m: MatchView,
    report: DisputeReport,
    seal: Receipt,
}

#[get("/matches/{id}/dispute-report")]
async fn dispute_report(page: Page, id: Path<MatchId>) -> Reply {
    let scene = matches::scene(page.app(), page.viewer(), *id).await?;
    let (m, report) = (scene.view(), scene.dispute_report()?);
    page.show(&Dispute { page: &page, seal: receipts::for_event(page.app(), id.0, m.head).await?, m, report })
}
