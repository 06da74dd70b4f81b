//! Reads a command line far enough to say what it really does.

/// The words of a command. Quoted text and brackets stay whole, and `~1~2` is two words.
#[derive(Clone, Debug)]
pub struct Words<'a> {
    rest: &'a str,
}

impl<'a> Words<'a> {
    pub fn new(line: &'a str) -> Self {
        Self { rest: line }
    }

    pub fn rest(&self) -> &'a str {
        self.rest.trim()
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.clone().next()
    }

    /// Takes the next word if it is this keyword.
    pub fn accept(&mut self, keyword: &str) -> bool {
        self.accept_if(|word| word.eq_ignore_ascii_case(keyword)).is_some()
    }

    pub fn accept_if(&mut self, wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        self.peek().filter(|word| wanted(word)).and_then(|_| self.next())
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let line = self.rest.trim_start();
        let plain_end = || {
            let ends = |c: char| c.is_whitespace() || "\"[{~^@".contains(c);
            line.char_indices().skip(1).find(|&(_, c)| ends(c)).map_or(line.len(), |(at, _)| at)
        };
        let end = match line.chars().next()? {
            '"' | '[' | '{' => enclosed_len(line).unwrap_or(line.len()),
            '@' => {
                // The game allows spaces between a selector and its filters.
                let after = line[plain_end()..].trim_start();
                let start = line.len() - after.len();
                if after.starts_with('[') {
                    start + enclosed_len(after).unwrap_or(after.len())
                } else {
                    plain_end()
                }
            }
            _ => plain_end(),
        };
        let (word, rest) = line.split_at(end);
        self.rest = rest;
        Some(word)
    }
}

/// The length of the string or bracket that `text` starts with, if it is closed.
fn enclosed_len(text: &str) -> Option<usize> {
    let (mut depth, mut quoted, mut escaped) = (0_usize, false, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if escaped => escaped = false,
            '\\' if quoted => escaped = true,
            '"' => quoted = !quoted,
            '[' | '{' if !quoted => depth += 1,
            ']' | '}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && !quoted {
            return Some(at + 1);
        }
    }
    None
}

/// A command with every `execute` around it taken apart.
#[derive(Debug, PartialEq)]
pub struct Parsed<'a> {
    /// What the `execute` subcommands change, in order.
    pub shifts: Vec<Shift<'a>>,
    /// The innermost command's name: lower case, with no slash and no `minecraft:`.
    /// It is `execute` for a chain that only tests.
    pub root: String,
    pub arguments: &'a str,
    /// The innermost command as written, from its name to the end of the line.
    pub command: &'a str,
}

/// A subcommand of `execute` that changes who runs the command, or where.
#[derive(Debug, PartialEq)]
pub enum Shift<'a> {
    /// `as <target>`.
    Executor(&'a str),
    /// `at <target>` or `positioned as <target>`.
    PlaceOf(&'a str),
    /// `positioned x y z`.
    Position([&'a str; 3]),
    /// `in <dimension>`.
    Dimension(&'a str),
    /// `rotated as <target>` or `facing entity <target>`, which repeat the command for each match.
    TurnedBy(&'a str),
}

impl Parsed<'_> {
    /// The root without any namespace, as the game also offers it.
    pub fn bare_root(&self) -> &str {
        self.root.rsplit(':').next().unwrap_or_default()
    }
}

/// `None` if the line has no command's name, or an `execute` that is not in the current grammar.
pub fn parse(mut line: &str) -> Option<Parsed<'_>> {
    let mut shifts = Vec::new();
    loop {
        let command = line.trim_start_matches(|c: char| c == '/' || c.is_whitespace());
        let in_name = |c: char| c.is_ascii_alphanumeric() || "_:?".contains(c);
        let (name, arguments) =
            command.split_at(command.find(|c| !in_name(c)).unwrap_or(command.len()));
        // Whatever else touches the name, the game might skip it or read it as a letter.
        if name.is_empty()
            || arguments.starts_with(|c: char| !c.is_whitespace() && !"@\"~^".contains(c))
        {
            return None;
        }
        let root = name.to_ascii_lowercase().trim_start_matches("minecraft:").to_owned();
        let mut parsed = Parsed { shifts, root, arguments: arguments.trim(), command };
        if parsed.bare_root() != "execute" {
            return Some(parsed);
        }
        let mut words = Words::new(arguments);
        while !words.accept("run") {
            let tests = subcommand(&mut words, &mut parsed.shifts)?;
            if tests && words.peek().is_none() {
                return Some(Parsed { root: "execute".into(), ..parsed });
            }
        }
        (line, shifts) = (words.rest(), parsed.shifts);
    }
}

/// Reads one subcommand of `execute`, and returns whether it is a test, which may end the chain.
fn subcommand<'a>(words: &mut Words<'a>, shifts: &mut Vec<Shift<'a>>) -> Option<bool> {
    match words.next()?.to_ascii_lowercase().as_str() {
        "as" => shifts.push(Shift::Executor(target(words)?)),
        "at" => shifts.push(Shift::PlaceOf(target(words)?)),
        "positioned" if words.accept("as") => shifts.push(Shift::PlaceOf(target(words)?)),
        "positioned" => shifts.push(Shift::Position(numbers(words)?)),
        "rotated" if words.accept("as") => shifts.push(Shift::TurnedBy(target(words)?)),
        "rotated" => _ = numbers::<2>(words)?,
        "facing" if words.accept("entity") => {
            shifts.push(Shift::TurnedBy(target(words)?));
            one_of(words, &["eyes", "feet"])?;
        }
        "facing" => _ = numbers::<3>(words)?,
        "anchored" => one_of(words, &["eyes", "feet"])?,
        "align" => _ = words.accept_if(|axes| axes.chars().all(|c| "xyz".contains(c)))?,
        "in" => shifts.push(Shift::Dimension(name(words)?)),
        "if" | "unless" => return condition(words).map(|()| true),
        _ => return None,
    }
    Some(false)
}

fn condition(words: &mut Words<'_>) -> Option<()> {
    match words.next()?.to_ascii_lowercase().as_str() {
        "entity" => _ = target(words)?,
        "block" => {
            numbers::<3>(words)?;
            name(words)?;
            words.accept_if(|states| states.starts_with('[') && enclosed_len(states).is_some());
        }
        "blocks" => {
            numbers::<9>(words)?;
            one_of(words, &["all", "masked"])?;
        }
        "score" => {
            target(words)?;
            name(words)?;
            if words.accept("matches") {
                words.accept_if(|range| {
                    range.chars().all(|c| c.is_ascii_digit() || "!.-".contains(c))
                })?;
            } else {
                one_of(words, &["<", "<=", "=", ">=", ">"])?;
                target(words)?;
                name(words)?;
            }
        }
        _ => return None,
    }
    Some(())
}

fn one_of(words: &mut Words<'_>, keywords: &[&str]) -> Option<()> {
    keywords.iter().any(|keyword| words.accept(keyword)).then_some(())
}

fn name<'a>(words: &mut Words<'a>) -> Option<&'a str> {
    words.accept_if(|word| match word.starts_with('"') {
        true => enclosed_len(word).is_some(),
        false => word.chars().all(|c| !c.is_ascii_punctuation() || "_:.-#".contains(c)),
    })
}

fn target<'a>(words: &mut Words<'a>) -> Option<&'a str> {
    let is_selector = |word: &str| {
        let (kind, filters) = word.split_at(word.find('[').unwrap_or(word.len()));
        let named = kind
            .trim_end()
            .strip_prefix('@')
            .is_some_and(|kind| kind.chars().all(|c| c.is_ascii_alphabetic()));
        named && (filters.is_empty() || enclosed_len(filters).is_some())
    };
    words.accept_if(is_selector).or_else(|| name(words))
}

pub fn is_coordinate(word: &str) -> bool {
    let number = word.strip_prefix(['~', '^']).unwrap_or(word);
    number.is_empty() || (number.parse::<f64>().is_ok() && !number.contains(char::is_alphabetic))
}

pub fn numbers<'a, const N: usize>(words: &mut Words<'a>) -> Option<[&'a str; N]> {
    let taken: Vec<&str> = std::iter::from_fn(|| words.accept_if(is_coordinate)).take(N).collect();
    taken.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_is_what_really_runs() {
        for (line, root) in [
            ("/OP Sam", "op"),
            ("minecraft:op@s", "op"),
            ("say do not run op", "say"),
            (
                "execute as @a [name=\"x] run say\"] at @s run /execute positioned~~1~ run op Sam",
                "op",
            ),
            ("execute as run run op Sam", "op"),
            (
                "execute if score @s run matches 1.. unless block 0 0 0 oak_log[\"pillar_axis\"=\"x\"] run kill",
                "kill",
            ),
            ("execute if entity @e[hasitem=[{item=apple}]]", "execute"),
        ] {
            assert_eq!(parse(line).unwrap().root, root, "{line}");
        }
    }

    #[test]
    fn what_is_not_in_the_grammar_does_not_parse() {
        for line in [
            "",
            "execute",
            "execute @p ~ ~ ~ op Sam",
            "execute as @a",
            "execute as @a[ run op Sam",
            "\"op\" Sam",
            "o\u{200b}p Sam",
            "ｏｐ Sam",
        ] {
            assert_eq!(parse(line), None, "{line}");
        }
    }
}
