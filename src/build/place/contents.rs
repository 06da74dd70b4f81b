//! Writes on signs and fills containers and frames, which takes our add-on.

use serde::Deserialize;
use serde_json::json;

use crate::{
    build::JobLink,
    model::{BlockPos, Contents, Text, clip, one_line, text},
    world::sight::{self, WorldAccess},
};

pub const PUT: &str = "put_contents";
const TAKE: &str = "take_contents";
/// So that a call stays a few script events long.
const CELLS_AT_ONCE: usize = 4;
/// The most cells that the message on missing contents names.
const MAX_NAMED: usize = 4;
/// The signs that a request for approval quotes.
const MAX_QUOTED: usize = 8;

/// Fills those that are empty, and returns the rest.
pub async fn put(link: &mut JobLink, all: &[(BlockPos, Contents)]) -> Vec<(BlockPos, Contents)> {
    let done = call(link, PUT, all).await;
    all.iter().filter(|(cell, _)| !done.contains(cell)).cloned().collect()
}

/// Empties those that hold nothing but what was put there, so that they do not count as a player's.
pub async fn take(link: &mut JobLink, all: &[(BlockPos, Contents)]) {
    call(link, TAKE, all).await;
}

/// Returns the cells for which the add-on has done it.
async fn call(link: &mut JobLink, capability: &str, all: &[(BlockPos, Contents)]) -> Vec<BlockPos> {
    let mut done = Vec::new();
    for (area, here) in sight::by_region(all) {
        if !link.world.can(capability) || link.load(area).await.is_err() {
            continue;
        }
        for cells in here.chunks(CELLS_AT_ONCE) {
            let call = link
                .world
                .ask_addon(capability, json!({"dimension": link.dimension, "cells": cells}));
            let Ok(answer) = link.until_stopped(call).await else { return done };
            done.extend(Vec::<BlockPos>::deserialize(&answer["done"]).unwrap_or_default());
        }
    }
    done
}

fn shown((cell, contents): &(BlockPos, Contents)) -> String {
    match contents {
        Contents::Text(words) => format!("\"{}\" ({cell})", one_line(words).replace('§', "&")),
        Contents::Items(items) => {
            let items: Vec<_> =
                items.iter().map(|(id, amount)| format!("{id} ×{amount}")).collect();
            format!("{} ({cell})", items.join(", "))
        }
        Contents::Framed(id) => format!("{id} ({cell})"),
    }
}

/// For an approver. Of signs only the first are quoted, since a file's many would push a warning off the screen.
pub fn listed(all: &[(BlockPos, Contents)]) -> Option<Text> {
    let (signs, others): (Vec<_>, Vec<_>) =
        all.iter().partition(|it| matches!(it.1, Contents::Text(_)));
    let named: Vec<String> =
        signs.iter().take(MAX_QUOTED).chain(&others).map(|it| shown(it)).collect();
    let more = (signs.len() > MAX_QUOTED)
        .then(|| text!("contents-more-signs", count = signs.len() - MAX_QUOTED));
    let request =
        (!all.is_empty()).then(|| text!("contents-request", contents = named.join("; ")))?;
    Some(more.into_iter().fold(request, Text::and))
}

/// What a player is told of those that were not put.
pub fn left_out(all: &[(BlockPos, Contents)], link: &JobLink) -> Option<Text> {
    let named: Vec<String> =
        all.iter().take(MAX_NAMED).map(|it| clip(&shown(it), 60).into()).collect();
    let key = if link.world.can(PUT) { "contents-refused" } else { "contents-need-addon" };
    (!all.is_empty()).then(|| text!(key, count = all.len(), contents = named.join("; ")))
}
