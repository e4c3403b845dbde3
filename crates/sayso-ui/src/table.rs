//! Labelled values in two columns.

use crate::{Look, Tone, escape};

pub fn table(rows: &[(&str, String)], look: Look) -> String {
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0) + 2;
    let row = |(label, value): &(&str, String)| {
        let value = escape(value).replace('\n', &format!("\n{:width$}", ""));
        let label =
            if look.plain { format!("{label}: ") } else { look.paint(Tone::Dim, format_args!("{label:width$}")) };
        format!("{label}{value}\n")
    };
    rows.iter().map(row).collect()
}
