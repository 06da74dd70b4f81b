//! Java's selector filters in Bedrock's spelling.

use crate::{
    minecraft::{ids::Kind, syntax::Words},
    model::{Result, failure},
};

/// Java's name of a range, and Bedrock's names of its two ends.
const RANGES: [(&str, &str, &str); 4] = [
    ("distance", "rm", "r"),
    ("level", "lm", "l"),
    ("x_rotation", "rxm", "rx"),
    ("y_rotation", "rym", "ry"),
];

pub fn mend(line: &str) -> Result<String> {
    let (mut mended, mut rest) = (String::new(), line);
    for word in Words::new(line) {
        let (gap, after) = rest.split_once(word).unwrap_or_default();
        rest = after;
        mended += gap;
        let filtered = word.strip_suffix(']').and_then(|it| it.split_once('['));
        let new = match filtered.filter(|_| word.starts_with('@')) {
            Some((kind, list)) => selector(kind, list)?,
            None => None,
        };
        mended += new.as_deref().unwrap_or(word);
    }
    Ok(mended)
}

/// `None` if nothing in it is Java's.
fn selector(kind: &str, list: &str) -> Result<Option<String>> {
    let filters: Vec<(&str, &str)> = split(list)
        .filter_map(|it| it.split_once('='))
        .map(|(key, value)| (key.trim(), value.trim()))
        .collect();
    let sign = if filters.contains(&("sort", "furthest")) { "-" } else { "" };
    let (mut mended, mut changed) = (Vec::new(), false);
    for &(key, value) in &filters {
        let range = RANGES.iter().find(|(java, ..)| *java == key);
        match (key, range) {
            (_, Some((_, least, most))) => {
                let (from, to) = value.split_once("..").unwrap_or((value, value));
                let ends = [(least, from), (most, to)].into_iter().filter(|(_, it)| !it.is_empty());
                mended.extend(ends.map(|(key, value)| format!("{key}={value}")));
            }
            ("limit", _) => mended.push(format!("c={sign}{value}")),
            ("gamemode", _) => mended.push(format!("m={value}")),
            ("sort", _) if value != "random" => {}
            ("sort" | "nbt" | "team" | "advancements" | "predicate", _) => {
                return Err(failure!(Mendable, "mend-filter", filter = key));
            }
            ("type", _) if value.contains('#') => {
                return Err(failure!(Mendable, "mend-missing", root = "#tags"));
            }
            ("type", _) if let Some(filter) = renamed_type(value) => mended.push(filter),
            _ => {
                mended.push(format!("{key}={value}"));
                continue;
            }
        }
        changed = true;
    }
    // Leaving out a filter that was not understood would select more than was asked for.
    let is_whole = filters.len() == split(list).count();
    Ok((changed && is_whole).then(|| {
        if mended.is_empty() {
            kind.trim_end().to_owned()
        } else {
            format!("{kind}[{}]", mended.join(","))
        }
    }))
}

/// The tables lack types that cannot be summoned, such as `item`, so an unknown one stays.
fn renamed_type(value: &str) -> Option<String> {
    let (negation, name) = value.split_at(usize::from(value.starts_with('!')));
    let id = Kind::Entity.find(name).filter(|id| *id != name.trim_start_matches("minecraft:"))?;
    Some(format!("type={negation}{id}"))
}

/// At the commas outside quotes and brackets.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut quoted) = (0_i32, false);
    list.split(move |c: char| {
        match c {
            '"' => quoted = !quoted,
            '[' | '{' if !quoted => depth += 1,
            ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && !quoted
    })
}
