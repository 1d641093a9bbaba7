//! What a review points out: the entries that deserve a look, and who entered what.

use chrono::Duration;
use serde::Serialize;
use utoipa::ToSchema;

use super::MatchScene;
use crate::matches::Play;
use crate::rules::Position;
use crate::text::count;

/// No turn takes this long, so an entry after such a gap was probably made from memory.
const LONG_AFTER: Duration = Duration::minutes(15);

/// One person's part in recording a game.
#[derive(Debug, Serialize, ToSchema)]
pub struct Scribe {
    pub name: String,
    pub action_count: usize,
    /// How many of those were another player's moves.
    pub for_others: usize,
}

impl MatchScene {
    /// `index` is the step's among all that were entered.
    pub(super) fn flags(&self, play: &Play, index: usize, before: &Position, after: &Position) -> Vec<String> {
        let (step, mut flags) = (&play.steps[index], Vec::new());
        // Only the flag comes from a closed list, so it needs no recorded look.
        if self.given.party.is_judge() && !play.setup.is_dealt() {
            let known = play.off_list(before);
            for stray in play.off_list(after).iter().filter(|(seat, _)| self.may_look() || self.shows_list(*seat)) {
                let (name, card) = (self.people.name(self.record.player(stray.0)), &stray.1);
                if !known.contains(stray) {
                    flags.push(format!("{card} is not in {name}'s deck for this game, or not so many times"));
                } else if step.place == 1 {
                    flags.push(format!(
                        "Before this, the setup gave {name} {card}, which is not the Land in their list"
                    ));
                }
            }
        }
        flags.extend(self.open_flags(play, index));
        flags
    }

    /// Those that give nothing of a list away.
    pub(super) fn open_flags(&self, play: &Play, index: usize) -> Vec<String> {
        let (step, mut flags) = (&play.steps[index], Vec::new());
        let written =
            step.action.cards().into_iter().filter(|card| play.cards.write_ins.iter().any(|row| row.name == ***card));
        flags.extend(written.map(|card| format!("{card} is a write-in, which the engine cannot check")));
        flags.extend(play.unheeded(step).iter().map(|card| format!("{card} is manual, and no adjustment follows it")));
        let banned = step.action.cards().into_iter().filter(|card| self.given.banned.contains(card));
        flags.extend(banned.map(|card| format!("{card} is banned")));
        flags.extend(step.action.is_adjustment().then(|| "Not checked by the engine".to_owned()));
        flags.extend(
            self.lateness(play, index)
                .filter(|_| !play.setup.is_dealt() && self.record.ruling(step.stamp.number).is_none()),
        );
        flags
    }

    fn lateness(&self, play: &Play, index: usize) -> Option<String> {
        let (at, earlier) = (play.steps[index].stamp.at, index.checked_sub(1).map(|index| play.steps[index].stamp.at));
        if earlier == Some(at) {
            return None;
        }
        let together = play.steps[index..].iter().take_while(|step| step.stamp.at == at).count();
        let overdue = |at| {
            self.record
                .ends(self.given.round_ends)
                .map(|ends| at - ends)
                .filter(|&late: &Duration| late > LONG_AFTER * 2)
        };
        let minutes = |gap: Duration| count(gap.num_minutes(), "minute");
        match (overdue(at).filter(|_| earlier.and_then(overdue).is_none()), earlier.map(|earlier| at - earlier)) {
            _ if together > 2 => Some(format!("Pasted afterwards, with the next {}", count(together - 1, "action"))),
            (Some(late), _) => Some(format!("Entered {} after the clock ran out", minutes(late))),
            (_, Some(gap)) if gap > LONG_AFTER => Some(format!("Entered {} after the action before", minutes(gap))),
            _ => None,
        }
    }

    pub(super) fn scribes(&self, play: &Play) -> Vec<Scribe> {
        let mut scribes = indexmap::IndexMap::new();
        let entries =
            play.standing().filter(|_| !play.setup.is_dealt()).map(|step| (play.entry_of(step), &step.action));
        for (stamp, action) in entries.filter(|(stamp, _)| stamp.actor.is_some()) {
            let scribe = || Scribe { name: self.people.actor(stamp.actor), action_count: 0, for_others: 0 };
            let scribe = scribes.entry(stamp.actor).or_insert_with(scribe);
            scribe.action_count += 1;
            scribe.for_others +=
                usize::from(action.seat().is_some_and(|seat| Some(self.record.player(seat)) != stamp.actor));
        }
        scribes.into_values().collect()
    }
}
