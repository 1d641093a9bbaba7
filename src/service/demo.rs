//! The demo's data, made by playing legal moves through the same use cases as anyone else.

use std::sync::Arc;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::load::Access;
use super::series::{self, SeriesSettings};
use super::{App, Caller, Failure, Outcome, entries, matches, rulings, statistics, tournaments};
use crate::accounts::people;
use crate::common::{MatchId, PersonId, TournamentId, Viewer};
use crate::matches::{Command, Match, Order, Role, Score};
use crate::rules::landfight::{Decks, starters};
use crate::rules::{Action, CardSet, GameKind, Owed, Position, Seat, Setup};
use crate::tournament;
use crate::views::{FormatName, Next, Settings, StageSettings};

/// The roles that the demo offers to sign in as: a username, a name, and what to try.
pub const ROLES: [(&str, &str, &str); 4] = [
    ("organizer", "Demo Organizer", "Run the rounds, enter results, correct one."),
    ("judge", "Demo Judge", "Answer a call from the replay."),
    ("ana", "Ana", "Record your match, or call a judge."),
    ("scorekeeper", "Demo Scorekeeper", "Type in result slips."),
];
const PLAYERS: [&str; 9] = ["Ana", "Ben", "Chloé", "Dai", "Elif", "Femi", "Goran", "Hana", "Ivo"];
/// Made last, so that a first start that was interrupted is not taken for a whole demo.
const FINISHED_MARK: &str = "demo-complete";

pub async fn account(app: &App, username: &str) -> Outcome<PersonId> {
    let offered = ROLES.iter().any(|(role, ..)| *role == username);
    let login = if offered { people::by_username(&mut *app.db().await?, username).await? } else { None };
    Ok(login.ok_or(Failure::NotFound("demo role"))?.id)
}

/// Fills the database with the demo, unless that has been done.
pub async fn ensure(app: &App) -> Outcome<()> {
    if people::by_username(&mut *app.db().await?, FINISHED_MARK).await?.is_some() {
        return Ok(());
    }
    tracing::info!("playing the demo's tournaments, which happens once");
    let mut demo = Demo { app, dice: ChaCha8Rng::seed_from_u64(7), staff: Vec::new(), players: Vec::new() };
    for (username, name, _) in [ROLES[0], ROLES[1], ROLES[3]] {
        demo.staff.push(person(app, username, name).await?);
    }
    for name in PLAYERS {
        demo.players.push(person(app, &crate::text::fold(name), name).await?);
    }
    let stage = |format| StageSettings { format, minutes: None, ..StageSettings::default() };
    let (bracket, swiss) = (
        stage(FormatName::SingleElimination),
        StageSettings { rounds: Some(3), minutes: Some(50), ..stage(FormatName::Swiss) },
    );
    let top = |format| StageSettings { cut_top: Some(4), ..stage(format) };
    let cup = demo.run("Autumn Cup", GameKind::LandFight, vec![bracket.clone()], 6, None).await?;
    let pods = demo
        .run("Family Pods", GameKind::TakeTheLand, vec![stage(FormatName::Pods), top(FormatName::PodPlayoff)], 7, None)
        .await?;
    demo.run("Club Night", GameKind::TakeTheLand, vec![swiss, top(FormatName::SingleElimination)], 9, Some(1)).await?;
    let open = demo.run("Winter Open", GameKind::LandFight, vec![bracket], 8, Some(1)).await?;
    let season = SeriesSettings { name: "Club Season (demo)".into(), best: None, tournaments: vec![cup, pods, open] };
    series::save(app, &demo.staff[0], None, &season).await?;
    statistics::catch_up(app).await?;
    person(app, FINISHED_MARK, "Demo").await.map(drop)
}

async fn person(app: &App, username: &str, name: &str) -> Outcome<Caller> {
    let mut db = app.db().await?;
    people::create_account(&mut db, name, Some(username), None).await?;
    let id = people::by_username(&mut db, username).await?.map(|login| login.id);
    Ok(Viewer { id, name: name.to_owned(), has_account: true, ..Viewer::default() }.into())
}

struct Demo<'a> {
    app: &'a App,
    dice: ChaCha8Rng,
    /// The organizer, the judge and the scorekeeper.
    staff: Vec<Caller>,
    players: Vec<Caller>,
}

impl Demo<'_> {
    /// Plays a tournament to its end, or leaves it running after so many rounds.
    async fn run(
        &mut self,
        name: &str,
        game: GameKind,
        stages: Vec<StageSettings>,
        players: usize,
        rounds: Option<u32>,
    ) -> Outcome<TournamentId> {
        let (app, organizer) = (self.app, self.staff[0].clone());
        let about = "A demo. Its players are made up, and its games were played by a program.".to_owned();
        let settings = Settings { name: format!("{name} (demo)"), game, stages, about, ..Settings::default() };
        let id = TournamentId(tournaments::create(app, &organizer, &settings).await?.stream);
        entries::appoint(app, &organizer, id, "judge", Role::Judge).await?;
        entries::appoint(app, &organizer, id, "scorekeeper", Role::Scorekeeper).await?;
        for (index, player) in self.players[..players].iter().enumerate() {
            entries::enter_self(app, player, id).await?;
            if let Some(starter) = starters(CardSet::shipped(game)).iter().cycle().nth(index) {
                let list = tournament::Command::RegisterList {
                    player: player.person()?,
                    text: starter.list.to_string(),
                    reason: String::new(),
                };
                tournaments::command(app, player, id, list).await?;
            }
        }
        let mut played = 0;
        loop {
            let (_, desk) = tournaments::desk(app, &organizer.viewer, id).await?;
            let order = async |command| tournaments::command(app, &organizer, id, command).await.map(drop);
            let open: Vec<MatchId> = desk.tables_out.iter().filter_map(|table| table.pairing.match_id).collect();
            match desk.next {
                Next::BeginStage { stage } => {
                    tournaments::begin_stage(app, &organizer, id, stage, false).await.map(drop)?
                }
                Next::Draft { round } => order(tournament::Command::Draft { round }).await?,
                Next::Publish => {
                    order(tournament::Command::Publish { version: desk.draft.map_or(0, |draft| draft.version) }).await?
                }
                Next::Results if rounds == Some(played) => return self.leave_running(&open).await.map(|()| id),
                Next::Results => {
                    for (index, id) in open.into_iter().enumerate() {
                        self.play_match(id, index < 2, index == 0, rounds.is_some()).await?;
                    }
                    played += 1;
                }
                Next::Finish => order(tournament::Command::Finish).await?,
                Next::MorePlayers | Next::Nothing => return Ok(id),
            }
        }
    }

    /// Every table is part way through a game, and at the last one a player has called a judge.
    async fn leave_running(&mut self, open: &[MatchId]) -> Outcome<()> {
        for &id in open {
            self.record_game(id, 1, 11).await?;
        }
        let Some(&id) = open.last() else { return Ok(()) };
        let call = Command::CallJudge {
            game: Some(1),
            action: Some(9),
            message: "I think that this was entered wrongly.".to_owned(),
        };
        matches::command(self.app, &self.seated(id).await?[0], id, call).await.map(drop)
    }

    async fn seated(&self, id: MatchId) -> Outcome<Vec<Caller>> {
        let seats = matches::scene(self.app, &self.staff[0].viewer, id).await?.view().seats;
        Ok(seats
            .iter()
            .filter_map(|seat| self.players.iter().find(|player| player.viewer.id == seat.player.id).cloned())
            .collect())
    }

    /// With `keep_ana`, the player whom visitors sign in as wins, so that she has a match left for them to try.
    async fn play_match(&mut self, id: MatchId, recorded: bool, online: bool, keep_ana: bool) -> Outcome<()> {
        let seated = self.seated(id).await?;
        let ana = seated.iter().position(|player| keep_ana && player.viewer.id == self.players[0].viewer.id);
        if !recorded || ana.is_some() {
            let score = Score::read(["2-1", "1-2", "2-0"][ana.unwrap_or_else(|| self.roll(3))], 2)?;
            matches::command(self.app, &seated[0], id, Command::ReportResult(score)).await?;
            return matches::command(self.app, &seated[1], id, Command::Confirm { version: None }).await.map(drop);
        }
        while let Some(game) = matches::scene(self.app, &seated[0].viewer, id).await?.view().current_game {
            if game > 1 && seated.len() > 2 {
                let verdict = Order {
                    reason: "Shared wins were settled by a play-off.".to_owned(),
                    game: Some(game),
                    game_winners: Some(vec![Seat::A]),
                    ..Order::default()
                };
                rulings::make(self.app, &self.staff[1], id, &verdict, false, None).await?;
                continue;
            }
            if online {
                self.play_online(id, game, &seated).await?;
                continue;
            }
            self.record_game(id, game, usize::MAX).await?;
            matches::command(self.app, &seated[1], id, Command::Confirm { version: None }).await?;
        }
        Ok(())
    }

    /// Each player does what the practice opponent would, from their own view.
    async fn play_online(&mut self, id: MatchId, game: usize, seated: &[Caller]) -> Outcome<()> {
        loop {
            let record = self.record(id).await?;
            let Some(&seat) = record.waiting_for(game).first() else { return Ok(()) };
            let action =
                record.play(game).and_then(|play| play.seen_by(seat).sensible_action(seat, self.dice.next_u32()));
            let line = action
                .map(|action| action.sent_as())
                .or_else(|| record.online_lines(game, seat).pop())
                .unwrap_or_default();
            let version = record.game(game).map_or(0, |game| game.version);
            drop(record);
            matches::command(self.app, &seated[seat.index()], id, Command::Act { game, version, line }).await?;
        }
    }

    /// Seat A records a game at the table, up to `most` lines.
    async fn record_game(&mut self, id: MatchId, game: usize, most: usize) -> Outcome<()> {
        let (app, recorder, terms) = (self.app, self.seated(id).await?.remove(0), self.record(id).await?.terms.clone());
        let (cards, decks, first) =
            (CardSet::shipped(terms.game), self.lists(id).await?, Some(Seat::ALL[self.roll(2)]));
        let mut setup = Setup::dealt(cards, terms.players.len(), terms.options, &decks, first)?;
        let lands = if let Setup::LandFight(setup) = &setup {
            setup.lands.iter().map(ToString::to_string).collect()
        } else {
            Vec::new()
        };
        setup.decks_mut().into_iter().for_each(|lists| lists.clone_from(&decks));
        let mut version = matches::command(app, &recorder, id, Command::Begin { game, lands, first }).await?.number;
        for line in self.on_paper(&Position::start(cards, &setup)?)?.into_iter().take(most) {
            version = matches::command(app, &recorder, id, Command::Act { game, version, line }).await?.number;
        }
        Ok(())
    }

    /// Plays a game as paper cards would have it, and returns the lines that the table saw.
    fn on_paper(&mut self, start: &Position) -> Outcome<Vec<String>> {
        let (mut position, mut actions) = (start.clone(), Vec::new());
        loop {
            let dice = self.dice.next_u32();
            let action = match position.owed() {
                Some(Owed::Showing(action)) => Some(action),
                Some(Owed::Die) => Some(Action::die(dice % 6 + 1)),
                Some(Owed::TopCard(pile)) => {
                    position.pile(pile).map(|cards| Action::top_card(pile, cards[self.roll(cards.len())].clone()))
                }
                None => position.waiting_for().first().and_then(|&seat| position.sensible_action(seat, dice)),
            };
            let Some(action) = action else { return Ok(start.write_actions(&actions.iter().collect::<Vec<_>>())) };
            position = position.after(&action)?;
            actions.push(action);
        }
    }

    async fn record(&self, id: MatchId) -> Outcome<Arc<Match>> {
        Ok(self.app.load::<Match>(&mut *self.app.db().await?, id.0, Access::Read).await?.state)
    }

    async fn lists(&self, id: MatchId) -> Outcome<Decks> {
        let record = self.record(id).await?;
        let tournament = match record.terms.tournament {
            Some(id) => Some(self.app.read::<crate::tournament::Tournament>(id.0).await?.0.state),
            None => None,
        };
        let deck = |seat| Some((seat, tournament.as_ref()?.list_of(record.player(seat))?.deck.clone()));
        Ok(record.terms.seats().filter_map(deck).collect())
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.dice.next_u32() as usize % sides
    }
}
