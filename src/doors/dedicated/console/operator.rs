//! What the operator types: the server's commands pass through, and `approve` and `deny` are ours.

use std::{
    io::{self, BufRead},
    time::Duration,
};

use tokio::sync::mpsc;

use super::printer::Printer;
use crate::{
    agent::Agent,
    model::{Decision, Text, text},
};

/// Between tries at a terminal that is another job's for now.
const BACKGROUND_PAUSE: Duration = Duration::from_secs(1);

/// Runs until stdin or the server ends. A service has no stdin, so its end stops nothing.
pub fn pass_on(agent: &Agent, input: &mpsc::Sender<Vec<u8>>, printer: &Printer) {
    // Otherwise a read in the background of a shell would suspend us, and with us the server's output.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::Signal::SIGTTIN).thread_block();
    for line in io::stdin().lock().split(b'\n') {
        let Ok(mut line) = line else {
            std::thread::sleep(BACKGROUND_PAUSE);
            continue;
        };
        if let Some((decision, id)) = read_answer(&String::from_utf8_lossy(&line)) {
            for said in decide(agent, decision, id.as_deref()) {
                printer.print(agent.config.now().redactor.redact(&format!("{said}\n")).as_bytes());
            }
            continue;
        }
        line.push(b'\n');
        if input.blocking_send(line).is_err() {
            return;
        }
    }
}

/// It may be typed as in chat or as in another terminal, since the hints name those.
fn read_answer(line: &str) -> Option<(Decision, Option<String>)> {
    let line = line.to_lowercase();
    let mut words =
        line.split_whitespace().skip_while(|it| ["agent", "ai", "/ai", "mcbe-agent"].contains(it));
    let decision = match words.next()? {
        "approve" | "同意" => Decision::Approved,
        "deny" | "拒绝" => Decision::Denied,
        _ => return None,
    };
    // More words, as in `approve a1b2 no`, make it an id that no request has.
    Some((decision, Some(words.collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty())))
}

/// With no id it only shows what waits, so that nothing is approved unread.
fn decide(agent: &Agent, decision: Decision, id: Option<&str>) -> Vec<Text> {
    let approvals = &agent.services.approvals;
    let mut meant = approvals.all();
    meant.retain(|(_, it)| id.is_none_or(|id| it.id == id));
    match (&meant[..], id) {
        ([], None) => vec![text!("approval-none")],
        ([], Some(id)) => vec![text!("approval-unknown", id = id)],
        ([(connection, approval)], Some(id)) => {
            let key = if decision == Decision::Approved {
                "approval-approved"
            } else {
                "approval-denied"
            };
            let decided = approvals.decide_any(*connection, id, decision);
            vec![decided.map_or_else(Text::from, |()| text!(key, id = id, player = approval.asker))]
        }
        _ => meant
            .iter()
            .flat_map(|(_, it)| it.listing())
            .chain([text!("bds-approval-how")])
            .collect(),
    }
}
