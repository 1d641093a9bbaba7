//! The end of time, and what a paste, an undo or a ruling does to it.

use super::*;
use crate::matches::rig::{Rig, online_terms};

const SIX_TURNS: [&str; 6] = ["A end", "B end", "A end", "B end", "A end", "B end"];

fn winners(table: &Table) -> Option<Vec<Seat>> {
    table.0.games[0].ending.clone().map(|ending| ending.winners)
}

#[test]
fn at_time_five_more_turns_are_played_and_a_bracket_match_goes_to_land_life() {
    for (decisive, winners) in [(false, vec![Seat::A, Seat::B]), (true, vec![Seat::B])] {
        let mut table = Table::new(decisive);
        table.begin(&["A summon Reef Darter"]);
        table.send(JUDGE, Command::CallTime).unwrap();
        table.act(&["A end", "B end", "A end", "B end", "A end"]);
        assert!(table.0.games[0].ending.is_none());
        table.act(&["B end"]);
        table.send(BEN, Command::Confirm { version: None }).unwrap();
        assert_eq!(table.0.result().map(|result| (result.winners, result.reason)), Some((winners, Reason::Time)));
    }
}

#[test]
fn the_draw_that_would_follow_the_last_extra_turn_loses_no_game() {
    let ending = |decisive, first: &[&str], extra_turns| {
        let mut table = Table::new(decisive);
        table.0.terms.extra_turns = extra_turns;
        table.begin(first);
        let play = |table: &Table| table.0.play(1).unwrap().clone();
        let end = |table: &Table| if play(table).position.timed_turn().unwrap() % 2 == 1 { "A end" } else { "B end" };
        let is_over_after_end = |table: &Table| {
            let position = play(table).position;
            position.after(&position.read_action(end(table)).unwrap()).unwrap().winners()
        };
        while is_over_after_end(&table).is_none() {
            table.act(&[end(&table)]);
        }
        assert_eq!(is_over_after_end(&table), Some(vec![Seat::B]), "Ana is the first to run out of cards");
        table.send(JUDGE, Command::CallTime).unwrap();
        table.act(&[end(&table)]);
        table.0.games[0].ending.clone().unwrap().winners
    };
    assert_eq!(ending(false, &[], 0), []);
    assert_eq!(ending(false, &[], 1), [Seat::B], "a draw within the extra turns counts");
    assert_eq!(ending(true, &[], 0), [Seat::B], "level, so play goes on");
    let ahead = ending(true, &["A end", "B summon Reef Darter"], 0);
    assert_eq!(ahead, [Seat::A], "the higher Land Life wins first");
}

#[test]
fn a_player_cannot_settle_the_match_by_calling_time_and_an_extension_takes_a_call_back() {
    let mut table = Table::new(true);
    table.send(JUDGE, Command::ReportGame { game: 1, winners: vec![Seat::A] }).unwrap();
    assert!(table.send(ANA, Command::CallTime).is_err());
    let mut table = Table::new(false);
    table.begin(&[]);
    table.send(ANA, Command::CallTime).unwrap();
    table
        .send(JUDGE, Command::Rule(Order { reason: "Slow start".into(), minutes: Some(5), ..Order::default() }))
        .unwrap();
    table.act(&["A end", "B end", "A end", "B end", "A end", "B end"]);
    assert!(table.0.games[0].ending.is_none());
}

#[test]
fn the_number_of_extra_turns_is_the_tournaments_choice() {
    let mut table = Table::new(false);
    table.0.terms.extra_turns = 1;
    table.begin(&[]);
    table.send(JUDGE, Command::CallTime).unwrap();
    for (line, over) in [("A end", false), ("B end", true)] {
        table.act(&[line]);
        assert_eq!(table.0.games[0].ending.is_some(), over);
    }
}

#[test]
fn a_paste_stops_where_time_ends_its_game() {
    for (decisive, expected) in [(false, vec![]), (true, vec![Seat::B])] {
        let mut table = Table::new(decisive);
        let played = [&["A summon Reef Darter"][..], &SIX_TURNS].concat();
        table.begin(&played[..1]);
        table.send(JUDGE, Command::CallTime).unwrap();
        for more in ["A end", "B concede"] {
            let refusal = table.paste(JUDGE, 1, &[&played[..], &[more]].concat()).unwrap_err().to_string();
            assert!(refusal.starts_with("Time ended this game with action 7."), "{refusal}");
        }
        table.paste(JUDGE, 1, &played).unwrap();
        assert_eq!(winners(&table), Some(expected));
        assert_eq!(table.0.result().unwrap().reason, Reason::Time);
    }
}

#[test]
fn a_game_that_is_reopened_after_the_call_gets_its_extra_turns() {
    let mut table = Table::new(false);
    table.begin(&["B concede"]);
    table.send(JUDGE, Command::CallTime).unwrap();
    table.send(ANA, Command::Undo { game: 1, version: table.0.games[0].version }).unwrap();
    table.act(&SIX_TURNS[..5]);
    assert_eq!(winners(&table), None);
    table.act(&SIX_TURNS[5..]);
    assert_eq!(winners(&table), Some(vec![]));
}

#[test]
fn an_extension_takes_back_a_draw_at_time_that_nobody_has_confirmed() {
    let mut table = Table::new(false);
    table.begin(&[]);
    table.send(JUDGE, Command::CallTime).unwrap();
    table.act(&SIX_TURNS);
    table.rule(Order { minutes: Some(10), ..Order::default() });
    table.act(&SIX_TURNS);
    assert_eq!(winners(&table), None);
}

#[test]
fn overturning_a_rewind_that_came_with_minutes_puts_back_the_result_at_time() {
    for (decisive, confirmed) in [(false, true), (true, true), (true, false)] {
        let mut table = Table::new(decisive);
        table.begin(&["A summon Reef Darter"]);
        table.send(JUDGE, Command::CallTime).unwrap();
        table.act(&SIX_TURNS);
        let unconfirmed = Table(table.0.clone(), table.1);
        table.send(BEN, Command::Confirm { version: None }).unwrap();
        let result = table.0.result().unwrap();
        let mut table = if confirmed { table } else { unconfirmed };
        let ruling = table.rule(Order { game: Some(1), keep: Some(2), minutes: Some(5), ..Order::default() });
        assert_eq!(table.0.result(), None);
        table.overturn(ruling);
        assert_eq!(table.0.result(), Some(result));
    }
}

#[test]
fn online_a_level_game_is_judged_only_once_its_card_has_resolved() {
    let is_offered = |rig: &Rig| rig.lines().into_iter().find(|line| line.ends_with("summon Night Leech"));
    let mut rig = Rig::new(Terms { decisive: true, extra_turns: 0, ..online_terms(GameKind::LandFight, 2, 1) }, 1);
    let starters = crate::rules::landfight::starters(CardSet::shipped(GameKind::LandFight));
    let shadow = starters.iter().find(|starter| starter.list.deck.copies("Night Leech") > 0).unwrap();
    rig.lists = [Seat::A, Seat::B].map(|seat| (seat, shadow.list.clone())).into();
    rig.play_until(|rig| rig.record.stage(1) == Some(Stage::Playing));
    rig.fold(None, Event::TimeCalled {}).unwrap();
    while rig.play().turns_left() >= Some(0) || is_offered(&rig).is_none() {
        let idle = rig.lines().into_iter().find(|line| line.ends_with(" end") || line.ends_with(" pass"));
        rig.act(&idle.unwrap()).unwrap();
    }
    let summon = is_offered(&rig).unwrap();
    rig.act(&summon).unwrap();
    assert_eq!(rig.record.result(), None);
    rig.act(&rig.lines()[0]).unwrap();
    assert_eq!(rig.record.result().unwrap().winners, [summon[..1].parse().unwrap()]);
}

#[test]
fn online_time_is_called_in_the_turn_in_which_it_ran_out() {
    let mut rig = Rig::dealt(online_terms(GameKind::LandFight, 2, 1), 1);
    let end = |rig: &Rig| rig.lines().into_iter().find(|line| line.ends_with(" end"));
    assert!(rig.play_until(|rig| end(rig).is_some()));
    let (turn, (party, command)) = (rig.play().position.timed_turn().unwrap(), rig.line(&end(&rig).unwrap()));
    let Party::Player(seat) = party else { unreachable!() };
    for event in rig.record.decide(&command, &Conditions { round_ends: Some(rig.now), ..rig.given(party) }).unwrap() {
        rig.fold(Some(rig.record.player(seat)), event).unwrap();
    }
    assert_eq!((rig.play().position.timed_turn(), rig.play().last_turn), (Some(turn + 1), Some(turn + 5)));
}

#[test]
fn overturning_a_long_rewind_after_the_call_leaves_the_game_its_extra_turns() {
    for called_twice in [false, true] {
        let mut table = Table::new(false);
        table.begin(&[SIX_TURNS, SIX_TURNS].concat());
        if called_twice {
            table.send(JUDGE, Command::CallTime).unwrap();
        }
        let ruling = table.rule(Order { game: Some(1), keep: Some(2), minutes: Some(5), ..Order::default() });
        table.send(JUDGE, Command::CallTime).unwrap();
        table.overturn(ruling);
        assert_eq!((winners(&table), table.0.play(1).unwrap().turns_left()), (None, Some(5)));
    }
}

#[test]
fn minutes_that_come_with_an_overturning_leave_a_result_at_time() {
    let mut table = Table::new(false);
    table.send(JUDGE, Command::ReportGame { game: 1, winners: vec![Seat::A] }).unwrap();
    let ruling = table.rule(Order { game: Some(1), game_winners: Some(vec![Seat::B]), ..Order::default() });
    table.send(JUDGE, Command::CallTime).unwrap();
    table.send(ANA, Command::Appeal { ruling, message: String::new() }).unwrap();
    let (verdict, minutes) = (Some(Verdict { ruling, upheld: false }), Some(5));
    let order = Order { reason: "Misheard".into(), verdict, minutes, ..Order::default() };
    table.send(Party::Staff(Role::HeadJudge), Command::Rule(order)).unwrap();
    assert_eq!(table.0.result().map(|result| (result.winners, result.reason)), Some((vec![Seat::A], Reason::Time)));
}

#[test]
fn a_game_that_is_pasted_anew_after_the_call_keeps_its_last_turn() {
    let (mut table, played) = (Table::new(false), [SIX_TURNS, SIX_TURNS].concat());
    table.begin(&played);
    table.send(JUDGE, Command::CallTime).unwrap();
    table.rule(Order { game: Some(1), keep: Some(0), ..Order::default() });
    table.paste(ANA, 1, &played).unwrap();
    assert_eq!((winners(&table), table.0.play(1).unwrap().turns_left()), (None, Some(5)));
}

#[test]
fn an_overturning_declares_no_result_at_time_from_a_game_that_is_unconfirmed_or_changed_since() {
    for changed in [false, true] {
        let mut table = Table::new(false);
        table.send(if changed { JUDGE } else { ANA }, Command::ReportGame { game: 1, winners: vec![Seat::A] }).unwrap();
        table.paste(ANA, 2, &["A summon Reef Darter"]).unwrap();
        table.send(JUDGE, Command::CallTime).unwrap();
        table.paste(JUDGE, 2, &[&["A summon Reef Darter"][..], &SIX_TURNS].concat()).unwrap();
        let ruling = table.rule(Order { game: Some(2), keep: Some(2), minutes: Some(5), ..Order::default() });
        if changed {
            table.rule(Order { game: Some(1), game_winners: Some(vec![Seat::B]), ..Order::default() });
        }
        table.overturn(ruling);
        assert_eq!(table.0.result(), None);
    }
}

#[test]
fn a_leagues_deadline_calls_no_time() {
    let rig = Rig::dealt(online_terms(GameKind::LandFight, 2, 1), 1);
    for in_league in [false, true] {
        let late = Conditions { round_ends: Some(rig.now), in_league, ..rig.given(ANA) };
        assert_eq!(rig.record.duty(&late, Seed([0; 32])).is_none(), in_league);
        assert_eq!(rig.record.decide(&Command::CallTime, &late).is_err(), in_league);
    }
}

#[test]
fn in_a_level_game_a_manual_card_is_judged_with_its_text_at_the_end_of_the_turn() {
    for (gain, expected) in [(9, Some(vec![Seat::A])), (2, None), (1, Some(vec![Seat::B]))] {
        let mut table = Table::new(true);
        table.begin(&["write-in Stone Ox -> medium Earth creature 4 -> Gain some Land Life."]);
        table.send(JUDGE, Command::CallTime).unwrap();
        table.act(&SIX_TURNS);
        table.act(&["A summon Stone Ox", &format!("adjust A life +{gain} (for Stone Ox)")]);
        assert_eq!(winners(&table), None);
        table.act(&["A end"]);
        assert_eq!(winners(&table), expected);
        if expected.is_none() {
            table.act(&["adjust A life -2 (for Stone Ox)", "adjust B life -2 (for Stone Ox)", "B end"]);
            table.act(&["A summon Reef Darter"]);
            assert_eq!(winners(&table), Some(vec![Seat::B]));
        }
    }
}
