//! The box of free air in which a trial works, the running of its commands, and the removal of what they placed.

use std::sync::Mutex;

use super::{
    Verdict,
    stored::{self, Remains},
};
use crate::{
    build::{Claims, Ground, JobLink, save, site::Claim},
    config::Config,
    minecraft::commands::PARSE_ERROR,
    model::{Answer, BlockPos, Bounds, Deviations, Result, clip, failure, lock, text},
    world::{queries, sight::WorldAccess},
};

/// From the lowest corner to the highest. The lowest layer is a floor, which catches whatever drops.
const SPAN: BlockPos = BlockPos::new(8, 3, 8);
/// The heights above the host's feet that are tried, in turn.
const HEIGHTS: [i32; 4] = [12, 24, 40, 60];
pub const FLOOR: &str = "smooth_stone";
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
    config: &'a Config,
    pub area: Bounds,
    pub found: Deviations,
    /// The cells that may hold a block of the trial's above the floor, with its id. Nothing else is ever removed.
    placed: Mutex<Vec<(Bounds, String)>>,
    _claim: Claim,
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
    pub async fn find(
        link: &'a mut JobLink,
        config: &'a Config,
        claims: &Claims,
        feet: BlockPos,
    ) -> Result<Self> {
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
            let ground = Ground {
                player_id: link.player_id.clone(),
                dimension: link.dimension,
                bounds: area,
            };
            let claim = claims.claim(ground).await;
            let answers = link
                .ask(area.cells().map(|it| format!("execute if block {it} air")).collect())
                .await?;
            let opposite = link.ask_one(format!("execute if block {low} stone")).await?;
            if opposite.succeeded() && answers[0].succeeded() || opposite.code == PARSE_ERROR {
                return Err(failure!(Setup, "trial-cannot-look", code = opposite.code));
            } else if answers.iter().all(Answer::succeeded) {
                // One socket can outlive a change of world, and only the mark shows that.
                save::mark(link).await??;
                return Ok(Self {
                    link,
                    config,
                    area,
                    found: Deviations::default(),
                    placed: Mutex::default(),
                    _claim: claim,
                });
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

    /// Must come before the commands that may put these blocks between two cells. What holds others is named first.
    pub fn will_place(&self, from: BlockPos, to: BlockPos, ids: &[&str]) -> Result<()> {
        lock(&self.placed).extend(ids.iter().map(|&id| (Bounds::between(from, to), id.to_owned())));
        self.store_remains()
    }

    /// So that the next connection can clean up after a crash.
    fn store_remains(&self) -> Result<()> {
        let (JobLink { dimension, save, .. }, commands) =
            (&*self.link, [self.clearing(), self.removing()].concat());
        let remains =
            Remains { dimension: *dimension, save: save.clone(), area: self.area, commands };
        stored::note_remains(self.config, &self.link.player_id.world, Some(remains))
    }

    /// It fails if another save is open by the time of the answer.
    async fn ask(&self, command: &str) -> Result<Answer> {
        let mut answers = self.link.ask(vec![command.into(), save::LIST.into()]).await?;
        answers.pop().iter().try_for_each(|list| self.link.check_save(list))?;
        answers.pop().ok_or_else(|| failure!(Internal, "turn-crashed"))
    }

    pub async fn holds(&self, command: String) -> Result<bool> {
        Ok(self.ask(&command).await?.succeeded())
    }

    /// Runs them one by one, up to the first surprise. That comes with whether it was of a `Never`.
    pub async fn follow(&self, steps: impl IntoIterator<Item = Step>) -> Result<(Verdict, bool)> {
        for step in steps {
            let (Step::Works(command) | Step::Any(command) | Step::Never(command)) = &step;
            let answer = self.ask(command).await?;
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

    pub fn floor(&self) -> Bounds {
        Bounds { high: self.area.high.below(SPAN.y), ..self.area }
    }

    pub async fn lay_floor(&self) -> Result<()> {
        self.store_remains()?;
        self.holds(format!("fill {} {FLOOR} keep", self.floor())).await.map(drop)
    }

    fn clearing(&self) -> Vec<String> {
        let placed = lock(&self.placed);
        let blocks =
            placed.iter().rev().map(|(bounds, id)| format!("fill {bounds} air replace {id}"));
        blocks.chain([format!("kill {}", self.entities("item"))]).collect()
    }

    fn removing(&self) -> Vec<String> {
        vec![
            format!("kill @e[tag={MARK}]"),
            format!("structure delete {MARK}"),
            format!("tickingarea remove {MARK}"),
            format!("fill {} air replace {FLOOR}", self.floor()),
        ]
    }

    /// Leaves only the floor.
    pub async fn clear(&self) -> Result<()> {
        self.link.confirm_save().await?;
        self.link.ask(self.clearing()).await?;
        lock(&self.placed).clear();
        self.store_remains()
    }

    /// It fails if some of the floor is still there.
    pub async fn remove(&self) -> Result<()> {
        self.clear().await?;
        self.link.ask(self.removing()).await?;
        let gone = self.floor().cells().map(|it| format!("execute unless block {it} {FLOOR}"));
        if !self.link.ask(gone.collect()).await?.iter().all(Answer::succeeded) {
            return Err(failure!(Incomplete, "build-did-not-hold"));
        }
        stored::note_remains(self.config, &self.link.player_id.world, None)
    }
}
