//! The facts about our add-on's script in a real game.

use super::{
    Verdict,
    site::{Site, Step::Works},
};
use crate::{
    build::place::{
        contents,
        packing::{self, Fill},
    },
    minecraft::block::Block,
    model::{Bounds, Contents, Result, text},
    world::{PLACE_BLOCKS, sight::WorldAccess},
};

pub async fn blocks(site: &mut Site<'_>) -> Result<Verdict> {
    if !site.link.world.can(PLACE_BLOCKS) {
        return Ok(Verdict::Untested(text!("trial-no-addon")));
    }
    let (bounds, stone) =
        (Bounds::between(site.cell(1, 1), site.cell(3, 2)), Block::plain("stone"));
    site.will_place(bounds.low, bounds.high, &["stone"])?;
    let fill = Fill { bounds, action: 0, from: Some(&Block::AIR), to: &stone };
    let read = async {
        packing::send(site.link, &[fill]).await?;
        site.link.read_box(bounds).await
    };
    match read.await {
        Err(reason) => Ok(Verdict::Differs(reason.text)),
        Ok(read) if read.palette.iter().any(|(id, _)| !id.ends_with("stone")) => {
            Ok(Verdict::Differs(text!("trial-addon-misread")))
        }
        Ok(_) => site.verdict_of([Works(format!("execute if block {} stone", bounds.high))]).await,
    }
}

/// A frame is filled from a structure in the pack, which the writer of `.mcstructure` files has made.
pub async fn contents(site: &mut Site<'_>) -> Result<Verdict> {
    if !site.link.world.can(contents::PUT) {
        return Ok(Verdict::Untested(text!("trial-no-addon")));
    }
    let all = [
        ("standing_sign", site.cell(2, 2), Contents::Text("mcbe-agent".into())),
        ("chest", site.cell(4, 4), Contents::Items(vec![("stick".into(), 1)])),
        (r#"frame ["facing_direction"=1]"#, site.cell(6, 6), Contents::Framed("stick".into())),
    ];
    for (block, cell, contents) in all {
        site.will_place(cell, cell, &[&Block::parse(block)?.id])?;
        if let verdict @ Verdict::Differs(_) =
            site.verdict_of([Works(format!("setblock {cell} {block} keep"))]).await?
        {
            return Ok(verdict);
        } else if !contents::put(site.link, &[(cell, contents)]).await.is_empty() {
            return Ok(Verdict::Differs(text!("trial-addon-unfilled", block = block)));
        }
    }
    Ok(Verdict::Holds)
}
