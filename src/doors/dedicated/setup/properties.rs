//! `server.properties`, as bytes, so that every line that we do not change stays as it is.

const BOM: &[u8] = b"\xef\xbb\xbf";

/// The file's lines, each without its `\n`.
#[derive(Clone)]
pub struct Properties(Vec<Vec<u8>>);

fn value_in<'a>(line: &'a [u8], key: &str) -> Option<&'a [u8]> {
    let rest = line.strip_prefix(BOM).unwrap_or(line).trim_ascii().strip_prefix(key.as_bytes())?;
    Some(rest.trim_ascii().strip_prefix(b"=")?.trim_ascii())
}

impl Properties {
    pub fn parse(bytes: &[u8]) -> Self {
        Self(bytes.split(|&it| it == b'\n').map(<[u8]>::to_vec).collect())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.join(&b'\n')
    }

    /// The last, if it is there twice.
    pub fn get(&self, key: &str) -> Option<&[u8]> {
        self.0.iter().rev().find_map(|line| value_in(line, key))
    }

    /// Whether it is there, and has this value wherever it stands.
    pub fn is(&self, key: &str, value: &str) -> bool {
        let mut values = self.0.iter().filter_map(|line| value_in(line, key));
        self.get(key).is_some() && values.all(|it| it.eq_ignore_ascii_case(value.as_bytes()))
    }

    pub fn set(&mut self, key: &str, value: &str) {
        if self.get(key).is_none() {
            return self.append(format!("{key}={value}").into_bytes());
        }
        for line in &mut self.0 {
            if let Some(old) = value_in(line, key).map(<[u8]>::len) {
                let end = line.trim_ascii_end().len();
                line.splice(end - old..end, value.bytes());
            }
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|line| value_in(line, key).is_none());
        // The last line has no break, so it has no `\r` either.
        self.0.last_mut().map(|it| it.pop_if(|it| *it == b'\r'));
    }

    /// The file keeps its kind of line break, and whether it ends with one.
    fn append(&mut self, mut line: Vec<u8>) {
        let carriage_return = self.0.iter().any(|it| it.ends_with(b"\r")).then_some(b'\r');
        match self.0.last_mut() {
            Some(last) if !last.is_empty() => {
                last.extend(carriage_return);
                self.0.push(line);
            }
            _ => {
                line.extend(carriage_return);
                self.0.insert(self.0.len().saturating_sub(1), line);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_touches_only_its_value_and_can_be_taken_back() {
        let cases: [(&[u8], &[u8]); 7] = [
            (b"# a=0\r\na=0\r\nab=0\r\n", b"# a=0\r\na=1\r\nab=0\r\n"),
            (b"\xef\xbb\xbf a = 0 \nb=\xb5\xc4\n", b"\xef\xbb\xbf a = 1 \nb=\xb5\xc4\n"),
            (b"a=0\na=0", b"a=1\na=1"),
            (b"a=\r\n", b"a=1\r\n"),
            (b"b=0\r\n", b"b=0\r\na=1\r\n"),
            (b"b=0\r\nc=0", b"b=0\r\nc=0\r\na=1"),
            (b"", b"a=1\n"),
        ];
        for (before, after) in cases {
            let mut properties = Properties::parse(before);
            let old = properties.get("a").map(|it| String::from_utf8_lossy(it).into_owned());
            properties.set("a", "1");
            assert!(
                properties.is("a", "1") && properties.to_bytes() == after,
                "{}",
                before.escape_ascii()
            );
            match old {
                Some(old) => properties.set("a", &old),
                None => properties.remove("a"),
            }
            assert_eq!(properties.to_bytes(), before);
        }
    }
}
