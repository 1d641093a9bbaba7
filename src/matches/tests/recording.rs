//! A game recorded at the table: undo, time and write-ins.

use super::*;

#[test]
fn staff_can_undo_their_own_action_that_ended_a_game() {
    let mut table = Table::new(true);
    table.begin(&[]);
    table.send(JUDGE, Command::Act { game: 1, version: table.0.games[0].version, line: "B concede".into() }).unwrap();
    table.send(JUDGE, Command::Undo { game: 1, version: table.0.games[0].version }).unwrap();
    assert_eq!(table.0.current_game(), Some(1));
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
fn anothers_entry_is_undone_only_by_their_consent_and_only_a_judge_rewinds() {
    let mut table = Table::new(true);
    table.begin(&["A summon Reef Darter", "A end", "B end"]);
    let undo = Command::Undo { game: 1, version: table.0.games[0].version };
    let rewind = Command::Rule(Order { reason: "Misentered".into(), game: Some(1), keep: Some(1), ..Order::default() });
    assert!(table.send(JUDGE, undo.clone()).is_err() && table.send(ANA, rewind.clone()).is_err());
    table.send(BEN, undo.clone()).unwrap();
    table.send(ANA, Command::RefuseUndo { game: 1 }).unwrap();
    table.send(BEN, undo.clone()).unwrap();
    assert!(table.send(BEN, undo.clone()).is_err() && table.0.play(1).unwrap().length == 3);
    table.send(ANA, undo).unwrap();
    table.send(JUDGE, rewind).unwrap();
    assert_eq!(table.0.play(1).map(|play| (play.length, play.steps.len())), Some((1, 3)));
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
fn a_write_ins_text_says_when_summoned_once_however_it_was_typed() {
    for (typed, shown) in [("when summoned: Sing.", "when summoned: Sing."), ("Sing.", "When summoned: Sing.")] {
        let mut table = Table::new(true);
        table.begin(&[&format!("write-in Lark -> small Air creature 1 -> {typed}")]);
        let cards = table.0.play(1).unwrap().cards.deck_cards().unwrap();
        assert_eq!(cards[cards.find("Lark").unwrap()].rules_text(), shown);
    }
}

#[test]
fn a_write_in_plays_by_its_numbers_and_is_fixed_once_it_has_been_played() {
    let mut table = Table::new(true);
    table.send(BEN, Command::WriteIn(CardRow::new("Granite Steppe", "Land Earth +1", "").unwrap())).unwrap();
    table
        .send(
            ANA,
            Command::Begin {
                game: 1,
                lands: vec!["granite steppe".into(), "Glass Lagoon".into()],
                first: Some(Seat::A),
            },
        )
        .unwrap();
    table.act(&[
        "A summon Reef Darter",
        "write-in Stone Ox -> medium Earth creature 3",
        "write-in Stone Ox -> Medium creature Earth 4 -> Gain 9 Land Life.",
    ]);
    table.act(&["A summon stone ox", "adjust A life +9 (for Stone Ox)", "A attack A2 -> B"]);
    let play = table.0.play(1).unwrap();
    let seats = serde_json::to_value(crate::views::Board::of(&play.position_at(4).unwrap(), &[]).seats).unwrap();
    assert_eq!([&seats["A"]["life"], &seats["B"]["life"]], [46, 35]);
    play.retrace(|_, _, _, _| {}).unwrap();
    for (name, face) in
        [("Stone Ox", "small Earth creature 9"), ("Reef Darter", "boost"), ("Imp", "creature 2"), ("B2", "boost")]
    {
        assert!(table.send(ANA, Command::WriteIn(CardRow::new(name, face, "").unwrap())).is_err(), "{name}");
    }
}
