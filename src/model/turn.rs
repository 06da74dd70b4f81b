//! What goes into the turn loop and what comes out: plain data that can cross a process boundary.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    ConnectionId, Failure, Language, PlayerId, PlayerName, Text, ToolCall, ToolResult, TurnProfile,
    Usage, text,
};

/// A player's rights in a world, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Blocked,
    Guest,
    Member,
    Admin,
}

/// Who a submission is for, and with which rights.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Asker {
    pub player_id: PlayerId,
    pub connection: ConnectionId,
    pub role: Role,
    /// Those whom the game itself makes admins: its host, or a server's operators who are online.
    pub game_admins: Vec<PlayerName>,
    pub language: Language,
    /// The game itself runs commands as this player, so theirs need no `execute as`.
    pub owns_socket: bool,
    /// A caller from outside the game. Their conversations and spending are kept here, and in a
    /// world they act from the host's place.
    pub remote: Option<PlayerId>,
    /// They may use the files and the shell of `workspace.dir`.
    pub has_workspace: bool,
}

impl Asker {
    /// An asker who is in no connected world, and has no rights but the role's.
    pub fn new(player_id: PlayerId, role: Role, language: Language) -> Self {
        Self {
            player_id,
            connection: ConnectionId::random(),
            role,
            game_admins: Vec::new(),
            language,
            owns_socket: false,
            remote: None,
            has_workspace: false,
        }
    }

    /// A caller from outside has an admin's role too, and cannot answer in chat.
    pub fn is_admin_in_world(&self) -> bool {
        self.role == Role::Admin && self.remote.is_none()
    }

    /// The name under which they write or ask in a world.
    pub fn shown_name(&self) -> PlayerName {
        self.remote
            .as_ref()
            .map_or_else(|| self.player_id.player.clone(), |it| it.player.as_caller())
    }

    /// Whose data it is. A caller in the host's place must not use the host's conversations or budget.
    pub fn owner(&self) -> &PlayerId {
        self.remote.as_ref().unwrap_or(&self.player_id)
    }
}

/// One piece of work for the turn loop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    pub asker: Asker,
    pub op: Op,
    pub profile: TurnProfile,
}

/// What a submission asks for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Op {
    /// A question for the model. It names its conversation, since the player may switch while it waits.
    Ask { question: String, conversation: String },
    /// Summarise all but the recent turns now.
    Compact { conversation: String },
    /// Words for a standing order to say. The model gets no tools, history or memories for them.
    Compose { request: String },
    /// A tool call that the player typed, which needs no model.
    Call(ToolCall),
}

/// Something that happens in a turn, for its door to show and the audit to record.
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
        reason: Failure,
    },
    ToolResult {
        tool: String,
        result: ToolResult,
        error: Option<Failure>,
    },
    /// A command that a script tool has tried on its way.
    Step {
        call: ToolCall,
        error: Option<Failure>,
    },
    /// The calls with these ids need approval, or with no ids those that run. A request follows,
    /// unless a standing approval covers them.
    ApprovalNeeded {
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

/// How a submission ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Done,
    Stopped,
    /// Names the cause and the next step.
    Failed(Failure),
}

/// A request that an admin is asked to allow. It covers these lines and nothing else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Approval {
    pub id: String,
    pub asker: PlayerName,
    pub role: Role,
    pub lines: Vec<Text>,
    /// The same lines, without the place of a small build on free ground. Requests with equal ones are alike.
    pub brief: Vec<Text>,
    /// Its place in the list of waiting requests, which alike ones share.
    pub number: usize,
    /// Those who are shown it, who are the only ones who can approve it.
    pub approvers: Vec<(PlayerName, Language)>,
    /// It waits only because the asker wanted to see it first, so they may approve it whatever their role.
    pub is_askers_choice: bool,
    /// Of its builds, as PNG in Base64. Events leave them out.
    pub pictures: Vec<Arc<str>>,
    /// Who answered it, once someone has.
    pub decider: Option<PlayerName>,
}

/// How a request for approval ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Decision {
    Approved,
    Denied,
    Expired,
}

impl Approval {
    /// Its heading, and a line for each thing that it asks for.
    pub fn listing(&self) -> Vec<Text> {
        let lines = self.lines.iter().map(|line| text!("bullet").with("words", line.clone()));
        [text!("approval-heading", id = self.id, player = self.asker)]
            .into_iter()
            .chain(lines)
            .collect()
    }
}
