//! The facts about particular blocks, and about what else a build brings.

use super::{
    Verdict,
    site::{
        MARK, Site,
        Step::{Any, Never, Works},
    },
};
use crate::{
    minecraft::block::Block,
    model::{BlockPos, Bounds, Direction, Result, text},
};

fn facing(id: &str, side: Direction) -> Result<Block> {
    Block::parse(&format!("{id}[facing={}]", side.name()))
}

/// No command sees which way a block looks. But one that hangs on the wrong side drops at the next update.
pub async fn directions(site: &mut Site<'_>) -> Result<Verdict> {
    let mut steps = Vec::new();
    for (id, wall) in [("wall_torch", site.cell(2, 2)), ("ladder", site.cell(6, 6))] {
        // Raised, so that the floor cannot hold it.
        let wall = wall.above(1);
        let around = Bounds::at(wall).widened(1, 0);
        site.will_place(wall, wall, &["stone"])?;
        site.will_place(around.low.above(1), around.high.above(1), &["cobblestone"])?;
        site.will_place(around.low, around.high, &[&facing(id, Direction::South)?.id])?;
        steps.push(Works(format!("setblock {wall} stone keep")));
        for side in Direction::ALL {
            let (cell, block) = (wall + side.step(), facing(id, side)?);
            steps.extend([
                Works(format!("setblock {cell} {block} keep")),
                Works(format!("setblock {} cobblestone keep", cell.above(1))),
                Works(format!("execute if block {cell} {block}")),
            ]);
        }
    }
    site.will_place(site.cell(0, 8), site.cell(6, 8), &["oak_stairs"])?;
    for (x, side) in (0..).step_by(2).zip(Direction::ALL) {
        let (cell, block) = (site.cell(x, 8), facing("oak_stairs", side)?);
        steps.extend([
            Works(format!("setblock {cell} {block} keep")),
            Works(format!("execute if block {cell} {block}")),
            Never(format!("execute if block {cell} {}", facing("oak_stairs", side.opposite())?)),
        ]);
    }
    site.verdict_of(steps).await
}

pub async fn beds(site: &mut Site<'_>) -> Result<Verdict> {
    let (head, bed) = (site.cell(4, 4), Block::parse("red_bed[facing=east,part=head]")?);
    let to_foot = bed.to_other_half().step();
    site.will_place(head + to_foot, head - to_foot, &["bed"])?;
    let has_bed = |cell: BlockPos| format!("execute if block {cell} bed");
    let verdict = site
        .verdict_of([Works(format!("setblock {head} {bed} keep")), Works(has_bed(head + to_foot))])
        .await?;
    site.found.bed_at_foot =
        !matches!(verdict, Verdict::Holds) && site.holds(has_bed(head - to_foot)).await?;
    Ok(if site.found.bed_at_foot { Verdict::Differs(text!("trial-bed-at-foot")) } else { verdict })
}

pub async fn connections(site: &mut Site<'_>) -> Result<Verdict> {
    let (south, north) = (site.cell(4, 5), site.cell(4, 4));
    site.will_place(south, north, &["oak_fence"])?;
    let joined = Block::plain("oak_fence").with("minecraft:connection_north", "true");
    site.holds(format!("setblock {north} oak_fence keep")).await?;
    if !site.holds(format!("setblock {south} {joined} keep")).await? {
        return Ok(Verdict::Differs(text!("trial-no-connections")));
    }
    site.verdict_of([Works(format!("execute if block {south} {joined}"))]).await
}

pub async fn repeats(site: &mut Site<'_>) -> Result<Verdict> {
    let (source, target) = (Bounds::between(site.cell(0, 0), site.cell(2, 0)), site.cell(0, 4));
    let [second, third] = [1, 2].map(|x| site.cell(x, 4));
    site.will_place(source.low, source.high, &["stone", "cobblestone"])?;
    site.will_place(target, third, &["stone", "cobblestone", "oak_planks"])?;
    let masked = format!("execute if blocks {source} {target} masked");
    let verdict = site
        .verdict_of([
            Works(format!("setblock {} stone keep", source.low)),
            Works(format!("setblock {} cobblestone keep", site.cell(1, 0))),
            Works(format!("setblock {third} oak_planks keep")),
            Works(format!("execute if block {target} air run clone {source} {target} filtered normal stone")),
            Works(format!(
                "execute if block {target} stone if block {second} air if block {third} oak_planks"
            )),
            Never(masked.clone()),
            Works(format!("execute if block {second} air run clone {source} {target} filtered normal cobblestone")),
            Works(masked),
        ])
        .await?;
    site.found.no_shortcuts = !matches!(verdict, Verdict::Holds);
    Ok(verdict)
}

pub async fn structures(site: &mut Site<'_>) -> Result<Verdict> {
    let (from, to) = (site.cell(2, 2), site.cell(2, 4));
    site.will_place(from, to, &["chest"])?;
    site.verdict_of([
        Works(format!("setblock {from} chest keep")),
        Works(format!("structure save {MARK} {from} {from} false disk")),
        Works(format!("execute if block {to} air run structure load {MARK} {to}")),
        Works(format!("execute if block {to} chest")),
        Works(format!("structure delete {MARK}")),
    ])
    .await
}

/// No command reads a chest, but what drops when it is broken can be counted.
pub async fn containers(site: &mut Site<'_>) -> Result<Verdict> {
    let (from, to, items) = (site.cell(4, 3), site.cell(4, 5), site.entities("item"));
    let mut drops = Vec::new();
    for (is_filled, is_moved) in [(false, false), (true, false), (true, true)] {
        site.will_place(from, to, &["chest"])?;
        let mut steps = vec![Works(format!("setblock {from} chest keep"))];
        steps.extend(
            is_filled.then(|| Any(format!("replaceitem block {from} slot.container 0 stick"))),
        );
        if is_moved {
            steps.push(Works(format!("execute if block {from} chest if block {to} air run clone {from} {from} {to} replace move")));
            steps.push(Works(format!("execute if block {from} air if block {to} chest")));
            // What the move itself has spilt did not arrive.
            steps.push(Any(format!("kill {items}")));
        }
        let last = if is_moved { to } else { from };
        steps.push(Works(format!("execute if block {last} chest run setblock {last} air destroy")));
        if let verdict @ Verdict::Differs(_) = site.verdict_of(steps).await? {
            site.found.no_carrying = true;
            return Ok(verdict);
        }
        let dropped = site.link.ask_one(format!("testfor {items}")).await?;
        drops.push(dropped.body["victim"].as_array().map_or(0, Vec::len));
        site.clear().await?;
    }
    let (empty, unmoved, moved) = (drops[0], drops[1], drops[2]);
    site.found.no_carrying = unmoved > empty && moved < unmoved;
    Ok(match site.found.no_carrying {
        true => Verdict::Differs(text!("trial-contents-lost")),
        false if unmoved > empty => Verdict::Holds,
        false => Verdict::Untested(text!("trial-no-drops")),
    })
}

/// An ocelot drops nothing, and harms nobody if it gets away.
pub async fn animals(site: &mut Site<'_>) -> Result<Verdict> {
    site.verdict_of([
        Works(format!("summon ocelot {}", site.cell(4, 4))),
        Works(format!("tag {} add {MARK}", site.entities("ocelot"))),
        Works(format!("kill @e[type=ocelot,tag={MARK}]")),
    ])
    .await
}

pub async fn outlines(site: &mut Site<'_>) -> Result<Verdict> {
    let BlockPos { x, y, z } = site.area.low.below(1);
    site.verdict_of([Works(format!("particle minecraft:endrod {x}.0 {y}.0 {z}.0"))]).await
}
