//! A game recorded at the table: undo and write-ins.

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
