//! What goes into the turn loop and what comes out: plain data that can cross a process boundary.

use serde::{Deserialize, Serialize};

use super::{ConnectionId, Language, PlayerName, Seat, Text, ToolCall, ToolResult, Usage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Blocked,
    Guest,
    Member,
    Admin,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Asker {
    pub seat: Seat,
    pub connection: ConnectionId,
    pub role: Role,
    pub host: Option<PlayerName>,
    pub language: Language,
    /// The game itself runs commands as this player, so theirs need no `execute as`.
    pub owns_socket: bool,
    /// A caller from outside the game. Their conversations and spending are kept here, and in a
    /// world they act from the host's seat.
    pub remote: Option<Seat>,
}

impl Asker {
    /// Whose data it is.
    pub fn owner(&self) -> &Seat {
        self.remote.as_ref().unwrap_or(&self.seat)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    pub asker: Asker,
    pub op: Op,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Op {
    /// A question for the model. It stays in the conversation that was active when it was asked.
    Ask {
        question: String,
        conversation: String,
        /// The conversation is a companion's own, so the question need not wait for the player's others.
        is_companions: bool,
    },
    /// Summarise all but the recent turns now.
    Compact { conversation: String },
    /// A tool call that the player typed, which needs no model.
    Call(ToolCall),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// The submission has left the queue. A typed call has no model.
    Started {
        provider: Option<String>,
        model: Option<String>,
    },
    Text(String),
    Reasoning(String),
    /// No more text comes until after the next tool call, so a held sentence can go.
    TextEnd,
    /// The request is being tried again: forget the unfinished sentence.
    Restart,
    /// A tool call passed the gate and starts now.
    ToolCall {
        call: ToolCall,
        summary: String,
    },
    /// A tool call never started. Its result follows.
    ToolRefused {
        call: ToolCall,
        reason: Text,
    },
    ToolResult {
        tool: String,
        result: ToolResult,
        error: Option<Text>,
    },
    /// A command that a script tool has tried on its way.
    Step {
        call: ToolCall,
        error: Option<Text>,
    },
    /// The calls with these ids need a yes, or with none, those that run. It is asked for next, unless one stands.
    YesNeeded {
        calls: Vec<String>,
        stands: bool,
    },
    ApprovalWanted(Approval),
    ApprovalEnded(Approval, Decision),
    /// How far a long call has come. The next one replaces it.
    Progress(Text),
    /// The model has shown nothing for a while. It has had the request for this long.
    Waiting {
        seconds: u64,
    },
    Notice(Text),
    /// One model request is complete.
    Replied {
        text: String,
        calls: Vec<ToolCall>,
        usage: Usage,
    },
    End(Ending),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Done,
    Stopped,
    /// Names the cause and the next step.
    Failed(Text),
}

/// What an admin is asked to allow. A yes covers these lines and nothing else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Approval {
    pub id: String,
    pub asker: PlayerName,
    pub role: Role,
    pub lines: Vec<Text>,
    /// Those who are shown it, who are the only ones who can approve it.
    pub approvers: Vec<(PlayerName, Language)>,
    /// Who answered it, once someone has.
    pub decider: Option<PlayerName>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Decision {
    Approved,
    Denied,
    Expired,
}
