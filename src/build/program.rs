//! Runs a build program in QuickJS. The engine has no files, network or modules, only our shapes.

use std::{
    cell::RefCell,
    rc::Rc,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rquickjs::{
    CatchResultExt, CaughtError, Context, Ctx, Exception, Function, Object, Runtime, Value,
    context::EvalOptions, function::Rest,
};

use super::{
    Canvas,
    shapes::{Argument, Arguments, Painter, SHAPES},
};
use crate::model::{Text, clip, text};

pub const MAX_PROGRAM_BYTES: usize = 32 << 10;
const TIME: Duration = Duration::from_secs(5);
const MEMORY_BYTES: usize = 64 << 20;
const STACK_BYTES: usize = 512 << 10;
const MAX_PROBLEMS: usize = 20;
/// More than any shape takes.
const MAX_ARGUMENTS: usize = 16;
const MAX_LISTED_IDS: usize = 64;
/// What the engine calls the program in a stack trace.
const FILE: &str = "program";

/// A mix is only text, so it can be kept in a variable and passed wherever an id can.
const MIX: &str = "globalThis.mix = (parts) => Object.entries(Array.isArray(parts) ? Object.fromEntries(parts.map((id) => [id, 1])) : parts)
    .map(([id, weight]) => `${weight}*${id}`).join('|')";

#[derive(Default)]
struct Run {
    painter: Painter,
    problems: Vec<Text>,
}

/// The first line of this file that a QuickJS stack trace names.
pub fn line_in<'a>(stack: &'a str, file: &str) -> Option<&'a str> {
    stack.split_once(&format!("{file}:"))?.1.split(|c: char| !c.is_ascii_digit()).next()
}

impl Run {
    fn note(&mut self, stack: &str, problem: Text) {
        self.problems.push(match line_in(stack, FILE) {
            Some(line) => text!("build-at-line", line = line).with("problem", problem),
            None => problem,
        });
    }
}

pub(super) fn too_slow() -> Text {
    text!("build-too-slow", seconds = TIME.as_secs())
}

/// The error lists every problem that was found, so that one repair is enough.
pub fn run(source: &str) -> Result<Canvas, Text> {
    if source.len() > MAX_PROGRAM_BYTES {
        return Err(text!("build-too-long", most = MAX_PROGRAM_BYTES));
    }
    let run = Rc::new(RefCell::new(Run::default()));
    evaluate(source, &run).map_err(|error| text!("verbatim", words = error))?;
    let Run { painter, problems } = run.take();
    match problems
        .into_iter()
        .reduce(|first, next| text!("two-lines").with("first", first).with("second", next))
    {
        Some(problems) => Err(text!("build-problems").with("problems", problems)),
        None if painter.canvas.is_empty() => Err(text!("build-empty")),
        None => Ok(painter.canvas),
    }
}

fn evaluate(source: &str, run: &Rc<RefCell<Run>>) -> rquickjs::Result<()> {
    let (runtime, deadline) = (Runtime::new()?, Instant::now() + TIME);
    runtime.set_memory_limit(MEMORY_BYTES);
    runtime.set_max_stack_size(STACK_BYTES);
    runtime.set_interrupt_handler(Some(Box::new(move || Instant::now() > deadline)));
    run.borrow_mut().painter.deadline = Some(deadline);
    Context::full(&runtime)?.with(|ctx| {
        define_globals(&ctx, run)?;
        let mut options = EvalOptions::default();
        (options.strict, options.filename) = (false, Some(FILE.into()));
        let Err(error) = ctx.eval_with_options::<Value<'_>, _>(source, options).catch(&ctx) else {
            return Ok(());
        };
        let (stack, message) = match &error {
            CaughtError::Exception(it) => {
                (it.stack().unwrap_or_default(), it.message().unwrap_or_default())
            }
            CaughtError::Value(it) if it.is_null() => (String::new(), "out of memory".into()),
            other => (String::new(), other.to_string()),
        };
        let mut run = run.borrow_mut();
        // A shape that ends the program has noted why.
        if !run.painter.has_failed {
            run.note(
                &stack,
                if Instant::now() > deadline {
                    too_slow()
                } else {
                    text!("verbatim", words = clip(&message, 200))
                },
            );
        }
        Ok(())
    })
}

fn define_globals<'js>(ctx: &Ctx<'js>, run: &Rc<RefCell<Run>>) -> rquickjs::Result<()> {
    for &(name, parameters, shape) in SHAPES {
        let run = run.clone();
        let call = move |ctx: Ctx<'js>, Rest(values): Rest<Value<'js>>| -> rquickjs::Result<()> {
            let values = values.iter().take(MAX_ARGUMENTS).map(argument).collect();
            let arguments = Arguments { name, parameters, values };
            let problems = run.borrow_mut().painter.draw(shape, &arguments);
            if !problems.is_empty() {
                // Making an error can run the program's own code, so nothing is borrowed meanwhile.
                let stack = Exception::from_message(ctx.clone(), "")?.stack().unwrap_or_default();
                let mut run = run.borrow_mut();
                let room = MAX_PROBLEMS.saturating_sub(run.problems.len());
                problems.into_iter().take(room).for_each(|problem| run.note(&stack, problem));
                run.painter.has_failed |= run.problems.len() >= MAX_PROBLEMS;
            }
            let has_failed = run.borrow().painter.has_failed;
            if has_failed { Err(Exception::throw_message(&ctx, name)) } else { Ok(()) }
        };
        ctx.globals().set(name, Function::new(ctx.clone(), call)?)?;
    }
    // The same program gives the same build every time.
    let numbers = RefCell::new(Xoshiro256PlusPlus::seed_from_u64(1));
    let random = Function::new(ctx.clone(), move || numbers.borrow_mut().random::<f64>())?;
    ctx.globals().get::<_, Object<'js>>("Math")?.set("random", random)?;
    ctx.eval::<(), _>("globalThis.random = (a = 1, b = 0) => b + Math.random() * (a - b)")?;
    ctx.eval::<(), _>("globalThis.console = { log() {} }")?;
    ctx.eval(MIX)
}

fn argument(value: &Value<'_>) -> Argument {
    // Our copies are outside the engine's memory limit. What is left of a clipped one is still refused.
    let short = |words: String| Argument::Words(clip(&words, MAX_PROGRAM_BYTES).into_owned());
    let words = || value.as_string()?.to_string().ok().map(short);
    // A list of ids is an even mix.
    let list = || {
        let (mut ids, mut bytes) = (Vec::new(), 0);
        for id in value.as_array()?.as_object().values::<String>().take(MAX_LISTED_IDS) {
            ids.push(id.ok()?);
            bytes += ids.last()?.len();
            if bytes > MAX_PROGRAM_BYTES {
                break;
            }
        }
        Some(short(ids.join("|")))
    };
    let other = Argument::Switch(value.as_bool().unwrap_or(value.is_object()));
    value.as_number().map(Argument::Number).or_else(words).or_else(list).unwrap_or(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(source: &str) -> String {
        run(source).err().unwrap().to_string()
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
            ("function build() {}", "no block"),
        ];
        for (source, hint) in cases {
            assert!(complaint(source).contains(hint), "{source}: {}", complaint(source));
        }
    }

    #[test]
    fn a_program_may_use_the_helpers_names_and_is_repeatable() {
        let source = "const roof = 9, line = mix({stone: 3, 'oak_log[axis=x]': 1}); for (x = 0; x < 400; x++) block(x, random() * roof, 0, line)";
        let [first, second] = [0, 1].map(|_| run(source).unwrap().cells().collect::<Vec<_>>());
        assert_eq!(first, second);
        assert!((270..330).contains(&first.iter().filter(|(_, ink)| *ink == 0).count()));
    }
}
