//! Changes to a program's text. A changed build is its changed program, so that each change outlasts the next.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::json;

use super::program::unfenced;
use crate::model::{Axis, Result, clip, failure};

/// One thing in place of another.
#[derive(Deserialize, JsonSchema)]
#[schemars(description = "")]
pub struct Replacement {
    #[serde(alias = "old")]
    pub from: String,
    #[serde(alias = "new")]
    pub to: String,
}

/// Replacements as models write them.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of objects with from and to")]
enum Written {
    One(Replacement),
    OldToNew(IndexMap<String, String>),
    List(Vec<Written>),
}

impl Written {
    fn listed(self) -> Vec<Replacement> {
        match self {
            Self::One(one) => vec![one],
            Self::OldToNew(all) => {
                all.into_iter().map(|(from, to)| Replacement { from, to }).collect()
            }
            Self::List(all) => all.into_iter().flat_map(Self::listed).collect(),
        }
    }
}

/// Reads them in any of those forms, less those that change nothing.
pub fn replacements<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Replacement>, D::Error> {
    let all = Option::deserialize(deserializer)?.into_iter().flat_map(Written::listed);
    Ok(all.filter(|it| it.from != it.to).collect())
}

/// The text that is replaced must stand in the program exactly once.
pub fn patched(program: &str, Replacement { from, to }: &Replacement) -> Result<String> {
    match program.matches(from.as_str()).count() {
        1 => Ok(program.replacen(from, to, 1)),
        count => Err(failure!(
            Mendable,
            "edit-patch-unclear",
            words = clip(from, 80),
            count = count,
            program = program
        )),
    }
}

/// With more code, which sees the program's variables and runs when all before it has ended.
pub fn extended(program: &str, code: &str) -> String {
    format!("{}\n;afterwards(() => {{\n{}\n}})", unfenced(program).trim(), unfenced(code).trim())
}

pub fn recoloured(program: &str, Replacement { from, to }: &Replacement) -> String {
    extended(program, &format!("globalThis.recolour({}, {})", json!(from), json!(to)))
}

pub fn stretched(program: &str, axis: Axis, blocks: i32) -> String {
    let name = if axis == Axis::X { "x" } else { "z" };
    extended(program, &format!("globalThis.stretch('{name}', {blocks})"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::design::tests::blocks;

    #[test]
    fn changes_apply_in_their_order_whatever_the_program_looks_like() {
        let swap = Replacement { from: "glass".into(), to: "clay".into() };
        for program in [
            "const x = 1; block(0,0,0,'glass') // no line break",
            "```js\nconst x = 1; block(0,0,0,'glass')\n```\nDone.",
            "const x = 1, recolour = 2; (async () => { await 0; await 0; block(0,0,0,'glass') })()",
        ] {
            let revised =
                extended(&recoloured(program, &swap), "const y = 0; block(x,y,0,'glass')");
            assert_eq!(blocks(&revised, [[0; 3], [1, 0, 0]]), ["clay", "glass"], "{revised}");
        }
    }

    #[test]
    fn a_patch_must_name_one_place() {
        let patch =
            |from: &str| patched("a b b", &Replacement { from: from.into(), to: "c".into() });
        assert_eq!(patch("a").unwrap(), "c b b");
        assert!(
            ["b", "x", ""].iter().all(|it| patch(it).unwrap_err().to_string().contains("a b b"))
        );
    }
}
