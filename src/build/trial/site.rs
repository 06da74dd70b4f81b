//! The box of free air in which a trial works, and the running of its commands.

use std::time::Duration;

use tokio::time::Instant;

use super::Verdict;
use crate::{
    build::JobLink,
    minecraft::commands::PARSE_ERROR,
    model::{Answer, BlockPos, Bounds, Deviations, Result, clip, failure, text},
    world::{queries, sight::WorldAccess},
};

/// From the lowest corner to the highest. The lowest layer is a floor, which catches whatever drops.
const SPAN: BlockPos = BlockPos::new(8, 3, 8);
/// The heights above the host's feet that are tried, in turn.
const HEIGHTS: [i32; 4] = [12, 24, 40, 60];
pub const FLOOR: &str = "smooth_stone";
/// All else that a trial places, what hangs before what holds it. Nothing but these is ever removed.
const PLACED: &str =
    "torch ladder standing_sign frame bed chest oak_fence oak_stairs stone cobblestone oak_planks";
/// The tag of the trial's animal, and the name of its structure and its ticking area.
pub const MARK: &str = "mcbeagent_trial";

/// A command, and what is expected of it.
pub enum Step {
    Works(String),
    /// Only its effect counts.
    Any(String),
    /// Its success would show that the game has done what it must not.
    Never(String),
}

/// Where a trial works, and what it has found so far.
pub struct Site<'a> {
    pub link: &'a mut JobLink,
    pub area: Bounds,
    pub found: Deviations,
    /// The time in which the game tested each cell of the area.
    pub search_time: Duration,
}

/// The game's own words are quoted only for a mistake of grammar, since others may name players.
pub fn differs(command: &str, answer: &Answer) -> Verdict {
    let said = if answer.code == PARSE_ERROR { clip(&answer.message, 160) } else { "".into() };
    Verdict::Differs(text!(
        "trial-answered",
        command = clip(command, 160),
        code = answer.code,
        said = said
    ))
}

impl<'a> Site<'a> {
    /// Each cell is tested by itself, since the comparing of boxes is still to be tried.
    pub async fn find(link: &'a mut JobLink, feet: BlockPos) -> Result<Self> {
        let everyone = queries::standpoints_in(&link.ask_one("querytarget @a").await?, &link.world);
        for height in HEIGHTS {
            let low = feet + BlockPos::new(-SPAN.x / 2, height, -SPAN.z / 2);
            let area = Bounds::between(low, low + SPAN);
            let is_near = |it: &queries::Standpoint| area.widened(2, 3).contains(it.cell);
            if !link.dimension.heights().contains(&(area.high.y + 1))
                || everyone.iter().any(is_near)
            {
                continue;
            }
            let began = Instant::now();
            let answers = link
                .ask(area.cells().map(|it| format!("execute if block {it} air")).collect())
                .await?;
            let (search_time, opposite) =
                (began.elapsed(), link.ask_one(format!("execute if block {low} stone")).await?);
            if opposite.succeeded() && answers[0].succeeded() || opposite.code == PARSE_ERROR {
                return Err(failure!(Setup, "trial-cannot-look", code = opposite.code));
            } else if answers.iter().all(Answer::succeeded) {
                return Ok(Self { link, area, found: Deviations::default(), search_time });
            }
        }
        Err(failure!(Conflict, "trial-no-room"))
    }

    /// A cell just above the floor. Both run from 0 to 8.
    pub fn cell(&self, x: i32, z: i32) -> BlockPos {
        self.area.low + BlockPos::new(x, 1, z)
    }

    /// The entities of a type in the area.
    pub fn entities(&self, id: &str) -> String {
        let (BlockPos { x, y, z }, BlockPos { x: dx, y: dy, z: dz }) = (self.area.low, SPAN);
        format!("@e[type={id},x={x},y={y},z={z},dx={dx},dy={dy},dz={dz}]")
    }

    pub async fn holds(&self, command: String) -> Result<bool> {
        Ok(self.link.ask_one(command).await?.succeeded())
    }

    /// Runs them one by one, up to the first surprise. That comes with whether it was of a `Never`.
    pub async fn follow(&self, steps: impl IntoIterator<Item = Step>) -> Result<(Verdict, bool)> {
        for step in steps {
            let (Step::Works(command) | Step::Any(command) | Step::Never(command)) = &step;
            let answer = self.link.ask_one(command).await?;
            match step {
                Step::Works(_) if !answer.succeeded() => {
                    return Ok((differs(command, &answer), false));
                }
                Step::Never(_) if answer.succeeded() => {
                    return Ok((differs(command, &answer), true));
                }
                _ => {}
            }
        }
        Ok((Verdict::Holds, false))
    }

    pub async fn verdict_of(&self, steps: impl IntoIterator<Item = Step>) -> Result<Verdict> {
        Ok(self.follow(steps).await?.0)
    }

    fn floor(&self) -> Bounds {
        Bounds { high: self.area.high.below(SPAN.y), ..self.area }
    }

    pub async fn lay_floor(&self) -> Result<()> {
        self.holds(format!("fill {} {FLOOR} keep", self.floor())).await.map(drop)
    }

    /// Leaves only the floor.
    pub async fn clear(&self) -> Result<()> {
        self.link.confirm_save().await?;
        self.link
            .ask(
                PLACED
                    .split(' ')
                    .map(|id| format!("fill {} air replace {id}", self.area))
                    .collect(),
            )
            .await?;
        self.holds(format!("kill {}", self.entities("item"))).await.map(drop)
    }

    /// It fails unless every cell is air again.
    pub async fn remove(&self) -> Result<()> {
        self.clear().await?;
        let last = [
            format!("kill @e[tag={MARK}]"),
            format!("structure delete {MARK}"),
            format!("tickingarea remove {MARK}"),
            format!("fill {} air replace {FLOOR}", self.floor()),
        ];
        self.link.ask(last.into()).await?;
        let answers = self
            .link
            .ask(self.area.cells().map(|it| format!("execute if block {it} air")).collect())
            .await?;
        answers
            .iter()
            .all(Answer::succeeded)
            .then_some(())
            .ok_or_else(|| failure!(Incomplete, "build-did-not-hold"))
    }
}
