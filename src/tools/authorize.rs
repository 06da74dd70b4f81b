//! The one way from an effect to its permission: the gate's verdict, and then an admin's approval.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};

use super::{Context, Deadline};
use crate::{
    build::preview::{Preview, show_outlines},
    model::{
        Approval, Approvers, Decision, Event, Language, PlayerId, PlayerName, Result, failure, text,
    },
    policy::{self, Effect, Verdict},
};

/// Limit: the lines of one request for approval. More cannot be read in chat.
const MAX_APPROVAL_LINES: usize = 40;

/// The builds of one request for approval that have a picture and an outline.
const MAX_PREVIEWS: usize = 4;

/// What one call is about to do.
pub struct IntendedCall<'a> {
    /// `None` for the call that is running.
    pub call_id: Option<&'a str>,
    pub effects: &'a [Effect],
    pub preview: Option<&'a Preview>,
}

/// Says for each call whether it may go ahead. Those that need approval share one request.
/// A turn that hands in its `deadline` gives up its worker and stops its clock while it waits, so that
/// a slow admin neither holds up others nor times the turn out.
pub async fn authorize(
    context: &Context,
    calls: &[IntendedCall<'_>],
    deadline: Option<&mut Deadline>,
) -> Vec<Result<()>> {
    let Context { asker, coordinator, conversation, profile, .. } = context;
    let verdicts: Vec<_> = calls.iter().map(|it| context.judge(it.effects)).collect();
    let asking =
        || calls.iter().zip(&verdicts).filter(|it| *it.1 == Ok(Verdict::Ask)).map(|it| it.0);
    let doubt = context
        .doubt()
        .filter(|_| asking().flat_map(|it| it.effects).all(|it| !matches!(it, Effect::Confirm(_))));
    let mut effects: Vec<&Effect> = asking().flat_map(|it| it.effects).collect();
    let may_stand = context.has_read.is_none() && !effects.iter().any(|it| it.must_be_seen());
    let has_its_yes = may_stand && profile.firing.as_ref().is_some_and(|it| it.is_approved);
    let mut approval = Ok(());
    if !effects.is_empty() && !has_its_yes {
        effects.extend(&doubt);
        let stands =
            may_stand && profile.firing.is_none() && coordinator.stands(asker, conversation).await;
        let calls = asking().filter_map(|it| it.call_id).map(str::to_owned).collect();
        context.emit(Event::ApprovalNeeded { calls, stands }).await;
        let previews: Vec<&Preview> =
            asking().filter_map(|it| it.preview).take(MAX_PREVIEWS).collect();
        let request = request_approval(context, &effects, &previews);
        approval = match deadline {
            _ if stands => Ok(()),
            Some(deadline) => deadline.pause_for(context, request).await,
            None => request.await,
        };
    }

    let outcome = |(call, verdict): (&IntendedCall<'_>, Result<Verdict>)| match verdict? {
        Verdict::Allow => Ok(()),
        // The asker and the model learn what was in the way, and can choose another place.
        Verdict::Ask => approval.clone().map_err(|refusal| {
            let obstacles = call.effects.iter().filter(|it| matches!(it, Effect::Overwrite(_)));
            obstacles.fold(refusal, |refusal, it| refusal.and(it.shown()))
        }),
    };
    calls.iter().zip(verdicts).map(outcome).collect()
}

impl Context {
    /// The gate's verdict. A turn that has read a member's words does no more at once than that member could.
    fn judge(&self, effects: &[Effect]) -> Result<Verdict> {
        let (gate, asker) = (&self.gate(), &self.asker);
        let is_doubted =
            self.has_read.is_some() && !effects.iter().all(|it| gate.is_everyday(asker, it));
        gate.judge(asker, effects).map(|verdict| if is_doubted { Verdict::Ask } else { verdict })
    }

    /// The asker's yes that is wanted because the turn has read a member's words, if it has.
    pub(super) fn doubt(&self) -> Option<Effect> {
        self.has_read.as_ref().map(|it| Effect::Confirm(text!("approval-doubt", player = it)))
    }

    /// [`authorize`], for effects that a call finds only once it runs.
    pub(super) async fn authorize(&self, effects: &[Effect]) -> Result<()> {
        let running = IntendedCall { call_id: None, effects, preview: None };
        authorize(self, &[running], None).await.into_iter().collect()
    }
}

async fn request_approval(
    context: &Context,
    effects: &[&Effect],
    previews: &[&Preview],
) -> Result<()> {
    if effects.len() > MAX_APPROVAL_LINES {
        return Err(failure!(Forbidden, "approval-too-long", most = MAX_APPROVAL_LINES));
    }
    let asker = &context.asker;
    let own_effects: Vec<Effect> =
        effects.iter().copied().filter(|it| !it.is_askers_choice()).cloned().collect();
    let is_askers_choice =
        asker.remote.is_none() && context.gate().judge(asker, &own_effects) == Ok(Verdict::Allow);
    let approvers = approvers(context, is_askers_choice).await;
    if approvers.is_empty() && context.profile.approvers != Approvers::AdminsOrOperator {
        let key =
            if context.profile.firing.is_some() { "order-needs-yes" } else { "approval-nobody" };
        return Err(failure!(Forbidden, key));
    }

    let approval = Approval {
        id: String::new(),
        asker: asker.shown_name(),
        role: asker.role,
        lines: effects.iter().map(|it| it.shown()).collect(),
        brief: effects.iter().map(|it| it.brief()).collect(),
        number: 0,
        approvers,
        is_askers_choice,
        pictures: pictures(previews).await,
        decider: None,
    };
    let decision = tokio::select! {
        biased;
        decision = context.coordinator.approve(asker, approval, &context.events) => decision?,
        () = show_outlines(&context.world, previews) => Decision::Expired,
    };
    match decision {
        Decision::Approved => Ok(()),
        Decision::Denied => Err(failure!(Declined, "call-denied")),
        Decision::Expired => Err(failure!(Declined, "call-expired")),
    }
}

async fn pictures(previews: &[&Preview]) -> Vec<Arc<str>> {
    let mut pictures = Vec::new();
    for preview in previews {
        pictures.extend(preview.picture().await.ok().map(|it| BASE64_STANDARD.encode(it).into()));
    }
    pictures
}

/// An admin in the world is asked themselves.
async fn approvers(context: &Context, is_askers_choice: bool) -> Vec<(PlayerName, Language)> {
    let (asker, settings) = (&context.asker, context.settings());
    if context.profile.approvers == Approvers::Nobody {
        return Vec::new();
    }
    if asker.is_admin_in_world() || is_askers_choice {
        return vec![(asker.player_id.player.clone(), asker.language)];
    }
    let (world, mut approvers) = (&asker.player_id.world, Vec::new());
    for player in policy::admins(settings, world, &asker.game_admins) {
        let admin = PlayerId { world: world.clone(), player };
        let language = context.services.store.language_of(&admin, settings.language).await;
        approvers.push((admin.player, language.unwrap_or(asker.language)));
    }
    approvers
}
