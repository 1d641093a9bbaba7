//! Both games played at random, and what must hold in every one of them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::landfight::{self, Choice, Effect, LandFight, Target, Zone, check_list, starters};
use super::notation::{self, Script};
use super::*;
use crate::views::Board;

struct Playout {
    cards: &'static CardSet,
    setup: Setup,
    actions: Vec<Action>,
    positions: Vec<Position>,
}

fn pick<T: Clone>(dice: &mut ChaCha8Rng, items: &[T]) -> T {
    items[dice.next_u32() as usize % items.len()].clone()
}

fn play(game: GameKind, dealt: bool, players: usize, seed: u64) -> Playout {
    let (mut dice, cards) = (ChaCha8Rng::seed_from_u64(seed), CardSet::shipped(game));
    let lists: Vec<_> = (0..players).filter_map(|seat| starters(cards).get((seed as usize % 6 + seat) % 6)).collect();
    let land = |deck: &landfight::Deck| {
        deck.only(cards.deck_cards().unwrap(), landfight::Card::is_land).iter().next().unwrap().0.to_string()
    };
    let lands: Vec<_> = lists.iter().map(|starter| land(&starter.list.deck)).collect();
    let options = Options { first_turn_attack: seed % 4 != 1, carry_ties: seed % 2 == 1 };
    let mut setup = Setup::at_table(cards, players, options, &lands, Some(Seat::ALL[seed as usize % players])).unwrap();
    if let Setup::LandFight(setup) = &mut setup {
        setup.dealt = dealt;
        setup.decks = Seat::ALL
            .into_iter()
            .zip(&lists)
            .map(|(seat, starter)| (seat, starter.list.deck.clone()))
            .filter(|_| dealt || !seed.is_multiple_of(3))
            .collect();
    }
    let mut playout =
        Playout { cards, positions: vec![Position::start(cards, &setup).unwrap()], setup, actions: vec![] };
    while let Some(position) =
        playout.positions.last().filter(|position| position.winners().is_none() && playout.actions.len() < 250)
    {
        let mut options: Vec<Action> = Seat::first(players).flat_map(|seat| position.legal_actions(seat)).collect();
        if dice.next_u32() % 150 > 0 {
            options.retain(|action| !action.to_string().ends_with(" concede"));
        }
        if let Position::LandFight(game) = position
            && let Some(seat) = game.awaited().filter(|awaited| awaited.by_dealer).map(|awaited| awaited.seat)
        {
            let deals = lists[seat.index()]
                .list
                .deck
                .iter()
                .map(|(card, _)| landfight::Action::Deal { seat, card: Some(card.clone()) });
            let chances = deals.chain((1..=6).map(|value| landfight::Action::Roll { value })).map(Action::LandFight);
            options.extend(chances.filter(|chance| position.after(chance).is_ok()));
        }
        let action = pick(&mut dice, &options);
        playout.positions.push(position.after(&action).unwrap());
        playout.actions.push(action);
    }
    playout
}

/// Every single step that could be written for a seat, legal or not.
fn conceivable(position: &Position, seat: Seat) -> Vec<Action> {
    use landfight::Action::*;
    match position {
        Position::TakeTheLand(game) => {
            let lands = game.lands().iter().map(|(_, land)| take_the_land::Action::Turn { land: land.name.clone() });
            let lands = lands.filter(|_| game.is_in(seat));
            lands
                .chain((0..20).map(|number| take_the_land::Action::Play { seat, number }))
                .chain([take_the_land::Action::Concede { seat }])
                .map(Action::TakeTheLand)
                .collect()
        }
        Position::LandFight(game) => {
            let zones: Vec<Zone> = Seat::ALL.into_iter().flat_map(Zone::all).collect();
            let mut choices: Vec<Choice> =
                (0..8).map(Choice::Die).chain(Seat::ALL.map(Choice::Seat)).chain([Choice::Nothing]).collect();
            let mut actions = vec![End { seat }, Pass { seat }, Concede { seat }];
            for card in game.cards().iter().map(|(_, card)| card.name.clone()) {
                let costs = zones.iter().copied().map(Some).chain([None]);
                actions.extend(costs.map(|sacrifice| Summon { seat, card: card.clone(), sacrifice, choices: vec![] }));
                actions.push(Play { seat, card: card.clone(), choices: vec![] });
                choices.push(Choice::Card(card));
            }
            for &attacker in &zones {
                let targets = zones.iter().copied().map(Target::Creature).chain(Seat::ALL.map(Target::Land));
                actions.extend(targets.map(|target| Attack { seat, attacker, target }));
                choices.push(Choice::Zone(attacker));
            }
            actions
                .into_iter()
                .chain(choices.into_iter().map(|choice| Choose { seat, choice }))
                .map(Action::LandFight)
                .collect()
        }
    }
}

fn playouts() -> impl Strategy<Value = (GameKind, bool, usize, u64)> {
    (
        prop_oneof![3 => Just(GameKind::LandFight), 1 => Just(GameKind::TakeTheLand)],
        any::<bool>(),
        2..=4_usize,
        0..1_000_000_u64,
    )
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_card_is_made_or_lost((game, dealt, players, seed) in playouts()) {
        for position in play(game, dealt, players, seed).positions {
            match position {
                Position::LandFight(game) => for player in game.players() {
                    prop_assert_eq!(player.seen().count() as u32 + player.unknown_hand + player.deck, 50);
                    prop_assert!(game.seen(player.seat).iter().all(|(_, copies)| copies <= 4));
                },
                Position::TakeTheLand(game) => for seat in game.seats() {
                    let played = game.turns().iter().filter(|turn| turn.numbers[seat.index()].is_some()).count();
                    prop_assert_eq!(take_the_land::NUMBERS.filter(|&number| game.has_spent(seat, number)).count(), played);
                },
            }
        }
    }

    #[test]
    fn the_legal_list_is_what_the_rules_allow_and_a_refusal_changes_nothing((game, dealt, players, seed) in playouts()) {
        for position in play(game, dealt, players, seed).positions.iter().skip(seed as usize % 11).step_by(31) {
            let before = position.clone();
            for seat in Seat::first(players) {
                let legal = position.legal_actions(seat);
                let allowed: Vec<_> = conceivable(position, seat).into_iter().filter(|action| position.after(action).is_ok()).collect();
                prop_assert!(legal.len() == allowed.len() && allowed.iter().all(|action| legal.contains(action)), "{legal:?} {allowed:?}");
            }
            prop_assert_eq!(position, &before);
        }
    }

    #[test]
    fn notation_and_events_replay_to_the_same_state((game, dealt, players, seed) in playouts()) {
        let Playout { cards, setup, actions, positions } = play(game, dealt, players, seed);
        let stored: Vec<Action> = serde_json::from_str(&serde_json::to_string(&actions).unwrap()).unwrap();
        prop_assert_eq!(&stored.iter().try_fold(positions[0].clone(), |at, action| at.after(action)).unwrap(), positions.last().unwrap());
        // The notation implies draws, so it can be compared only where none is owed.
        let end = positions.iter().rposition(|position| position.require_rest().is_ok()).unwrap();
        let names: Vec<_> = ["Ana #1", "Ben\\", "C: x", "D"][..players].iter().map(ToString::to_string).collect();
        let text = notation::write(&[], &names, &[], &setup, &positions[0], &actions[..end].iter().collect::<Vec<_>>());
        let script = Script::parse(&text).unwrap();
        prop_assert_eq!(&script.names, &names);
        let reading = script.play(cards).unwrap();
        prop_assert!(reading.stopped.is_none(), "line {:?} of\n{text}", reading.stopped.map(|stop| (stop.line, stop.violation)));
        let (read, played) = (Board::of(&reading.position, &names), Board::of(&positions[end], &names));
        prop_assert_eq!((read.seats, read.winners), (played.seats, played.winners));
    }
}

#[test]
fn the_starter_decks_are_legal_and_use_every_kind_of_effect() {
    let set = CardSet::shipped(GameKind::LandFight);
    let (cards, mut kinds) =
        (set.deck_cards().unwrap(), std::collections::HashSet::<std::mem::Discriminant<Effect>>::new());
    for starter in starters(set) {
        assert!(starter.list.problems(cards, &[]).is_empty() && starter.list.side.size() == 10, "{}", starter.name);
        assert_eq!(check_list(&starter.list.to_string(), cards, &[]).unwrap().list, starter.list);
        kinds.extend(
            starter
                .list
                .deck
                .iter()
                .flat_map(|(name, _)| cards[cards.find(name).unwrap()].effects.iter().map(std::mem::discriminant)),
        );
    }
    assert_eq!((starters(set).len(), kinds.len()), (6, 10));
}

#[test]
fn every_mistake_of_a_set_is_named_by_card_and_line() {
    let text = "game = 'landfight'\nname = 'x'\n[[card]]\nname = 'Ox'\nkind = 'Creature'\nsize = 'huge'\n[[card]]\nname = 'Zap'\nkind = 'boost'\neffects = [{ do = 'draw', cont = 1 }]\n[[card]]\nname = 'ox'\nkind = 'land'";
    let mistakes: Vec<_> = CardSet::from_toml(text).unwrap_err().iter().map(ToString::to_string).collect();
    assert_eq!(
        mistakes,
        [
            "line 6: Ox: `size` must be \"small\", \"medium\" or \"large\".",
            "line 10: Zap: “cont” does not belong here. Did you mean `count`?",
            "line 11: ox: Line 3 has a card of the same name.",
        ]
    );
}

fn water_game(lines: &str) -> notation::Reading {
    let text = format!(
        "Game: LandFight\nA: a\nB: b\nLand A: Glass Lagoon\nLand B: Glass Lagoon\nFirst: B\nB summon Reef Darter\nB end\n{lines}"
    );
    Script::parse(&text).unwrap().play(CardSet::shipped(GameKind::LandFight)).unwrap()
}

#[test]
fn an_adjustment_cites_a_manual_card_only_while_it_is_in_play() {
    let bounce = "adjust B move from B1 to hand (for Ebb Tide)";
    let Position::LandFight(game): Position = water_game(&format!("A play Ebb Tide\n{bounce}")).position else {
        unreachable!()
    };
    let game: &LandFight = &game;
    assert_eq!((game.players()[1].creatures().count(), game.players()[1].known_hand.len()), (0, 1));
    for lines in [bounce.to_owned(), format!("A play Ebb Tide\nA end\n{bounce}")] {
        assert_eq!(water_game(&lines).stopped.unwrap().violation.rule, Rule::BadChoice);
    }
}
