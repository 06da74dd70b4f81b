//! The gate's verdicts on commands, however they are wrapped.

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::{
    config::Config,
    model::{Language, PlayerId, WorldId},
};

const ROLES: [Role; 3] = [Role::Guest, Role::Member, Role::Admin];

fn judge_under(harness: serde_json::Value, role: Role, line: &str) -> Result<Verdict> {
    let config = Config::of(json!({"agent": {"runtime_harness": harness}}));
    let player_id =
        PlayerId { world: WorldId::named("w"), player: PlayerName::new("Big Sam").unwrap() };
    let asker = Asker::new(player_id, role, Language::En);
    Gate::new(&config).judge(&asker, &[Effect::Command(line.into())])
}

fn judge(role: Role, line: &str) -> Result<Verdict> {
    judge_under(json!({}), role, line)
}

#[test]
fn each_role_runs_its_own_commands_at_once_and_asks_for_the_rest() {
    let cases: [(Option<Role>, &[&str]); 4] = [
        (
            Some(Role::Guest),
            &[
                "list",
                "time query daytime",
                "execute as @a at @s run testfor @e[r=3]",
                "execute if block 0 0 0 stone",
                "gamerule keepinventory",
                "tag @a list",
                "title @s title Hi",
            ],
        ),
        (
            Some(Role::Member),
            &[
                "give @s bread",
                "give \"big sam\" bread",
                "gamemode creative",
                "xp 5L @s",
                "tp 1 2 3",
                "tp @s Alex",
                "time set day",
                "execute in nether run tp @s 0 70 0",
                "effect @s[m=0] speed",
            ],
        ),
        (
            Some(Role::Admin),
            &[
                "say do not run op",
                "give Alex bread",
                "give @p bread",
                "give @sx bread",
                "gamemode creative @a",
                "tp Alex @s",
                "tp @a 1 2 3",
                "scriptevent a:b c",
                "gamerule pvp false",
                "effect @a night_vision 60",
                "effect Alex clear",
                "loot give @s loot x",
                "ride @s stop_riding",
                "tickingarea add 0 0 0 1 1 1",
                "scoreboard players remove @a coins 1",
                "tag @s add list",
                "tellraw @a {}",
                "execute as Alex run give @s bread",
                "execute as @a run execute as @s run tp 0 0 0",
                "execute at @e run give @s bread",
                "execute as @e as @e run list",
            ],
        ),
        (
            None,
            &[
                "kill @s",
                "/FILL 0 0 0 1 1 1 air",
                "execute as @a run minecraft:summon tnt",
                "clear",
                "xp -5L Alex",
                "kick Alex",
                "function f",
                "schedule delay add f 1",
                "pack:list",
                "newer_command",
                "place structure mansion ~ ~ ~",
                "loot replace entity @s slot.hotbar 0 loot x",
                "ride @a summon_ride creeper",
                "ride @s summon_rider tnt",
                "event entity @e minecraft:start_exploding",
                "effect @a instant_damage 1 255",
                "effect Alex 20",
                "execute as @a run effect @s wither",
                "reload",
                "tickingarea remove_all",
                "scoreboard objectives remove coins",
                "scoreboard players reset *",
                "tp @e @s",
                "tp @a ~ -200 ~",
                "execute as @a run tp ~ -100 ~",
                "execute positioned 0 -200 0 run tp @a ~ ~ ~",
                "execute as @e run tp @s 0 64 0",
                "tp @e[type=!player] 0 300 0",
                "tp Alex ~ 5000 ~",
                "effect @e instant_health 1 255",
            ],
        ),
    ];
    for (least, lines) in cases {
        for (line, role) in lines.iter().flat_map(|line| ROLES.map(|role| (line, role))) {
            let is_allowed = least.is_some_and(|least| role >= least);
            let expected = if is_allowed { Verdict::Allow } else { Verdict::Ask };
            assert_eq!(judge(role, line), Ok(expected), "{role:?}: {line}");
        }
    }
}

#[test]
fn nobody_speaks_as_an_addon_or_hides_behind_an_old_execute() {
    let lines = [
        "scriptevent mcbews:bridge_req {}",
        "scriptevent \"MCBEAI:bridge_request\" {}",
        "mcbeagent:anything",
        "execute as Alex run ai hello",
        "w @s MCBEWS|UI_CHAT|1|1/1|{}",
        "execute as MCBEAI_TOOL run tell @s MCBE@e[type=pig]",
        "execute @a ~ ~ ~ op Sam",
    ];
    for line in lines {
        assert!(judge(Role::Admin, line).is_err(), "{line}");
    }
}

#[test]
fn the_operators_lists_cover_aliases_and_only_add_to_what_waits() {
    let harness =
        || json!({"hard_deny_command_roots": ["/Teleport"], "approval_command_roots": ["execute"]});
    assert!(judge_under(harness(), Role::Admin, "tp 0 0 0").is_err());
    assert!(judge_under(harness(), Role::Admin, "op Sam").is_err());
    assert_eq!(judge_under(harness(), Role::Admin, "kill @e"), Ok(Verdict::Ask));
    assert_eq!(judge_under(harness(), Role::Admin, "execute as @s run list"), Ok(Verdict::Ask));
}

#[test]
fn an_approver_is_told_what_cannot_be_undone() {
    let shown = |line: &str| Effect::Command(line.into()).shown().render(Language::En);
    assert_eq!(shown("place feature oak_tree"), "/place feature oak_tree (this cannot be undone)");
    assert!(shown("execute at @a run structure load a ~ ~ ~").ends_with("undone)"));
    assert_eq!(shown("structure delete a"), "/structure delete a");
}

const WRAPPERS: &str = r#"(/{0,2} ?(execute|EXECUTE|minecraft:execute)( +(as @a|as run|as "x run say"|at @e ?\[name="\] run say",c=1\]|positioned ~~1~|positioned as @p|rotated 0 0|facing entity @s eyes|in nether|align xz|if entity @s|unless block 0 0 0 stone ?\["a"="run"\]|if score run run matches 1\.\.)){0,4} +(run|RUN) +){0,4}/?(minecraft:)?"#;

proptest! {
    #![proptest_config(crate::model::fuzz::seeded())]

    #[test]
    fn no_wrapping_of_a_denied_command_gets_through(
        wrappers in WRAPPERS,
        command in r#"([oO][pP]|[dD]e[oO]p|stop|whitelist|connect|wsserver|closewebsocket|x:op)( Sam|@s|"Sam"|\u{a0}Sam|\tSam|\u{200b} Sam)?"#,
    ) {
        for role in ROLES {
            let line = format!("{wrappers}{command}");
            prop_assert!(judge(role, &line).is_err());
        }
    }

    #[test]
    fn no_wrapping_spares_an_approval(wrappers in WRAPPERS) {
        prop_assert_eq!(judge(Role::Admin, &(wrappers.clone() + "kill @a")), Ok(Verdict::Ask));
        prop_assert_eq!(judge(Role::Member, &(wrappers.clone() + "give Alex bread")), Ok(Verdict::Ask));
        prop_assert_eq!(judge(Role::Guest, &(wrappers + "give @s bread")), Ok(Verdict::Ask));
    }

    #[test]
    fn text_is_not_taken_for_a_command(wrappers in WRAPPERS) {
        prop_assert_eq!(judge(Role::Admin, &(wrappers + "say run op Sam")), Ok(Verdict::Allow));
    }
}
