//! HTML as Markdown for a model, without the links, pictures and padding that only cost tokens.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use htmd::{
    Element, HtmlToMarkdown, HtmlToMarkdownBuilder,
    element_handler::{HandlerResult, Handlers},
    options::{BulletListMarker, NestingDepthLimit, Options},
};
use html5ever::{interface::Tracer, parse_document, tendril::TendrilSink};
use markup5ever_rcdom::{Handle, RcDom};

use crate::model::one_line;

/// The levels of nested HTML that are read of a wiki or web page.
const MAX_DEPTH: usize = 100;
/// The parser steps for a wiki or web page. Each tag may visit every open element.
const MAX_STEPS: usize = 2_000_000;
/// The time to parse a wiki or web page.
const MAX_PARSE_TIME: Duration = Duration::from_secs(5);
const PIECE_BYTES: usize = 1024;

/// The rules for any page, to which a site's own can be added.
pub fn rules() -> HtmlToMarkdownBuilder {
    HtmlToMarkdown::builder()
        .options(Options {
            bullet_list_marker: BulletListMarker::Dash,
            ul_bullet_spacing: 1,
            ol_number_spacing: 1,
            nesting_depth_limit: NestingDepthLimit::Omit(MAX_DEPTH),
            ..Options::default()
        })
        .skip_tags(vec!["iframe", "img", "noscript", "script", "style", "svg", "template"])
        .add_handler(
            vec!["a", "b", "em", "i", "strong", "tbody", "td", "tfoot", "th", "thead"],
            contents,
        )
        .add_handler(vec!["table"], table)
        .add_handler(vec!["tr"], row)
}

/// Of a page that is too costly to parse, the start.
pub fn markdown(html: &str, rules: HtmlToMarkdownBuilder) -> String {
    let text = rules.build().convert(&parse(html).document).unwrap_or_default();
    text.lines().map(str::trim_end).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n")
}

fn contents(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    Some(handlers.walk_children(element.node, element.context))
}

/// Markdown's own tables need a header, and pad each row to the longest.
fn table(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    Some(format!("\n\n{}\n\n", contents(handlers, element)?.content).into())
}

fn row(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let children = element.node.children();
    let cells: Vec<String> = children
        .iter()
        .filter(|it| matches!(it.tag_name(), Some("td" | "th")))
        .filter_map(|it| Some(one_line(&handlers.handle(&it, element.context)?.content)))
        .collect();
    Some(format!("\n{}\n", cells.join(" | ").trim_end_matches([' ', '|'])).into())
}

fn parse(mut html: &str) -> RcDom {
    let mut parser = parse_document(RcDom::default(), Default::default());
    let (began, mut steps) = (Instant::now(), 0);
    while !html.is_empty() && steps < MAX_STEPS && began.elapsed() < MAX_PARSE_TIME {
        let (piece, rest) = html.split_at(html.floor_char_boundary(PIECE_BYTES));
        parser.process(piece.into());
        let open = OpenElements::default();
        parser.tokenizer.sink.trace_handles(&open);
        steps += open.0.get() * piece.matches('<').count();
        html = rest;
    }
    parser.finish()
}

#[derive(Default)]
struct OpenElements(Cell<usize>);

impl Tracer for OpenElements {
    type Handle = Handle;

    fn trace_handle(&self, _: &Handle) {
        self.0.update(|count| count + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    #[test]
    fn a_page_keeps_its_structure_and_loses_its_scripts_links_and_pictures() {
        let page = "<SCRIPT>if (a<b && c>d) go()</SCRIPT><h2>Bees</h2><p>Wax\n &amp; <a href=/h><b>honey</b></a>\
            <img src=x alt=y><ul><li>红<i>石</i>粉</ul><table><tr><th>Health<td>10<br>points<tr><td>Size<td></table>\
            <pre><code>if a:\n  b_c</code></pre>";
        assert_eq!(
            markdown(page, rules()),
            "## Bees\nWax \\& honey\n- 红石粉\nHealth | 10 points\nSize\n```\nif a:\n  b_c\n```"
        );
    }

    #[test]
    fn endless_nesting_ends_the_page() {
        for tags in ["<div>", "<ul><li>", "<b>", "<table><tr><td>", "<blockquote>"] {
            let page = format!("<p>Start</p>{}End", tags.repeat((2 << 20) / tags.len()));
            let text = markdown(&page, rules());
            assert!(text.starts_with("Start") && !text.contains("End"), "{tags}: {text:.200}");
        }
    }

    #[test]
    fn a_long_page_is_read_to_its_end() {
        let page = format!("{}{}End", "<div>".repeat(20), "<p>界</p>".repeat(20_000));
        assert!(markdown(&page, rules()).ends_with("界\nEnd"));
    }

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn no_script_is_shown_in_any_page(page in "(<|>|</|<td>|<table>|<pre>|b|&amp;|界| ){0,12}") {
            assert!(!markdown(&format!("<script>go()</script>{page}"), rules()).contains("go()"));
        }
    }
}
