//! Input for property tests. Its dictionary is the literals in the source of the parser that is tried.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};

/// The same cases on every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() }
}

fn word(source: &'static str) -> impl Strategy<Value = String> {
    let quoted = |quote| source.lines().flat_map(move |line| line.split(quote).skip(1).step_by(2));
    let literals: Vec<&str> = quoted('"').chain(quoted('\'')).filter(|it| it.len() < 50).collect();
    prop_oneof![4 => select(literals).prop_map(str::to_owned), 1 => "[ \n界é😀0-9]", 1 => ".{0,2}"]
}

pub fn text(source: &'static str) -> impl Strategy<Value = String> {
    vec(word(source), 0..8).prop_map(|words| words.concat())
}

/// A sound message, with a few of its parts replaced.
pub fn mutant(sound: Value, source: &'static str) -> impl Strategy<Value = Value> {
    let odd =
        json!([null, true, 0, 1, -1, 0.5, 1e300, u64::MAX, i64::MIN, "", [], {}, [[]], [null]]);
    let part =
        prop_oneof![select(odd.as_array().unwrap().clone()), word(source).prop_map(Value::from)];
    vec((any::<Index>(), part), 0..4).prop_map(move |changes| {
        changes.into_iter().fold(sound.clone(), |mut whole, (place, part)| {
            let places = pointers(&whole, String::new());
            *whole.pointer_mut(place.get::<String>(&places)).unwrap() = part;
            whole
        })
    })
}

fn pointers(value: &Value, own: String) -> Vec<String> {
    let items =
        value.as_array().into_iter().flatten().enumerate().map(|(at, it)| (at.to_string(), it));
    let fields = value.as_object().into_iter().flatten().map(|(name, it)| (name.clone(), it));
    let inner: Vec<_> =
        items.chain(fields).flat_map(|(name, it)| pointers(it, format!("{own}/{name}"))).collect();
    [vec![own], inner].concat()
}
