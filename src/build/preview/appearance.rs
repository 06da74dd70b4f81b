//! A rough colour and shape for each block, from the words in its id.

use crate::{
    minecraft::block::{Block, Physics},
    model::Direction,
};

/// A box within a block, as its lowest and its highest corner.
pub type Cuboid = [[f32; 3]; 2];

const WHOLE: Cuboid = [[0.0; 3], [1.0; 3]];

/// The first word that an id contains decides.
const COLOURS: &[(&str, u32)] = &[
    ("cherry_leaves", 0xe9_b1cd),
    ("leaves", 0x3f_8a2f),
    ("redstone", 0xb0_1e10),
    ("red_sand", 0xbe_6621),
    ("nether_brick", 0x3a_1c22),
    ("blackstone", 0x2f_292e),
    ("light_blue", 0x3a_afd9),
    ("light_gray", 0x8e_8e86),
    ("white", 0xe9_ecec),
    ("orange", 0xf0_7613),
    ("magenta", 0xbd_44b3),
    ("yellow", 0xf8_c527),
    ("lime", 0x70_b919),
    ("pink", 0xed_8dac),
    ("gray", 0x3e_4447),
    ("cyan", 0x15_8991),
    ("purple", 0x79_2aac),
    ("blue", 0x35_459d),
    ("brown", 0x72_4728),
    ("green", 0x54_6d1b),
    ("red_", 0xa1_2722),
    ("black", 0x1d_1d21),
    ("glass", 0xbf_e3ee),
    ("water", 0x3f_76e4),
    ("lava", 0xe5_6a14),
    ("fire", 0xf0_9020),
    ("tnt", 0xdb_3b1a),
    ("sea_lantern", 0xc8_e6dc),
    ("torch", 0xff_d060),
    ("lantern", 0xff_c050),
    ("glow", 0xf5_d07a),
    ("dark_oak", 0x4a_3018),
    ("spruce", 0x73_5531),
    ("birch", 0xd0_c088),
    ("jungle", 0xa5_7552),
    ("acacia", 0xad_5d32),
    ("mangrove", 0x77_3631),
    ("cherry", 0xe3_b3ad),
    ("bamboo", 0xc3_ad50),
    ("crimson", 0x6a_344b),
    ("warped", 0x2b_6963),
    ("log", 0x6d_5533),
    ("oak", 0xb0_8d55),
    ("wood", 0x96_7441),
    ("chest", 0x9c_6d2a),
    ("book", 0x75_5e3b),
    ("ladder", 0x8a_6a3a),
    ("gold", 0xf6_d03d),
    ("diamond", 0x62_ede4),
    ("emerald", 0x2a_cb57),
    ("lapis", 0x1f_438c),
    ("iron", 0xd8_d8d8),
    ("oxidized", 0x52_a284),
    ("copper", 0xc0_6b4f),
    ("amethyst", 0x85_62bf),
    ("quartz", 0xeb_e5de),
    ("snow", 0xf5_fafa),
    ("ice", 0x91_b7fd),
    ("calcite", 0xdf_e0dc),
    ("diorite", 0xbc_bcbc),
    ("granite", 0x95_6755),
    ("deepslate", 0x4d_4d50),
    ("obsidian", 0x14_121d),
    ("coal", 0x18_1818),
    ("prismarine", 0x63_ab9e),
    ("purpur", 0xa9_7da9),
    ("end_", 0xdb_de9e),
    ("sand", 0xdb_cfa3),
    ("mossy", 0x74_8062),
    ("moss", 0x59_6d2d),
    ("grass", 0x6a_a840),
    ("dirt", 0x86_6043),
    ("mud", 0x89_674f),
    ("cobble", 0x80_8080),
    ("stone", 0x94_9496),
    ("brick", 0x97_5a48),
    ("clay", 0x98_5e43),
    ("hay", 0xc0_a022),
    ("pumpkin", 0xd0_7a18),
    ("netherrack", 0x6f_3634),
    ("bed", 0xa1_2722),
    ("poppy", 0xd0_2820),
    ("dandelion", 0xf8_d830),
];

/// The colour and shape with which a block is drawn.
pub struct Appearance {
    pub colour: [u8; 3],
    pub opacity: f32,
    pub parts: Vec<Cuboid>,
}

impl Appearance {
    pub fn of(block: &Block) -> Self {
        let named = COLOURS.iter().find(|(word, _)| block.id.contains(word));
        let [_, colour @ ..] = named.map_or(0x8c_8c84, |&(_, rgb)| rgb).to_be_bytes();
        let is_clear = block.id.contains("glass") || block.is_one_of(&["water"]);
        Self { colour, opacity: if is_clear { 0.6 } else { 1.0 }, parts: parts(block) }
    }

    /// Whether it covers a neighbour's face.
    pub fn hides(&self, is_same_block: bool) -> bool {
        self.parts == [WHOLE] && (is_same_block || self.opacity == 1.0)
    }
}

fn parts(block: &Block) -> Vec<Cuboid> {
    let is_upper = block.state("upside_down_bit") == Some("true")
        || block.state("minecraft:vertical_half") == Some("top");
    let half = if is_upper { [[0.0, 0.5, 0.0], [1.0; 3]] } else { [[0.0; 3], [1.0, 0.5, 1.0]] };
    let post = |width: f32, height: f32| {
        let (near, far) = (0.5 - width / 2.0, 0.5 + width / 2.0);
        vec![[[near, 0.0, near], [far, height, far]]]
    };
    // The part of a block on one side.
    let side = |facing: Direction, depth: f32| {
        let step = facing.step().to_array();
        [
            step.map(|it| if it > 0 { 1.0 - depth } else { 0.0 }),
            step.map(|it| if it < 0 { depth } else { 1.0 }),
        ]
    };
    match block.facing().unwrap_or(Direction::South) {
        _ if block.is_one_of(&["air", "barrier", "structure_void"]) => Vec::new(),
        facing if block.is_one_of(&["stairs"]) => vec![half, side(facing, 0.5)],
        facing if block.is_one_of(&["door", "ladder"]) => vec![side(facing.opposite(), 0.2)],
        _ if block.is_one_of(&["slab", "bed"]) && !block.id.contains("double") => vec![half],
        _ if block.is_one_of(&["carpet", "trapdoor", "rail", "plate", "layer", "waterlily"]) => {
            post(1.0, 0.12)
        }
        _ if block.is_one_of(&["fence", "chain", "rod", "bars"]) => post(0.3, 1.0),
        _ if block.is_one_of(&["wall"]) => post(0.5, 1.0),
        _ if block.physics() >= Physics::Attached => post(0.3, 0.6),
        _ => vec![WHOLE],
    }
}
