//! The demo's data, made by playing legal moves through the same use cases as anyone else.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::load::Access;
use super::{App, Caller, Failure, Outcome, entries, matches, rulings, tournaments};
use crate::accounts::people;
use crate::common::{MatchId, PersonId, TournamentId, Viewer};
use crate::matches::{Command, Match, Order, Role, Score};
use crate::rules::landfight::{self, Target, starters};
use crate::rules::{Action, CardSet, GameKind, Position, Seat};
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
    demo.run("Autumn Cup", GameKind::LandFight, vec![bracket.clone()], 6, None).await?;
    demo.run("Family Pods", GameKind::TakeTheLand, vec![stage(FormatName::Pods), top(FormatName::PodPlayoff)], 7, None)
        .await?;
    demo.run("Club Night", GameKind::TakeTheLand, vec![swiss, top(FormatName::SingleElimination)], 9, Some(1)).await?;
    demo.run("Winter Open", GameKind::LandFight, vec![bracket], 8, Some(1)).await?;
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
    ) -> Outcome<()> {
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
                Next::Results if rounds == Some(played) => return self.leave_running(&open).await,
                Next::Results => {
                    for (index, id) in open.into_iter().enumerate() {
                        self.play_match(id, index < 2, rounds.is_some()).await?;
                    }
                    played += 1;
                }
                Next::Finish => order(tournament::Command::Finish).await?,
                Next::MorePlayers | Next::Nothing => return Ok(()),
            }
        }
    }

    /// Every table is part way through a game, and at the last one a player has called a judge.
    async fn leave_running(&mut self, open: &[MatchId]) -> Outcome<()> {
        for &id in open {
            self.play_game(id, 1, 11).await?;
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
    async fn play_match(&mut self, id: MatchId, recorded: bool, keep_ana: bool) -> Outcome<()> {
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
            self.play_game(id, game, usize::MAX).await?;
            matches::command(self.app, &seated[1], id, Command::Confirm { version: None }).await?;
        }
        Ok(())
    }

    /// Seat A records the game, up to `most` actions.
    async fn play_game(&mut self, id: MatchId, game: usize, most: usize) -> Outcome<()> {
        let (app, recorder, judge) = (self.app, self.seated(id).await?.remove(0), self.staff[1].viewer.clone());
        let lands = matches::scene(app, &judge, id).await?.setup_choices(game).likely;
        let first = Some(Seat::ALL[self.roll(2)]);
        let mut version = matches::command(app, &recorder, id, Command::Begin { game, lands, first }).await?.number;
        let (mut position, mut turn) = (self.with_lists(id, game).await?, Vec::<String>::new());
        for _ in 0..most {
            let mut steps: Vec<String> = Vec::new();
            while steps.is_empty() || position.require_rest().is_err() {
                let legal: Vec<Action> = Seat::ALL.into_iter().flat_map(|seat| position.legal_actions(seat)).collect();
                let Some(action) = self.choose(&legal, &turn) else { return Ok(()) };
                let line = action.to_string();
                steps.push(line.split_once(" choose ").map_or(line.as_str(), |(_, choice)| choice).to_owned());
                position = position.after(action)?;
            }
            let line = steps.join(" -> ");
            if line.ends_with(" end") {
                turn.clear()
            } else {
                turn.push(line.clone())
            }
            version = matches::command(app, &recorder, id, Command::Act { game, version, line }).await?.number;
        }
        Ok(())
    }

    /// The game's start with its lists enforced, so that the made-up players keep to their own decks.
    async fn with_lists(&self, id: MatchId, game: usize) -> Outcome<Position> {
        let record = self.app.load::<Match>(&mut *self.app.db().await?, id.0, Access::Read).await?.state;
        let play = record.play(game).ok_or(Failure::NotFound("recorded game"))?;
        let mut setup = play.setup.clone();
        setup.decks_mut().into_iter().for_each(|decks| decks.clone_from(&play.lists));
        Ok(Position::start(&play.cards, &setup)?)
    }

    /// A few cards, then every attack on a Land and some on creatures, then the end of the turn.
    fn choose<'a>(&mut self, legal: &'a [Action], this_turn: &[String]) -> Option<&'a Action> {
        use landfight::Action::{Attack, Concede, Play, Summon};
        let weight = |action: &Action| match (action, this_turn.len()) {
            (Action::LandFight(Summon { sacrifice: None, .. }), 0 | 1) => 200,
            (Action::LandFight(Summon { .. } | Play { .. }), 3..)
            | (Action::LandFight(Attack { .. }), 0 | 1)
            | (Action::LandFight(Concede { .. }), _) => 0,
            (Action::LandFight(Attack { target: Target::Land(_), .. }), _) => 2_000,
            (Action::LandFight(Attack { .. }), _) => 40,
            _ => 10,
        };
        let tickets: Vec<&Action> =
            legal.iter().flat_map(|action| std::iter::repeat_n(action, weight(action))).collect();
        tickets.get(self.roll(tickets.len().max(1))).copied()
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.dice.next_u32() as usize % sides
    }
}
