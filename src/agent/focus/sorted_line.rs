//! Which parts of a player's line ask for knowledge, and which for an act.

use crate::model::PhraseMatcher;

const POLITE_OPENINGS: &str = "hey,ok,okay,now,please,can you,could you,will you,would you,请,麻烦,你,帮我,现在,再,在这里,给我";
const ASKING_OPENINGS: &str = "what,which,who,whose,where,when,why,how,is,are,was,were,does,did,am i,do you,do i,explain,tell me";
const CHINESE_ASKING: &str = "什么,哪,谁,多少,怎么,怎样,如何,为何,几个,是不是";
/// These make a request of what would read as a question.
const REQUESTING: &str = "how about,what about,why not,why don t,is it possible,you mind,怎么样,给我,帮我,都行,都可以,随便";
const IN_DOUBT: &str = "?,吗";
const JOINING: &str = "and,then,also,并,再,然后,还要";

/// A player's line, sorted into questions and orders.
pub struct SortedLine {
    pub whole: PhraseMatcher,
    /// The sentences that are no questions for knowledge.
    pub statements: PhraseMatcher,
    /// Those of them that are not in doubt, without their polite openings.
    pub orders: PhraseMatcher,
    pub ends_by_asking: bool,
    pub may_have_several_parts: bool,
}

fn is_asking(sentence: &PhraseMatcher) -> bool {
    let opens_so = sentence.after_openings(POLITE_OPENINGS).begins_with(ASKING_OPENINGS);
    (opens_so || sentence.holds(CHINESE_ASKING)) && !sentence.holds(REQUESTING)
}

impl SortedLine {
    pub fn of(line: &str) -> Self {
        let whole = PhraseMatcher::of(line);
        let statements: PhraseMatcher = whole.sentences().filter(|it| !is_asking(it)).collect();
        let firm: PhraseMatcher = statements.sentences().filter(|it| !it.holds(IN_DOUBT)).collect();
        Self {
            orders: firm.after_openings(POLITE_OPENINGS),
            statements,
            ends_by_asking: is_asking(&whole.last_sentence()),
            may_have_several_parts: whole.sentences().count() > 1
                || whole.holds(JOINING)
                || line.contains([',', '，', ';', '；']),
            whole,
        }
    }
}
