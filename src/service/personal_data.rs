//! What the site holds about one person: handing it to them, and erasing it.

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::accounts::{self, TokenView};
use super::decks::{self, SavedDeck};
use super::execute::{Work, execute};
use super::history::summaries_of;
use super::{App, Caller, Failure, Outcome};
use crate::accounts::oversight::{self, OnFile};
use crate::common::{EventNumber, MatchId, PersonId, TournamentId};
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
    let texts = free_text::around(&mut db, &ids.iter().map(|id| id.0).collect::<Vec<_>>()).await?;
    let written =
        |text: Written| WrittenText { stream: text.stream, event: text.number.cast_unsigned(), text: text.text };
    let played = queries::matches::of_person(&mut db, &ids, Window::ALL).await?;
    Ok(PersonalData {
        people: oversight::with_guests(&mut db, person).await?,
        tokens,
        decks,
        tournaments: queries::tournaments::of_person(&mut db, &ids, Window::ALL).await?,
        matches: summaries_of(&mut db, played).await?,
        written: texts.into_iter().filter(|text| text.own).map(written).collect(),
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
    let names: Vec<String> =
        people.iter().flat_map(|person| person.username.iter().chain([&person.name])).map(|name| words(name)).collect();
    let mut texts = free_text::around(&mut *app.db().await?, &ids).await?;
    texts.retain(|text| text.own || names.iter().any(|name| name.len() > 2 && words(&text.text).contains(name)));
    for texts in
        texts.chunk_by(|one, other| one.tournament.unwrap_or(one.stream) == other.tournament.unwrap_or(other.stream))
    {
        execute(app, &Caller::default(), async |work| work.erase_texts(texts).await).await?;
    }
    let mut transaction = app.begin().await?;
    oversight::erase(&mut transaction, &ids).await?;
    for id in ids {
        queries::statistics::outdate_person(&mut transaction, PersonId(id)).await?;
    }
    Ok(transaction.commit().await?)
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
    /// `texts` are all of one tournament, or of one friendly match.
    async fn erase_texts(&mut self, texts: &[Written]) -> Outcome<Uuid> {
        let (event, streams) = (texts[0].tournament, || texts.chunk_by(|one, other| one.stream == other.stream));
        if let Some(id) = event {
            self.lock_tournament(TournamentId(id)).await?;
        }
        for id in streams().map(|texts| texts[0].stream).filter(|&id| Some(id) != event) {
            self.lock_match(MatchId(id)).await?;
        }
        free_text::delete(self.db(), texts).await?;
        self.forget_text().await?;
        for texts in streams() {
            let (id, mut events) =
                (MatchId(texts[0].stream), texts.iter().map(|text| text.number.cast_unsigned()).collect::<Vec<_>>());
            events.dedup();
            if Some(id.0) == event {
                self.append_to_tournament(None, tournament::Event::TextErased { events })?;
                continue;
            }
            self.credit_outage(id).await?;
            self.append_to_match(id, None, vec![matches::Event::TextErased { events }]).await?;
            if event.is_some() && self.tournament()?.pairing(id).is_some_and(|pairing| pairing.recorded.is_some()) {
                self.record_head(id, None).await?;
            }
        }
        Ok(texts[0].stream)
    }
}
