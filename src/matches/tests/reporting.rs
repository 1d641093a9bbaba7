//! Scores, as players and staff report them.

use super::*;

#[test]
fn a_shared_win_is_read_however_its_seats_are_parted() {
    for slip in ["ac", "a c", "A, C", "A+C", "c & a"] {
        assert_eq!(Score::read(slip, 3).unwrap().wins, [1, 0, 1], "{slip}");
    }
}

#[test]
fn no_player_writes_a_result_alone() {
    let mut table = Table::new(true);
    table.begin(&["B concede"]);
    table.send(ANA, Command::ReportGame { game: 2, winners: vec![Seat::A] }).unwrap();
    assert!(table.send(ANA, Command::Confirm { version: None }).is_err());
    assert_eq!(table.0.result(), None);
    table.send(BEN, Command::Confirm { version: None }).unwrap();
    assert_eq!(table.0.result().unwrap().wins, [2, 0]);
}

#[test]
fn a_drawn_game_is_no_win_so_there_is_a_fourth() {
    let mut table = Table::new(true);
    for (game, winners) in (1..).zip([vec![Seat::A], vec![], vec![Seat::B]]) {
        table.send(JUDGE, Command::ReportGame { game, winners }).unwrap();
    }
    assert_eq!(table.0.current_game(), Some(4));
}

#[test]
fn reports_that_disagree_call_a_judge() {
    let mut table = Table::new(false);
    table.report(ANA, "2-1").unwrap();
    table.report(BEN, "1-2").unwrap();
    assert_eq!((table.0.result(), table.0.open_calls().count()), (None, 1));
}

#[test]
fn an_impossible_score_is_refused() {
    for score in ["2-2", "3-0", "0-0", "1-1", "0-0-3", "2", "two"] {
        assert!(matches!(Table::new(true).report(JUDGE, score), Err(Refusal::Invalid(_))), "{score}");
    }
}

#[test]
fn a_best_of_3_against_an_absent_player_ends_at_once() {
    let mut table = Table::new(true);
    assert!(matches!(table.report(ANA, "20n"), Err(Refusal::Forbidden(_))));
    table.report(JUDGE, "20n").unwrap();
    assert_eq!(table.0.result().map(|result| (result.winners, result.reason)), Some((vec![Seat::A], Reason::NoShow)));
}

#[test]
fn a_score_that_the_other_side_contradicts_game_by_game_never_stands_by_itself() {
    let mut table = Table::new(false);
    table.report(ANA, "2-0").unwrap();
    assert!(table.0.unanswered_since().is_some());
    table.send(BEN, Command::ReportGame { game: 1, winners: vec![Seat::B] }).unwrap();
    assert_eq!(table.0.open_calls().count(), 1);
    table.send(JUDGE, Command::Rule(Order { reason: "Looking into it".into(), ..Order::default() })).unwrap();
    assert!(table.0.unanswered_since().is_none());
}

#[test]
fn a_score_from_the_staff_overrules_games_that_were_never_confirmed() {
    let mut table = Table::new(false);
    table.send(ANA, Command::ReportGame { game: 1, winners: vec![Seat::A] }).unwrap();
    let denied = |score| table.0.games_deny(&table.0.terms.result_of(&Score::read(score, 2).unwrap()).unwrap());
    assert_eq!(["2-0", "1-2", "0-2"].map(denied), [false, false, true]);
    table.report(JUDGE, "0-2").unwrap();
    assert!(table.0.is_overruled());
}

#[test]
fn a_slip_that_names_an_empty_seat_says_so() {
    assert_eq!(Score::read("c", 2).unwrap_err().to_string(), "This table has 2 players, and no seat C.");
}

#[test]
fn the_start_of_a_name_is_never_taken_for_seats() {
    let names = ["Bea", "Abby", "Da", "Cadence"].map(String::from);
    let wins = |text| Score::read_among(text, &names).map(|score| score.wins).map_err(|refusal| refusal.to_string());
    for (text, meant) in [
        ("Ca", "Cadence, write their seat, D"),
        ("cad", "Cadence"),
        ("AB", "Abby"),
        ("Da", "Da"),
        ("Be", "Bea"),
        ("Bea, Abb", "Abby"),
    ] {
        assert!(wins(text).unwrap_err().contains(&format!(" means {meant}")), "{text}");
    }
    for seats in ["A+B", "a b", "BA", "Bea and Abby"] {
        assert_eq!(wins(seats), Ok(vec![1, 1, 0, 0]), "{seats}");
    }
    assert_eq!(wins("b"), Ok(vec![0, 1, 0, 0]));
}

#[test]
fn a_pods_winner_is_read_by_name_even_one_that_spells_seats() {
    let names = ["Amir Khan", "Ada", "Amir Said", "A"].map(String::from);
    let wins = |text| Score::read_among(text, &names).map(|score| score.wins).map_err(|refusal| refusal.to_string());
    assert_eq!(wins(" ada"), Ok(vec![0, 1, 0, 0]));
    assert_eq!(wins("AMIR SAID"), Ok(vec![0, 0, 1, 0]));
    assert_eq!(wins("A"), Ok(vec![1, 0, 0, 0]));
    assert_eq!(wins("ABD"), Ok(vec![1, 1, 0, 1]));
    assert_eq!(wins("Amir"), Err("“Amir” could be A or C. Write the seat.".to_owned()));
    for shared in ["Ada and amir said", "Amir Said, Ada", "Ada&Amir Said"] {
        assert_eq!(wins(shared), Ok(vec![0, 1, 1, 0]), "{shared}");
    }
    assert_eq!(wins("Ada and Amir"), Err("“Amir” could be A or C. Write the seat.".to_owned()));
    assert!(wins("Ada and Zed").unwrap_err().starts_with("“Ada and Zed” is not among"));
    let elsewhere = "“Abba” is not among Amir Khan, Ada, Amir Said and A. Check the table's number.";
    assert_eq!(wins("Abba"), Err(elsewhere.to_owned()));
    assert!(wins("2-1").unwrap_err().starts_with("“2-1” is not a score."));

    let names = ["Gil Ray", "Cal", "Dot Lee"].map(String::from);
    for unjoined in ["Gil Dot", "gil ray dot lee", "Cal, Gil Dot"] {
        let refusal = Score::read_among(unjoined, &names).unwrap_err().to_string();
        assert!(refusal.ends_with("For a shared win, put + between the names."), "{refusal}");
    }
    for mixed in ["A+Dot", "cal, c", "B and Gil Ray"] {
        let refusal = Score::read_among(mixed, &names).unwrap_err().to_string();
        assert!(refusal.ends_with("Write only seats, or only names."), "{refusal}");
    }
    assert_eq!(Score::read_among("Gil Ray+Dot", &names).unwrap().wins, [1, 0, 1]);
}
