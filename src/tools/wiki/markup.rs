//! The wiki's HTML as text. Its recipes are pictures in a grid, whose names are only in attributes.

use htmd::{
    Element,
    element_handler::{HandlerResult, Handlers},
    node::Node,
};
use indexmap::IndexMap;

use crate::tools::html;

/// Classes of what tells a player nothing.
const LEFT_OUT: &[&str] = &[
    "chest-json",
    "gallery",
    "hatnote",
    "history-json",
    "infobox-imagearea",
    "msgbox",
    "mw-editsection",
    "mw-ext-cite-error",
    "navbox",
    "reference",
    "references",
    "searchaux",
    "toc",
];

pub fn text(page: &str) -> String {
    let tags = vec!["div", "ol", "p", "pre", "span", "sup", "table", "ul"];
    let rules = html::rules()
        .skip_tags(vec!["audio", "figure"])
        .add_handler(tags, by_class)
        .add_handler(vec!["td"], cell);
    without_escapes(&html::markdown(page, rules))
}

fn by_class(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let node = element.node;
    let is_hidden =
        node.attr("style").is_some_and(|it| it.replace(' ', "").contains("display:none"));
    if is_hidden || LEFT_OUT.iter().any(|class| has(node, class)) {
        None
    } else if has(node, "mcui") {
        Some(recipe(node).into())
    } else if has(node, "invslot") {
        Some(format!(" {} ", Stack::of(node)?).into())
    } else if has(node, "droptable-tabber") {
        // The other tabs repeat the numbers, and would push out Bedrock's table, which comes second.
        let first = node.find(|it| has(it, "tabbertab"));
        Some(handlers.walk_children(first.as_ref().unwrap_or(node), element.context))
    } else if let Some(title) = node.attr("data-title").filter(|_| has(node, "tabbertab")) {
        Some(format!("\n\n{title}:{}", handlers.fallback(element)?.content).into())
    } else {
        handlers.fallback(element)
    }
}

/// A cell with only a picture, such as the tool that mines a block, says it in a tooltip.
fn cell(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let words = handlers.fallback(element).filter(|it| !it.content.trim().is_empty());
    words.or_else(|| Some(attribute_within(element.node, "title")?.into()))
}

fn attribute_within(node: &Node, key: &str) -> Option<String> {
    let owner = node.find(|it| it.attr(key).is_some_and(|it| !it.is_empty()))?;
    owner.attr(key).map(|it| it.to_string())
}

/// A model would copy Markdown's `oak\_log` into a command.
fn without_escapes(markdown: &str) -> String {
    let (mut plain, mut characters) = (String::new(), markdown.chars().peekable());
    while let Some(it) = characters.next() {
        let escaped = characters.next_if(|next| it == '\\' && next.is_ascii_punctuation());
        plain.push(escaped.unwrap_or(it));
    }
    plain
}

fn has(node: &Node, class: &str) -> bool {
    node.attr("class").is_some_and(|it| it.split_whitespace().any(|it| it == class))
}

/// Reads the outermost elements of this class.
fn each<T>(node: &Node, class: &str, read: &impl Fn(&Node) -> T) -> Vec<T> {
    if has(node, class) {
        return vec![read(node)];
    }
    node.children().iter().flat_map(|it| each(&it, class, read)).collect()
}

struct Stack {
    name: String,
    count: u32,
}

impl Stack {
    /// Slots with several items show them in step, so the first of each make one true recipe.
    fn of(slot: &Node) -> Option<Self> {
        let item = slot.find(|it| has(it, "invslot-item"))?;
        let keys = ["title", "data-minetip-title", "alt"];
        let name = keys.into_iter().find_map(|key| attribute_within(&item, key))?;
        let size = |within: &Node| {
            let label = within.find(|it| has(it, "invslot-stacksize"))?;
            label.find(|it| it.text().is_some())?.text()?.trim().parse().ok()
        };
        let children = slot.children();
        let mut beside =
            children.iter().filter(|it| it.find(|it| has(it, "invslot-item")).is_none());
        let count = size(&item).or_else(|| beside.find_map(|it| size(&it))).unwrap_or(1);
        Some(Self { name, count })
    }
}

impl std::fmt::Display for Stack {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.count {
            1 => write!(out, "{}", self.name),
            count => write!(out, "{count} {}", self.name),
        }
    }
}

/// The sums come first, since a model counts badly, and then the rows where their order matters.
fn recipe(grid: &Node) -> String {
    let slots = |node: &Node| each(node, "invslot", &Stack::of);
    let sum = |class: &str| {
        let mut counts = IndexMap::<String, u64>::new();
        for stack in each(grid, class, &slots).into_iter().flatten().flatten() {
            *counts.entry(stack.name).or_default() += u64::from(stack.count);
        }
        counts.iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(" + ")
    };
    let (inputs, outputs) = (sum("mcui-input"), sum("mcui-output"));
    if inputs.is_empty() {
        // Smithing tables and anvils name no input, and show their slots in order.
        let all: Vec<_> = slots(grid).iter().flatten().map(Stack::to_string).collect();
        return format!("[{}]", all.join(", "));
    }
    let rows = each(grid, "mcui-row", &|row| {
        let names = slots(row).into_iter().map(|it| it.map_or("-".into(), |it| it.name));
        names.collect::<Vec<_>>().join(", ")
    });
    match grid.find(|it| has(it, "mcui-shapeless")) {
        Some(_) => format!("[{inputs} → {outputs}; shapeless]"),
        None if rows.is_empty() => format!("[{inputs} → {outputs}]"),
        None => format!("[{inputs} → {outputs}; rows: {}]", rows.join(" / ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn item(name: &str, after: &str) -> String {
        format!(
            r#"<span class="invslot-item"><a title="{name}"><img alt="Icon.png"></a>{after}</span>"#
        )
    }

    fn slot(inside: &str) -> String {
        format!(r#"<span class="invslot">{inside}</span>"#)
    }

    fn grid(input: &str, output: &str, icons: &str) -> String {
        text(&format!(
            r#"<span class="mcui"><span class="mcui-input">{input}</span><span class="mcui-output">{}</span>{icons}</span>"#,
            slot(output)
        ))
    }

    #[test]
    fn a_recipe_keeps_its_counts_and_its_shape() {
        let (four, empty) = (r#"<span class="invslot-stacksize">4</span>"#, slot(""));
        let planks = slot(&(item("Oak Planks", "") + &item("Birch Planks", four)));
        let rows = format!(r#"<span class="mcui-row">{empty}{planks}</span>"#).repeat(2);
        for sticks in [item("Stick", four), format!("{}<a>{four}</a>", item("Stick", ""))] {
            assert_eq!(
                grid(&rows, &sticks, ""),
                "[2 Oak Planks → 4 Stick; rows: -, Oak Planks / -, Oak Planks]"
            );
        }
        let shapeless = r#"<span class="mcui-shapeless"></span>"#;
        assert_eq!(grid(&rows, &item("碗", ""), shapeless), "[2 Oak Planks → 1 碗; shapeless]");
        let unlinked = r#"<span class="invslot-item"><img alt="Glass"></span>"#;
        assert_eq!(grid(&slot(&item("Sand", "")), unlinked, ""), "[1 Sand → 1 Glass]");
    }

    #[test]
    fn tabs_are_named_drops_are_told_once_and_a_lone_picture_is_read() {
        let tabs = r#"<div class="tabbertab" data-title="Cold">0.5</div><div class="tabbertab" data-title="Warm">1/2</div>"#;
        assert_eq!(text(tabs), "Cold:\n0.5\nWarm:\n1/2");
        assert_eq!(text(&format!(r#"<div class="droptable-tabber">{tabs}</div>"#)), "0.5");
        assert_eq!(text(r#"<table><tr><th>Tool<td><a title="Axe"><img></a><td>"#), "Tool | Axe");
    }

    #[test]
    fn only_what_a_reader_needs_is_left_and_ids_are_as_typed() {
        let page = r#"<div class="hatnote">See also</div><h2>ID<span class="mw-editsection">[edit]</span></h2>
            <style>p{}</style><p><code>a\b</code> oak_log<sup class="reference">[1]</sup><sup>[BE only]</sup>
            <span style="display: none">key</span></p><ol class="references"><li>A post</ol>
            <table class="navbox"><tr><td>Blocks</table>"#;
        assert_eq!(text(page), "## ID\n`a\\b` oak_log[BE only]");
    }
}
