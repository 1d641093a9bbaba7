//! The short commands that open the database, whether or not a server is running.

use super::{Report, progress};
use crate::database::{Database, Location, Purpose};
use crate::http::tokens;
use crate::service::{self, App, Outcome};
use crate::text::count;

pub async fn with_app<T>(location: &Location, command: impl AsyncFnOnce(&App) -> Outcome<T>) -> anyhow::Result<T> {
    with_app_for(Purpose::Command, location, command).await
}

pub async fn with_app_for<T>(
    purpose: Purpose,
    location: &Location,
    command: impl AsyncFnOnce(&App) -> Outcome<T>,
) -> anyhow::Result<T> {
    let database = Database::open(location, purpose).await?;
    let outcome = async { command(&App::open(database.pool.clone(), Default::default()).await?).await }.await;
    database.close().await;
    Ok(outcome?)
}

pub async fn admin_token(location: Location) -> anyhow::Result<Report> {
    Ok(Report { text: with_app(&location, service::accounts::admin_token).await?.0 + "\n", sound: true })
}

pub async fn reset_link(location: Location, username: &str, site: &str) -> anyhow::Result<Report> {
    let token = with_app(&location, async |app| service::accounts::reset_link(app, username).await).await?;
    Ok(Report { text: tokens::reset_link(site.trim_end_matches('/'), &token) + "\n", sound: true })
}

pub async fn replace_key(location: Location) -> anyhow::Result<Report> {
    Ok(Report { text: format!("{}\n", with_app(&location, service::receipts::replace_key).await?), sound: true })
}

pub async fn rebuild(location: Location) -> anyhow::Result<Report> {
    let rebuilt = with_app(&location, async |app| {
        let bar = progress("Rebuilding from");
        service::rebuild::rebuild(app, |so_far| bar.set_message(count(so_far.events, "event"))).await
    })
    .await?;
    let matches = if rebuilt.matches == 1 { "1 match".to_owned() } else { format!("{} matches", rebuilt.matches) };
    let summary = format!(
        "Rebuilt {} and {matches} from {}.\n",
        count(rebuilt.tournaments, "tournament"),
        count(rebuilt.events, "event")
    );
    let damage = rebuilt.damaged.iter().map(|damage| format!("Left out: {damage}.\n"));
    Ok(Report { text: [summary].into_iter().chain(damage).collect(), sound: rebuilt.damaged.is_empty() })
}

pub async fn verify(location: Location) -> anyhow::Result<Report> {
    let sweep = with_app(&location, async |app| {
        let bar = progress("Checked");
        service::checks::sweep(app, true, |so_far| bar.set_message(count(so_far.events, "event"))).await
    })
    .await?;
    let summary = format!("Checked {} in {}.\n", count(sweep.events, "event"), count(sweep.streams, "stream"));
    let damage = sweep.damaged.iter().map(|damage| format!("Not sound: {damage}.\n"));
    Ok(Report { text: [summary].into_iter().chain(damage).collect(), sound: sweep.damaged.is_empty() })
}
