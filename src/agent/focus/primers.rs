//! For a small model: the words by which a question calls for each built-in tool, and examples of its use.

pub const BUILD: &str = "build";
pub const COMMANDS: &str = "run_minecraft_commands";
pub const COMMAND: &str = "run_minecraft_command";

/// Its words are cues, as [`PhraseMatcher`](crate::model::PhraseMatcher) takes them.
pub struct Primer {
    pub tool: &'static str,
    /// It does something, where the others only look something up.
    pub acts: bool,
    /// With one of these a call is the only answer. For a tool that acts, it must begin a sentence that is no question.
    pub orders: &'static str,
    /// With one of these the tool is offered.
    pub topics: &'static str,
    /// No arguments are offered but those that the shown examples have.
    pub examples: &'static [Example],
    /// More, each for a line with one of its words. Its arguments would do harm with any other.
    pub special: &'static [(&'static str, Example)],
}

/// A player's line, and the arguments as JSON.
pub type Example = (&'static str, &'static str);

const fn acting(tool: &'static str, orders: &'static str, topics: &'static str) -> Primer {
    Primer { tool, acts: true, orders, topics, examples: &[], special: &[] }
}

const fn looking(tool: &'static str, orders: &'static str, topics: &'static str) -> Primer {
    Primer { acts: false, ..acting(tool, orders, topics) }
}

/// Shown beside the examples of tools that act.
pub const SMALL_TALK: &[(&str, &str)] = &[
    ("I just tamed a horse!", r#"{"say": "That is good to hear!"}"#),
    ("我喜欢这个游戏", r#"{"say": "太好了！"}"#),
];

/// Shown with `build`, whose hint at undo a small model would take for a request.
pub const BUILD_REPORT: (&str, &str) = (
    "Result: Built cabin: 140 blocks placed, 0 failed. AGENT undo takes it back.",
    r#"{"say": "It is built."}"#,
);

/// Shown when no tool is offered.
pub const ANSWERS: &[(&str, &str)] = &[
    ("What do pandas eat?", r#"{"say": "Pandas eat bamboo."}"#),
    ("熊猫吃什么？", r#"{"say": "熊猫吃竹子。"}"#),
];

pub const PRIMERS: &[Primer] = &[
    Primer {
        examples: &[
            (
                "I need a golden axe and 8 carrots",
                r#"{"commands": ["give @s golden_axe 1", "give @s carrot 8"]}"#,
            ),
            ("Give Kim 12 arrows", r#"{"commands": ["give Kim arrow 12"]}"#),
            ("给我 6 个煤炭", r#"{"commands": ["give @s coal 6"]}"#),
            ("Teleport me to -40 90 12", r#"{"commands": ["tp @s -40 90 12"]}"#),
            ("带我去找 Kim", r#"{"commands": ["tp @s Kim"]}"#),
            ("I want daylight", r#"{"commands": ["time set day"]}"#),
            ("天气变晴", r#"{"commands": ["weather clear"]}"#),
            ("Survival mode please", r#"{"commands": ["gamemode survival @s"]}"#),
            ("Spawn a wolf", r#"{"commands": ["summon wolf ~ ~ ~"]}"#),
            ("Make me fast", r#"{"commands": ["effect @s speed 120 1"]}"#),
        ],
        ..acting(
            COMMANDS,
            "teleport me,teleport to,tp,take me to,bring me to,put me in,summon,spawn a,spawn an,enchant my,heal me,传送我,传送到,把我传送,召唤一",
            "give,get me,send,set,switch,change,kill,clear,teleport,spawn,enchant,run,mode,time,weather,effect,\
             给,传送,召唤,附魔,执行,带我,模式,天气,时间,效果,清除",
        )
    },
    Primer {
        examples: &[
            (
                "Put up a brick barrier, 7 long and 2 high",
                r#"{"name": "barrier", "program": "const length = 7, height = 2, width = 1; box(0, 0, 0, length-1, height-1, width-1, 'bricks')"}"#,
            ),
            (
                "来一块 8×6 的砂岩地板",
                r#"{"name": "地板", "program": "const length = 8, height = 1, width = 6; box(0, 0, 0, length-1, height-1, width-1, 'sandstone')"}"#,
            ),
            (
                "An oak post, 5 tall",
                r#"{"name": "post", "program": "const length = 1, height = 5, width = 1; box(0, 0, 0, length-1, height-1, width-1, 'oak_log')"}"#,
            ),
            (
                "Build a spruce cabin",
                r#"{"name": "cabin", "program": "house({width: 9, depth: 7, floors: 1, wall: 'spruce_planks'})"}"#,
            ),
            (
                "Build a granite mansion, about 19 by 12",
                r#"{"name": "mansion", "program": "house({width: 19, depth: 12, wall: 'granite'})"}"#,
            ),
            (
                "Build a mud brick tower, 24 high",
                r#"{"name": "tower", "program": "tower({height: 24, wall: 'mud_bricks'})"}"#,
            ),
            (
                "盖一座 45 格宽的中式城堡",
                r#"{"name": "城堡", "program": "castle({width: 45, style: 'chinese'})"}"#,
            ),
        ],
        special: &[(
            "at 0 0 0,x 0 y 0,在 0 0 0,坐标 0 0 0",
            (
                "A lamp at 30 70 -8",
                r#"{"name": "lamp", "program": "block(0, 0, 0, 'glowstone')", "at": [30, 70, -8]}"#,
            ),
        )],
        ..acting(
            BUILD,
            "build a,build an,build me,build us,construct a,put up a,建一,建个,建造一,盖一,盖个,搭一,搭个,造一,造个,修一,铺一",
            "build,construct,make a,make an,make me a,create,做一,做个,house,hut,cabin,wall,tower,bridge,castle,road,platform,floor,roof,pyramid,statue,pool,pillar,dome,sphere,\
             建,盖,搭,造,铺,房,屋,墙,塔,桥,城堡,平台,雕像,柱",
        )
    },
    Primer {
        examples: &[
            ("Move it 3 to the right", r#"{"direction": "right", "distance": 3}"#),
            ("把谷仓往左挪 4 格", r#"{"name": "谷仓", "direction": "left", "distance": 4}"#),
            ("Rotate the well", r#"{"name": "well", "turn": 90}"#),
        ],
        ..acting(
            "edit_build",
            "move it,rotate it,turn it round,turn it around,把它往,把它向",
            "move the,move my,rotate,旋转,往左,往右,向左,向右,挪",
        )
    },
    Primer {
        examples: &[("Take it back", "{}")],
        special: &[("redo,重做", ("Redo", r#"{"redo": true}"#))],
        ..acting(
            "undo_build",
            "undo$,undo that$,undo it$,undo this$,redo$,撤销$,重做$",
            "undo that,undo it,undo this,undo my,undo the build,undo the last,undo please,redo that,redo it,take it back,take that back,\
             tear it down,remove it,remove that,撤销刚才,撤销这,撤销上,撤销一下,撤销吧,撤销建,拆了它,拆掉它,把它拆",
        )
    },
    Primer {
        examples: &[
            ("Remember that I hate spiders", r#"{"fact": "I hate spiders"}"#),
            ("记一下：矿洞在 -30 12 88", r#"{"fact": "矿洞在 -30 12 88"}"#),
        ],
        special: &[
            (
                "here,this spot,this place,this position,this location,这里,这儿,此处,这个位置,这个地方",
                (
                    "Remember this spot as the farm",
                    r#"{"fact": "The farm is here", "here": true, "place": "farm"}"#,
                ),
            ),
            (
                "everyone,everybody,all players,大家,所有人",
                (
                    "Remember for everyone that the shop opens at noon",
                    r#"{"fact": "The shop opens at noon", "everyone": true}"#,
                ),
            ),
        ],
        ..acting(
            "remember",
            "remember that,remember my,remember this,remember i,note that,keep in mind,记住,记一下,记下",
            "remember,don t forget,别忘",
        )
    },
    Primer {
        examples: &[
            ("Take me to the old mill", r#"{"place": "old mill"}"#),
            ("带我回农场", r#"{"place": "农场"}"#),
        ],
        ..acting(
            "go_to",
            "take me to the,take me to my,take me home,bring me to the,bring me to my,带我回",
            "take me to the,take me to my,带我去,回家",
        )
    },
    Primer {
        examples: &[
            (
                "Greet whoever joins",
                r#"{"name": "greeting", "when": {"on": "join"}, "say": "Welcome, {player}!"}"#,
            ),
            (
                "10 分钟后提醒我吃饭",
                r#"{"name": "吃饭", "when": {"after": 10, "unit": "minutes"}, "say": "该吃饭了！"}"#,
            ),
            (
                "Clear the sky every 5 minutes",
                r#"{"name": "sky", "when": {"every": 5, "unit": "minutes"}, "commands": ["weather clear"]}"#,
            ),
            (
                "每隔 30 秒把时间调到白天",
                r#"{"name": "白天", "when": {"every": 30, "unit": "seconds"}, "commands": ["time set day"]}"#,
            ),
            (
                "Warn us at dusk",
                r#"{"name": "dusk", "when": {"on": "daytime", "time": "dusk"}, "say": "Night is near!"}"#,
            ),
        ],
        ..acting(
            "set_order",
            "remind me,remind us,greet,warn us,warn me,whenever,every 0,提醒我,每隔,每当",
            "remind,whenever,every 0,every minute,every hour,each time,every time,in 0 minute,who joins,提醒,每隔,每当,分钟后,定时",
        )
    },
    acting("blueprint", "", "blueprint,schematic,litematic,pixel art,蓝图,投影,像素画"),
    acting("send_title_message", "", "title,标题"),
    acting("send_actionbar_message", "", "actionbar,action bar,动作栏"),
    acting("send_colored_message", "", "announce,broadcast,tell everyone,公告,广播"),
    acting("send_script_event", "", "scriptevent,脚本事件"),
    Primer {
        examples: &[("Is Kim far away?", "{}")],
        ..looking(
            "get_player_snapshot",
            "where am i,my position,my location,my coordinates,online,我在哪,我的位置,坐标是,在线",
            "where is,position,coordinates,facing,who is here,who is playing,在哪,坐标,位置,有谁",
        )
    },
    looking(
        "get_inventory_snapshot",
        "my inventory,我的背包",
        "inventory,carry,carrying,wearing,holding,背包,身上,手里",
    ),
    looking("get_look_block", "looking at", "this block,这个方块,看着"),
    looking("find_entities", "", "nearby,near me,around me,附近,周围"),
    Primer {
        examples: &[("What is that made of?", "{}")],
        ..looking(
            "inspect",
            "is this made of,这是什么做的,这是用什么",
            "what is around,what is here,这里有什么",
        )
    },
    looking("survey_area", "", "terrain,ground,地形"),
    Primer {
        examples: &[("How is an anvil crafted?", r#"{"page_name": "Anvil"}"#)],
        ..looking(
            "mcwiki_get_page",
            "",
            "wiki,recipe,craft,crafted,brew,drop,breed,tame,how do,how to,how can,百科,合成,配方,酿造,掉落,繁殖,驯服,怎么,如何",
        )
    },
    looking("mcwiki_search", "", "search,look up,搜索,查一下"),
];
