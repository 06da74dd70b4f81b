//! `AGENT approve` and `AGENT deny`.

use super::{Caller, Response, WorldChat, command, first_word, means_all};
use crate::{
    model::{Decision, Result, Text, failure, text},
    policy::StandingApproval,
};

command! {
    TOOL_APPROVE, Permissions, Nothing, "help-approve", ["AGENT 同意", "AGENT approve", "AGENT allow"],
    |chat, caller, typed| approve(chat, caller, typed.argument)
}
command! {
    TOOL_DENY, Permissions, Nothing, "help-deny", ["AGENT 拒绝", "AGENT deny", "AGENT reject"],
    |chat, caller, typed| deny(chat, caller, typed.argument)
}

enum Subject {
    One(Option<String>),
    /// Those of one number in the list, or all.
    Listed(Option<usize>),
    Later(StandingApproval),
}

fn subject(caller: &Caller, argument: &str) -> Subject {
    match first_word(argument).0.trim_matches(['[', ']', '#']) {
        "对话" | "conv" | "conversation" => {
            Subject::Later(StandingApproval::Conversation(caller.session.active().name))
        }
        "永远" | "永久" | "always" | "forever" => Subject::Later(StandingApproval::Connection),
        "" => Subject::One(None),
        word if means_all(word) => Subject::Listed(None),
        word if word.len() < 4 && word.parse::<usize>().is_ok() => {
            Subject::Listed(word.parse().ok())
        }
        id => Subject::One(Some(id.to_owned())),
    }
}

fn approve(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    match first_word(first_word(argument).1).0.as_str() {
        "" | "允许" | "同意" | "allow" | "approve" | "yes" | "y" | "true" | "1" => {}
        "拒绝" | "deny" | "reject" | "no" | "n" | "false" | "0" => {
            return deny(chat, caller, argument);
        }
        _ => return Err(failure!(Invalid, "approval-usage")),
    }

    let (approvals, admin) = (&chat.agent().services.approvals, &caller.asker);
    let standing = match subject(caller, argument) {
        Subject::Listed(number) => return decide_listed(chat, caller, number, Decision::Approved),
        Subject::Later(standing) => caller.require_admin().map(|()| standing)?,
        Subject::One(id) => {
            let approval = approvals.decide(admin, id.as_deref(), Decision::Approved)?;
            let done = text!("approval-approved", id = approval.id, player = approval.asker);
            return Ok(Response::Success(done));
        }
    };
    // With only another's request waiting, it is that player whom the admin means to let through.
    if approvals.only_others_wait(admin) {
        let approval = approvals.decide(admin, None, Decision::Approved)?;
        return Ok(Response::Success(text!("approval-once-only", player = approval.asker)));
    }
    let confirmation = match standing {
        StandingApproval::Connection => text!("approval-always"),
        StandingApproval::Conversation(_) => text!("approval-conversation"),
    };
    approvals.grant_standing(admin, standing)?;
    Ok(Response::Success(confirmation))
}

fn deny(chat: &WorldChat, caller: &Caller, argument: &str) -> Result<Response> {
    let approvals = &chat.agent().services.approvals;
    Ok(Response::Success(match subject(caller, argument) {
        Subject::One(id) => {
            let approval = approvals.decide(&caller.asker, id.as_deref(), Decision::Denied)?;
            text!("approval-denied", id = approval.id, player = approval.asker)
        }
        Subject::Listed(number) => return decide_listed(chat, caller, number, Decision::Denied),
        Subject::Later(standing) => {
            approvals.revoke(&caller.asker, &standing);
            text!("approval-revoked")
        }
    }))
}

fn decide_listed(
    chat: &WorldChat,
    caller: &Caller,
    number: Option<usize>,
    decision: Decision,
) -> Result<Response> {
    let (count, left) =
        chat.agent().services.approvals.decide_seen(&caller.asker, number, decision)?;
    let key =
        if decision == Decision::Approved { "approvals-approved" } else { "approvals-denied" };
    let too_new = (left > 0).then(|| text!("approvals-too-new", count = left));
    Ok(Response::Success(too_new.into_iter().fold(text!(key, count = count), Text::and)))
}
