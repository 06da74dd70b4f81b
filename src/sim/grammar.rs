//! The simulated game's grammar of commands, whose forms are in `commands.txt`.
//!
//! It shares no code with the parser that checks a model's commands, so a mistake there shows here.

use std::{collections::BTreeMap, fmt};

use serde_json::Value;

use self::Argument::*;
use crate::minecraft::{block, ids::Kind};

const FORMS: &str = include_str!("commands.txt");
const SELECTORS: &str = "s|p|r|a|e|initiator";
const MODES: &str = "survival|s|0|creative|c|1|adventure|a|2|default|d|5|spectator";

/// A command, or one link of an `execute` chain.
pub struct Clause<'a> {
    pub name: String,
    pub arguments: Vec<Argument<'a>>,
    /// From its name to the end of the line.
    pub line: &'a str,
}

/// One value that a command was given.
pub enum Argument<'a> {
    /// A keyword, an id, or a value that the world has no use for.
    Word(&'a str),
    /// A name without its quotes, or a message.
    Text(String),
    Integer(i32),
    Angle(Coordinate),
    Position([Coordinate; 3]),
    Target(Selector<'a>),
    Block(BlockState<'a>),
}

/// A number, and whether it counts from where the command runs.
pub type Coordinate = (f64, bool);

/// The entities that a command names. A player's name stands for `@a[name=…]`.
pub struct Selector<'a> {
    /// What follows the `@`.
    pub kind: &'a str,
    /// Each filter's key, whether it is negated, and its value.
    pub filters: Vec<(&'a str, bool, String)>,
}

/// A block's id, and those of its states that were given, with their values as written.
#[derive(Clone)]
pub struct BlockState<'a> {
    pub id: &'static str,
    pub states: BTreeMap<&'a str, &'a str>,
}

impl fmt::Display for BlockState<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = self.states.iter().map(|(name, value)| format!("\"{name}\"={value}"));
        match states.collect::<Vec<_>>().join(",").as_str() {
            "" => f.write_str(self.id),
            states => write!(f, "{} [{states}]", self.id),
        }
    }
}

/// The links of any `execute`, and then the command. The error is the game's message.
pub fn parse(line: &str) -> Result<Vec<Clause<'_>>, String> {
    let (mut reader, mut clauses, mut is_chain) = (Reader(line.trim()), Vec::new(), false);
    loop {
        _ = !is_chain && reader.skip("/");
        let line = reader.0.trim_start();
        let name = if is_chain { "execute" } else { reader.word().unwrap_or_default() };
        let name = name.to_lowercase();
        let arguments = reader.arguments_of(&name)?;
        is_chain = name == "execute" && !matches!(arguments[..], [Word("run")]);
        // A chain ends in a command or in a condition.
        let may_end = name != "execute" || matches!(arguments[0], Word("if" | "unless"));
        clauses.push(Clause { name, arguments, line });
        if may_end && reader.0.is_empty() {
            return Ok(clauses);
        }
    }
}

fn is_one_of(choices: &str, word: &str) -> bool {
    choices.split('|').any(|it| it.eq_ignore_ascii_case(word))
}

/// What is left of a line. A method that returns `None` may have read some of it.
#[derive(Clone, Copy)]
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn arguments_of(&mut self, name: &str) -> Result<Vec<Argument<'a>>, String> {
        let mut stops = Vec::new();
        for mut form in FORMS.lines().filter(|it| !it.starts_with('#')).map(|it| it.split(' ')) {
            if form.next().is_some_and(|names| is_one_of(names, name)) {
                let mut reader = *self;
                match reader.fill(form).filter(|_| name == "execute" || reader.0.is_empty()) {
                    Some(arguments) => {
                        *self = reader;
                        return Ok(arguments);
                    }
                    None => stops.push(reader.0),
                }
            }
        }
        // The game complains of the form that fits furthest.
        let rest = stops.into_iter().min_by_key(|it| it.len());
        let word =
            rest.ok_or_else(|| format!("Unknown command: {name}"))?.split_whitespace().next();
        Err(format!("Syntax error: Unexpected \"{}\"", word.unwrap_or_default()))
    }

    /// An argument for each slot of a form. It stops before one that does not fit.
    fn fill(&mut self, slots: impl Iterator<Item = &'a str>) -> Option<Vec<Argument<'a>>> {
        let mut arguments = Vec::new();
        for slot in slots {
            if slot.starts_with('[') && self.0.is_empty() {
                break;
            }
            let mut choices = slot.trim_matches(['[', ']']).split('|');
            arguments.push(choices.find_map(|it| self.attempt(|reader| reader.argument(it)))?);
        }
        Some(arguments)
    }

    fn argument(&mut self, kind: &'a str) -> Option<Argument<'a>> {
        let is_axes =
            |it: &&str| "xyz".chars().filter(|&axis| it.contains(axis)).count() == it.len();
        let is_namespaced = |it: &&str| it.trim_matches(':').contains(':');
        match kind {
            "<position>" => self.position().map(Position),
            "<angle>" => self.coordinate("~").map(Angle),
            "<target>" => self.target().map(Target),
            "<block>" => self.block().map(Block),
            "<integer>" => self.word()?.parse().ok().map(Integer),
            "<levels>" => self.word()?.trim_end_matches(['l', 'L']).parse().ok().map(Integer),
            "<name>" => self.name().map(Text),
            "<text>" => self.take(|_| true).map(|it| Text(it.into())),
            "<json>" => self.json().map(|_| Word(kind)),
            "<rawtext>" => self.rawtext().map(Text),
            "<item>" => self.id(Kind::Item).map(Word),
            "<entity>" => self.id(Kind::Entity).map(Word),
            "<effect>" => self.id(Kind::Effect).map(Word),
            "<enchantment>" => self.id(Kind::Enchantment).map(Word),
            "<mode>" => self.word().filter(|it| is_one_of(MODES, it)).map(Word),
            "<axes>" => self.word().filter(is_axes).map(Word),
            "<namespaced>" => self.word().filter(is_namespaced).map(Word),
            "<range>" => self.take(|c| c.is_ascii_digit() || "!.-".contains(c)).map(Word),
            "<comparison>" => self.take(|c| "<=>".contains(c)).map(Word),
            keyword => self.word()?.eq_ignore_ascii_case(keyword).then_some(Word(keyword)),
        }
    }

    /// Reads nothing unless `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut reader = *self;
        read(&mut reader).inspect(|_| *self = reader)
    }

    fn skip(&mut self, sign: &str) -> bool {
        self.0.trim_start().strip_prefix(sign).map(|rest| self.0 = rest).is_some()
    }

    /// After any spaces, one or more characters that fit.
    fn take(&mut self, mut fits: impl FnMut(char) -> bool) -> Option<&'a str> {
        let rest = self.0.trim_start();
        let taken;
        (taken, self.0) = rest.split_at(rest.find(|c| !fits(c)).unwrap_or(rest.len()));
        Some(taken).filter(|it| !it.is_empty())
    }

    fn word(&mut self) -> Option<&'a str> {
        self.take(|c| !c.is_whitespace() && (!c.is_ascii_punctuation() || "_:.+-".contains(c)))
    }

    /// A word that is no number, or anything in quotes, where `\` escapes `"` and itself.
    fn name(&mut self) -> Option<String> {
        if !self.skip("\"") {
            return self.word().filter(|it| decimal(it).is_none()).map(str::to_owned);
        }
        let (mut name, mut rest) = (String::new(), self.0.chars());
        loop {
            match rest.next()? {
                '"' => break,
                '\\' => name.push(rest.next().filter(|it| matches!(it, '"' | '\\'))?),
                other => name.push(other),
            }
        }
        self.0 = rest.as_str();
        Some(name)
    }

    fn id(&mut self, kind: Kind) -> Option<&'static str> {
        let word = self.word()?.to_lowercase();
        kind.exact(word.strip_prefix("minecraft:").unwrap_or(&word))
    }

    /// No space is needed before a `mark`, and none may part it from its number.
    fn coordinate(&mut self, mark: &str) -> Option<Coordinate> {
        let is_relative = self.skip(mark);
        if is_relative && !self.0.starts_with(|c: char| c.is_alphanumeric() || "+-.".contains(c)) {
            return Some((0.0, true));
        }
        Some((decimal(self.word()?)?, is_relative))
    }

    /// Either all three have a `^`, or none has.
    fn position(&mut self) -> Option<[Coordinate; 3]> {
        let mark = if self.0.trim_start().starts_with('^') { "^" } else { "~" };
        let axes = [self.coordinate(mark)?, self.coordinate(mark)?, self.coordinate(mark)?];
        axes.iter().all(|&(_, is_relative)| is_relative || mark == "~").then_some(axes)
    }

    /// `[a, b]`, or nothing.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        let is_open = self.skip("[");
        while is_open && !self.skip("]") {
            (items.is_empty() || self.skip(",")).then_some(())?;
            items.push(item(self)?);
        }
        Some(items)
    }

    fn target(&mut self) -> Option<Selector<'a>> {
        if self.skip("@") {
            let kind = self.0.split([' ', '[']).next().filter(|it| is_one_of(SELECTORS, it))?;
            self.skip(kind);
            return Some(Selector { kind, filters: self.list(Self::filter)? });
        }
        let is_quoted = self.0.trim_start().starts_with('"');
        // In quotes, a name that is not ASCII matches nobody.
        let name = Some(self.name()?).filter(|it| it.is_ascii() || !is_quoted).unwrap_or_default();
        Some(Selector { kind: "a", filters: vec![("name", false, name)] })
    }

    fn filter(&mut self) -> Option<(&'a str, bool, String)> {
        let key = self.word().filter(|_| self.skip("="))?;
        let is_negated = is_one_of("name|type|family|tag|m", key) && self.skip("!");
        let value = match key {
            "name" | "type" | "family" => self.name()?,
            "tag" => self.attempt(Self::name).unwrap_or_default(),
            "m" => self.word().filter(|it| is_one_of(MODES, it))?.into(),
            "c" | "l" | "lm" => self.word()?.parse::<i32>().ok()?.to_string(),
            "x" | "y" | "z" => self.coordinate("~")?.0.to_string(),
            _ if is_one_of("r|rm|dx|dy|dz|rx|rxm|ry|rym", key) => {
                decimal(self.word()?)?.to_string()
            }
            "hasitem" if self.0.trim_start().starts_with('[') => self.list(Self::braces)?.concat(),
            "hasitem" | "scores" | "haspermission" | "has_property" => self.braces()?.into(),
            _ => return None,
        };
        Some((key, is_negated, value))
    }

    /// What stands in `{…}`, unchecked.
    fn braces(&mut self) -> Option<&'a str> {
        self.skip("{").then(|| self.take(|c| c != '}'))?.filter(|_| self.skip("}"))
    }

    /// Names and strings are quoted, numbers and booleans are bare, and no state is given twice.
    fn block(&mut self) -> Option<BlockState<'a>> {
        let id = self.id(Kind::Block)?;
        let listed = block::Block::plain(id);
        let pairs = self.list(|reader| {
            let name = reader.skip("\"").then(|| reader.word())??;
            (listed.has(name) && reader.skip("\"") && reader.skip("=")).then_some(())?;
            let written = reader.take(|c| c.is_alphanumeric() || "\"_-".contains(c))?;
            let mut spellings = listed.values(name).map(|value| match value {
                "true" | "false" => value.to_owned(),
                _ => decimal(value).map_or(format!("\"{value}\""), |_| value.to_owned()),
            });
            spellings.any(|it| it == written).then_some((name, written))
        })?;
        let states = BTreeMap::from_iter(pairs.iter().copied());
        (states.len() == pairs.len()).then_some(BlockState { id, states })
    }

    /// An object that takes the rest of the line.
    fn json(&mut self) -> Option<Value> {
        serde_json::from_str(self.take(|_| true)?).ok().filter(Value::is_object)
    }

    /// The plain text of its parts.
    fn rawtext(&mut self) -> Option<String> {
        let text_of = |part: &Value| match part.get("text") {
            Some(text) => text.as_str().map(str::to_owned),
            None => ["translate", "selector", "score"]
                .iter()
                .find_map(|it| part.get(it))
                .map(|_| "".into()),
        };
        self.json()?["rawtext"].as_array()?.iter().map(text_of).collect()
    }
}

/// The game knows no exponent, `inf` or `NaN`.
fn decimal(word: &str) -> Option<f64> {
    word.parse().ok().filter(|_| !word.contains(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_are_accepted_and_refused_as_the_game_does() {
        // A line that is accepted, a part of it, and what makes it refused in that part's place.
        let cases = [
            ("/LIST", "LIST", "seed||list all"),
            ("give @s minecraft:bread 2", "bread 2", "bred|bread two|bread{a:1}|bread 1 0 more"),
            ("effect @s speed 30 1 true", "@s speed", "give @s speed|@s|@s sped"),
            ("tp ~~1.5~-2 90", "~~1.5~-2", "~ ^ ~|^ ^ 1|~ ~x ~|0 1e3 0|1,2,3|~ ~ ~ ~ ~"),
            ("setblock ^ ^1 ^ red_wool keep", "red_wool", "wool|red_wool 14|oak_door|air hollow"),
            ("fill 0 0 0 1 1 1 air replace dirt []", "replace", "keep|1"),
            ("kill @e[type=!cow, r=5,scores={a=1..}]", "r=5", "distance=..5|r=far|r=!5|r|"),
            ("testfor @a[name=\"小 明\",m=creative]", "@a", "@x|@all|@ a|Alex"),
            (r#"op "a\" \\b""#, r#""a\" \\b""#, r#"a b|"a|123|"a\n"|a"b|@s[c=1"#),
            (r#"setblock 0 0 0 bed ["direction"=2]"#, "=2", r#":2|="2"|=4|=2,|=2,"direction"=2"#),
            (r#"setblock 0 0 0 oak_log["pillar_axis"="x"]"#, "\"x\"", "x|\"w\""),
            (r#"setblock 0 0 0 lantern ["hanging"=true]"#, "\"hanging\"", "hanging|\"open_bit\""),
            (r#"tellraw @a {"rawtext":[{"text":"hi"}]}"#, "]}", r#"]|]} more|,"hi"]}|,{"a":1}]}"#),
            ("execute as 小明 at @s run execute in nether run say hi", "say hi", "|say|data get"),
            ("execute align xz unless entity @p", "unless entity @p", "|as @p|if data|on owner"),
            ("execute if blocks 0 0 0 1 1 1 5 5 5 all run list", " all", "| some"),
            ("execute positioned ~ ~ ~ run list", "positioned ~ ~ ~", "@p ~ ~ ~|align xx|in end"),
            ("structure save a:b 0 0 0 1 1 1 false disk", "false disk", "disk false|no"),
        ];
        for (line, part, mistakes) in cases {
            assert_eq!(super::parse(line).err(), None, "{line}");
            for wrong in mistakes.split('|').map(|it| line.replace(part, it)) {
                assert!(super::parse(&wrong).is_err(), "{wrong}");
            }
        }
    }
}
