//! Online games: dealing, staleness, undo, rewinds, time banks and the practice opponent.

use chrono::Duration;

use super::rig::{JUDGE, Rig, online_terms};
use super::*;
use crate::common::{Audience, Sealed};
use crate::rules::GameKind::{self, LandFight, TakeTheLand};
use crate::rules::notation::{self, Script};
use crate::rules::{Action, CardSet, Name, Position, Seat};
use crate::views::Board;

const ANA: Party = Party::Player(Seat::A);
const BEN: Party = Party::Player(Seat::B);

fn ruling(order: Order) -> Command {
    Command::Rule(Order { reason: "Because".into(), ..order })
}

fn timed(game: GameKind, players: usize) -> Terms {
    let mut terms = online_terms(game, players, 1);
    terms.online.bank_minutes = Some(20);
    terms.tournament = Some(crate::common::TournamentId(uuid::Uuid::nil()));
    terms
}

impl Rig {
    fn undo(&mut self, party: Party) -> Result<(), Refusal> {
        self.send(party, Command::Undo { game: 1, version: self.version() })
    }

    fn wait(&mut self, minutes: i64) {
        self.now += Duration::minutes(minutes);
        self.record.time_out(self.now).into_iter().for_each(|event| self.fold(None, event).unwrap());
        self.do_duties();
    }

    fn drawn(&self) -> Vec<Option<Action>> {
        self.play().standing().filter(|step| step.action.taken().is_some()).map(|step| step.hidden.clone()).collect()
    }

    fn shuffles(&self) -> Vec<Vec<Name>> {
        let order = |(_, event): &(_, Event)| {
            if let Event::PileShuffled { order, .. } = event { order.value().cloned() } else { None }
        };
        self.events.iter().filter_map(order).collect()
    }
}

#[test]
fn random_play_always_finishes_and_its_notation_replays_to_the_same_board() {
    for (seed, game, players) in (0..24).map(|seed| (seed, GameKind::ALL[seed as usize % 2], 2 + seed as usize % 3)) {
        let mut rig = Rig::new(online_terms(game, players, if seed < 4 { 3 } else { 1 }), seed);
        rig.play_until(|_| false);
        assert!(rig.record.result().is_some(), "seed {seed} is stuck");
        for (record, play) in rig.record.games.iter().map(|game| (game, game.play.as_ref().unwrap())) {
            assert!(matches!(record.dealer.as_ref().unwrap().checked, (1.., 0)));
            let (names, actions) =
                (vec![String::new(); players], play.standing().map(|step| &step.action).collect::<Vec<_>>());
            let text = notation::write(&[], &names, &[], &play.setup, &play.start, &actions);
            let read = Board::of(&Script::parse(&text).unwrap().play(CardSet::shipped(game)).unwrap().position, &names);
            let played = Board::of(&play.position, &names);
            assert_eq!((read.seats, read.winners), (played.seats, played.winners), "seed {seed}");
        }
    }
}

#[test]
fn the_winner_of_the_roll_chooses_and_nobody_moves_for_another() {
    let mut rig = Rig::new(online_terms(LandFight, 2, 1), 1);
    assert!(rig.act("A cut").is_err());
    ["A ready", "B ready", "A cut 00ff"].into_iter().for_each(|line| rig.act(line).unwrap());
    assert!(rig.act("B cut hello").is_err() && rig.act("A cut 11").is_err());
    rig.act("B cut").unwrap();
    let rolls = rig.record.dealer(1).unwrap().rolls.last().unwrap().clone();
    let (winner, loser) = if rolls[&Seat::A] > rolls[&Seat::B] { (Seat::A, Seat::B) } else { (Seat::B, Seat::A) };
    assert!(rig.act(&format!("{loser} first A")).is_err());
    rig.act(&format!("{winner} first A")).unwrap();
    let (_, pass) = rig.line("A pass");
    assert!(rig.send(BEN, pass.clone()).is_err() && rig.send(JUDGE, pass).is_err());
    assert_eq!(rig.drawn().len(), 11);
}

#[test]
fn the_loser_chooses_where_the_tournament_says_so() {
    let mut rig = Rig::dealt(Terms { loser_chooses: true, ..online_terms(LandFight, 2, 3) }, 1);
    ["B concede", "A ready", "B ready", "A cut", "B cut"].into_iter().for_each(|line| rig.act(line).unwrap());
    assert_eq!(
        (rig.lines(), rig.record.dealer(2).unwrap().rolls.len()),
        (vec!["B first A".to_owned(), "B first B".to_owned()], 0)
    );
}

#[test]
fn face_down_plays_do_not_make_each_other_stale_but_a_second_one_is() {
    let mut rig = Rig::dealt(online_terms(TakeTheLand, 3, 1), 1);
    let [a, again, b, c] = ["A play 4", "A play 5", "B play 5", "C play 6"].map(|line| rig.line(line));
    let mut send = |(party, command)| rig.send(party, command);
    assert!(send(a).is_ok() && matches!(send(again), Err(Refusal::Stale)));
    assert!(send(b).is_ok() && send(c.clone()).is_ok() && matches!(send(c), Err(Refusal::Stale)));
}

#[test]
fn a_dealer_that_departs_from_its_seed_is_caught() {
    let mut rig = Rig::new(online_terms(LandFight, 4, 1), 3);
    rig.lists.insert(Seat::A, crate::rules::landfight::starters(CardSet::shipped(LandFight))[4].list.clone());
    assert!(rig.play_until(|rig| {
        rig.record.play(1).is_some_and(|play| play.steps.iter().any(|step| step.action.rolled().is_some()))
    }));
    let mut caught = std::collections::BTreeSet::new();
    let mut replay = Rig::new(rig.record.terms.clone(), 0);
    for (stamp, event) in rig.events[1..].iter().cloned() {
        let mut forged = event.clone();
        match &mut forged {
            Event::DiceRolled { rolls, .. } => rolls[0].values_mut().for_each(|roll| *roll += 1),
            Event::PileShuffled { order, .. } => {
                *order = Sealed::secret(order.value().unwrap().iter().rev().cloned().collect(), Audience::Dealer)
            }
            Event::ActionTaken { action, .. } if action.rolled().is_some() => {
                *action = Action::die(action.rolled().unwrap() % 6 + 1)
            }
            Event::ActionTaken { action, hidden: Some(hidden), .. } => {
                *hidden = Sealed::secret(
                    Action::top_card(action.taken().unwrap().0, "Giant Slayer".into()),
                    Audience::Dealer,
                );
            }
            _ => {}
        }
        if forged != event {
            caught.insert(replay.clone().fold(stamp.actor, forged).unwrap_err());
        }
        replay.fold(stamp.actor, event).unwrap();
    }
    assert_eq!(Vec::from_iter(caught), ["it does not follow from the seed", "it is not the top card"]);
}

/// Whatever an undo is allowed to strike, the cards still to come are the same, and none was seen.
#[test]
fn no_undo_crosses_a_draw_a_roll_a_search_or_a_card_shown() {
    let (mut undone, mut refused) = (0, 0);
    for (seed, game) in (0..8).map(|seed| (seed, GameKind::ALL[seed as usize % 2])) {
        let mut rig = Rig::new(online_terms(game, 2, 1), seed);
        let starters = crate::rules::landfight::starters(CardSet::shipped(game));
        rig.lists
            .extend([Seat::A, Seat::B].into_iter().zip(starters.iter().skip(3).map(|starter| starter.list.clone())));
        rig.play_until(|rig| rig.record.stage(1) == Some(Stage::Playing));
        while let Some(line) = rig.any_line().filter(|_| rig.play().length < 150) {
            rig.act(&line).unwrap();
            let mut trial = rig.clone();
            if trial.undo(ANA).is_err() {
                refused += 1;
                continue;
            }
            assert!(trial.play().length == rig.play().length && trial.undo(ANA).is_err());
            trial.undo(BEN).unwrap();
            undone += 1;
            assert_eq!(trial.events.len(), rig.events.len() + 2, "the dealer did something again");
            rig.play()
                .retrace(|_, step, before, _| {
                    let searched = matches!(before, Position::LandFight(game) if game.is_searching());
                    let others = step.action.seat() != Some(Seat::A) && !step.action.is_quiet();
                    let shown = game == TakeTheLand && !step.action.is_quiet();
                    assert!(
                        step.place <= trial.play().length || !(searched || others || shown),
                        "seed {seed}: {} was undone",
                        step.action
                    );
                })
                .unwrap();
        }
    }
    assert!(undone > 50 && refused > 50, "{undone} {refused}");
}

#[test]
fn a_judges_rewind_past_a_draw_shuffles_afresh_and_an_appeal_puts_the_cards_back() {
    let mut rig = Rig::dealt(online_terms(LandFight, 2, 1), 5);
    let first = rig.drawn();
    rig.send(JUDGE, ruling(Order { game: Some(1), keep: Some(0), ..Order::default() })).unwrap();
    let shuffles = rig.shuffles();
    assert!(rig.drawn().len() == 11 && rig.drawn() != first && shuffles.len() == 4 && shuffles[0] != shuffles[2]);
    let rewind = rig.record.rulings[0].stamp.number;
    rig.send(ANA, Command::Appeal { ruling: rewind, message: String::new() }).unwrap();
    let verdict = Some(Verdict { ruling: rewind, upheld: false });
    rig.send(Party::Staff(Role::HeadJudge), ruling(Order { verdict, ..Order::default() })).unwrap();
    assert_eq!(rig.drawn(), first);
    assert!(rig.play_until(|rig| rig.shuffles().len() >= 6));
}

#[test]
fn play_resumed_after_the_seed_was_shown_commits_a_new_one() {
    let mut rig = Rig::dealt(online_terms(LandFight, 2, 1), 5);
    rig.act("A concede").unwrap();
    rig.send(JUDGE, ruling(Order { game: Some(1), keep: Some(11), ..Order::default() })).unwrap();
    assert_eq!(rig.lines(), ["A cut", "B cut"]);
    let seeds: Vec<_> = rig
        .events
        .iter()
        .filter_map(|(_, event)| if let Event::SeedCommitted { seed, .. } = event { seed.value() } else { None })
        .collect();
    assert!(seeds.len() == 2 && seeds[0] != seeds[1]);
    assert!(rig.play_until(|rig| rig.drawn().len() > 11) && rig.shuffles().len() > 2);
}

#[test]
fn an_adjustment_cannot_ask_what_another_holds_and_its_game_needs_confirming() {
    let mut rig = Rig::new(online_terms(LandFight, 2, 1), 2);
    rig.lists.insert(Seat::A, crate::rules::landfight::starters(CardSet::shipped(LandFight))[2].list.clone());
    assert!(rig.play_until(|rig| rig.lines().contains(&"A play Ebb Tide".to_owned())));
    rig.act("A play Ebb Tide").unwrap();
    let refusals = ["Gravel Pup", "Ash Hatchling"].map(|card| {
        rig.act(&format!("adjust B move {card} from hand to ruins (for Ebb Tide)")).unwrap_err().to_string()
    });
    assert_eq!(refusals[0], refusals[1]);
    let drawn = rig.drawn().len();
    rig.act("adjust A move from deck to hand (for Ebb Tide)").unwrap();
    assert_eq!(rig.drawn().len(), drawn + 1);
    rig.act("adjust B life -99 (for Ebb Tide)").unwrap();
    assert!(rig.record.result().is_none() && rig.send(ANA, Command::Confirm { version: None }).is_err());
}

#[test]
fn a_bank_runs_only_while_its_player_is_awaited_and_not_during_a_call_or_an_outage() {
    let mut rig = Rig::new(timed(TakeTheLand, 2), 1);
    rig.wait(600);
    rig.play_until(|rig| rig.record.stage(1) == Some(Stage::Playing));
    rig.wait(3);
    rig.act("A play 4").unwrap();
    rig.wait(2);
    rig.send(ANA, Command::CallJudge { game: None, action: None, message: String::new() }).unwrap();
    rig.wait(600);
    rig.send(JUDGE, ruling(Order::default())).unwrap();
    rig.now += Duration::minutes(61);
    rig.fold(None, Event::OutageCredited { milliseconds: 3_600_000 }).unwrap();
    assert_eq!([Seat::A, Seat::B].map(|seat| rig.record.bank(seat).unwrap().num_minutes()), [17, 14]);
    rig.wait(13);
    assert_eq!(rig.record.result(), None);
    rig.wait(1);
    assert_eq!(rig.record.result().map(|result| (result.winners, result.reason)), Some((vec![Seat::A], Reason::Time)));
}

#[test]
fn at_a_table_of_three_the_others_play_on_without_one_who_ran_out_or_never_came() {
    let mut rig = Rig::dealt(timed(TakeTheLand, 3), 1);
    ["A play 4", "B play 5"].into_iter().for_each(|line| rig.act(line).unwrap());
    rig.wait(20);
    assert!(rig.lines().iter().all(|line| !line.starts_with('C')) && rig.record.result().is_none());
    rig.play_until(|_| false);
    assert!(!rig.record.result().unwrap().winners.contains(&Seat::C));

    for (players, winners) in [(2, Some(vec![Seat::A])), (3, None)] {
        let mut terms = timed(LandFight, players);
        terms.online.ready_minutes = Some(10);
        let mut rig = Rig::new(terms, 1);
        Seat::first(players - 1).for_each(|seat| rig.act(&format!("{seat} ready")).unwrap());
        rig.wait(10);
        assert_eq!(
            rig.record.result().map(|result| (result.winners, result.reason)),
            winners.map(|winners| (winners, Reason::NoShow))
        );
        rig.play_until(|_| false);
        assert!(rig.record.result().is_some());
    }
}

#[test]
fn an_automatic_pass_answers_at_once_and_never_leaves_ones_own_phase() {
    let mut rig = Rig::dealt(online_terms(LandFight, 2, 1), 1);
    [ANA, BEN].into_iter().for_each(|party| rig.send(party, Command::SetPassing(true)).unwrap());
    let [seat] = rig.record.waiting_for(1)[..] else { panic!() };
    rig.act(&format!("{seat} pass")).unwrap();
    assert_eq!(rig.lines(), [format!("{seat} end")]);
}

#[test]
fn the_practice_opponent_beats_random_play() {
    for (game, least) in [(LandFight, 36), (TakeTheLand, 26)] {
        let won = (0..40).filter(|&seed| {
            let (mut terms, seat) = (online_terms(game, 2, 1), Seat::ALL[seed as usize % 2]);
            terms.online.practice.push(seat);
            let mut rig = Rig::new(terms, seed);
            rig.do_duties();
            rig.play_until(|_| false);
            rig.record.result().unwrap().winners == [seat]
        });
        let won = won.count();
        assert!(won >= least, "{game}: {won} of 40");
    }
}

#[test]
fn no_player_settles_or_stalls_an_online_game_alone() {
    let mut rig = Rig::dealt(online_terms(LandFight, 2, 1), 1);
    assert!(rig.send(ANA, Command::ReportGame { game: 1, winners: vec![Seat::A] }).is_err());
    rig.record.terms.online = OnlineTerms { bank_minutes: Some(20), ..OnlineTerms::default() };
    let card = crate::rules::CardRow::new("Odd", "boost", "Dance.").unwrap();
    assert!(rig.send(ANA, Command::WriteIn(card)).is_err());
    rig.send(ANA, Command::CallJudge { game: None, action: None, message: String::new() }).unwrap();
    assert!(rig.record.deadline().is_some(), "a friendly match has no judge to wait for");
}

#[test]
fn getting_ready_after_time_does_not_settle_a_match_that_may_be_on_paper() {
    let mut terms = timed(LandFight, 2);
    (terms.online.required, terms.best_of, terms.single_game) = (false, 3, false);
    let mut rig = Rig::new(terms, 1);
    rig.send(JUDGE, Command::ReportGame { game: 1, winners: vec![Seat::A] }).unwrap();
    let (party, ready) = rig.line("A ready");
    rig.enter(party, &ready).unwrap();
    let late = Conditions { round_ends: Some(rig.now), ..rig.given(JUDGE) };
    assert!(rig.record.duty(&late, Seed([0; 32])).is_none());
}

#[test]
fn a_pod_begins_without_a_no_show_who_has_no_deck_and_a_call_puts_off_the_deadline() {
    let mut terms = timed(LandFight, 3);
    terms.online.ready_minutes = Some(10);
    let mut rig = Rig::new(terms, 1);
    rig.lists.insert(Seat::C, crate::rules::landfight::DeckList::default());
    ["A ready", "B ready"].into_iter().for_each(|line| rig.act(line).unwrap());
    rig.send(ANA, Command::CallJudge { game: None, action: None, message: String::new() }).unwrap();
    rig.wait(30);
    rig.send(JUDGE, ruling(Order::default())).unwrap();
    rig.wait(9);
    assert!(rig.record.retired.is_empty());
    rig.wait(1);
    rig.play_until(|_| false);
    assert!(!rig.record.result().unwrap().winners.contains(&Seat::C));
}

#[test]
fn adjustments_are_limited_and_the_winner_of_an_adjusted_game_cannot_confirm_it() {
    let mut rig = Rig::new(online_terms(LandFight, 2, 1), 2);
    rig.lists.insert(Seat::A, crate::rules::landfight::starters(CardSet::shipped(LandFight))[2].list.clone());
    assert!(rig.play_until(|rig| rig.lines().contains(&"A play Ebb Tide".to_owned())));
    rig.act("A play Ebb Tide").unwrap();
    assert_eq!((0..30).filter(|_| rig.act("adjust A life +9 (for Ebb Tide)").is_ok()).count(), 20);
    rig.act("B concede").unwrap();
    assert!(rig.send(ANA, Command::Confirm { version: None }).is_err());
    rig.send(BEN, Command::Confirm { version: None }).unwrap();
}

#[test]
fn a_record_in_which_a_deal_is_undone_or_a_dealt_game_begins_again_does_not_fold() {
    let rig = Rig::dealt(online_terms(LandFight, 2, 1), 5);
    let [ana, ben] = [Seat::A, Seat::B].map(|seat| Some(rig.record.player(seat)));
    let mut agreed = rig.clone();
    agreed.fold(ana, Event::UndoAsked { game: 1, keep: 10 }).unwrap();
    assert!(agreed.fold(ben, Event::ActionsUndone { game: 1, keep: 10 }).is_err());
    let begun = rig.events.iter().find(|(_, event)| matches!(event, Event::GameBegun { .. })).unwrap().1.clone();
    assert!(rig.clone().fold(ana, begun).unwrap_err().contains("begins again"));
}

#[test]
fn a_struck_step_still_shows_the_hands_that_were_held_then() {
    let mut rig = Rig::dealt(online_terms(LandFight, 2, 1), 5);
    let (seats, before) = ([Seat::A, Seat::B], rig.play().clone());
    rig.send(JUDGE, ruling(Order { game: Some(1), keep: Some(3), ..Order::default() })).unwrap();
    assert_eq!(rig.play().seen_after_step(&seats, 10), before.seen_with(&seats, 11));
    assert_eq!(rig.play().seen_after_step(&seats, rig.play().steps.len() - 1), rig.play().seen_with(&seats, 11));
}

#[test]
fn the_time_to_get_ready_starts_afresh_with_the_clock_and_when_a_no_show_is_let_back() {
    let mut terms = timed(TakeTheLand, 2);
    terms.online.ready_minutes = Some(10);
    let mut rig = Rig::new(terms, 1);
    rig.act("A ready").unwrap();
    rig.wait(9);
    rig.fold(None, Event::ClockRestarted {}).unwrap();
    for _ in 0..2 {
        rig.wait(9);
        assert_eq!(rig.record.result(), None);
        rig.wait(1);
        assert_eq!(rig.record.result().unwrap().reason, Reason::NoShow);
        rig.send(JUDGE, ruling(Order { withdraw_result: true, ..Order::default() })).unwrap();
    }
}

#[test]
fn a_call_that_has_stopped_the_time_banks_is_not_taken_back() {
    let (mut rig, ana) = (Rig::new(online_terms(GameKind::TakeTheLand, 2, 1), 1), Party::Player(Seat::A));
    let call = Event::JudgeCalled { game: None, action: None, message: None, rule: None, unrecorded: None };
    rig.fold(Some(rig.record.player(Seat::A)), call).unwrap();
    let refusal = rig.record.decide(&Command::WithdrawCall(rig.record.head), &rig.given(ana)).unwrap_err();
    assert_eq!(refusal.to_string(), "A call stops the time banks, so a judge must answer it.");
}

#[test]
fn a_game_loss_for_lateness_gives_both_players_their_time_to_get_ready_again() {
    let mut terms = Terms { best_of: 3, single_game: false, ..timed(LandFight, 2) };
    terms.online.ready_minutes = Some(10);
    let mut rig = Rig::new(terms, 1);
    rig.act("A ready").unwrap();
    rig.wait(12);
    assert_eq!(rig.record.result().unwrap().reason, Reason::NoShow);
    let penalty = Some(Penalty { seat: Seat::B, severity: Severity::GameLoss, infraction: Infraction::Lateness });
    rig.send(JUDGE, ruling(Order { penalty, game: Some(1), ..Order::default() })).unwrap();
    rig.wait(9);
    assert_eq!((rig.record.result(), rig.lines()), (None, vec!["A ready".to_owned(), "B ready".to_owned()]));
}

#[test]
fn a_swap_is_not_dealt_once_an_amendment_has_taken_its_cards_off_the_list() {
    let mut rig = Rig::dealt(online_terms(LandFight, 2, 3), 1);
    rig.act("B concede").unwrap();
    let lists = crate::rules::landfight::starters(CardSet::shipped(LandFight));
    rig.send(ANA, Command::Swap(lists[0].list.deck.clone())).unwrap();
    rig.lists.insert(Seat::A, lists[2].list.clone());
    rig.act("A ready").unwrap();
    assert_eq!(rig.record.dealer(2).unwrap().ready[&Seat::A].as_ref(), Some(&lists[2].list.deck));
}

#[test]
fn a_registered_list_replaces_a_brought_one_until_that_is_dealt_from_or_once_it_is_banned() {
    let lists = crate::rules::landfight::starters(CardSet::shipped(LandFight));
    let (brought, registered) = (&lists[0].list, &lists[2].list);
    let mut rig = Rig::new(online_terms(LandFight, 2, 3), 1);
    rig.act("A ready").unwrap();
    assert_eq!(rig.record.list_in_use(Seat::A, Some(registered), &[]), Some(registered));
    rig.play_until(|rig| rig.record.stage(1) == Some(Stage::Playing));
    assert_eq!(rig.record.list_in_use(Seat::A, Some(registered), &[]), Some(brought));
    let banned = [brought.deck.iter().next().unwrap().0.clone()];
    assert_eq!(rig.record.list_in_use(Seat::A, Some(registered), &banned), Some(registered));
}

#[test]
fn one_who_gives_up_waiting_starts_no_time_bank() {
    let mut rig = Rig::new(timed(LandFight, 2), 1);
    assert!(rig.act("A unready").is_err());
    rig.act("A ready").unwrap();
    assert!(rig.send(BEN, rig.line("A unready").1).is_err());
    rig.act("A unready").unwrap();
    rig.act("B ready").unwrap();
    rig.wait(600);
    assert_eq!((rig.record.result(), rig.lines()), (None, vec!["A ready".to_owned()]));
    rig.act("A ready").unwrap();
    assert!(rig.act("B unready").is_err());
    assert!(rig.fold(None, Event::ReadinessWithdrawn { game: 1, seat: Seat::B }).is_err());
}

#[test]
fn nobody_takes_back_being_ready_where_that_would_start_their_own_clock() {
    let mut rig = Rig::new(timed(LandFight, 2), 1);
    rig.record.terms.online.ready_minutes = Some(10);
    rig.act("A ready").unwrap();
    assert!(rig.act("A unready").is_err());
    let mut rig = Rig::dealt(Terms { best_of: 3, single_game: false, ..timed(LandFight, 2) }, 1);
    for line in ["A concede", "A ready"] {
        rig.act(line).unwrap();
    }
    assert!(rig.act("A unready").is_err());
}
