//! Lines of JSON-RPC.

use std::io;

use serde_json::{Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

/// The next message, or `None` at the end. A line that is no JSON object is skipped.
pub async fn read(
    reader: &mut (impl AsyncBufRead + Unpin),
    most: u64,
) -> io::Result<Option<Value>> {
    loop {
        let mut line = Vec::new();
        let length = reader.take(most).read_until(b'\n', &mut line).await?;
        match serde_json::from_slice(&line) {
            Ok(message @ Value::Object(_)) => return Ok(Some(message)),
            _ if line.ends_with(b"\n") => {}
            _ if length as u64 == most => {
                return Err(io::Error::other(format!("a line is longer than {most} bytes")));
            }
            _ => return Ok(None),
        }
    }
}

pub fn line(mut message: Value) -> String {
    message["jsonrpc"] = "2.0".into();
    format!("{message}\n")
}

pub fn result(id: &Value, result: Value) -> String {
    line(json!({"id": id, "result": result}))
}

pub fn error(id: &Value, code: i32, message: &str) -> String {
    line(json!({"id": id, "error": {"code": code, "message": message}}))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::fuzz;

    proptest::proptest! {
        #![proptest_config(fuzz::seeded())]

        #[test]
        fn noise_between_lines_loses_no_message(noise in proptest::collection::vec(0..=255u8, 0..40)) {
            let bytes = [&noise[..], b"\n{\"id\": 7}\n"].concat();
            let mut reader = &bytes[..];
            let mut next = || futures_util::FutureExt::now_or_never(read(&mut reader, 64))?.unwrap();
            assert_eq!(std::iter::from_fn(&mut next).last(), Some(json!({"id": 7})));
        }
    }
}
