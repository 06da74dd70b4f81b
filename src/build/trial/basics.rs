//! The facts on which every look and every build rests.

use tokio::time::Instant;

use super::{
    Verdict,
    site::{
        FLOOR, MARK, Site,
        Step::{Any, Never, Works},
        differs,
    },
};
use crate::{
    build::{place::COMMANDS_PER_SECOND, save},
    minecraft::{
        block::Block,
        commands::{PARSE_ERROR, rawtext, target},
    },
    model::{Answer, BlockPos, Bounds, CommandLine, Result, text},
    world::{
        queries,
        sight::{
            WorldAccess,
            conditions::{all, equal, none, test},
        },
    },
};

/// The tries to catch the host at one height.
const HEIGHT_TRIES: usize = 5;
const SPEED_TRIES: usize = 3;

pub async fn guards(site: &mut Site<'_>) -> Result<Verdict> {
    let (kept, free) = (site.cell(0, 0), site.cell(1, 0));
    site.will_place(kept, free, &["stone", "cobblestone", "oak_planks"])?;
    let (verdict, has_overwritten) = site
        .follow([
            Works(format!("setblock {kept} stone keep")),
            Any(format!("setblock {kept} cobblestone keep")),
            Never(format!("execute if block {kept} cobblestone")),
            Works(format!("fill {kept} {free} cobblestone keep")),
            Never(format!("execute if block {kept} cobblestone")),
            Works(format!("fill {kept} {free} oak_planks replace cobblestone")),
            Never(format!("execute if block {kept} oak_planks")),
            Works(format!("execute if block {free} oak_planks")),
            Any(format!("execute if block {kept} air run setblock {free} cobblestone")),
            Never(format!("execute if block {free} cobblestone")),
        ])
        .await?;
    site.found.unsafe_guards |= has_overwritten;
    Ok(verdict)
}

pub async fn comparing(site: &mut Site<'_>) -> Result<Verdict> {
    let cube = Bounds::between(site.cell(0, 0), site.cell(2, 2).above(2));
    let (twin, stone) = (cube.moved(BlockPos::new(4, 0, 0)), Block::plain("stone"));
    site.will_place(cube.low, cube.high, &["stone", "cobblestone"])?;
    site.will_place(twin.low, twin.high, &["stone"])?;
    let (verdict, has_missed_a_block) = site
        .follow([
            Works(test(&all(cube, &Block::AIR))),
            Works(format!("fill {cube} stone keep")),
            Works(format!("fill {twin} stone keep")),
            Works(test(&all(cube, &stone))),
            Works(test(&none(cube, &Block::AIR))),
            Works(test(&equal(cube, twin.low))),
            Works(format!("fill {} cobblestone replace stone", Bounds::at(cube.high))),
            Never(test(&all(cube, &stone))),
            Never(test(&equal(cube, twin.low))),
        ])
        .await?;
    site.found.unsafe_guards |= has_missed_a_block;
    Ok(verdict)
}

/// These go as they are, and not through `execute`.
pub async fn queries(site: &mut Site<'_>) -> Result<Verdict> {
    let (world, player) = (&site.link.world, &site.link.player_id.player);
    let status = format!("titleraw @a actionbar {}", rawtext("mcbe-agent"));
    let longest = status.replacen(
        '{',
        &format!("{{{}", " ".repeat(CommandLine::MAX_BYTES - status.len())),
        1,
    );
    type IsRight = fn(&Answer) -> bool;
    let expected: [(&str, IsRight); 5] = [
        ("list", |it| it.body["players"].is_string()),
        ("time query daytime", |it| it.body["data"].is_i64()),
        (save::LIST, |it| it.code != PARSE_ERROR),
        ("setblock", |it| it.code == PARSE_ERROR),
        (&longest, Answer::succeeded),
    ];
    for (command, is_right) in expected {
        let answer = world.run(CommandLine::new(command)?).await.answer()?;
        if !is_right(&answer) {
            return Ok(differs(command, &answer));
        }
    }
    Ok(match queries::game_mode(world, player).await {
        Some(_) => Verdict::Holds,
        None => Verdict::Differs(text!("trial-no-game-mode")),
    })
}

pub async fn speed(site: &mut Site<'_>) -> Result<Verdict> {
    // The best counts, since a host who changes windows pauses the game.
    let mut per_second = 0;
    for _ in 0..SPEED_TRIES {
        let began = Instant::now();
        let answers = site
            .link
            .ask(site.area.cells().map(|it| format!("execute if block {it} air")).collect())
            .await?;
        per_second = per_second.max((answers.len() as f64 / began.elapsed().as_secs_f64()) as u16);
    }
    site.found.commands_per_second = Some(per_second.max(1)).filter(|&it| it < COMMANDS_PER_SECOND);
    Ok(match site.found.commands_per_second {
        Some(count) => {
            Verdict::Differs(text!("trial-slower", count = count, usual = COMMANDS_PER_SECOND))
        }
        None => Verdict::Holds,
    })
}

pub async fn counts(site: &mut Site<'_>) -> Result<Verdict> {
    let row = Bounds::between(site.cell(0, 0), site.cell(4, 0));
    site.will_place(row.low, row.high, &["stone"])?;
    let (fill, top) = (format!("fill {row} stone keep"), queries::height_query(row.low.above(2)));
    let (filled, found) = (site.link.ask_one(&fill).await?, site.link.ask_one(&top).await?);
    Ok(if filled.body["fillCount"] != row.volume() {
        differs(&fill, &filled)
    } else if queries::height_in(&found) != Some(row.low.y) {
        differs(&top, &found)
    } else {
        Verdict::Holds
    })
}

/// Commands run at a player's feet, so the floor's distance from there shows what `querytarget` gives.
pub async fn height(site: &mut Site<'_>) -> Result<Verdict> {
    let player = &site.link.player_id.player;
    let query = || site.link.ask_one(queries::standpoint_query(player));
    let feet_in = |answer: &Answer, reports_feet| {
        queries::standpoints_if(answer, reports_feet).pop().map(|it| it.cell)
    };
    for _ in 0..HEIGHT_TRIES {
        let (before, mut fitting) = (query().await?, Vec::new());
        for reports_feet in [false, true] {
            let Some(feet) = feet_in(&before, reports_feet) else { continue };
            let BlockPos { x, y, z } = site.cell(4, 4).below(1) - feet;
            let probe =
                format!("execute as {} at @s if block ~{x} ~{y} ~{z} {FLOOR}", target(player));
            fitting.extend(site.holds(probe).await?.then_some(reports_feet));
        }
        let after = query().await?;
        if let [reports_feet] = fitting[..]
            && [false, true].iter().all(|&it| feet_in(&before, it) == feet_in(&after, it))
        {
            site.found.reports_feet = reports_feet;
            return Ok(if reports_feet {
                Verdict::Differs(text!("trial-feet"))
            } else {
                Verdict::Holds
            });
        }
    }
    Ok(Verdict::Untested(text!("trial-moved")))
}

pub async fn loading(site: &mut Site<'_>) -> Result<Verdict> {
    let near = site.cell(0, 0);
    let far = BlockPos { x: near.x - 1_000_000 * if near.x < 0 { -1 } else { 1 }, ..near };
    site.verdict_of([
        Works(test(&equal(Bounds::at(near), near))),
        Never(test(&equal(Bounds::at(far), far))),
        Works(format!("tickingarea add {} {MARK}", site.area)),
        Works(format!("tickingarea remove {MARK}")),
    ])
    .await
}
