//! Calls, penalties and appeals.

use super::*;

#[test]
fn an_overturned_match_loss_is_put_back_and_cannot_be_appealed_again() {
    let mut table = Table::new(true);
    table.report(JUDGE, "2-1").unwrap();
    let (before, order) = (table.0.result(), Order { reason: "Because".into(), ..Order::default() });
    let penalty = Some(Penalty { seat: Seat::A, severity: Severity::MatchLoss, infraction: Infraction::Conduct });
    table.send(JUDGE, Command::Rule(Order { penalty, ..order.clone() })).unwrap();
    assert_eq!(table.0.result().unwrap().winners, [Seat::B]);
    let appeal = |ruling| Command::Appeal { ruling, message: String::new() };
    let (ruling, head) = (table.1, Party::Staff(Role::HeadJudge));
    let overturn = Command::Rule(Order { verdict: Some(Verdict { ruling, upheld: false }), ..order });
    assert!(table.send(head, overturn.clone()).is_err());
    table.send(ANA, appeal(ruling)).unwrap();
    assert!(table.send(JUDGE, overturn.clone()).is_err());
    table.send(head, overturn).unwrap();
    assert_eq!((table.0.result(), table.0.open_calls().count()), (before, 0));
    assert!(table.send(BEN, appeal(ruling)).is_err() && table.send(BEN, appeal(table.1)).is_err());
}

#[test]
fn an_action_that_an_appeal_puts_back_is_its_first_entry_only_on_the_same_board() {
    let firsts = |meanwhile: fn(&mut Table)| {
        let (mut table, order) = (Table::new(true), Order { reason: "Because".into(), ..Order::default() });
        table.begin(&["A end", "B end", "A end"]);
        table.send(JUDGE, Command::Rule(Order { game: Some(1), keep: Some(1), ..order.clone() })).unwrap();
        let ruling = table.1;
        meanwhile(&mut table);
        table.send(ANA, Command::Appeal { ruling, message: String::new() }).unwrap();
        let verdict = Some(Verdict { ruling, upheld: false });
        table.send(Party::Staff(Role::HeadJudge), Command::Rule(Order { verdict, ..order })).unwrap();
        table.0.play(1).unwrap().first_entries()
    };
    assert_eq!(firsts(|_| {}), [0, 1, 2, 1, 2]);
    assert_eq!(firsts(|table| table.act(&["B end"])), [0, 1, 2, 3, 1, 2]);
    let reentered = firsts(|table| {
        table.send(ANA, Command::Undo { game: 1, version: table.0.games[0].version }).unwrap();
        table.act(&["A end"]);
    });
    assert_eq!(reentered, [0, 1, 2, 3, 4, 5]);
}

#[test]
fn a_game_that_was_played_out_has_its_winner_again_once_a_game_loss_is_taken_back() {
    let mut table = Table::new(true);
    table.begin(&["B concede"]);
    let order = Order { reason: "Because".into(), game: Some(1), ..Order::default() };
    let penalty = Some(Penalty { seat: Seat::A, severity: Severity::GameLoss, infraction: Infraction::Play });
    table.send(JUDGE, Command::Rule(Order { penalty, ..order.clone() })).unwrap();
    let (mut rewound, ruling) = (Table(table.0.clone(), table.1), table.1);
    rewound.send(JUDGE, Command::Rule(Order { keep: Some(1), ..order.clone() })).unwrap();
    table.send(ANA, Command::Appeal { ruling, message: String::new() }).unwrap();
    let verdict = Some(Verdict { ruling, upheld: false });
    table.send(Party::Staff(Role::HeadJudge), Command::Rule(Order { verdict, ..order })).unwrap();
    assert_eq!((table.0.tally(true).0, table.0.games_to_confirm(BEN)), (vec![1, 0], vec![]));
    let record = rewound.0;
    assert_eq!((record.tally(false).0, record.tally(true).0), (vec![1, 0], vec![0, 0]));
    assert_eq!((record.games_to_confirm(ANA), record.games_to_confirm(BEN)), (vec![], vec![1]));
}

#[test]
fn an_appeal_that_gives_back_a_played_out_game_decides_the_match_by_itself() {
    let mut table = Table::new(true);
    table.begin(&["B concede"]);
    let order = Order { reason: "Because".into(), game: Some(1), ..Order::default() };
    let penalty = Some(Penalty { seat: Seat::A, severity: Severity::GameLoss, infraction: Infraction::Play });
    table.send(JUDGE, Command::Rule(Order { penalty, ..order.clone() })).unwrap();
    let ruling = table.1;
    for (game, winner) in [(2, Seat::A), (3, Seat::B)] {
        table.send(JUDGE, Command::ReportGame { game, winners: vec![winner] }).unwrap();
    }
    table.send(ANA, Command::Appeal { ruling, message: String::new() }).unwrap();
    let verdict = Some(Verdict { ruling, upheld: false });
    table.send(Party::Staff(Role::HeadJudge), Command::Rule(Order { verdict, ..order })).unwrap();
    let overturning = table.0.rulings.last().unwrap();
    assert_eq!((&overturning.after.as_ref().unwrap().wins, &overturning.made_surplus), (&vec![2, 0], &vec![3]));
}

#[test]
fn after_a_game_loss_before_the_match_the_first_game_played_has_no_swap() {
    let mut table = Table::new(true);
    let penalty = Some(Penalty { seat: Seat::A, severity: Severity::GameLoss, infraction: Infraction::Lateness });
    table.send(JUDGE, Command::Rule(Order { reason: "Late".into(), penalty, ..Order::default() })).unwrap();
    assert_eq!((table.0.current_game(), table.0.swap_game(Seat::A)), (Some(2), None));
    table.send(JUDGE, Command::ReportGame { game: 2, winners: vec![Seat::A] }).unwrap();
    assert_eq!(table.0.swap_game(Seat::A), Some(3));
}

#[test]
fn a_player_disputes_a_match_for_30_days_and_the_staff_at_any_time() {
    let (table, call) = (Table::new(true), Command::CallJudge { game: None, action: None, message: String::new() });
    for (party, days, heard) in [(ANA, 30, true), (ANA, 31, false), (JUDGE, 31, true)] {
        let finished = Time::UNIX_EPOCH - chrono::Duration::days(days);
        let given = Conditions { disputes_end: Some(finished + chrono::Duration::days(30)), ..conditions(party) };
        assert_eq!(table.0.decide(&call, &given).is_ok(), heard, "{party:?} after {days} days");
    }
}

#[test]
fn an_action_that_an_appeal_puts_back_is_still_whose_it_was() {
    let mut table = Table::new(true);
    table.begin(&["B concede"]);
    let (entered, order) = (table.1, Order { reason: "Because".into(), ..Order::default() });
    table.send(JUDGE, Command::Rule(Order { game: Some(1), keep: Some(0), ..order.clone() })).unwrap();
    let ruling = table.1;
    table.send(ANA, Command::Appeal { ruling, message: String::new() }).unwrap();
    let overturn = Order { verdict: Some(Verdict { ruling, upheld: false }), ..order };
    table.send(Party::Staff(Role::HeadJudge), Command::Rule(overturn)).unwrap();
    let play = table.0.play(1).unwrap();
    let entry = play.entry_of(play.standing().next().unwrap());
    assert_eq!((entry.number, entry.actor), (entered, Some(table.0.player(Seat::A))));
}

#[test]
fn a_slip_entered_at_the_wrong_table_is_withdrawn_and_an_appeal_can_put_it_back() {
    let (mut table, order) = (Table::new(false), Order { reason: "Because".into(), ..Order::default() });
    let withdrawal = Command::Rule(Order { withdraw_result: true, ..order.clone() });
    assert!(table.send(JUDGE, withdrawal.clone()).is_err());
    table.report(JUDGE, "2-0").unwrap();
    table.send(Party::Staff(Role::Scorekeeper), withdrawal).unwrap();
    assert_eq!((table.0.result(), table.0.current_game()), (None, Some(1)));
    let ruling = table.1;
    table.send(ANA, Command::Appeal { ruling, message: String::new() }).unwrap();
    let verdict = Some(Verdict { ruling, upheld: false });
    table.send(Party::Staff(Role::HeadJudge), Command::Rule(Order { verdict, ..order })).unwrap();
    assert_eq!(table.0.result().unwrap().wins, [2, 0]);
}

#[test]
fn only_its_caller_takes_a_call_back_and_not_once_a_judge_has_it_or_while_reports_disagree() {
    let mut table = Table::new(false);
    let raise = |table: &mut Table| {
        table.send(ANA, Command::CallJudge { game: None, action: None, message: String::new() }).unwrap();
        table.1
    };
    let call = raise(&mut table);
    assert!([BEN, JUDGE].into_iter().all(|party| table.send(party, Command::WithdrawCall(call)).is_err()));
    table.send(ANA, Command::WithdrawCall(call)).unwrap();
    assert_eq!(table.0.open_calls().count(), 0);
    let call = raise(&mut table);
    table.send(JUDGE, Command::TakeCall(call)).unwrap();
    assert!(table.send(ANA, Command::WithdrawCall(call)).is_err());

    let mut table = Table::new(false);
    table.report(ANA, "2-1").unwrap();
    table.report(BEN, "1-2").unwrap();
    let call = table.1;
    assert!(table.send(BEN, Command::WithdrawCall(call)).is_err());
    table.report(BEN, "2-1").unwrap();
    table.send(BEN, Command::WithdrawCall(call)).unwrap();
}

#[test]
fn overturning_a_ruling_leaves_the_result_that_a_later_one_gave() {
    let mut table = Table::new(true);
    let penalty = |seat, severity| Order {
        penalty: Some(Penalty { seat, severity, infraction: Infraction::Play }),
        ..Order::default()
    };
    let game_loss = table.rule(penalty(Seat::A, Severity::GameLoss));
    table.rule(penalty(Seat::B, Severity::MatchLoss));
    table.overturn(game_loss);
    assert_eq!(table.0.result().unwrap().winners, [Seat::A]);
}

#[test]
fn two_corrections_that_are_overturned_in_either_order_leave_the_slip() {
    for first_first in [false, true] {
        let mut table = Table::new(true);
        table.report(JUDGE, "2-0").unwrap();
        let mut rulings =
            ["2-1", "0-2"].map(|score| table.rule(Order { score: Score::read(score, 2).ok(), ..Order::default() }));
        if !first_first {
            rulings.reverse();
        }
        let results = rulings.map(|ruling| {
            table.overturn(ruling);
            table.0.result().unwrap().wins
        });
        assert_eq!(results, [if first_first { [0, 2] } else { [2, 1] }, [2, 0]]);
    }
}

#[test]
fn overturning_a_reopening_leaves_the_match_that_a_later_game_loss_decided() {
    let mut table = Table::new(true);
    table.send(JUDGE, Command::ReportGame { game: 1, winners: vec![Seat::B] }).unwrap();
    table.report(JUDGE, "2-1").unwrap();
    let reopening = table.rule(Order { withdraw_result: true, ..Order::default() });
    let penalty = Some(Penalty { seat: Seat::A, severity: Severity::GameLoss, infraction: Infraction::Play });
    table.rule(Order { penalty, ..Order::default() });
    table.overturn(reopening);
    assert_eq!(table.0.result().unwrap().wins, [0, 2]);
}

#[test]
fn cards_are_swapped_after_a_game_that_was_played_whatever_game_loss_named_it() {
    let penalty = Some(Penalty { seat: Seat::A, severity: Severity::GameLoss, infraction: Infraction::Deck });
    let (loss, played) =
        (Order { penalty, game: Some(1), ..Order::default() }, Command::ReportGame { game: 1, winners: vec![Seat::A] });
    let (mut after, mut overturned) = (Table::new(true), Table::new(true));
    after.send(JUDGE, played.clone()).unwrap();
    after.rule(loss.clone());
    let ruling = overturned.rule(loss);
    overturned.overturn(ruling);
    overturned.send(JUDGE, played).unwrap();
    assert_eq!([after, overturned].map(|table| table.0.swap_game(Seat::A)), [Some(2); 2]);
}

#[test]
fn a_match_loss_for_each_player_is_a_double_loss_until_one_is_overturned() {
    for cleared in [Seat::A, Seat::B] {
        let mut table = Table::new(true);
        let rulings = [Seat::A, Seat::B].map(|seat| {
            let penalty = Some(Penalty { seat, severity: Severity::MatchLoss, infraction: Infraction::Lateness });
            table.rule(Order { penalty, ..Order::default() })
        });
        assert_eq!(table.0.result().map(|result| (result.winners, result.reason)), Some((vec![], Reason::DoubleLoss)));
        table.overturn(rulings[cleared.index()]);
        assert_eq!(table.0.result().unwrap().winners, [cleared]);
        table.overturn(rulings[1 - cleared.index()]);
        assert_eq!(table.0.result(), None);
    }
}

#[test]
fn a_match_loss_that_was_withdrawn_or_overturned_makes_no_double_loss() {
    let penalize = |table: &mut Table, seat, severity| {
        let penalty = Some(Penalty { seat, severity, infraction: Infraction::Conduct });
        table.rule(Order { penalty, ..Order::default() })
    };
    let mut table = Table::new(true);
    let first = penalize(&mut table, Seat::A, Severity::MatchLoss);
    let mut withdrawn = Table(table.0.clone(), table.1);
    withdrawn.rule(Order { withdraw_result: true, ..Order::default() });
    let mut played = Table(withdrawn.0.clone(), withdrawn.1);
    played.report(JUDGE, "02").unwrap();
    for mut table in [withdrawn, played] {
        penalize(&mut table, Seat::B, Severity::MatchLoss);
        assert_eq!(table.0.result().unwrap().winners, [Seat::A]);
    }
    penalize(&mut table, Seat::B, Severity::MatchLoss);
    for ruling in [first, penalize(&mut table, Seat::B, Severity::Disqualification)] {
        table.overturn(ruling);
        assert_eq!(table.0.result().unwrap().winners, [Seat::A]);
    }
}

#[test]
fn no_score_or_overturning_gives_the_match_to_one_whose_match_loss_stands() {
    let penalize = |table: &mut Table, seat, severity, score: &str| {
        let penalty = Some(Penalty { seat, severity, infraction: Infraction::Conduct });
        table.rule(Order { penalty, score: Score::read(score, 2).ok(), ..Order::default() })
    };
    let mut table = Table::new(true);
    table.report(JUDGE, "20").unwrap();
    let first = penalize(&mut table, Seat::A, Severity::MatchLoss, "12");
    let second = penalize(&mut table, Seat::B, Severity::MatchLoss, "");
    assert_eq!(table.0.result().unwrap().winners, []);
    penalize(&mut table, Seat::A, Severity::Disqualification, "");
    for ruling in [second, first] {
        table.overturn(ruling);
        assert_eq!(table.0.result().unwrap().winners, [Seat::B]);
    }
}

#[test]
fn a_game_loss_that_is_only_served_does_not_start_a_match() {
    let (mut table, reason) = (Table::new(true), "Wrong list".into());
    let penalty = Penalty { seat: Seat::A, severity: Severity::GameLoss, infraction: Infraction::Deck };
    table.send(JUDGE, Command::Serve { given: 9, penalty, reason }).unwrap();
    assert_eq!((table.0.current_game(), table.0.has_started()), (Some(2), false));
    table.send(ANA, Command::ReportGame { game: 2, winners: vec![Seat::A] }).unwrap();
    assert!(table.0.has_started());
}
