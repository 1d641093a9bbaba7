//! Comparing and printing the names that people type.

use std::fmt::Display;

use unicode_normalization::UnicodeNormalization;

/// One line with single spaces, and without controls or marks that would reorder the text around it.
pub fn tidy(text: &str) -> String {
    let plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if plain && !text.contains("  ") {
        return text.trim_ascii().to_owned();
    }
    let hidden = |c: char| {
        (c.is_control() && !c.is_whitespace())
            || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    let shown: String = text.nfc().filter(|&c| !hidden(c)).collect();
    shown.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The form in which two names are compared: case, spacing, accents and typographic marks do not count.
pub fn fold(name: &str) -> String {
    if name.is_ascii() && !name.contains('`') {
        return tidy(name).to_ascii_lowercase();
    }
    let plain = |c| match c {
        '‘' | '’' | 'ʼ' | '`' | '´' => '\'',
        '“' | '”' => '"',
        '‐' | '‑' | '–' | '—' => '-',
        other => other,
    };
    let accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    tidy(name).chars().map(plain).nfkd().filter(|c| !accent(c)).flat_map(char::to_lowercase).collect()
}

/// What a list of names is sorted by, so that Player 2 comes before Player 10.
pub fn alphabetical(name: &str) -> (String, usize, String) {
    let mut words = fold(name);
    let number = words.split_off(words.trim_end_matches(|last: char| last.is_ascii_digit()).len());
    (words, number.len(), number)
}

/// The candidate that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 200;
    const NEAR: f64 = 0.65;
    if typed.len() > LONGEST_NAME {
        return None;
    }
    let typed = fold(typed);
    let length = typed.chars().count();
    let likeness = |candidate: &str| {
        let candidate = fold(candidate);
        let shortened = if typed.len() >= 4 && candidate.starts_with(&typed) { 0.7 } else { 0.0 };
        let other = candidate.chars().count();
        let score = |edits: usize| 1.0 - edits as f64 / length.max(other).max(1) as f64;
        // The lengths alone rule most candidates out, which spares a long list of unknown names the distance.
        if score(length.abs_diff(other)) < NEAR {
            shortened
        } else {
            score(strsim::osa_distance(&typed, &candidate)).max(shortened)
        }
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.filter(|(score, _)| *score >= NEAR).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate)
}

/// Someone's text in quotes, cut short enough for a message.
pub fn excerpt(text: &str) -> String {
    let mut shown = tidy(&text.chars().take(60).collect::<String>());
    if text.chars().nth(60).is_some() {
        shown.push('…');
    }
    format!("“{shown}”")
}

/// Someone's sentence in quotes, with a full stop if it has none, so that another can follow.
pub fn quoted(sentence: &str) -> String {
    let stop = if sentence.ends_with(char::is_alphanumeric) { "." } else { "" };
    format!("“{sentence}”{stop}")
}

/// "1 card", "2 cards".
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A sentence in pieces, each with whether it is a score such as 2–0, which a page keeps on one line.
pub fn around_scores(sentence: &str) -> Vec<(&str, bool)> {
    const LONGEST_SCORE: usize = "100–100–100".len();
    let (mut pieces, mut from) = (Vec::new(), 0);
    let figures = sentence.split(|letter: char| !letter.is_ascii_digit() && letter != '–');
    for score in figures.filter(|run| run.trim_matches('–').contains('–') && run.len() <= LONGEST_SCORE) {
        let at = from + sentence[from..].find(score).unwrap_or_default();
        pieces.extend([(&sentence[from..at], false), (score, true)]);
        from = at + score.len();
    }
    pieces.push((&sentence[from..], false));
    pieces
}

/// "a", "a and b", "a, b and c", with `last` as the final joining word.
pub fn listed(items: impl IntoIterator<Item = impl Display>, last: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_ignores_how_a_name_was_typed() {
        assert_eq!(fold("  MOUNTAIN’S\u{a0} Heart "), "mountain's heart");
        assert_eq!(fold("Nai\u{308}ad"), fold("Naïad"));
        assert_ne!(fold("ガ"), fold("カ"));
    }

    #[test]
    fn scores_are_told_from_the_words_around_them() {
        let pieces = [("“Zoë 2 wins ", false), ("2–0", true), ("” – now ", false), ("1–1–1", true), (".", false)];
        assert_eq!(around_scores(&pieces.map(|(piece, _)| piece).concat()), pieces);
        let typed = "1–".repeat(40);
        assert_eq!(around_scores(&typed), [(typed.as_str(), false)]);
    }

    #[test]
    fn numbered_names_sort_by_their_numbers() {
        let mut names = ["Player 10", "zoe", "Player 2", "Émile", "Player 1"];
        names.sort_by_key(|name| alphabetical(name));
        assert_eq!(names, ["Émile", "Player 1", "Player 2", "Player 10", "zoe"]);
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        let names = ["Stone Ox", "Ignis, the Red"];
        assert_eq!(closest("stoen ox", names), Some("Stone Ox"));
        assert_eq!(closest("Ignis", names), Some("Ignis, the Red"));
        assert_eq!(closest("My Friday deck", names), None);
    }

    #[test]
    fn a_quoted_sentence_has_one_stop() {
        assert_eq!(["Drew 2", "Drew two.", "Why?"].map(quoted), ["“Drew 2”.", "“Drew two.”", "“Why?”"]);
    }

    #[test]
    fn tidying_leaves_one_harmless_line() {
        assert_eq!(tidy("Ana\n\u{202e}B:\tx\u{1b}"), "Ana B: x");
    }
}
