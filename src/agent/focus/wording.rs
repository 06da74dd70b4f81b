//! What the wording of a player's line tells, in English and Chinese.

use crate::model::is_chinese;

const POLITE_OPENINGS: &str = "hey,ok,okay,now,please,can you,could you,will you,would you,请,麻烦,你,帮我,现在,再,在这里,给我";
const ASKING_OPENINGS: &str = "what,which,who,whose,where,when,why,how,is,are,was,were,does,did,am i,do you,do i,explain,tell me";
const SUGGESTING_OPENINGS: &str = "how about,what about,why not,why don t,is it possible,怎么样";
const CHINESE_ASKING: &str = "什么,哪,谁,多少,怎么,怎样,如何,为何,几个,是不是";
const JOINING: &str = "and,then,also,并,再,然后,还要";

/// A line in lower case, with a space around each word and each Chinese character.
pub struct Wording {
    sentences: Vec<String>,
}

fn spaced(words: &str) -> String {
    let mut spaced = String::from(" ");
    for c in words.to_lowercase().chars() {
        if (is_chinese(c) || !c.is_alphanumeric()) && !spaced.ends_with(' ') {
            spaced.push(' ');
        }
        spaced.extend(c.is_alphanumeric().then_some(c));
        spaced.extend(is_chinese(c).then_some(' '));
    }
    if spaced.ends_with(' ') { spaced } else { spaced + " " }
}

fn each(cues: &str) -> impl Iterator<Item = String> {
    cues.split(',').filter(|it| !it.is_empty()).map(spaced)
}

/// A plural counts as well.
fn holds(sentence: &str, cues: &str) -> bool {
    each(cues)
        .any(|it| sentence.contains(&it) || sentence.contains(&format!("{}s ", it.trim_end())))
}

fn begins(sentence: &str, cues: &str) -> bool {
    each(cues).any(|it| sentence.starts_with(&it))
}

fn without_politeness(mut sentence: &str) -> &str {
    while let Some(opening) = each(POLITE_OPENINGS).find(|it| sentence.starts_with(it)) {
        sentence = &sentence[opening.len() - 1..];
    }
    sentence
}

fn is_asking(sentence: &str) -> bool {
    (begins(without_politeness(sentence), ASKING_OPENINGS) || holds(sentence, CHINESE_ASKING))
        && !holds(sentence, SUGGESTING_OPENINGS)
}

impl Wording {
    pub fn of(line: &str) -> Self {
        let sentences = line.split(['.', '!', '?', '\n', '。', '！', '？']).map(spaced);
        Self { sentences: sentences.filter(|it| it != " ").collect() }
    }

    pub fn holds(&self, cues: &str) -> bool {
        self.sentences.iter().any(|it| holds(it, cues))
    }

    /// Whether a sentence that is no question begins with one of these.
    pub fn orders(&self, cues: &str) -> bool {
        self.sentences.iter().any(|it| begins(without_politeness(it), cues) && !is_asking(it))
    }

    /// Whether it ends by asking for knowledge. What goes before that is taken as its setting.
    pub fn is_question(&self) -> bool {
        self.sentences.last().is_some_and(|it| is_asking(it))
    }

    pub fn may_ask_for_several_things(&self) -> bool {
        self.sentences.len() > 1 || self.holds(JOINING)
    }
}
