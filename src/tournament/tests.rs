//! Every format at every size, with drops, late entries, draws and corrections thrown in at random.

use std::cell::Cell;
use std::collections::HashSet;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use uuid::Uuid;

use super::*;
use crate::common::{MatchId, PersonId, Stamp, Time, TournamentId};
use crate::matches::{Infraction, MatchResult, Reason, Refusal, Role, Sanction, Severity};
use crate::rules::{CardSet, GameKind, Seat};
use crate::views::{FormatName, Settings, StageSettings};

struct Hall {
    state: Tournament,
    log: Vec<Event>,
    dice: ChaCha8Rng,
    ids: Cell<u128>,
}

fn stamp(number: usize) -> Stamp {
    Stamp { number: number as u32, at: Time::UNIX_EPOCH, actor: None }
}

impl Hall {
    fn open(stages: Vec<StageSettings>, players: usize) -> Self {
        let settings = Settings { name: "Test".into(), stages, ..Settings::default() };
        let plan = settings.plan(CardSet::shipped(GameKind::LandFight)).unwrap();
        let created = Event::TournamentCreated { details: settings.details().unwrap(), plan, lot: Seed(1) };
        let state = Tournament::create(TournamentId(Uuid::nil()), stamp(1), created.clone()).unwrap();
        let mut hall =
            Self { state, log: vec![created], dice: ChaCha8Rng::seed_from_u64(players as u64), ids: Cell::new(0) };
        hall.send(Command::Enter((0..players).map(|_| PersonId(hall.id())).collect())).unwrap();
        hall
    }

    fn id(&self) -> Uuid {
        Uuid::from_u128(self.ids.replace(self.ids.get() + 1))
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.dice.next_u32() as usize % sides
    }

    fn send(&mut self, command: Command) -> Result<(), Refusal> {
        let (lot, authority) = (self.dice.next_u32(), Authority { role: Some(Role::Organizer), ..Authority::STRANGER });
        let given = Conditions {
            authority,
            now: Time::UNIX_EPOCH,
            account: None,
            cards: CardSet::shipped(GameKind::LandFight),
            lot,
            new_match: &|| MatchId(self.id()),
        };
        self.state.decide(&command, &given).map(|events| self.append(events))
    }

    fn append(&mut self, events: Vec<Event>) {
        for event in events {
            self.log.push(event.clone());
            self.state.apply(stamp(self.log.len()), event).unwrap();
        }
        let mut follows = self.state.duties(&|| MatchId(self.id()));
        let seated = |id| self.state.pairing(id).unwrap().table.players.len();
        let unplayable = self.state.forfeits().into_iter().rfind(|(id, seats, _)| seated(*id) - seats.len() < 2);
        if let Some((id, seats, reason)) = unplayable.filter(|_| follows.is_empty()) {
            let players = seated(id);
            let winners = Seat::first(players).filter(|seat| !seats.contains(seat)).collect();
            follows = self.state.record(
                id,
                Some(MatchResult { wins: vec![0; players], draws: 0, winners, reason }),
                0,
                String::new(),
            );
        }
        if !follows.is_empty() {
            self.append(follows);
        }
    }

    fn decide_at_random(&mut self, pairing: &Pairing) {
        let mut wins = vec![0; pairing.table.players.len()];
        let (winner, drawn) = (self.roll(wins.len()), self.roll(8) == 0 && pairing.slot.is_none());
        wins[winner] = u8::from(!drawn);
        self.append(self.state.record(
            pairing.match_id.unwrap(),
            Some(MatchResult::by_games(wins, drawn.into(), Reason::Played)),
            0,
            String::new(),
        ));
    }

    fn step(&mut self) {
        match self.state.next_step() {
            NextStep::BeginStage(stage) => self.send(Command::BeginStage { stage, without_lists: false }).unwrap(),
            NextStep::Draft(round) => self.send(Command::Draft { round }).unwrap(),
            NextStep::Publish => {
                self.send(Command::Publish { version: self.state.draft.as_ref().unwrap().version }).unwrap()
            }
            NextStep::Results => {
                assert!(
                    self.send(Command::Finish).is_err()
                        && self.send(Command::Draft { round: self.state.last_round() + 1 }).is_err()
                );
                let open = self.state.open_pairings().next().unwrap().clone();
                self.decide_at_random(&open);
            }
            NextStep::Finish => self.send(Command::Finish).unwrap(),
            stuck => panic!("stuck at {stuck:?}"),
        }
    }

    /// Something goes wrong. The tournament may refuse it, but must never be left stuck by it.
    fn mishap(&mut self) {
        let (who, which) = (self.roll(self.state.entries.len()), self.roll(self.state.pairings.len().max(1)));
        let change = |change| Command::ChangeEntry { player: self.state.entries[who].player, change };
        let commands = [
            change(EntryChange::Drop),
            change(EntryChange::Return),
            Command::Penalize {
                player: self.state.entries[who].player,
                sanction: Sanction { severity: Severity::Disqualification, infraction: Infraction::Conduct },
                reason: "x".into(),
                notes: String::new(),
            },
            Command::Enter(vec![PersonId(self.id())]),
        ];
        match commands.get(self.roll(6)) {
            Some(command) => drop(self.send(command.clone())),
            None => {
                let chosen = self.state.pairings.iter().nth(which).cloned();
                if let Some(played) = chosen.filter(|pairing| !pairing.voided && pairing.match_id.is_some()) {
                    self.decide_at_random(&played);
                    drop(self.send(Command::PairAgain { started: HashSet::new() }));
                }
            }
        }
    }
}

fn stage(format: FormatName) -> StageSettings {
    StageSettings { format, third_place: true, ..StageSettings::default() }
}

fn simulate(stages: impl Fn(usize) -> Vec<StageSettings>) {
    for players in (2..=40).chain([257]) {
        let mut hall = Hall::open(stages(players), players);
        hall.step();
        while hall.state.finished.is_none() {
            if hall.roll(10 + players / 4) == 0 { hall.mishap() } else { hall.step() }
        }
        let (state, places) = (&hall.state, hall.state.places());
        let due: HashSet<_> = state
            .entries
            .values()
            .filter(|entry| entry.status != EntryStatus::Disqualified)
            .map(|entry| entry.player)
            .collect();
        assert_eq!(
            (places.len(), places.iter().filter_map(|place| place.place.map(|_| place.player)).collect()),
            (due.len(), due),
            "{players} players"
        );
        let mut seats = HashSet::new();
        assert!(
            state.live_pairings().all(|pairing| pairing.table.players.iter().all(|&player| seats.insert((
                pairing.stage,
                pairing.round,
                player
            )))),
            "{players} players"
        );
        let mut stored =
            hall.log.iter().map(|event| serde_json::from_str::<Event>(&serde_json::to_string(event).unwrap()).unwrap());
        let mut replayed = Tournament::create(state.id, stamp(1), stored.next().unwrap()).unwrap();
        stored.zip(2..).for_each(|(event, number)| replayed.apply(stamp(number), event).unwrap());
        assert!(replayed == *state && replayed.places() == places, "{players} players");
    }
}

#[test]
fn single_elimination_always_ends_with_everyone_placed() {
    simulate(|_| vec![stage(FormatName::SingleElimination)]);
}

#[test]
fn double_elimination_always_ends_with_everyone_placed() {
    simulate(|_| vec![stage(FormatName::DoubleElimination)]);
}

#[test]
fn two_days_of_swiss_and_a_top_8_always_end_with_everyone_placed() {
    let second_day = StageSettings { rounds: Some(1), cut_points: Some(4), ..stage(FormatName::Swiss) };
    let first_day = |players| StageSettings { rounds: (players > 40).then_some(4), ..stage(FormatName::Swiss) };
    simulate(|players| {
        vec![
            first_day(players),
            second_day.clone(),
            StageSettings { cut_top: Some(8), ..stage(FormatName::SingleElimination) },
        ]
    });
}

#[test]
fn round_robins_always_end_with_everyone_placed() {
    simulate(|players| vec![StageSettings { groups: players.div_ceil(12) as u32, ..stage(FormatName::RoundRobin) }]);
}

#[test]
fn pods_and_their_playoff_always_end_with_everyone_placed() {
    simulate(|_| vec![stage(FormatName::Pods), StageSettings { cut_top: Some(16), ..stage(FormatName::PodPlayoff) }]);
}

#[test]
fn rounds_missed_after_a_drop_are_losses_and_never_byes() {
    let mut hall = Hall::open(vec![stage(FormatName::Swiss)], 9);
    let player = hall.state.entries[0].player;
    hall.step();
    hall.send(Command::ChangeEntry { player, change: EntryChange::Drop }).unwrap();
    while hall.state.next_step() != NextStep::Draft(3) {
        hall.step();
    }
    hall.send(Command::ChangeEntry { player, change: EntryChange::Return }).unwrap();
    let row = hall.state.standings(0, None).into_iter().find(|row| row.player == player).unwrap();
    assert_eq!((row.points, row.record.losses, row.record.byes), (0, 2, 0));
}

#[test]
fn awarded_byes_leave_an_odd_field_its_own_bye_and_a_round_is_paired_once() {
    let mut hall = Hall::open(vec![stage(FormatName::Swiss)], 7);
    for player in [hall.state.entries[0].player, hall.state.entries[1].player] {
        hall.send(Command::ChangeEntry { player, change: EntryChange::AwardByes(1) }).unwrap();
    }
    (0..2).for_each(|_| hall.step());
    let publish = Command::Publish { version: hall.state.draft.as_ref().unwrap().version };
    assert!(
        hall.send(Command::Draft { round: 1 }).is_err()
            && hall.send(publish.clone()).is_ok()
            && hall.send(publish).is_err()
    );
    assert_eq!(
        hall.state.pairings.iter().map(|pairing| pairing.table.players.len()).collect::<Vec<_>>(),
        [2, 2, 1, 1, 1]
    );
}

#[test]
fn files_read_the_same_however_they_were_saved_and_a_mistake_names_its_line() {
    let points = |text: &str| {
        results_file::Results::read(text).map(|results| {
            results.standings().iter().map(|row| (results.names[row.player].clone(), row.points)).collect::<Vec<_>>()
        })
    };
    let clean = "round,player1,player2,wins1,wins2,draws\n1,Ana,Ben,1,2,0\n1,Chloé,,2,0,0\n";
    for saved in [
        clean.replace(',', ";"),
        clean.replace(',', "\t"),
        "Friday\n\nWINS 2;Player 2;Round;Player 1;Wins 1\n2;Ben;1;Ana;1\n;;;;\n0;BYE;1;Chloé;2".into(),
    ] {
        assert_eq!(points(&saved), points(clean));
    }
    for mistake in ["1,Dai,ana,2,0,0", "2,Ana,Ben,7,0,0", "3,Ana,Ben,2,0,0"] {
        assert_eq!(points(&format!("{clean}{mistake}")).unwrap_err().line, Some(4));
    }
    for roster in
        ["Ana Lee\n\nBen Ito", "Friday\nByes\tNAME\n\tAna Lee\n1\tBen Ito", "Last name;First name\nLee;Ana\nIto;Ben"]
    {
        assert_eq!(
            roster_file::read(roster).unwrap().iter().map(|listed| listed.name.as_str()).collect::<Vec<_>>(),
            ["Ana Lee", "Ben Ito"]
        );
    }
}

#[test]
fn an_edit_of_the_draft_never_moves_a_player_from_their_fixed_table() {
    let mut hall = Hall::open(vec![stage(FormatName::Swiss)], 4);
    let player = *hall.state.entries.keys().next().unwrap();
    hall.send(Command::ChangeEntry { player, change: EntryChange::FixTable(Some(9)) }).unwrap();
    (0..2).for_each(|_| hall.step());
    let draft = hall.state.draft.clone().unwrap();
    let at = |fixed| draft.tables.iter().find(|table| (table.number == 9) == fixed).unwrap().players.iter();
    let edit = |moved| Command::EditDraft { version: draft.version, players: [moved, *at(false).next().unwrap()] };
    assert!(hall.send(edit(player)).unwrap_err().to_string().contains("table 9"));
    hall.send(edit(*at(true).find(|&&other| other != player).unwrap())).unwrap();
}

#[test]
fn a_damaged_match_of_an_earlier_round_or_stage_is_replaced_where_it_stood() {
    for in_bracket in [false, true] {
        let top = StageSettings { cut_top: Some(2), ..stage(FormatName::SingleElimination) };
        let mut hall = Hall::open(vec![StageSettings { rounds: Some(2), ..stage(FormatName::Swiss) }, top], 4);
        while if in_bracket { hall.state.stages.len() < 2 } else { hall.state.last_round() < 2 } {
            hall.step();
        }
        let points = |hall: &Hall| -> Vec<_> {
            hall.state.standings(0, None).iter().map(|row| (row.player, row.points)).collect()
        };
        let (first, before) = (hall.state.pairings[0].clone(), points(&hall));
        hall.append(hall.state.record(first.match_id.unwrap(), None, 0, String::new()));
        hall.send(Command::ReplaceMatch(first.match_id.unwrap())).unwrap();
        let new = hall.state.left_behind().next().unwrap().match_id.unwrap();
        assert!(Some(new) != first.match_id && hall.state.pairing(first.match_id.unwrap()).unwrap().voided);
        hall.append(hall.state.record(new, first.result, 0, String::new()));
        assert_eq!((hall.state.last_round(), points(&hall)), (2, before));
    }
}
