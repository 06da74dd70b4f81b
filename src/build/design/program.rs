//! Runs a build program, which has nothing to call but our shapes.

use std::{cell::RefCell, rc::Rc, time::Duration};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rquickjs::{Ctx, Exception, Function, Object, Value, context::EvalOptions, function::Rest};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use super::{
    Design, KnownLand, Surface,
    land::LandQuestions,
    parts,
    shapes::{Arguments, FILE_SHAPES, Files, Painter, Problem, SHAPES},
};
use crate::{
    build::import::Folder,
    model::{Column, Failure, FailureKind, Result, Text, failure, text},
    script::{Engine, Limits, Process, ScriptFailure},
};

/// Limit: the bytes of a build program.
pub const MAX_PROGRAM_BYTES: usize = 32 << 10;
/// Limit: the time that a build program may run.
pub(super) const RUN_TIME: Duration = Duration::from_secs(5);
/// Limit: the bytes of memory that a build program may use.
const MAX_MEMORY_BYTES: usize = 64 << 20;
/// The build programs that run at once. It bounds their memory.
const MAX_RUNNING: usize = 2;
/// The problems found in a build program before it is ended.
const MAX_PROBLEMS: usize = 20;
/// What the engine calls the program in a stack trace.
const FILE: &str = "program";

/// The functions that need no more than JavaScript. A mix is only text, so it can be kept in a variable
/// and passed wherever an id can. The script's value runs what `afterwards` has put off.
const PRELUDE: &str = r"(({ sign, chest }) => {
    const later = [];
    const mix = (parts) => Object.entries(Array.isArray(parts) ? Object.fromEntries(parts.map((id) => [id, 1])) : parts)
        .map(([id, weight]) => `${weight}*${id}`).join('|');
    Object.assign(globalThis, {
        mix,
        random: (a = 1, b = 0) => b + Math.random() * (a - b),
        console: { log() {} },
        afterwards: (step) => void later.push(step),
        sign: (x, y, z, text, ...rest) => sign(x, y, z, [text ?? ''].flat().join('\n'), ...rest),
        chest: (x, y, z, items, ...rest) => chest(x, y, z, items?.constructor === Object ? mix(items) : items, ...rest),
    });
    return () => { for (const step of later) step() };
})(globalThis)";

/// A function that tells of one column of the land.
type LandFunction = for<'js> fn(Ctx<'js>, Surface) -> Value<'js>;

const LAND_FUNCTIONS: [(&str, LandFunction); 3] = [
    ("ground", |ctx, it| Value::new_int(ctx, it.y)),
    ("isWater", |ctx, it| Value::new_bool(ctx, it.water_depth > 0)),
    ("waterDepth", |ctx, it| Value::new_int(ctx, it.water_depth)),
];

/// One run of a program, with as much of its land as was known.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub design: Result<Design>,
    /// The columns for which it was given a guess. With any, the design or the error may be wrong.
    pub guessed: Vec<Column>,
    pub asks_for_water: bool,
    /// What the files that it painted hold and it lacks. It is among the design's `left_out` too.
    pub not_imported: Option<Text>,
}

impl Attempt {
    pub const KIND: &str = "build";

    /// Runs a program in a process of its own.
    pub async fn of(source: &str, land: &KnownLand, folder: &Folder) -> Result<Self> {
        static TURNS: Semaphore = Semaphore::const_new(MAX_RUNNING);
        if source.len() > MAX_PROGRAM_BYTES {
            return Err(failure!(Mendable, "build-too-long", most = MAX_PROGRAM_BYTES));
        }
        let _turn = TURNS.acquire().await;
        Process::run(Self::KIND, &(source, land, folder), RUN_TIME).await
    }

    /// Runs it in this process, with no files.
    #[cfg(test)]
    pub fn evaluate(source: &str, land: KnownLand) -> Self {
        Self::evaluate_with(source, land, Folder::default())
    }

    /// Runs it in this process.
    pub fn evaluate_with(source: &str, land: KnownLand, folder: Folder) -> Self {
        let (land, files) = (LandQuestions::new(land), Files::new(folder));
        let state = ProgramState { land, files, ..ProgramState::default() };
        let run = Rc::new(RefCell::new(state));
        let limits = Limits { time: RUN_TIME, memory_bytes: MAX_MEMORY_BYTES };
        let ending = Engine::run(limits, |ctx, engine| {
            run.borrow_mut().painter.deadline = Some(engine.deadline.get());
            define_shapes(ctx, &run)?;
            define_land(ctx, &run)?;
            define_files(ctx, &run)?;
            define_random(ctx)?;
            let run_later_steps: Function<'_> = ctx.eval(PRELUDE)?;
            parts::define(ctx, &run)?;
            let mut options = EvalOptions::default();
            (options.strict, options.promise, options.filename) = (false, true, Some(FILE.into()));
            ctx.eval_with_options::<Value<'_>, _>(unfenced(source), options)?;
            engine.finish(ctx)?;
            run_later_steps.call::<_, ()>(())?;
            engine.finish(ctx)
        });
        let ProgramState { painter, problems, land, files, refusal } = run.take();
        let not_imported = files.into_losses().told();
        let painted =
            || Design::painted(painter, problems, ending.err().map(at_line), land.is_uneven());
        let mut design = refusal.map_or_else(painted, Err);
        design.iter_mut().for_each(|it| it.left_out.extend(not_imported.clone()));
        Self {
            design,
            not_imported,
            asks_for_water: land.asks_for_water,
            guessed: land.guessed.into_iter().collect(),
        }
    }
}

impl Design {
    /// On land that is level and dry, and with no files.
    pub async fn of(source: &str) -> Result<Self> {
        Self::with_files(source, &Folder::default()).await
    }

    /// On land that is level and dry.
    pub async fn with_files(source: &str, folder: &Folder) -> Result<Self> {
        Attempt::of(source, &KnownLand::new(), folder).await?.design
    }
}

#[derive(Default)]
pub(super) struct ProgramState {
    pub painter: Painter,
    problems: Vec<Problem>,
    land: LandQuestions,
    files: Files,
    /// Why a file was not painted. It is told alone, since whoever named the file may have seen no program.
    refusal: Option<Failure>,
}

fn at_line(failure: ScriptFailure) -> Text {
    match failure.line_in(FILE) {
        Some(line) => text!("build-at-line", line = line).with("problem", failure.reason),
        None => failure.reason,
    }
}

/// The code within Markdown's fences, if a line starts with one. The lines keep their numbers.
pub(super) fn unfenced(source: &str) -> String {
    let source = source.trim_start_matches('\u{feff}');
    if !source.lines().any(|it| it.trim_start().starts_with("```")) {
        return source.to_owned();
    }
    let piece = |(place, piece): (usize, &str)| match place % 2 {
        0 => "\n".repeat(piece.matches('\n').count()),
        _ => {
            let (label, code) = piece.split_at(piece.find(char::is_whitespace).unwrap_or(0));
            let is_language = label.chars().all(|c| c.is_ascii_alphabetic())
                && !["const", "let", "var", "for", "function"].contains(&label);
            if is_language { code } else { piece }.to_owned()
        }
    };
    source.split("```").enumerate().map(piece).collect()
}

fn define_shapes<'js>(ctx: &Ctx<'js>, run: &Rc<RefCell<ProgramState>>) -> rquickjs::Result<()> {
    for &(name, parameters, shape) in SHAPES {
        let run = run.clone();
        let call = move |ctx: Ctx<'js>, Rest(values): Rest<Value<'js>>| -> rquickjs::Result<()> {
            // Reading a value or a stack trace can run the program's own code, so nothing is borrowed meanwhile.
            let arguments = Arguments::read(name, parameters, &values);
            let problems = run.borrow_mut().painter.draw(shape, &arguments);
            for problem in problems {
                let words = at_line(ScriptFailure::here(&ctx, problem.words));
                let mut run = run.borrow_mut();
                if run.problems.len() < MAX_PROBLEMS {
                    run.problems.push(Problem { words, ..problem });
                }
                run.painter.has_failed |= run.problems.len() >= MAX_PROBLEMS;
            }
            let has_failed = run.borrow().painter.has_failed;
            if has_failed { Err(Exception::throw_message(&ctx, name)) } else { Ok(()) }
        };
        ctx.globals().set(name, Function::new(ctx.clone(), call)?)?;
    }
    Ok(())
}

fn define_land<'js>(ctx: &Ctx<'js>, run: &Rc<RefCell<ProgramState>>) -> rquickjs::Result<()> {
    for (name, function) in LAND_FUNCTIONS {
        let run = run.clone();
        let call = move |ctx: Ctx<'js>, Rest(values): Rest<Value<'js>>| {
            let given = Arguments::read(name, "x,z", &values);
            let surface = given.check().and_then(|()| {
                let column = Column { x: given.coordinate(0)?, z: given.coordinate(1)? };
                let ProgramState { painter, land, .. } = &mut *run.borrow_mut();
                land.asks_for_water |= name != "ground";
                let origin = painter.group().cell(column.at(0));
                land.surface(origin.column()).map(|it| Surface { y: it.y - origin.y, ..it })
            });
            surface.map(|it| function(ctx.clone(), it)).map_err(|problem| {
                let words = at_line(ScriptFailure::here(&ctx, problem.text));
                let mut run = run.borrow_mut();
                if !std::mem::replace(&mut run.painter.has_failed, true) {
                    run.problems.push(words.into());
                }
                Exception::throw_message(&ctx, name)
            })
        };
        ctx.globals().set(name, Function::new(ctx.clone(), call)?)?;
    }
    Ok(())
}

fn define_files<'js>(ctx: &Ctx<'js>, run: &Rc<RefCell<ProgramState>>) -> rquickjs::Result<()> {
    for (name, parameters) in FILE_SHAPES {
        let run = run.clone();
        let call = move |ctx: Ctx<'js>, Rest(values): Rest<Value<'js>>| -> rquickjs::Result<()> {
            let given = Arguments::read(name, parameters, &values);
            let has_failed = {
                let ProgramState { painter, files, refusal, .. } = &mut *run.borrow_mut();
                if !painter.has_failed
                    && let Err(reason) = files.paint(painter, name, &given)
                {
                    *refusal = Some(FailureKind::Mendable.because(reason.text));
                    painter.has_failed = true;
                }
                painter.has_failed
            };
            if has_failed { Err(Exception::throw_message(&ctx, name)) } else { Ok(()) }
        };
        ctx.globals().set(name, Function::new(ctx.clone(), call)?)?;
    }
    Ok(())
}

/// The same program gives the same build every time.
fn define_random(ctx: &Ctx<'_>) -> rquickjs::Result<()> {
    let numbers = RefCell::new(Xoshiro256PlusPlus::seed_from_u64(1));
    let random = Function::new(ctx.clone(), move || numbers.borrow_mut().random::<f64>())?;
    ctx.globals().get::<_, Object<'_>>("Math")?.set("random", random)
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::build::design::Canvas;

    pub fn run(source: &str) -> Canvas {
        Attempt::evaluate(source, KnownLand::new()).design.and_then(Design::without_game).unwrap()
    }

    pub fn complaint(source: &str) -> String {
        Attempt::evaluate(source, KnownLand::new())
            .design
            .and_then(Design::without_game)
            .err()
            .unwrap()
            .to_string()
    }

    /// The blocks at these cells, with `-` for one that is unset.
    pub fn blocks<const N: usize>(source: &str, cells: [[i32; 3]; N]) -> [String; N] {
        let canvas = run(source);
        cells.map(|cell| canvas.block(cell.into()).map_or("-".into(), ToString::to_string))
    }

    #[test]
    fn all_problems_come_at_once_with_their_lines() {
        let said = complaint(
            "block(0,0,0,'oak_plank_s');\nfor (let i = 0; i < 99; i++)\n  box(0,0,0,1,1,i,'oak_log[axis=q]');\nfor (i of [1, 2]) block(0, NaN, 0, 'stone');\nblock(0,0,0,['stone','dimond_block'])",
        );
        let lines: Vec<&str> = said.lines().skip(1).collect();
        let expected = [
            ("Line 1", "oak_planks"),
            ("Line 3", "y x z"),
            ("Line 4", "block(x,y,z,id)"),
            ("Line 5", "diamond_block"),
        ];
        assert_eq!(lines.len(), expected.len(), "{said}");
        for (line, (start, hint)) in lines.iter().zip(expected) {
            assert!(line.starts_with(start) && line.contains(hint), "{said}");
        }
    }

    #[test]
    fn a_program_is_held_within_its_limits() {
        let cases = [
            ("\nbox(0,0", "Line 2"),
            ("for (;;) try { for (;;) {} } catch {}", "5 s"),
            ("const all = []; for (;;) all.push(new Uint8Array(1e7))", "memory"),
            ("(function f() { f() })()", "stack"),
            ("try { box(0,0,0,1e5,300,1e5,'tnt') } catch {} block(0,0,0,'stone')", "512"),
            ("block(1e300,0,0,'stone')", "block(x,y,z,id)"),
            ("box(0,0,0,200,200,200,'stone')", "4000000"),
            ("require('fs')", "not defined"),
            ("for (z = 0; !isWater(0, z); z++);", "512"),
            ("block(0, ground(0, 0, 0), 0, 'stone')", "ground(x,z)"),
            ("function build() {}", "no block"),
        ];
        for (source, hint) in cases {
            assert!(complaint(source).contains(hint), "{source}: {}", complaint(source));
        }
    }

    #[test]
    fn a_program_as_models_write_it_is_built_whole() {
        let row = "for (const x of [0, 1, 2]) { block(x,0,0,'glass'); await 0 }";
        for source in [
            format!("async function f() {{ {row} }} f()"),
            row.to_owned(),
            format!("(async () => {{ try {{ await Promise.reject(1) }} catch {{}} {row} }})()"),
            "Promise.resolve().then(() => box(0,0,0,2,0,0,'glass'))".into(),
            format!("\u{feff} ```JavaScript\r\n{row}\r\n```\r\nThis builds a row."),
            format!("```\n{row}"),
            format!("```js {row}```"),
            "```box(0,0,0,2,0,0,'glass')```".into(),
        ] {
            assert_eq!(run(&source).cells.len(), 3, "{source}");
        }
    }

    #[test]
    fn a_program_that_cannot_do_all_that_it_says_builds_nothing() {
        let cases = [
            ("async function f() { await 0;\n null.x } f()", "Line 2"),
            ("(async () => { await new Promise(() => {}); block(1,0,0,'glass') })()", "never"),
            ("queueMicrotask(() => { throw new Error('late') })", "late"),
            ("Promise.resolve().then(() => { throw 'thrown' })", "thrown"),
            ("box(0,0,0,1,1,1,'stone',true)", "too many"),
            ("block(0,0,0,'oak_stairs','east')", "too many"),
            ("block(0,0,0,'oak_stairs',{facng: 'east'})", "facng"),
            ("block(0,0,0,'oak_stairs',{facing: ['east']})", "states"),
            ("door(0,0,0,'oak_door',2)", "facing"),
            ("door(0,0,0,'stone')", "id is"),
            ("bed(0,0,0,'left')", "facing"),
            ("block(0,0,0,Array(65).fill('stone'))", "id is"),
            ("block(0,0,0,mix({stone: 0}))", "weights"),
        ];
        for (source, hint) in cases {
            let said = complaint(&format!("block(9,9,9,'stone'); {source}"));
            assert!(said.contains(hint), "{source}: {said}");
        }
        assert!(complaint("```js\n\nnull.x\n```").contains("Line 3"));
    }

    #[test]
    fn a_program_may_use_the_helpers_names_and_is_repeatable() {
        let source = "const roof = 9, line = mix({stone: 3, 'oak_log[axis=x]': 1}); for (x = 0; x < 400; x++) block(x, random() * roof, 0, line)";
        let [first, second] = [0, 1].map(|_| run(source).cells.cells().collect::<Vec<_>>());
        assert_eq!(first, second);
        assert!((270..330).contains(&first.iter().filter(|(_, index)| *index == 0).count()));
    }
}
