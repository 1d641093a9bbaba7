//! Making sets from rows: a spreadsheet, a card added in a form, and write-ins. Each goes through the set's TOML, so
//! that a card is checked in one place however it was written.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use toml::{Table, Value};

use super::card_row::{CardRow, MOST_WRITE_INS, Wording, no_kind, signed_number, too_many};
use super::catalog::MOST_CARDS;
use super::landfight::{self, DeckList};
use super::{CardSet, Cards, GameKind, Name};
use crate::text::table::{self, Column, Row, Survey, unguarded};
use crate::text::{Unreadable, excerpt, fold, listed};

const HEADER: [&str; 6] = ["name", "kind", "size", "type", "strength", "text"];
const COLUMNS: [Column; 6] = [
    Column { headings: &["name", "cardname", "card"], required: true },
    Column { headings: &["kind", "cardtype", "category"], required: false },
    Column { headings: &["size"], required: false },
    Column { headings: &["type", "creaturetype", "element"], required: false },
    Column { headings: &["strength", "worth", "power", "value", "points", "attack"], required: false },
    Column {
        headings: &[
            "text",
            "rulestext",
            "effect",
            "effects",
            "rules",
            "rule",
            "specialrule",
            "specialrules",
            "instructions",
            "cardtext",
            "abilitytext",
            "ability",
            "abilities",
        ],
        required: false,
    },
];

fn source(game: GameKind, name: &str, cards: Vec<Value>) -> String {
    let lines: String = cards.iter().map(|card| format!("  {card},\n")).collect();
    format!("game = \"{}\"\nname = {}\n\ncard = [\n{lines}]\n", game.id(), Value::from(crate::text::tidy(name)))
}

/// The line of that source on which its first card stands.
const FIRST_CARD: usize = 5;

/// Reads that source, and puts each mistake on the line that its card came from.
fn read(source: &str, line_of: impl Fn(usize) -> Option<usize>) -> Result<CardSet, Vec<Unreadable>> {
    let moved = |Unreadable { line, message }| Unreadable {
        line: line.and_then(|line| line_of(line.checked_sub(FIRST_CARD)?)),
        message: message.replace('`', ""),
    };
    CardSet::from_toml(source).map_err(|mistakes| mistakes.into_iter().map(moved).collect())
}

/// The headings as this game would have them.
fn header_of(game: GameKind) -> [&'static str; 6] {
    if game.has_decks() { HEADER } else { ["name", "", "", "", "worth", "text"] }
}

fn is_blank(cell: &str) -> bool {
    matches!(fold(cell).as_str(), "" | "-" | "--" | "n/a")
}

/// Its sum may stand in any column, the kind's too.
fn is_total(Row { cells: [name, kind, ..], .. }: &Row<6>) -> bool {
    let is_label = |word| ["total", "totals", "sum", "grand", "card", "cards"].contains(&word);
    let name = fold(name);
    let labelled =
        name.trim_end_matches([':', ' ']).split(' ').all(is_label) && (name.contains("total") || name.contains("sum"));
    labelled && (is_blank(kind) || kind.trim().starts_with(|first: char| first.is_ascii_digit()))
}

/// The sheet's rows of cards. A column that was passed over might be the one that is missing, so that is refused.
fn card_rows(text: &str, game: GameKind) -> Result<Vec<Row<6>>, Unreadable> {
    let header = header_of(game);
    let headings = listed(header.iter().filter(|heading| !heading.is_empty()), "and");
    let unheaded = || Unreadable::whole(format!("No row names the columns. Head them {headings}."));
    let mut columns = COLUMNS;
    if !game.has_decks() {
        columns[0].headings = &["name", "cardname", "card", "landname", "land"];
    }
    let Survey { mut rows, found, unread } = table::survey(text, &columns)?.ok_or_else(unheaded)?;
    if let (Some(missing), Some(unread)) = ((4..6).find(|&column| !found[column]), unread.first()) {
        let (missing, unread) = (header[missing], excerpt(unread));
        let mend = format!("Rename it, or add an empty column headed {missing}.");
        return Err(Unreadable::whole(format!("No column is headed {missing}, and {unread} is not read. {mend}")));
    }
    if let Some(heading) = unread.iter().find(|heading| ["wins", "only"].contains(&fold(heading).as_str())) {
        let mend = "Write that in the text instead, as “The lowest Number wins.” or “Only 5 or 7 can win.”";
        return Err(Unreadable::whole(format!("The column {} is not read. {mend}", excerpt(heading))));
    }
    rows.retain(|row| !row.cells.iter().all(|cell| is_blank(cell)));
    rows.pop_if(|row| is_total(row));
    require_game(&rows, game).map(|()| rows)
}

/// A sheet for the other game gets one hint, and not a mistake on every row.
fn require_game(rows: &[Row<6>], game: GameKind) -> Result<(), Unreadable> {
    let face =
        |row: &Row<6>| row.cells[1..4].iter().filter(|cell| !is_blank(cell)).cloned().collect::<Vec<_>>().join(" ");
    let in_deck = |row: &Row<6>| CardRow::new("", &face(row), "").is_ok_and(|card| card.kind != "land");
    let bare_land = |row: &Row<6>| matches!(fold(&face(row)).as_str(), "" | "land");
    let cause = match game.has_decks() {
        true if !rows.is_empty() && rows.iter().all(bare_land) => "No card's kind is creature, boost or interrupt",
        false if rows.iter().any(in_deck) => "The sheet has creatures, Boosts or Interrupts",
        _ => return Ok(()),
    };
    Err(Unreadable::whole(format!("{cause}, so this is no set for {game}. Check which game is chosen.")))
}

fn row_of(game: GameKind, Row { line, cells }: &Row<6>) -> Result<CardRow, Unreadable> {
    let [name, kind, size, of, strength, text] =
        cells.each_ref().map(|cell| if is_blank(cell) { "" } else { unguarded(cell) });
    let of = of.trim_end_matches('.');
    let not_a_number = || format!("The {} {} is not a whole number.", header_of(game)[4], excerpt(strength));
    let strength = (!strength.is_empty()).then(|| signed_number(strength).ok_or_else(not_a_number)).transpose();
    let size = match fold(size).as_str() {
        "s" => "small",
        "m" => "medium",
        "l" => "large",
        _ => size,
    };
    let kind = if game.has_decks() { kind } else { "land" };
    let row = match CardRow::new(name, &format!("{kind} {size} {of}"), text) {
        Err(_) => Err(no_kind(kind)),
        Ok(row) if row.kind == "creature" && row.size.is_none() && !size.is_empty() => {
            Err(format!("{} is no size. Write small, medium or large.", excerpt(size)))
        }
        Ok(row) => Ok(row),
    };
    match (row, strength) {
        (Ok(row), Ok(strength)) => Ok(CardRow { strength, ..row }),
        (row, strength) => {
            let mistakes: Vec<String> = row.err().into_iter().chain(strength.err()).collect();
            Err(Unreadable::at(*line, format!("{name}: {}", mistakes.join(" "))))
        }
    }
}

/// Gives each type the spelling that most rows use, with capitals winning a tie.
fn spell_alike(types: Vec<&mut String>) {
    let mut spellings: HashMap<String, BTreeMap<String, usize>> = HashMap::new();
    for spelling in &types {
        *spellings.entry(fold(spelling)).or_default().entry((*spelling).clone()).or_default() += 1;
    }
    for spelling in types {
        if let Some((usual, _)) = spellings[&fold(spelling)].iter().rev().max_by_key(|&(_, rows)| rows) {
            spelling.clone_from(usual);
        }
    }
}

fn types_of<'a>(rows: impl Iterator<Item = &'a CardRow>) -> Vec<String> {
    let mut types: Vec<String> = rows.filter_map(|row| row.r#type.clone()).collect();
    types.sort_unstable();
    types.dedup();
    types
}

impl CardSet {
    /// Whether a text is meant as TOML, and not as a spreadsheet.
    pub(crate) fn is_toml(text: &str) -> bool {
        let assigns =
            |line: &str, key| line.split_once('=').is_some_and(|(name, _)| name.trim().eq_ignore_ascii_case(key));
        text.lines().any(|line| line.trim() == "[[card]]" || assigns(line, "game") || assigns(line, "card"))
    }

    /// A spreadsheet with a card in each row. Every row that has a mistake is named.
    pub(crate) fn from_sheet(text: &str, game: GameKind, name: &str) -> Result<Self, Vec<Unreadable>> {
        let whole = |cause: String| vec![Unreadable::whole(cause)];
        if text.lines().filter(|line| line.contains(char::is_alphanumeric)).nth(4 * MOST_CARDS).is_some() {
            return Err(whole(format!("A set has at most {MOST_CARDS} cards.")));
        }
        let rows = card_rows(text, game).map_err(|mistake| vec![mistake])?;
        let (mut cards, mut mistakes, mut lines) = (Vec::new(), Vec::new(), HashMap::new());
        for row in &rows {
            match (lines.insert(fold(&row.cells[0]), row.line), row_of(game, row)) {
                (Some(first), _) => mistakes.push(Unreadable::at(
                    row.line,
                    format!("{}: Line {first} has a card of the same name.", row.cells[0]),
                )),
                (None, Ok(card)) => cards.push((row.line, card)),
                (None, Err(mistake)) => mistakes.push(mistake),
            }
        }
        spell_alike(cards.iter_mut().filter_map(|(_, card)| card.r#type.as_mut()).collect());
        let types = types_of(cards.iter().map(|(_, card)| card));
        let tables = cards.iter().map(|(_, card)| card.table(game, Wording::Effects(&types)).into()).collect();
        match read(&source(game, name, tables), |index| Some(cards.get(index)?.0)) {
            Ok(set) if mistakes.is_empty() => return Ok(set),
            Err(more) if !cards.is_empty() || mistakes.is_empty() => mistakes.extend(more),
            _ => {}
        }
        mistakes.sort_by_key(|mistake| mistake.line);
        Err(mistakes)
    }

    pub(crate) fn sheet(&self) -> String {
        let cells = |row: CardRow| {
            let strength = row.strength.map(|number| number.to_string());
            [Some(row.name), Some(row.kind), row.size, row.r#type, strength, Some(row.text)]
                .map(Option::unwrap_or_default)
                .into()
        };
        table::write(&HEADER, self.rows().into_iter().map(cells))
    }

    fn rows(&self) -> Vec<CardRow> {
        match &self.cards {
            Cards::LandFight(cards) => cards.iter().map(|(_, card)| card.row()).collect(),
            Cards::TakeTheLand(lands) => lands.iter().map(|(_, land)| land.row()).collect(),
        }
    }

    /// A set of the cards of `base`, if any, and these. One of the same name is replaced.
    pub(crate) fn adding(
        base: Option<&Self>,
        game: GameKind,
        name: &str,
        rows: &[CardRow],
    ) -> Result<Self, Vec<Unreadable>> {
        let root: Table = base.and_then(|base| base.source.parse().ok()).unwrap_or_default();
        let field = |table: &Table, key| {
            table.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.clone())
        };
        let mut cards = field(&root, "card").and_then(|cards| cards.as_array().cloned()).unwrap_or_default();
        let name_of = |card: &Value| Some(field(card.as_table()?, "name")?.as_str()?.to_owned());
        cards.retain(|card| name_of(card).is_none_or(|name| !rows.iter().any(|row| row.is_named(&name))));
        let types = types_of(base.map(Self::rows).unwrap_or_default().iter().chain(rows));
        cards.extend(rows.iter().map(|row| row.table(game, Wording::Effects(&types)).into()));
        read(&source(game, name, cards), |_| None)
    }

    /// This set with these write-ins, in place of any that it had. One that the set has as a card is left out.
    pub(crate) fn with_write_ins(&self, rows: &[CardRow]) -> Result<Self, String> {
        let mut fresh: Vec<CardRow> = Vec::new();
        for row in rows.iter().filter(|row| !self.prints(&row.name)) {
            fresh.extend((!fresh.iter().any(|earlier| earlier.is_named(&row.name))).then(|| row.clone()));
        }
        if fresh.len() > MOST_WRITE_INS {
            return Err(too_many());
        }
        if fresh.is_empty() {
            return Ok(self.clone());
        }
        let tables = fresh.iter().map(|row| row.table(self.game(), Wording::Manual).into()).collect();
        let written = read(&source(self.game(), "Write-ins", tables), |_| None)
            .map_err(|mistakes| mistakes[0].message.clone())?;
        let cards = match (&self.cards, written.cards) {
            (Cards::LandFight(cards), Cards::LandFight(written)) => {
                Cards::LandFight(Arc::new(cards.with_write_ins(&written)))
            }
            (Cards::TakeTheLand(lands), Cards::TakeTheLand(written)) => {
                Cards::TakeTheLand(Arc::new(lands.with_write_ins(&written)))
            }
            (Cards::LandFight(_) | Cards::TakeTheLand(_), other) => other,
        };
        Ok(Self { cards, write_ins: fresh.into(), ..self.clone() })
    }

    /// The Land of a list's deck, which may be one of its write-ins.
    pub(crate) fn land_of(&self, list: &DeckList) -> Option<Name> {
        let set = self.with_write_ins(&list.write_ins).ok()?;
        Some(list.deck.only(set.deck_cards()?, landfight::Card::is_land).iter().next()?.0.clone())
    }

    /// Whether the set itself has a card of this name.
    pub(crate) fn prints(&self, name: &str) -> bool {
        match &self.cards {
            Cards::LandFight(cards) => cards.prints(name),
            Cards::TakeTheLand(lands) => lands.prints(name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::views::CardView;

    fn faces(set: &CardSet) -> Vec<CardView> {
        CardView::all_of(set)
    }

    #[test]
    fn a_set_comes_back_from_its_spreadsheet_with_every_effect_understood() {
        for game in GameKind::ALL {
            let set = CardSet::shipped(game);
            assert_eq!(faces(&CardSet::from_sheet(&set.sheet(), game, set.name()).unwrap()), faces(set));
        }
    }

    #[test]
    fn text_that_is_not_wholly_understood_is_manual() {
        let sheet = "My cards\n\nCard Name;Kind;Size;Type;Power;Effect\nOx;Creature;M;Earth;4,0;Draw a card.\nZap;Boost;;;;draw a card\n\
                     Trap;Boost;;;;Destroy a tapped creature.\nMix;Boost;;;;Draw 2 cards. Then dance.\nPit;Boost;;;;Destroy an Earth creature.";
        let manual: Vec<bool> = faces(&CardSet::from_sheet(sheet, GameKind::LandFight, "x").unwrap())
            .iter()
            .map(|card| card.manual)
            .collect();
        assert_eq!(manual, [true, false, true, true, false]);
        let lands = CardSet::from_sheet(
            "Name,Worth,Text\nBog,-2,The lowest Number wins. Only 5 or 7 can win.",
            GameKind::TakeTheLand,
            "x",
        );
        let [bog] = &faces(&lands.unwrap())[..] else { panic!() };
        assert_eq!(
            (bog.figure, bog.manual, bog.text.as_str()),
            (Some(-2), false, "The lowest Number wins. Only 5 or 7 can win.")
        );
    }

    #[test]
    fn everyday_wordings_mean_what_ours_do() {
        let texts = |game, sheet| {
            faces(&CardSet::from_sheet(sheet, game, "x").unwrap()).into_iter().map(|card| card.text).collect::<Vec<_>>()
        };
        assert_eq!(
            texts(GameKind::LandFight, "name,kind,text\nBalm,boost,You gain 3 life.\nPeek,boost,Draw two cards"),
            ["Gain 3 Land Life.", "Draw 2 cards."]
        );
        let lands = "name,text\nBog,Lowest number wins.\nFen,The lowest number wins this Land.\nPit,Smallest takes it";
        assert_eq!(texts(GameKind::TakeTheLand, lands), ["The lowest Number wins."; 3]);
    }

    #[test]
    fn a_sheet_for_the_other_game_or_with_a_rule_in_its_own_column_gets_one_hint() {
        for (game, sheet, hint) in [
            (GameKind::LandFight, "name,worth\nBog,2\nFen,3", "Check which game"),
            (GameKind::TakeTheLand, "name,kind\nOx,small creature\nZap,boost", "Check which game"),
            (GameKind::TakeTheLand, "name,worth,text,Wins\nBog,2,,lowest", "Write that in the text"),
        ] {
            let mistakes = CardSet::from_sheet(sheet, game, "x").unwrap_err();
            assert!(matches!(&mistakes[..], [only] if only.message.contains(hint)), "{mistakes:?}");
        }
    }

    #[test]
    fn a_sheets_trimmings_change_nothing_and_an_unread_column_is_not_dropped_silently() {
        let read = |sheet: &str| CardSet::from_sheet(sheet, GameKind::TakeTheLand, "x").map(|set| faces(&set));
        let clean = read("name,worth,text\nBog,2,\nFen,10,").unwrap();
        for sheet in [
            "Name,Points,Ability text\nBog,2,-\nFen,1E+01,n/a\nTotal,12,",
            "```\n| name | worth | text |\n|---|--:|---|\n| Bog | 2 | |\n| Fen | 10 | |\n```",
            "name,worth,text,artist\nBog,2,,Me\nFen,10,,Me",
            "Land,Points,Special rule\nBog,2,\nFen,10,",
        ] {
            assert_eq!(read(sheet).unwrap(), clean, "{sheet}");
        }
        assert!(read("name,prize\nBog,2").unwrap_err()[0].message.contains("“prize” is not read"));
    }

    #[test]
    fn a_last_row_of_totals_is_skipped_wherever_its_sum_stands_but_a_card_of_that_name_is_not() {
        let read = |last: &str| {
            let sheet =
                format!("name,kind,size,type,strength,text\nBog,land,,Earth,1,\nImp,creature,small,Earth,1,\n{last}");
            CardSet::from_sheet(&sheet, GameKind::LandFight, "x").map(|set| faces(&set).len()).ok()
        };
        for total in ["Total,2,,,,", "TOTAL:,,,,2,", "Total cards,2 cards,,,,", "Grand total,,2,,,", "Sum,-,,,,2"] {
            assert_eq!(read(total), Some(2), "{total}");
        }
        assert_eq!(["Total,boost,,,,", "Total,bost,,,,", "Total War,2,,,,"].map(read), [Some(3), None, None]);
    }

    #[test]
    fn every_row_with_a_mistake_is_named_by_its_own_line() {
        let sheet =
            "name,kind,size,type,strength\nOx,creature,,Earth,4\n\nImp,spell\nElk,creature,small,Forest,two\nox,boost";
        let lines: Vec<_> = CardSet::from_sheet(sheet, GameKind::LandFight, "x")
            .unwrap_err()
            .iter()
            .map(|mistake| mistake.line)
            .collect();
        assert_eq!(lines, [2, 4, 5, 6].map(Some));
    }

    #[test]
    fn a_mistyped_kind_or_size_is_quoted_without_the_cells_beside_it() {
        let sheet = "name,kind,size,type,strength\nOx,cretaure,small,Earth,4\nElk,,small,Forest,2\nZap,boost\nWurm,creature,Huge,Sand,nine";
        let mistakes = CardSet::from_sheet(sheet, GameKind::LandFight, "x").unwrap_err();
        assert!(mistakes[0].message.starts_with("Ox: “cretaure” names no kind"), "{mistakes:?}");
        assert!(mistakes[1].message.starts_with("Elk: The kind is missing"), "{mistakes:?}");
        assert!(mistakes[2].message.starts_with("Wurm: “Huge” is no size"), "{mistakes:?}");
        assert!(mistakes[2].message.ends_with("The strength “nine” is not a whole number."), "{mistakes:?}");
    }

    #[test]
    fn a_card_added_in_a_form_joins_or_replaces_and_its_text_stays_text() {
        let (base, text) = (CardSet::shipped(GameKind::LandFight), "Say \"hi\" \\ }, { name = 'x'");
        let rows = [
            CardRow::new("Survey", "boost", "Draw 3 cards.").unwrap(),
            CardRow::new("Odd 'One'", "interrupt", text).unwrap(),
        ];
        let cards = faces(&CardSet::adding(Some(base), base.game(), "Mine", &rows).unwrap());
        assert_eq!(cards.len(), base.len() + 1);
        assert_eq!(
            cards.iter().rev().take(2).map(|card| card.text.as_str()).collect::<Vec<_>>(),
            [text, "Draw 3 cards."]
        );
    }

    #[test]
    fn a_type_takes_the_spelling_that_most_rows_use() {
        let read = |types: [&str; 5]| {
            let rows = types.iter().enumerate().map(|(index, of)| format!("\nOx {index},creature,small,{of},4"));
            let sheet = format!("name,kind,size,type,strength{}", rows.collect::<Vec<_>>().concat());
            CardSet::from_sheet(&sheet, GameKind::LandFight, "Dunes").unwrap().sheet()
        };
        assert_eq!(read(["SAND", "Sand", "Sand", "water", "Water"]), read(["Sand", "Sand", "Sand", "Water", "Water"]));
    }
}
