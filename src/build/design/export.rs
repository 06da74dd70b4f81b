//! A build as a file, for use without the agent.

pub use crate::build::preview::png;

use super::Canvas;
use crate::{
    build::place::Steps,
    minecraft::block::Block,
    model::{BlockPos, Result, failure},
};

/// Limit: the commands in a `.mcfunction` file. It is the game's default limit for one function.
const MAX_FUNCTION_COMMANDS: usize = 10_000;
/// 1.21.60. The game upgrades older block states as it loads them.
const BLOCK_VERSION: i32 = 0x0115_3c00;

/// It builds with the program's origin where the function is run.
pub fn mcfunction(steps: &Steps) -> Result<Vec<u8>> {
    let (commands, most) = (steps.len(), MAX_FUNCTION_COMMANDS);
    if commands > most {
        return Err(failure!(Invalid, "build-function-too-long", commands = commands, most = most));
    }
    let line =
        |step| steps.unguarded(step, |BlockPos { x, y, z }| format!("~{x} ~{y} ~{z}")) + "\n";
    Ok(steps.all().map(line).collect::<String>().into_bytes())
}

/// Unset cells become structure void.
pub fn mcstructure(canvas: &Canvas) -> Vec<u8> {
    structure(canvas, Tag::compound([]))
}

/// A structure of one frame that holds this item.
pub fn framed_item(id: &str) -> Vec<u8> {
    let mut canvas = Canvas::default();
    canvas.put(BlockPos::ORIGIN, Block::plain("frame").with("facing_direction", "1"));
    let item = Tag::compound([
        ("Name", Tag::string(&format!("minecraft:{id}"))),
        ("Count", Tag { kind: BYTE, bytes: vec![1] }),
        ("Damage", Tag { kind: SHORT, bytes: vec![0; 2] }),
    ]);
    let frame = Tag::compound([
        ("id", Tag::string("ItemFrame")),
        ("Item", item),
        ("ItemDropChance", Tag { kind: FLOAT, bytes: 1_f32.to_le_bytes().into() }),
    ]);
    structure(&canvas, Tag::compound([("0", Tag::compound([("block_entity_data", frame)]))]))
}

/// `block_data` has what blocks hold, by the number of their cell.
fn structure(canvas: &Canvas, block_data: Tag) -> Vec<u8> {
    let bounds = canvas.bounds();
    let size = bounds.size();
    let mut indices = vec![-1; bounds.volume() as usize];
    for (cell, index) in canvas.cells.cells() {
        let BlockPos { x, y, z } = cell - bounds.low;
        indices[((x * size.y + y) * size.z + z) as usize] = index.into();
    }
    let waterlogging = Tag::ints(&vec![-1; indices.len()]);
    let palette = Tag::compound([
        ("block_palette", Tag::list(COMPOUND, canvas.palette.iter().map(entry).collect())),
        ("block_position_data", block_data),
    ]);
    let structure = Tag::compound([
        ("block_indices", Tag::list(LIST, vec![Tag::ints(&indices), waterlogging])),
        ("entities", Tag::list(COMPOUND, Vec::new())),
        ("palette", Tag::compound([("default", palette)])),
    ]);
    let root = Tag::compound([
        ("format_version", Tag::int(1)),
        ("size", Tag::ints(&size.to_array())),
        ("structure", structure),
        ("structure_world_origin", Tag::ints(&[0; 3])),
    ]);
    root.named("")
}

fn entry<'a>(block: &'a Block) -> Tag {
    let state = |(name, value): (&'a str, &str)| match (value.parse::<bool>(), value.parse()) {
        (Ok(switch), _) => (name, Tag { kind: BYTE, bytes: vec![switch.into()] }),
        (_, Ok(number)) => (name, Tag::int(number)),
        _ => (name, Tag::string(value)),
    };
    Tag::compound([
        ("name", Tag::string(&format!("minecraft:{}", block.id))),
        ("states", Tag::compound(block.states().map(state))),
        ("version", Tag::int(BLOCK_VERSION)),
    ])
}

const BYTE: u8 = 1;
const SHORT: u8 = 2;
const INT: u8 = 3;
const FLOAT: u8 = 5;
const STRING: u8 = 8;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;

/// A value in Bedrock's little-endian NBT.
struct Tag {
    kind: u8,
    bytes: Vec<u8>,
}

impl Tag {
    fn int(number: i32) -> Self {
        Self { kind: INT, bytes: number.to_le_bytes().into() }
    }

    fn string(words: &str) -> Self {
        let length = (words.len() as u16).to_le_bytes();
        Self { kind: STRING, bytes: [&length, words.as_bytes()].concat() }
    }

    fn ints(numbers: &[i32]) -> Self {
        Self::sequence(INT, numbers.len(), numbers.iter().flat_map(|it| it.to_le_bytes()))
    }

    fn list(kind: u8, items: Vec<Self>) -> Self {
        Self::sequence(kind, items.len(), items.into_iter().flat_map(|it| it.bytes))
    }

    fn sequence(kind: u8, length: usize, items: impl Iterator<Item = u8>) -> Self {
        let header = [kind].into_iter().chain((length as i32).to_le_bytes());
        Self { kind: LIST, bytes: header.chain(items).collect() }
    }

    fn compound<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let fields = fields.into_iter().flat_map(|(name, it)| it.named(name));
        Self { kind: COMPOUND, bytes: fields.chain([0]).collect() }
    }

    fn named(self, name: &str) -> Vec<u8> {
        [vec![self.kind], Self::string(name).bytes, self.bytes].concat()
    }
}
