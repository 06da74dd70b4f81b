//! Spaces out chat lines, since a flood can crash the game or throw the player out.

use std::{collections::VecDeque, time::Duration};

use tokio::time::Instant;

use crate::{
    minecraft::{
        chat::{self, Room},
        commands::{self, Audience},
    },
    model::{CommandLine, PlayerName},
    world::{ChatLine, Priority},
};

/// The chat commands that go at once after a quiet spell.
const BURST: u32 = 4;
/// The waiting chat commands that stay ahead of an answer's first sentence.
const MAX_RUSHED: usize = 8;
/// The least bytes of text in a chat command. Lower settings count as this.
const MIN_BYTES: usize = 32;
/// The least characters of text in a chat command. Lower settings count as this.
const MIN_CHARACTERS: usize = 8;
/// The chat commands that wait for one player. New ones are dropped.
const MAX_BACKLOG: usize = 1024;
/// The players with waiting chat lines in one world.
const MAX_SPEAKERS: usize = 128;

/// The settings of a [`Pacer`].
#[derive(Clone, Copy, Debug)]
pub struct Pacing {
    pub chat_gap: Duration,
    pub script_gap: Duration,
    /// For a whole command.
    pub room: Room,
}

struct Piece {
    audience: Audience,
    styled: String,
    aside: bool,
    lasting: bool,
}

struct Backlog {
    speaker: Option<PlayerName>,
    pieces: VecDeque<Piece>,
}

/// The chat lines that wait to be sent to one game.
pub struct Pacer {
    pacing: Pacing,
    rushed: VecDeque<Piece>,
    /// In the order in which they get their turn. None is empty.
    backlogs: VecDeque<Backlog>,
    /// When the lines sent so far would all have had their gap.
    caught_up: Instant,
}

impl Pacer {
    pub fn new(pacing: Pacing, now: Instant) -> Self {
        Self { pacing, rushed: VecDeque::new(), backlogs: VecDeque::new(), caught_up: now }
    }

    pub fn push(&mut self, line: ChatLine) {
        let room = self.room_for(&line.audience);
        let (aside, lasting) =
            (line.priority == Priority::Aside, line.priority == Priority::Lasting);
        let texts = match line.audience {
            Audience::Scripts => {
                let words = commands::without_selectors(&chat::plain(&line.styled));
                words.lines().flat_map(|line| chat::cut(line, room)).collect()
            }
            _ => chat::cut(&line.styled, room),
        };
        let piece = |styled| Piece { audience: line.audience.clone(), styled, aside, lasting };
        let mut new = texts.into_iter().map(piece);

        let index =
            self.backlogs.iter().position(|it| it.speaker == line.speaker).unwrap_or_else(|| {
                self.backlogs.push_back(Backlog { speaker: line.speaker, pieces: VecDeque::new() });
                self.backlogs.len() - 1
            });
        let pieces = &mut self.backlogs[index].pieces;
        if line.priority == Priority::Urgent && self.rushed.len() < MAX_BACKLOG {
            let mut place = 0;
            pieces.retain(|piece| {
                place += 1;
                !piece.aside || place <= MAX_RUSHED
            });
            if pieces.len() <= MAX_RUSHED {
                self.rushed.append(pieces);
            }
            self.rushed.extend(new.next());
        }
        for piece in new {
            if let Some(last) = pieces.back_mut()
                && let Some(both) = last.joined(&piece, room)
            {
                last.styled = both;
            } else if pieces.len() < MAX_BACKLOG {
                pieces.push_back(piece);
            } else {
                tracing::debug!("chat line dropped: the game has taken none for too long");
            }
        }
        self.backlogs.retain(|it| !it.pieces.is_empty());
        self.backlogs.truncate(MAX_SPEAKERS);
    }

    /// Drops what still waits to be said for this player.
    pub fn hush(&mut self, speaker: &PlayerName) {
        self.backlogs.retain_mut(|it| {
            if it.speaker.as_ref() == Some(speaker) {
                it.pieces.retain(|piece| piece.lasting);
            }
            !it.pieces.is_empty()
        });
    }

    pub fn is_empty(&self) -> bool {
        self.rushed.is_empty() && self.backlogs.is_empty()
    }

    pub fn pop(&mut self, now: Instant) -> Option<CommandLine> {
        loop {
            let piece = self.rushed.pop_front().or_else(|| self.pop_paced(now))?;
            match piece.audience.command(&piece.styled) {
                Ok(command) => return Some(command),
                Err(fault) => tracing::warn!(?fault, "chat line dropped"),
            }
        }
    }

    /// When the next waiting line may go.
    pub fn due(&self) -> Option<Instant> {
        let next = self.backlogs.front()?.pieces.front()?;
        Some(self.caught_up.checked_sub(self.gap(next) * (BURST - 1)).unwrap_or(self.caught_up))
    }

    fn pop_paced(&mut self, now: Instant) -> Option<Piece> {
        self.due().filter(|&due| due <= now)?;
        let mut backlog = self.backlogs.pop_front()?;
        let piece = backlog.pieces.pop_front()?;
        if !backlog.pieces.is_empty() {
            self.backlogs.push_back(backlog);
        }
        self.caught_up = self.caught_up.max(now) + self.gap(&piece);
        Some(piece)
    }

    fn gap(&self, piece: &Piece) -> Duration {
        match piece.audience {
            Audience::Scripts => self.pacing.script_gap,
            _ => self.pacing.chat_gap,
        }
    }

    fn room_for(&self, audience: &Audience) -> Room {
        let room = self.pacing.room;
        let free = room.bytes.min(CommandLine::MAX_BYTES).saturating_sub(audience.overhead());
        let (bytes, characters) = (free.max(MIN_BYTES), room.characters.max(MIN_CHARACTERS));
        Room { bytes, characters, ..room }
    }
}

impl Piece {
    /// Lines that wait anyway share a command, and still show as separate lines.
    fn joined(&self, next: &Self, room: Room) -> Option<String> {
        let alike = self.audience == next.audience
            && (self.aside, self.lasting) == (next.aside, next.lasting)
            && self.audience != Audience::Scripts;
        alike.then(|| format!("{}§r\n{}", self.styled, next.styled)).filter(|both| room.holds(both))
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    const GAP: Duration = Duration::from_millis(50);
    pub const PACING: Pacing = Pacing {
        chat_gap: GAP,
        script_gap: GAP,
        room: Room { bytes: 400, characters: 400, prefer_sentence_ends: true },
    };

    pub fn line(speaker: &str, words: &str, priority: Priority) -> ChatLine {
        let (speaker, styled) = (PlayerName::new(speaker), words.into());
        ChatLine { bot: None, speaker, audience: Audience::Everyone, styled, priority }
    }

    fn drain(pacer: &mut Pacer, now: Instant) -> Vec<String> {
        std::iter::from_fn(|| pacer.pop(now)).map(|it| it.as_str().to_owned()).collect()
    }

    #[test]
    fn after_a_burst_lines_go_one_gap_apart() {
        let now = Instant::now();
        let mut pacer = Pacer::new(PACING, now);
        pacer.push(line("Alex", &"x".repeat(4000), Priority::Normal));
        assert_eq!(drain(&mut pacer, now).len(), BURST as usize);
        assert_eq!(pacer.due(), Some(now + GAP));
        assert_eq!(drain(&mut pacer, now + GAP).len(), 1);
    }

    #[test]
    fn a_first_sentence_passes_a_backlog_and_speakers_take_turns() {
        let now = Instant::now();
        let mut pacer = Pacer::new(PACING, now);
        pacer.push(line("Alex", &"x".repeat(40_000), Priority::Normal));
        drain(&mut pacer, now);
        pacer.push(line("Sam", "first", Priority::Urgent));
        pacer.push(line("Sam", "second", Priority::Normal));
        assert!(drain(&mut pacer, now)[0].contains("first"));
        assert!(drain(&mut pacer, now + GAP * 2)[1].contains("second"));
    }

    #[test]
    fn what_waits_is_bounded_for_a_speaker_and_in_speakers() {
        let now = Instant::now();
        let mut pacer = Pacer::new(PACING, now);
        (0..2000).for_each(|_| pacer.push(line("Alex", &"x".repeat(300), Priority::Normal)));
        (0..200).for_each(|it| pacer.push(line(&format!("Fan{it}"), "hello", Priority::Normal)));
        let sent: Vec<_> = (0..3000).flat_map(|it| drain(&mut pacer, now + GAP * it)).collect();
        let count = |words| sent.iter().filter(|it| it.contains(words)).count();
        assert_eq!([count("xxx"), count("hello")], [MAX_BACKLOG, MAX_SPEAKERS - 1]);
    }

    #[test]
    fn long_reasoning_gives_way_to_the_answer() {
        let now = Instant::now();
        let mut pacer = Pacer::new(PACING, now);
        pacer.push(line("Alex", &"x".repeat(40_000), Priority::Aside));
        pacer.push(line("Alex", "answer", Priority::Urgent));
        let sent = drain(&mut pacer, now);
        assert_eq!(sent.len(), MAX_RUSHED + 1);
        assert!(sent[MAX_RUSHED].contains("answer") && pacer.is_empty());
    }
}
