//! A port that another process holds.

use crate::Diagnosis;
use crate::case::Case;

pub fn diagnose(case: &Case) -> Option<Diagnosis> {
    let lines = case.output.lines_of("port-in-use");
    let line = lines.first()?;
    let after_marks = |text: &str, mark: &str| text.split(mark).skip(1).filter_map(leading_port).last();
    let in_output = after_marks(&line.to_lowercase(), "port ").or_else(|| after_marks(line, ":"));
    // In `8080:80` the first is this machine's, and in `0.0.0.0:8000` the last.
    let in_command = case.parts().find_map(|part| {
        (1..part.len()).find_map(|at| {
            let mut ports = part.word(at).split([':', '=']).filter_map(|piece| piece.parse::<u16>().ok());
            Some((part, at, ports.find(|&port| in_output.map_or(port >= 1024, |named| named == port))?))
        })
    });
    let Some(port) = in_output.or(in_command.map(|found| found.2)) else {
        let diagnosis = Diagnosis::new("the port is already in use");
        let server = case.parts().find(|part| part.word(part.len() - 1) == "http.server");
        return Some(match server {
            Some(part) => diagnosis.likely(part.insert_after(part.len() - 1, "8001"), "use the next port"),
            None => diagnosis,
        });
    };
    let mut diagnosis = Diagnosis::new(format!("port {port} is already in use"));
    if let Some(((part, at, _), next)) = in_command.zip(port.checked_add(1)) {
        let word = part.text(at..at + 1).replacen(&port.to_string(), &next.to_string(), 1);
        diagnosis = diagnosis.likely(part.replace(at, &word), "use the next port");
    }
    Some(diagnosis.likely(format!("lsof -i :{port}"), "see what holds it"))
}

fn leading_port(text: &str) -> Option<u16> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok().filter(|&port| port >= 80)
}
