//! The words of a web page or of a search snippet.

/// With `gap` between the texts of neighbouring elements.
pub fn visible_text(html: &str, gap: &str) -> String {
    let (start, rest) = html.split_once('<').unwrap_or((html, ""));
    let (mut pieces, mut hidden_until) = (vec![start], None);
    for (tag, after) in rest.split('<').filter_map(|piece| piece.split_once('>')) {
        let name = tag.split_whitespace().next().unwrap_or_default().to_lowercase();
        hidden_until = match hidden_until {
            None => ["script", "style", "svg"].contains(&name.as_str()).then(|| format!("/{name}")),
            Some(end) => Some(end).filter(|end| *end != name),
        };
        pieces.extend(hidden_until.is_none().then_some(after));
    }
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#039;", "'"),
        ("&nbsp;", " "),
        ("&amp;", "&"),
    ];
    let words = pieces.join(gap).split_whitespace().collect::<Vec<_>>().join(" ");
    entities.iter().fold(words, |words, (entity, character)| words.replace(entity, character))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    #[test]
    fn a_page_is_read_without_its_markup_and_scripts() {
        let page =
            "<html><SCRIPT src=x>if (a<b && c>d) go()</SCRIPT><p>Bees\n &amp; <b>honey</b></p>";
        assert_eq!(visible_text(page, " "), "Bees & honey");
        assert_eq!(visible_text("红<b>石</b>粉", ""), "红石粉");
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn no_tag_is_left_in_any_page(page in "(<|>|</|script|b|&amp;|界| ){0,12}") {
            assert!(!visible_text(&page, " ").contains('<'));
        }
    }
}
