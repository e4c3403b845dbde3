//! The end of a command's output, in bounded memory.

const KEPT_BYTES: usize = 32 << 10;

#[derive(Default)]
pub struct Tail(Vec<u8>);

impl Tail {
    pub fn of(bytes: &[u8]) -> Self {
        Self(bytes.to_vec())
    }

    pub fn push(&mut self, bytes: &[u8]) {
        // One byte more than is shown tells that the start was cut.
        if self.0.len() > 2 * KEPT_BYTES {
            self.0.drain(..self.0.len() - KEPT_BYTES - 1);
        }
        self.0.extend(&bytes[bytes.len().saturating_sub(KEPT_BYTES + 1)..]);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn ends_line(&self) -> bool {
        self.0.last().is_none_or(|&byte| byte == b'\n')
    }

    /// The text as it stood on the screen: without colours, and with only the last state of a progress line.
    pub fn text(&self) -> String {
        let bytes = &self.0[self.0.len().saturating_sub(KEPT_BYTES)..];
        let text = String::from_utf8_lossy(bytes);
        // The first line of a cut tail may be the end of a secret that redaction would no longer know.
        let whole_lines = text.lines().skip(usize::from(bytes.len() < self.0.len()));
        let visible = whole_lines.map(|line| line.trim_end_matches('\r').rsplit('\r').next().unwrap_or_default());
        let plain = |line: &str| line.split('\t').map(strip_ansi_escapes::strip_str).collect::<Vec<_>>().join("\t");
        visible.map(|line| plain(line) + "\n").collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_end_is_kept_and_it_reads_as_the_screen_did() {
        let mut tail = Tail::default();
        (0..100_000).for_each(|_| tail.push(b"noise\r\n"));
        tail.push(b" 10%\r100%\r\n\x1b[31merror\x1b[0m:\tbad \xff\r\n");
        assert!(tail.0.len() < 3 * KEPT_BYTES);
        assert!(tail.text().starts_with("noise\n") && tail.text().ends_with("noise\n100%\nerror:\tbad \u{fffd}\n"));
    }
}
