//! Given a match, when someone sends a command, then it is recorded or refused.

use super::*;
use crate::common::{MatchId, PersonId, Stamp, Time};
use crate::rules::{CardRow, CardSet, GameKind, Seat};

const ANA: Party = Party::Player(Seat::A);
const BEN: Party = Party::Player(Seat::B);
const JUDGE: Party = Party::Staff(Role::Judge);

fn conditions(party: Party) -> Conditions {
    Conditions {
        party,
        now: Time::UNIX_EPOCH,
        cards: CardSet::shipped(GameKind::LandFight).clone(),
        lists: [].into(),
        banned: Vec::new(),
        write_ins: true,
        looking: false,
        lists_open: false,
        results_only: false,
        round_ends: Some(Time::UNIX_EPOCH),
        disputes_end: None,
    }
}

struct Table(Match, u32);

impl Table {
    fn new(decisive: bool) -> Self {
        let (game, players) = (GameKind::LandFight, [1, 2].map(|id| PersonId(uuid::Uuid::from_u128(id))).to_vec());
        let terms = Terms { decisive, ..Terms::friendly(CardSet::shipped(game), players, 3) };
        Self(
            Match::open(
                MatchId(uuid::Uuid::nil()),
                Stamp { number: 1, at: Time::UNIX_EPOCH, actor: None },
                Event::MatchOpened(terms),
            )
            .unwrap(),
            1,
        )
    }

    fn send(&mut self, party: Party, command: Command) -> Result<(), Refusal> {
        let cards = CardSet::shipped(GameKind::LandFight).clone();
        let sets = CardSets::from([(cards.digest.clone(), cards)]);
        let given = conditions(party);
        let actor =
            if let Party::Player(seat) = party { Some(self.0.player(seat)) } else { Some(PersonId(uuid::Uuid::max())) };
        for event in self.0.decide(&command, &given)? {
            self.1 += 1;
            self.0.apply(Stamp { number: self.1, at: given.now, actor }, event, &sets).unwrap();
        }
        while let Some(duty) = self.0.duty(&given, Seed([0; 32])) {
            for event in duty.events {
                self.1 += 1;
                self.0.apply(Stamp { number: self.1, at: given.now, actor: duty.actor }, event, &sets).unwrap();
            }
        }
        Ok(())
    }

    fn begin(&mut self, lines: &[&str]) {
        self.send(ANA, Command::Begin { game: 1, lands: vec!["Glass Lagoon".into(); 2], first: Some(Seat::A) })
            .unwrap();
        self.act(lines);
    }

    fn act(&mut self, lines: &[&str]) {
        for line in lines {
            self.send(ANA, Command::Act { game: 1, version: self.0.games[0].version, line: line.to_string() }).unwrap();
        }
    }

    fn report(&mut self, party: Party, score: &str) -> Result<(), Refusal> {
        self.send(party, Command::ReportResult(Score::read(score, 2)?))
    }
}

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
fn staff_can_undo_their_own_action_that_ended_a_game() {
    let mut table = Table::new(true);
    table.begin(&[]);
    table.send(JUDGE, Command::Act { game: 1, version: table.0.games[0].version, line: "B concede".into() }).unwrap();
    table.send(JUDGE, Command::Undo { game: 1, version: table.0.games[0].version }).unwrap();
    assert_eq!(table.0.current_game(), Some(1));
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
fn a_player_disputes_a_match_for_30_days_and_the_staff_at_any_time() {
    let (table, call) = (Table::new(true), Command::CallJudge { game: None, action: None, message: String::new() });
    for (party, days, heard) in [(ANA, 30, true), (ANA, 31, false), (JUDGE, 31, true)] {
        let finished = Time::UNIX_EPOCH - chrono::Duration::days(days);
        let given = Conditions { disputes_end: Some(finished + chrono::Duration::days(30)), ..conditions(party) };
        assert_eq!(table.0.decide(&call, &given).is_ok(), heard, "{party:?} after {days} days");
    }
}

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
        let (mut table, absent) = (pod(false), Command::Forfeit { seats: vec![Seat::B], reason: Reason::NoShow });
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
fn a_shared_win_in_a_playoff_is_refused_for_what_it_is() {
    let refusal = pod(true).send(JUDGE, Command::ReportResult(Score::read("AB", 4).unwrap())).unwrap_err();
    assert_eq!(refusal.to_string(), "An elimination match needs one winner, so those who share a game play another.");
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
fn a_slip_that_names_an_empty_seat_says_so() {
    assert_eq!(Score::read("c", 2).unwrap_err().to_string(), "This table has 2 players, and no seat C.");
}
