//! What a trial has found, as Markdown for a bug report.

use std::env::consts::{ARCH, OS};

use super::{FACTS, Verdict};
use crate::model::{Bounds, Deviations, Failure, Language, Text, text};

/// The outcome of a trial. No command that names a player is ever quoted in it.
pub struct Report {
    /// By the message that names the fact.
    pub findings: Vec<(&'static str, Verdict)>,
    pub found: Deviations,
    /// Why not all facts were reached.
    pub cut_short: Option<Failure>,
    /// The box that may still hold blocks of the trial.
    pub left_over: Option<Bounds>,
}

impl Report {
    /// The facts that differ, and whatever else went wrong.
    pub fn problems(&self) -> usize {
        let differing = self.findings.iter().filter(|it| matches!(it.1, Verdict::Differs(_)));
        differing.count()
            + usize::from(self.cut_short.is_some())
            + usize::from(self.left_over.is_some())
    }

    /// What to go by from now on. Only a test that was passed takes back what an earlier trial found.
    pub fn deviations_after(&self, earlier: Deviations) -> Deviations {
        let is_open = |names: &[&str]| {
            let holds = |name: &&str| {
                self.findings.iter().any(|it| it.0 == *name && matches!(it.1, Verdict::Holds))
            };
            !names.iter().all(holds)
        };
        let found = self.found;
        Deviations {
            reports_feet: found.reports_feet || earlier.reports_feet && is_open(&["trial-height"]),
            bed_at_foot: found.bed_at_foot || earlier.bed_at_foot && is_open(&["trial-beds"]),
            no_shortcuts: found.no_shortcuts || earlier.no_shortcuts && is_open(&["trial-repeats"]),
            no_carrying: found.no_carrying || earlier.no_carrying && is_open(&["trial-containers"]),
            unsafe_guards: found.unsafe_guards
                || earlier.unsafe_guards && is_open(&["trial-guards", "trial-comparing"]),
            commands_per_second: found
                .commands_per_second
                .or(earlier.commands_per_second.filter(|_| is_open(&["trial-speed"]))),
        }
    }

    pub fn render(&self, in_force: Deviations, language: Language) -> String {
        let heading = text!(
            "trial-heading",
            version = env!("CARGO_PKG_VERSION"),
            system = format!("{OS} {ARCH}")
        );
        let finding = |(name, verdict): &(&'static str, Verdict)| match verdict {
            Verdict::Holds => format!("- ✓ {}", text!(*name).render(language)),
            Verdict::Differs(how) => {
                format!("- ✗ {}", text!(*name).and(how.clone()).render(language))
            }
            Verdict::Untested(why) => {
                format!("- ? {}", text!(*name).and(why.clone()).render(language))
            }
        };
        let mut parts = vec![
            heading.render(language),
            self.findings.iter().map(finding).collect::<Vec<_>>().join("\n"),
        ];
        let missing = FACTS.len() - self.findings.len();
        let cut_short = self
            .cut_short
            .clone()
            .map(|it| text!("trial-cut-short", count = missing).with("reason", it));
        let left_over = self.left_over.map(|area| text!("trial-left-over", area = area));
        let notes = cut_short
            .into_iter()
            .chain(left_over)
            .chain(adaptations(in_force))
            .chain([text!("trial-by-eye")]);
        parts.extend(notes.map(|it| it.render(language)));
        parts.join("\n\n") + "\n"
    }
}

fn adaptations(found: Deviations) -> impl Iterator<Item = Text> {
    let all = [
        (found.unsafe_guards, "build-unsafe-game"),
        (found.reports_feet, "trial-adapted-feet"),
        (found.bed_at_foot, "trial-adapted-beds"),
        (found.no_shortcuts, "trial-adapted-repeats"),
        (found.no_carrying, "trial-adapted-containers"),
        (found.commands_per_second.is_some(), "trial-adapted-speed"),
    ];
    all.into_iter().filter(|it| it.0).map(|(_, key)| text!(key))
}
