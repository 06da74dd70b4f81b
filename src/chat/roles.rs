//! Changes of role, whether they are typed in chat or made in the dashboard.

use serde_json::json;

use super::{Chat, ConnectedWorld};
use crate::{
    model::{PlayerId, PlayerName, Result, Role},
    policy,
    world::queries,
};

impl Chat {
    pub fn role_of(&self, connected: &ConnectedWorld, player: &PlayerName) -> Role {
        let player_id = PlayerId { world: connected.id.clone(), player: player.clone() };
        policy::role_of(
            &self.agent.config.now().settings,
            &self.agent.store.roles,
            &player_id,
            &connected.game_admins(),
        )
    }

    /// `None` gives the world's default. Returns the role that they have now.
    pub async fn set_role(
        &self,
        connected: &ConnectedWorld,
        by: &PlayerName,
        player: &PlayerName,
        role: Option<Role>,
    ) -> Role {
        let [by, player_id] =
            [by, player].map(|it| PlayerId { world: connected.id.clone(), player: it.clone() });
        let before = self.role_of(connected, player);
        self.agent.store.roles.set(&player_id, role);
        let role = self.role_of(connected, player);
        if role != before {
            self.broker.observer.note_admin(
                &by,
                "set_role",
                json!({"player": player, "role": role, "before": before}),
            );
        }
        // A turn keeps the role with which it began, so a lower role must stop the player's turns.
        if role < before {
            self.overrule(&player_id).await;
        }
        role
    }

    /// Everyone in the world now, but for admins, companions and those who are blocked.
    pub async fn class_of(&self, connected: &ConnectedWorld) -> Result<Vec<PlayerName>> {
        let mut players = queries::players(&connected.world).await?;
        let is_blocked = |player: &PlayerName| {
            self.agent
                .store
                .roles
                .of(&PlayerId { world: connected.id.clone(), player: player.clone() })
                == Some(Role::Blocked)
        };
        players.retain(|it| {
            self.role_of(connected, it) != Role::Admin && !is_blocked(it) && !connected.is_bot(it)
        });
        Ok(players)
    }

    /// Gives the whole class a role, and returns who that is.
    pub async fn set_roles(
        &self,
        connected: &ConnectedWorld,
        by: &PlayerName,
        role: Role,
    ) -> Result<Vec<PlayerName>> {
        let mut class = self.class_of(connected).await?;
        // Where strangers are blocked by default, taking trust away must not let them in.
        class.retain(|it| role == Role::Member || self.role_of(connected, it) != Role::Blocked);
        for player in &class {
            self.set_role(connected, by, player, Some(role)).await;
        }
        Ok(class)
    }
}
