//! What cannot be reached through the running binary without waiting for days.

use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::common::{TournamentId, Viewer};
use crate::database::{Database, Location, Purpose};
use crate::matches::{Command, Score};
use crate::views::{Settings, StageSettings};

#[actix_web::test]
async fn an_unanswered_report_stands_in_a_league_alone_and_only_after_its_time() {
    let data = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o755)).tempdir_in("/tmp").unwrap();
    let database =
        Database::open(&Location { url: None, data_dir: Some(data.path().into()), demo: false }, Purpose::Command)
            .await
            .unwrap();
    let app = App::open(database.pool.clone(), Options::default()).await.unwrap();
    let id = accounts::sign_up(
        &app,
        &Viewer::default(),
        &accounts::NewAccount { username: "ana".into(), password: "correct horse".into(), ..Default::default() },
    )
    .await
    .unwrap();
    let ana = Caller::from(Viewer { id: Some(id), has_account: true, ..Viewer::default() });
    for days in [Some(7), None] {
        let settings = Settings {
            name: "Cup".into(),
            report_hours: 12,
            stages: vec![StageSettings { days, ..StageSettings::default() }],
            ..Settings::default()
        };
        let id = TournamentId(tournaments::create(&app, &ana, &settings).await.unwrap().stream);
        entries::enter_roster(&app, &ana, id, "@ana\nBen").await.unwrap();
        tournaments::begin_stage(&app, &ana, id, 1, false).await.unwrap();
        let played = tournaments::scene(&app, &ana.viewer, id).await.unwrap().current_tables()[0].match_id.unwrap();
        matches::command(&app, &ana, played, Command::ReportResult(Score::read("2-0", 2).unwrap())).await.unwrap();
        for (hours, stands) in [(11, false), (13, days.is_some())] {
            matches::let_reports_stand_by(&app, chrono::Utc::now() + chrono::Duration::hours(hours)).await.unwrap();
            assert_eq!(tournaments::scene(&app, &ana.viewer, id).await.unwrap().view().champion.is_some(), stands);
        }
    }
    database.close().await;
}
