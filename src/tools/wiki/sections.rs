//! Which section of a page answers a question.

use crate::model::is_chinese;

/// Words of a question, and the headings that answer it, best first. The first topic that fits wins.
const TOPICS: &[(&str, &str)] = &[
    (
        "craft with,crafted with,make with,made with,合成什么,做什么",
        "crafting ingredient,合成材料,usage,用途",
    ),
    ("brew,酿", "brewing,酿造"),
    ("smelt,cook,烧,熔炼", "smelting,cooking,烧炼,smelting ingredient,烧炼材料"),
    ("breed,繁殖", "breeding,繁殖"),
    ("tame,taming,驯", "taming,驯服"),
    ("drop,掉", "drops,掉落物,breaking,破坏"),
    (
        "craft,recipe,make,合成,配方,制作,怎么做,如何做",
        "crafting,合成,brewing,酿造,smelting,烧炼,creation,obtaining,获取",
    ),
    (
        "spawn,where,find,生成,哪里,哪儿,在哪",
        "spawning,natural generation,自然生成,generation,生成,obtaining,获取",
    ),
    ("obtain,get,获取,获得,得到", "obtaining,获取"),
    ("use,using,usage,用途,什么用,怎么用,使用", "usage,用途"),
];

/// What a call says of the part that it wants.
#[derive(Clone)]
pub enum WantedSection {
    Named(String),
    /// Whatever answers the player's question.
    Answer(String),
}

impl WantedSection {
    /// Its place among the headings of the page `title`. `None` stands for the lead.
    pub fn among(&self, headings: &[String], title: &str) -> Option<usize> {
        let headings: Vec<String> = headings.iter().map(|it| it.to_lowercase()).collect();
        match self {
            Self::Named(name) => {
                let name = name.trim().to_lowercase().replace('_', " ");
                let exact = headings.iter().rposition(|it| *it == name);
                exact
                    .or_else(|| headings.iter().position(|it| mentions(it, &name)))
                    .or_else(|| answering(&name, &headings))
            }
            // A question about the crafting table need not be about crafting.
            Self::Answer(question) => {
                answering(&question.to_lowercase().replace(&title.to_lowercase(), " "), &headings)
            }
        }
    }
}

fn answering(question: &str, headings: &[String]) -> Option<usize> {
    // A mob has Breeding twice: under Drops for the experience, and later for how to do it.
    let by_topic = TOPICS
        .iter()
        .filter(|(cues, _)| cues.split(',').any(|cue| mentions(question, cue)))
        .flat_map(|(_, answers)| answers.split(','))
        .find_map(|answer| headings.iter().rposition(|it| it == answer));
    // Players name their edition, and the sections of that name hold its history.
    let is_edition = |heading: &str| heading.ends_with("edition") || heading.ends_with('版');
    by_topic.or_else(|| headings.iter().position(|it| !is_edition(it) && mentions(question, it)))
}

/// Whether the phrase is in the text, whatever the endings of English words.
fn mentions(text: &str, phrase: &str) -> bool {
    fn stems(text: &str) -> Vec<&str> {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        words.map(crate::store::stem).collect()
    }
    if phrase.contains(is_chinese) {
        return text.contains(phrase);
    }
    let phrase = stems(phrase);
    !phrase.is_empty() && stems(text).windows(phrase.len()).any(|it| it == phrase)
}

/// After History come only versions, trivia, pictures and links.
pub fn listed(headings: &[String]) -> String {
    let mut parts = headings.split_inclusive(|it| it == "History" || it == "历史");
    parts.next().unwrap_or_default().join(", ")
}

/// The headings of a page in Markdown, and its wanted section with the subsections, or else all of it.
pub fn of_markdown(page: &str, title: &str, wanted: &WantedSection) -> (Vec<String>, String) {
    let lines: Vec<&str> = page.lines().collect();
    let heading = |(number, line): (usize, &&str)| {
        let (marks, name) = line.split_once(' ')?;
        let is_heading = marks.len() > 1 && marks.bytes().all(|it| it == b'#');
        is_heading.then(|| ((number, marks.len()), name.trim().to_owned()))
    };
    let (places, names): (Vec<_>, Vec<_>) = lines.iter().enumerate().filter_map(heading).unzip();
    let Some(chosen) = wanted.among(&names, title) else { return (names, page.to_owned()) };
    let (start, level) = places[chosen];
    let end = places[chosen + 1..].iter().find(|it| it.1 <= level).map_or(lines.len(), |it| it.0);
    (names, lines[start..end].join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ENGLISH: &str =
        "Obtaining,Breaking,Crafting,Usage,Powers,Crafting ingredient,Bedrock Edition";
    const CHINESE: &str = "获取,破坏,合成,用途,状态效果,合成材料,基岩版";

    fn chosen(wanted: WantedSection, title: &str, headings: &str) -> String {
        let headings: Vec<String> = headings.split(',').map(str::to_owned).collect();
        wanted.among(&headings, title).map_or("lead".into(), |it| headings[it].clone())
    }

    #[test]
    fn a_question_finds_its_section_in_either_language() {
        for (question, title, headings, section) in [
            ("How do I craft a beacon in Bedrock Edition?", "Beacon", ENGLISH, "Crafting"),
            ("what can I make with glass", "Glass", ENGLISH, "Crafting ingredient"),
            ("which power is best", "Beacon", ENGLISH, "Powers"),
            ("where are beacons", "Beacon", ENGLISH, "Obtaining"),
            ("what is a crafting table in bedrock edition", "Crafting Table", ENGLISH, "lead"),
            ("is it in Minecraft?", "Beacon", ENGLISH, "lead"),
            ("信标怎么做", "信标", CHINESE, "合成"),
            ("信标有哪些状态效果", "信标", CHINESE, "状态效果"),
            ("基岩版的信标是什么", "信标", CHINESE, "lead"),
        ] {
            assert_eq!(chosen(WantedSection::Answer(question.into()), title, headings), section);
        }
    }

    #[test]
    fn a_name_is_matched_loosely() {
        for (name, headings, section) in [
            ("crafting_ingredient", ENGLISH, "Crafting ingredient"),
            ("ingredients", ENGLISH, "Crafting ingredient"),
            ("Recipe", ENGLISH, "Crafting"),
            ("Bedrock", ENGLISH, "Bedrock Edition"),
            ("Crafting", CHINESE, "合成"),
            ("合成配方", CHINESE, "合成"),
            ("intro", ENGLISH, "lead"),
            ("?", ENGLISH, "lead"),
        ] {
            assert_eq!(chosen(WantedSection::Named(name.into()), "Beacon", headings), section);
        }
    }

    #[test]
    fn a_section_of_markdown_ends_at_the_next_of_its_level() {
        let page = "# Bee\nLead\n## Usage\nA\n### Honey\nB\n## History\nC\n## Trivia";
        let (names, words) = of_markdown(page, "Bee", &WantedSection::Named("usage".into()));
        assert_eq!(listed(&names), "Usage, Honey, History");
        assert_eq!(words, "## Usage\nA\n### Honey\nB");
    }
}
