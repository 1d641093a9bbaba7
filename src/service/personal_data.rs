//! What the site holds about one person: handing it to them, and erasing it.

use std::collections::HashSet;

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::accounts::{self, TokenView};
use super::decks::{self, SavedDeck};
use super::execute::Work;
use super::history::summaries_of;
use super::{App, Caller, Failure, Outcome};
use crate::accounts::oversight::{self, OnFile};
use crate::common::{EventNumber, MatchId, PersonId, Time, TournamentId};
use crate::ledger::store;
use crate::queries::free_text::{self, Written};
use crate::queries::{self, Window};
use crate::text::fold;
use crate::views::{MatchSummary, TournamentDigest};
use crate::{matches, tournament};

/// Each match and tournament has its own export, with your lists and your moves.
#[derive(Debug, Serialize, ToSchema)]
pub struct PersonalData {
    /// You, and the guests whom you have claimed.
    pub people: Vec<OnFile>,
    /// Every name that you have had here, the earliest first.
    pub names: Vec<String>,
    /// The ids of your series.
    pub series: Vec<Uuid>,
    /// The ids of the card sets that you uploaded.
    pub card_sets: Vec<String>,
    pub tokens: Vec<TokenView>,
    pub decks: Vec<SavedDeck>,
    pub tournaments: Vec<TournamentDigest>,
    pub matches: Vec<MatchSummary>,
    pub written: Vec<WrittenText>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct WrittenText {
    pub stream: Uuid,
    pub event: EventNumber,
    pub text: String,
}

pub async fn gather(app: &App, caller: &Caller) -> Outcome<PersonalData> {
    let (person, ids): (_, Vec<PersonId>) = (caller.person()?, caller.viewer.ids().collect());
    let tokens = if caller.viewer.has_account { accounts::tokens(app, caller).await? } else { Vec::new() };
    let (decks, mut db) = (decks::saved(app, &caller.viewer).await?, app.db().await?);
    let uuids: Vec<Uuid> = ids.iter().map(|id| id.0).collect();
    let texts = free_text::around(&mut db, &uuids, false).await?;
    let written =
        |text: Written| WrittenText { stream: text.stream, event: text.number.cast_unsigned(), text: text.text };
    let played = queries::matches::of_person(&mut db, &ids, Window::ALL).await?;
    Ok(PersonalData {
        people: oversight::with_guests(&mut db, person).await?,
        names: oversight::names_held(&mut db, &uuids).await?.into_iter().map(|(name, _)| name).collect(),
        series: queries::series::owned_by(&mut db, person.0).await?,
        card_sets: queries::card_sets::uploaded_by(&mut db, person).await?,
        tokens,
        decks,
        tournaments: queries::tournaments::of_person(&mut db, &ids, Window::ALL).await?,
        matches: summaries_of(&mut db, played).await?,
        written: texts.into_iter().map(written).collect(),
    })
}

pub async fn erase_self(app: &App, caller: &Caller, password: &str) -> Outcome<()> {
    if caller.viewer.has_account {
        accounts::confirm_password(app, caller.person()?, password).await?;
    }
    erase(app, caller.person()?).await
}

/// A transaction for each tournament, and the person's own row last: if it is interrupted, asking again finishes it.
pub(super) async fn erase(app: &App, person: PersonId) -> Outcome<()> {
    let people = oversight::with_guests(&mut *app.db().await?, person).await?;
    people.first().ok_or(Failure::NotFound("person"))?;
    let ids: Vec<Uuid> = people.iter().map(|person| person.id).collect();
    let names = oversight::names_held(&mut *app.db().await?, &ids).await?;
    let usernames: Vec<&str> = people.iter().filter_map(|person| person.username.as_deref()).collect();
    let mut texts = free_text::around(&mut *app.db().await?, &ids, true).await?;
    // Saving a tournament's settings seals their texts again, under whoever saved them.
    let own: HashSet<(Uuid, String)> =
        texts.iter().filter(|text| text.own).map(|text| (text.stream, text.text.clone())).collect();
    texts.retain(|text| own.contains(&(text.stream, text.text.clone())) || names_them(text, &names, &usernames));
    for texts in
        texts.chunk_by(|one, other| one.tournament.unwrap_or(one.stream) == other.tournament.unwrap_or(other.stream))
    {
        let mut work = Work::begin(app).await?;
        work.erase_texts(texts).await?;
        work.commit(&[]).await?;
    }
    let mut transaction = app.begin().await?;
    oversight::erase(&mut transaction, &ids).await?;
    for id in ids {
        queries::statistics::outdate_person(&mut transaction, PersonId(id)).await?;
    }
    Ok(transaction.commit().await?)
}

/// A name counts only from when it was theirs, lest someone call themselves "the" and erase what everyone wrote.
/// Away from their own tables a username needs its `@`, since the staff there may never have seen it.
fn names_them(written: &Written, names: &[(String, Time)], usernames: &[&str]) -> bool {
    let text = words(&written.text);
    let holds = |name: &str| name.chars().count() > 1 && words(name).trim() != "" && text.contains(&words(name));
    let by_username =
        |name: &&str| holds(name) && (written.about_them || fold(&written.text).contains(&format!("@{name}")));
    names.iter().any(|(name, since)| *since <= written.at && holds(name)) || usernames.iter().any(by_username)
}

/// Folded, with one space around each word, so that "Ana" is found in "Ana's" and not in "banana".
fn words(text: &str) -> String {
    let folded = fold(text);
    // Scripts that write no spaces have no words to tell apart.
    let spaced: String =
        folded.chars().flat_map(|c| if c >= '\u{2e80}' { vec![' ', c, ' '] } else { vec![c] }).collect();
    format!(
        " {} ",
        spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    )
}

impl Work<'_> {
    /// `texts` are all of one tournament, or of one friendly match. A damaged stream takes no event, and loses its text
    /// all the same.
    async fn erase_texts(&mut self, texts: &[Written]) -> Outcome<()> {
        let is_sound = |locked: Outcome<()>| match locked {
            Err(Failure::Damaged(_)) => Ok(false),
            other => other.map(|()| true),
        };
        let (event, mut sound) = (texts[0].tournament, Vec::new());
        let has_event = match event {
            Some(id) => is_sound(self.lock_tournament(TournamentId(id)).await.map(drop))?,
            None => false,
        };
        for texts in texts.chunk_by(|one, other| one.stream == other.stream) {
            let id = texts[0].stream;
            let takes_event =
                if Some(id) == event { has_event } else { is_sound(self.lock_match(MatchId(id)).await.map(drop))? };
            sound.extend(takes_event.then_some(texts));
        }
        let (streams, salts): (Vec<_>, Vec<_>) = texts.iter().map(|text| (text.stream, text.salt.clone())).unzip();
        store::erase(self.db(), &streams, &salts).await?;
        self.forget_text().await?;
        for texts in sound {
            let (id, mut events) =
                (MatchId(texts[0].stream), texts.iter().map(|text| text.number.cast_unsigned()).collect::<Vec<_>>());
            events.dedup();
            if Some(id.0) == event {
                self.append_to_tournament(None, tournament::Event::TextErased { events })?;
                continue;
            }
            self.credit_outage(id).await?;
            self.append_to_match(id, None, vec![matches::Event::TextErased { events }]).await?;
            if has_event && self.tournament()?.pairing(id).is_some_and(|pairing| pairing.recorded.is_some()) {
                self.record_head(id, None).await?;
            }
        }
        Ok(())
    }
}
