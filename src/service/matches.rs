//! Looking at a match, and everything that its players and staff enter.

use std::sync::Arc;

use chrono::Duration;
use futures_util::future::OptionFuture;
use sqlx::PgConnection;

use super::cache::Folded;
use super::execute::{Work, execute};
use super::load::{self, Access};
use super::together::{self, Ask};
use super::{App, Caller, Failure, Outcome, Receipt};
use crate::accounts::random;
use crate::common::{EventNumber, MatchId, Time, TournamentId, Viewer};
use crate::ledger::retries::{self, Key};
use crate::ledger::store;
use crate::matches::{Command, Conditions, Match, Party, Reason, Refusal, Role, Score, Seed};
use crate::queries;
use crate::tournament::Tournament;
use crate::views::{MatchScene, OwnTable, PairingView, conditions, name_seats};

/// What a command locks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Match,
    Tournament,
}

impl Reach {
    /// Play seldom decides a match, so it is first tried without making the rest of the tournament wait.
    fn of(command: &Command) -> Self {
        use Command::{Act, Begin, Bring, RefuseUndo, SetPassing, Swap, Undo, WriteIn};
        let play = matches!(
            command,
            Act { .. }
                | Undo { .. }
                | RefuseUndo { .. }
                | Begin { .. }
                | Swap(_)
                | WriteIn(_)
                | Bring(_)
                | SetPassing(_)
        );
        if play { Self::Match } else { Self::Tournament }
    }
}

pub async fn scene(app: &App, viewer: &Viewer, id: MatchId) -> Outcome<MatchScene> {
    let (folded, glance) = app.read::<Match>(id.0).await?;
    let tournament = match folded.state.terms.tournament {
        Some(id) => Some(app.read::<Tournament>(id.0).await?.0.state),
        None => None,
    };
    scene_of(app, &mut *app.db().await?, viewer, folded, tournament, glance.now).await
}

/// `None` unless the viewer is playing at that table now.
pub async fn own_table(app: &App, pairing: Option<&PairingView>) -> Outcome<Option<OwnTable>> {
    let open = pairing.filter(|pairing| pairing.result.is_none());
    let Some((pairing, id)) = open.and_then(|pairing| Some((pairing, pairing.match_id?))) else { return Ok(None) };
    Ok(OwnTable::of(&app.read::<Match>(id.0).await?.0.state, pairing))
}

pub(super) async fn scene_of(
    app: &App,
    db: &mut PgConnection,
    viewer: &Viewer,
    folded: Folded<Match>,
    tournament: Option<Arc<Tournament>>,
    now: Time,
) -> Outcome<MatchScene> {
    let cards = app
        .card_set(db, tournament.as_ref().map_or(&folded.state.terms.cards, |tournament| &tournament.plan.cards))
        .await?;
    let people = load::people(db, &MatchScene::cast(&folded.state, tournament.as_deref())).await?;
    MatchScene::new(folded.state, folded.stream.head.number, tournament, viewer, people, cards, now)
        .ok_or(Failure::NotFound("match"))
}

pub async fn command(app: &App, caller: &Caller, id: MatchId, command: Command) -> Outcome<Receipt> {
    caller.person()?;
    let _turn = OptionFuture::from(caller.key().map(|key| app.lanes.keys.take((key.caller, key.key.to_owned())))).await;
    let ask = Ask { caller: caller.clone(), id, reach: Reach::of(&command), command: Arc::new(command) };
    match run(app, &ask).await {
        Err(Failure::Outgrown) => run(app, &Ask { reach: Reach::Tournament, ..ask }).await,
        outcome => outcome,
    }
}

async fn run(app: &App, ask: &Ask) -> Outcome<Receipt> {
    let Ask { caller, id, command, reach } = ask;
    let tournament = match reach {
        Reach::Match => None,
        Reach::Tournament => app.read::<Match>(id.0).await?.0.state.terms.tournament,
    };
    if let Some(receipt) = together::carry_out(app, tournament, ask.clone()).await? {
        return Ok(receipt);
    }
    let alone = async |work: &mut Work| work.carry_out(&caller.viewer, *id, command, *reach).await.map(|()| id.0);
    Box::pin(execute(app, caller, alone)).await
}

/// The version that an action was made on: as it was seen, or as the action queued before it left the game.
pub async fn version_seen(
    app: &App,
    caller: &Caller,
    id: MatchId,
    version: Option<EventNumber>,
    after: Option<&str>,
) -> Outcome<EventNumber> {
    match (version, after) {
        (Some(version), None) => Ok(version),
        (None, Some(key)) if key.is_ascii() && !key.contains('\0') => {
            let first = retries::first_use(&mut *app.db().await?, Key { caller: caller.person()?, key }).await?;
            let event = first.filter(|first| first.stream == id.0).map(|first| first.head.number);
            Ok(event.ok_or_else(|| Refusal::NotNow("The action before this one has not been recorded.".into()))?)
        }
        _ => Err(Failure::invalid(
            "Give the game's “version”, or as “after” the key of the action before, and not both.",
        )),
    }
}

/// Records a game from its notation.
pub async fn paste(app: &App, caller: &Caller, id: MatchId, game: usize, text: String) -> Outcome<Receipt> {
    let names = scene(app, &caller.viewer, id).await?.names();
    command(app, caller, id, Command::Paste { game, text, names }).await
}

/// The score on a paper slip, which names its match by table.
pub struct Slip<'a> {
    /// The tournament's last event when the slip was typed. A match that has taken the table since is not the slip's.
    pub seen: EventNumber,
    pub table: u32,
    pub score: &'a str,
    /// Its typist has been shown any reason to doubt it.
    pub insisted: bool,
}

pub async fn enter_slip(app: &App, caller: &Caller, id: TournamentId, slip: Slip<'_>) -> Outcome<MatchScene> {
    let Slip { seen, table, score, insisted } = slip;
    let event = super::tournaments::staff_scene(app, &caller.viewer, id, Role::Scorekeeper).await?;
    let (id, names) = event.match_for_slip(table, seen)?;
    let score = Score::read_among(score, &names)?;
    if let Some(doubt) = scene(app, &caller.viewer, id).await?.doubt_about(&score).filter(|_| !insisted) {
        return Err(Refusal::NotNow(format!("{doubt} If the slip is right, enter it again.")).into());
    }
    command(app, caller, id, Command::ReportResult(score)).await.map_err(|failure| match failure {
        Failure::Refused(Refusal::Invalid(message)) => Failure::invalid(name_seats(&message, &names)),
        other => other,
    })?;
    scene(app, &caller.viewer, id).await
}

/// The caller gives up the whole match.
pub async fn concede(app: &App, caller: &Caller, id: MatchId) -> Outcome<Receipt> {
    let seat = scene(app, &caller.viewer, id).await?.view().you.seat;
    let seat = seat.ok_or_else(|| Refusal::Forbidden("Only a player of this match can concede it.".into()))?;
    command(app, caller, id, Command::Forfeit { seats: vec![seat], reason: Reason::Conceded }).await
}

/// Lets everyone follow the match's actions although lists are closed, or no longer.
pub async fn feature(app: &App, caller: &Caller, id: MatchId, featured: bool) -> Outcome<Receipt> {
    let placement = scene(app, &caller.viewer, id).await?.view().placement;
    let placement = placement.ok_or_else(|| Failure::invalid("A friendly match is open to everyone already."))?;
    super::tournaments::command(app, caller, placement.tournament, crate::tournament::Command::Feature { id, featured })
        .await
}

/// Lets the league reports stand that have gone unanswered for as long as their tournament allows.
pub async fn let_unanswered_reports_stand(app: &App) -> Outcome<()> {
    let now = store::now(&mut *app.db().await?).await?;
    let_reports_stand_by(app, now).await
}

pub(super) async fn let_reports_stand_by(app: &App, now: Time) -> Outcome<()> {
    let due = queries::matches::unanswered(&mut *app.db().await?, now).await?;
    for id in due {
        let server = Caller::default();
        let stand = execute(app, &server, async |work| {
            let hours = work.lock_tournament_of(id).await?.and_then(|tournament| tournament.report_hours());
            // Another server, or the opponent, may have got there first.
            if work
                .lock_match(id)
                .await?
                .state
                .unanswered_since()
                .zip(hours)
                .is_some_and(|(since, hours)| since + Duration::hours(hours.into()) <= now)
            {
                work.decide_as_server(id, None, &Command::Confirm { version: None }).await?;
                let changed = work.record_head(id, None).await?;
                work.settle(changed).await?;
            }
            Ok(id.0)
        });
        if let Err(failure) = stand.await {
            tracing::warn!(%id, %failure, "an unanswered report could not be settled");
        }
    }
    Ok(())
}

impl Work<'_> {
    pub(super) async fn lock_tournament_of(&mut self, id: MatchId) -> Outcome<Option<Arc<Tournament>>> {
        let record: Folded<Match> = match self.matches.get(&id) {
            Some(held) => held.now.clone(),
            None => self.app.load(self.db(), id.0, Access::Read).await?,
        };
        let Some(tournament) = record.state.terms.tournament else { return Ok(None) };
        self.lock_tournament(tournament).await.map(Some)
    }

    pub(super) async fn carry_out(
        &mut self,
        viewer: &Viewer,
        id: MatchId,
        command: &Command,
        reach: Reach,
    ) -> Outcome<()> {
        if reach == Reach::Tournament {
            self.lock_tournament_of(id).await?;
        }
        let (had_result, no_shows) =
            self.lock_match(id).await.map(|held| (held.state.result().is_some(), held.state.no_shows()))?;
        self.credit_outage(id).await?;
        let (record, given) = self.situation(viewer, id).await?;
        // A player acts under the id that their seat has.
        let actor = if let Party::Player(seat) = given.party { Some(record.player(seat)) } else { viewer.id };
        let events = match (record.decide(command, &given), command) {
            // Two phones that entered the same action each get its receipt. Only a keyed request can be a queued one.
            (Err(Refusal::Stale), Command::Act { game, version, line }) if self.is_keyed => {
                let event = record.entered_by_another(*game, *version, line, actor).ok_or(Refusal::Stale)?;
                self.already = store::head_at(self.db(), id.0, event).await?;
                return Ok(());
            }
            (decided, _) => decided?,
        };
        drop(record);
        self.append_to_match(id, actor, events).await?;
        self.do_duties(id, &given).await?;
        let (after, ruled) = (self.lock_match(id).await?.state, matches!(command, Command::Rule(_)));
        let is_news = ruled || had_result || after.result().is_some() || after.no_shows() != no_shows;
        if after.terms.tournament.is_none() || !is_news {
            return Ok(());
        }
        if reach == Reach::Match {
            return Err(Failure::Outgrown);
        }
        if ruled {
            // Before anything follows from the result, lest it be forfeited by someone who has just been let back in.
            super::rulings::note_ruling(self, actor, &after).await?;
        }
        let changed = self.record_head(id, actor).await?;
        self.settle(changed).await
    }

    /// A locked match, and what its decisions take from outside it.
    pub(super) async fn situation(&mut self, viewer: &Viewer, id: MatchId) -> Outcome<(Arc<Match>, Conditions)> {
        let record = self.lock_match(id).await?.state;
        let tournament = match record.terms.tournament {
            Some(id) => Some(self.read_tournament(id).await?),
            None => None,
        };
        let tournament = tournament.as_deref();
        if viewer.id.is_some()
            && tournament.is_some_and(|tournament| !tournament.is_visible_to(tournament.authority(viewer)))
        {
            return Err(Failure::NotFound("match"));
        }
        let cards = self
            .app
            .card_set(self.db(), tournament.map_or(&record.terms.cards, |tournament| &tournament.plan.cards))
            .await?;
        let given = conditions(&record, tournament, viewer, cards, self.now);
        Ok((record, given))
    }

    /// Deals, and plays for the practice opponent, until the game is waiting for a person.
    pub(super) async fn do_duties(&mut self, id: MatchId, given: &Conditions) -> Outcome<()> {
        loop {
            let Some(duty) = self.lock_match(id).await?.state.duty(given, Seed(random())) else { return Ok(()) };
            self.append_to_match(id, duty.actor, duty.events).await?;
        }
    }
}
