//! Tables of three or four.

use super::*;
use crate::common::TournamentId;

#[test]
fn at_a_table_of_three_a_penalty_puts_its_player_out() {
    let mut table = Table::new(false);
    table.0.terms.players.push(PersonId(uuid::Uuid::from_u128(3)));
    (table.0.terms.best_of, table.0.terms.single_game) = (1, true);
    let penalize = |seat, severity| {
        let penalty = Some(Penalty { seat, severity, infraction: Infraction::Conduct });
        Command::Rule(Order { reason: "Because".into(), penalty, ..Order::default() })
    };
    table.send(ANA, Command::Begin { game: 1, lands: vec!["Glass Lagoon".into(); 3], first: Some(Seat::A) }).unwrap();
    table.send(JUDGE, penalize(Seat::A, Severity::GameLoss)).unwrap();
    assert!(table.0.play(1).unwrap().position.legal_actions(Seat::A).is_empty());
    assert!(table.send(JUDGE, Command::ReportResult(Score::read("A", 3).unwrap())).is_err());
    assert!(table.send(JUDGE, Command::ReportGame { game: 1, winners: vec![Seat::A] }).is_err());
    table.send(JUDGE, penalize(Seat::C, Severity::MatchLoss)).unwrap();
    assert_eq!(table.0.result().unwrap().winners, [Seat::B]);
}

fn pod(playoff: bool) -> Table {
    let mut table = Table::new(playoff);
    table.0.terms.players.extend([3, 4].map(|id| PersonId(uuid::Uuid::from_u128(id))));
    (table.0.terms.best_of, table.0.terms.single_game, table.0.terms.extra_turns) = (1, !playoff, 0);
    table
}

fn begin_pod(table: &mut Table, game: usize) {
    table.send(ANA, Command::Begin { game, lands: vec!["Glass Lagoon".into(); 4], first: Some(Seat::A) }).unwrap();
}

#[test]
fn whoever_is_out_of_a_pod_shares_no_draw_reported_or_at_time() {
    for recorded in [false, true] {
        let (mut table, absent) = (pod(false), Command::no_show(Seat::B));
        if recorded {
            begin_pod(&mut table, 1);
        }
        assert!(table.send(BEN, absent.clone()).is_err());
        table.send(JUDGE, absent).unwrap();
        if recorded {
            table.send(JUDGE, Command::CallTime).unwrap();
            table.act(&["A end"]);
            table.send(JUDGE, Command::Confirm { version: None }).unwrap();
        } else {
            table.send(JUDGE, Command::ReportGame { game: 1, winners: Vec::new() }).unwrap();
        }
        assert_eq!(table.0.result().unwrap().winners, [Seat::A, Seat::C, Seat::D]);
    }
}

fn disqualify(seat: Seat) -> Command {
    let penalty = Some(Penalty { seat, severity: Severity::Disqualification, infraction: Infraction::Conduct });
    Command::Rule(Order { reason: "Because".into(), penalty, ..Order::default() })
}

#[test]
fn whoever_is_put_out_of_a_pod_enters_nothing_and_no_undo_or_rewind_brings_them_back() {
    let mut table = pod(false);
    table.send(JUDGE, disqualify(Seat::B)).unwrap();
    let ruling = table.1;
    assert!(matches!(table.send(BEN, Command::ReportResult(Score::read("A", 4).unwrap())), Err(Refusal::Forbidden(_))));
    begin_pod(&mut table, 1);
    for party in [ANA, BEN, JUDGE] {
        assert!(table.send(party, Command::Undo { game: 1, version: table.0.games[0].version }).is_err());
    }
    let rewind = Order { reason: "Because".into(), game: Some(1), keep: Some(0), ..Order::default() };
    table.send(JUDGE, Command::Rule(rewind)).unwrap();
    let play = table.0.play(1).unwrap();
    assert_eq!((play.steps.len(), play.position.concession(Seat::B)), (2, None));
    table.send(BEN, Command::Appeal { ruling, message: String::new() }).unwrap();
}

#[test]
fn a_win_of_someone_who_is_put_out_of_a_pod_is_neither_confirmed_nor_pasted() {
    let wins =
        [Command::ReportGame { game: 1, winners: vec![Seat::B] }, Command::ReportResult(Score::read("B", 4).unwrap())];
    for win in wins {
        let mut table = pod(false);
        table.send(BEN, win).unwrap();
        table.send(JUDGE, disqualify(Seat::B)).unwrap();
        assert!(table.send(ANA, Command::Confirm { version: None }).is_err() && table.0.unanswered_since().is_none());
        for party in [ANA, Party::Player(Seat::C)] {
            table.send(party, Command::ReportResult(Score::read("C", 4).unwrap())).unwrap();
        }
        assert_eq!(table.0.result().unwrap().winners, [Seat::C]);
    }
    let names = ["Ana", "Ben", "Cy", "Dai"].map(String::from).to_vec();
    let lands: String = Seat::ALL.map(|seat| format!("Land {seat}: Glass Lagoon\n")).concat();
    let text =
        format!("Game: LandFight\nA: Ana\nB: Ben\nC: Cy\nD: Dai\n{lands}First: A\n\nA concede\nC concede\nD concede");
    let (mut table, paste) = (pod(false), Command::Paste { game: 1, text, names });
    table.send(JUDGE, disqualify(Seat::B)).unwrap();
    assert_eq!(table.send(JUDGE, paste).unwrap_err().to_string(), "Seat B is out, and cannot be a winner.");
}

#[test]
fn a_shared_win_given_by_a_ruling_overrules_the_game_that_one_of_them_won() {
    let mut table = pod(false);
    table.send(JUDGE, Command::ReportGame { game: 1, winners: vec![Seat::B] }).unwrap();
    assert!(!table.0.is_overruled());
    let score = Score::read("AB", 4).ok();
    table.send(JUDGE, Command::Rule(Order { reason: "Because".into(), score, ..Order::default() })).unwrap();
    assert!(table.0.is_overruled());
}

#[test]
fn only_those_who_shared_a_playoff_pods_win_play_again() {
    let mut table = pod(true);
    table.send(JUDGE, Command::ReportGame { game: 1, winners: vec![Seat::B, Seat::D] }).unwrap();
    assert!(table.send(JUDGE, Command::ReportGame { game: 2, winners: vec![Seat::A] }).is_err());
    begin_pod(&mut table, 2);
    assert_eq!(table.0.play(2).unwrap().position.waiting_for(), [Seat::B]);
    table.send(JUDGE, Command::ReportGame { game: 2, winners: vec![Seat::D] }).unwrap();
    assert_eq!(table.0.result().unwrap().winners, [Seat::D]);
}

#[test]
fn a_shared_win_in_a_playoff_is_refused_for_what_it_is() {
    let refusal = pod(true).send(JUDGE, Command::ReportResult(Score::read("AB", 4).unwrap())).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "An elimination match needs one winner, so those who share a game play another. Enter its winner."
    );
}

#[test]
fn a_game_that_ends_as_the_server_puts_a_no_show_out_is_not_confirmed_by_who_entered_it() {
    let mut table = pod(false);
    table.send(JUDGE, Command::no_show(Seat::D)).unwrap();
    table.paste(ANA, 1, &["B concede", "C concede"]).unwrap();
    assert_eq!((table.0.games_to_confirm(ANA), table.0.games_to_confirm(BEN)), (vec![], vec![1]));
}

#[test]
fn a_draw_cannot_be_confirmed_once_one_who_would_share_it_is_penalized() {
    let mut table = pod(false);
    table.send(ANA, Command::ReportGame { game: 1, winners: Vec::new() }).unwrap();
    table.send(JUDGE, disqualify(Seat::B)).unwrap();
    let cyd = Party::Player(Seat::C);
    assert!(table.send(cyd, Command::Confirm { version: None }).is_err());
    for party in [ANA, cyd] {
        table.send(party, Command::ReportGame { game: 1, winners: Vec::new() }).unwrap();
    }
    assert_eq!(table.0.result().unwrap().winners, [Seat::A, Seat::C, Seat::D]);
}

#[test]
fn a_shared_win_puts_nobody_out_of_a_playoff_until_it_is_confirmed() {
    let (mut table, concede) = (pod(true), Command::Forfeit { seats: vec![Seat::A], reason: Reason::Conceded });
    table.send(ANA, Command::ReportGame { game: 1, winners: vec![Seat::A, Seat::B] }).unwrap();
    assert!(table.send(ANA, concede.clone()).is_err());
    table.send(BEN, Command::Confirm { version: None }).unwrap();
    table.send(ANA, concede).unwrap();
    assert_eq!(table.0.result().unwrap().winners, [Seat::B]);
}

#[test]
fn a_penalty_for_one_who_claims_a_shared_win_does_not_give_the_playoff_to_the_other() {
    let mut table = pod(true);
    table.send(ANA, Command::ReportGame { game: 1, winners: vec![Seat::A, Seat::B] }).unwrap();
    table.send(JUDGE, disqualify(Seat::A)).unwrap();
    assert_eq!((table.0.result(), table.0.barred(None)), (None, vec![Seat::A]));
}

#[test]
fn a_pod_in_which_a_judge_has_put_someone_out_is_not_paired_again() {
    let mut table = pod(false);
    let penalty = |severity| Some(Penalty { seat: Seat::A, severity, infraction: Infraction::Lateness });
    for (severity, started) in [(Severity::Warning, false), (Severity::MatchLoss, true)] {
        table.rule(Order { penalty: penalty(severity), ..Order::default() });
        assert_eq!(table.0.has_started(), started);
    }
}

#[test]
fn a_penalty_for_a_pods_winner_needs_the_new_result() {
    let mut table = pod(false);
    table.send(JUDGE, Command::ReportResult(Score::read("A", 4).unwrap())).unwrap();
    let refusal = table.send(JUDGE, disqualify(Seat::A)).unwrap_err().to_string();
    assert!(refusal.ends_with("Give its new result with the penalty."), "{refusal}");
    table.send(JUDGE, disqualify(Seat::D)).unwrap();
    let penalty = Some(Penalty { seat: Seat::A, severity: Severity::MatchLoss, infraction: Infraction::Conduct });
    table.rule(Order { penalty, score: Score::read("B", 4).ok(), ..Order::default() });
    assert_eq!(table.0.result().unwrap().winners, [Seat::B]);
}

#[test]
fn a_playoffs_next_game_waits_until_the_shared_win_is_confirmed() {
    let mut table = pod(true);
    table.send(ANA, Command::ReportGame { game: 1, winners: vec![Seat::A, Seat::B] }).unwrap();
    let refusal = table.paste(ANA, 2, &[]).unwrap_err().to_string();
    assert_eq!(refusal, "The shared win must be confirmed, or ruled on by a judge, before the next game.");
    let mut disputed = Table(table.0.clone(), table.1);
    disputed.send(JUDGE, disqualify(Seat::A)).unwrap();
    disputed.send(JUDGE, Command::ReportGame { game: 1, winners: vec![Seat::C] }).unwrap();
    assert_eq!(disputed.0.result().unwrap().winners, [Seat::C]);
    table.send(BEN, Command::Confirm { version: None }).unwrap();
    begin_pod(&mut table, 2);
    assert_eq!(table.0.barred(Some(2)), [Seat::C, Seat::D]);
}

#[test]
fn a_pod_that_gives_up_playing_online_can_seat_its_no_show_again() {
    let mut table = pod(false);
    table.0.terms.tournament = Some(TournamentId(uuid::Uuid::nil()));
    table.send(JUDGE, Command::no_show(Seat::D)).unwrap();
    let say = |table: &mut Table, line: &str| {
        let version = table.0.game(1).map_or(0, |game| game.version);
        table.send(ANA, Command::Act { game: 1, version, line: line.into() }).unwrap();
    };
    say(&mut table, "A ready");
    assert_eq!(table.0.waiting_for(1), [Seat::B, Seat::C]);
    say(&mut table, "A unready");
    table.send(JUDGE, Command::WithdrawNoShow(Seat::D)).unwrap();
    assert_eq!((table.0.no_shows(), table.0.waiting_for(1).len()), (Vec::new(), 4));
}

#[test]
fn a_later_match_loss_that_decided_nothing_does_not_keep_an_overturned_result_away() {
    let mut table = pod(false);
    begin_pod(&mut table, 1);
    table.send(JUDGE, Command::ReportResult(Score::read("A", 4).unwrap())).unwrap();
    let withdrawal = table.rule(Order { withdraw_result: true, ..Order::default() });
    table.send(JUDGE, disqualify(Seat::C)).unwrap();
    table.send(JUDGE, Command::ReportResult(Score::read("B", 4).unwrap())).unwrap();
    table.overturn(withdrawal);
    assert_eq!(table.0.result().unwrap().winners, [Seat::A]);
}
