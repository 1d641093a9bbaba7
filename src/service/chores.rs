//! All that a server does without being asked.

use std::time::Duration;

use super::{App, checks, clocks, live, matches, outbox, statistics};

/// It never returns.
pub async fn run(app: &App) {
    tokio::join!(
        live::run(app),
        keep_house(app),
        clocks::run(app),
        keep_checking(app),
        outbox::run(app),
        statistics::run(app)
    );
}

async fn keep_house(app: &App) {
    loop {
        app.limits.forget_quiet();
        if let Err(failure) = matches::let_unanswered_reports_stand(app).await {
            tracing::warn!(%failure, "unanswered reports were not looked at");
        }
        tokio::time::sleep(Duration::from_secs(60)).await;
    }
}

async fn keep_checking(app: &App) {
    loop {
        tokio::time::sleep(Duration::from_secs(15 * 60)).await;
        if let Err(failure) = outbox::forget_old(app).await {
            tracing::warn!(%failure, "old deliveries were not forgotten");
        }
        match checks::sweep(app, false, |_| {}).await {
            Ok(sweep) => {
                sweep.damaged.iter().for_each(|damage| tracing::error!(%damage, "the record has been altered"))
            }
            Err(failure) => tracing::warn!(%failure, "the record was not checked"),
        }
    }
}
