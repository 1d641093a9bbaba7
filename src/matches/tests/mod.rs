//! Given a match, when someone sends a command, then it is recorded or refused.

mod judging;
mod pods;
mod recording;
mod reporting;
mod time;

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
        in_league: false,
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

    /// Returns the ruling's event.
    fn rule(&mut self, order: Order) -> u32 {
        self.send(JUDGE, Command::Rule(Order { reason: "Because".into(), ..order })).unwrap();
        self.0.rulings.last().unwrap().stamp.number
    }

    fn overturn(&mut self, ruling: u32) {
        self.send(ANA, Command::Appeal { ruling, message: String::new() }).unwrap();
        let verdict = Some(Verdict { ruling, upheld: false });
        let order = Order { reason: "Wrongly ruled".into(), verdict, ..Order::default() };
        self.send(Party::Staff(Role::HeadJudge), Command::Rule(order)).unwrap();
    }

    /// Pastes these lines as a game on Glass Lagoons.
    fn paste(&mut self, party: Party, game: usize, lines: &[&str]) -> Result<(), Refusal> {
        let names: Vec<String> = self.0.terms.seats().map(|seat| format!("Player {seat}{seat}")).collect();
        let seated =
            self.0.terms.seats().zip(&names).map(|(seat, name)| format!("{seat}: {name}\nLand {seat}: Glass Lagoon\n"));
        let text = format!("Game: LandFight\n{}First: A\n\n{}", seated.collect::<String>(), lines.join("\n"));
        self.send(party, Command::Paste { game, text, names })
    }

    fn report(&mut self, party: Party, score: &str) -> Result<(), Refusal> {
        self.send(party, Command::ReportResult(Score::read(score, 2)?))
    }
}
