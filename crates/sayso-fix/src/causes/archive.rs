//! An archive that is opened with the wrong tool or the wrong letters.

use crate::part::Part;
use crate::{Diagnosis, machine};

struct Format {
    name: &'static str,
    magic: &'static [u8],
    extensions: &'static [&'static str],
    /// The letter that makes `tar` decompress it.
    letter: &'static str,
    opener: &'static str,
}

const FORMATS: [Format; 7] = [
    Format { name: "gzip", magic: b"\x1f\x8b", extensions: &[".gz", ".tgz"], letter: "z", opener: "gunzip" },
    Format { name: "bzip2", magic: b"BZh", extensions: &[".bz2", ".tbz2"], letter: "j", opener: "bunzip2" },
    Format { name: "xz", magic: b"\xfd7zXZ", extensions: &[".xz", ".txz"], letter: "J", opener: "unxz" },
    Format { name: "zstd", magic: b"\x28\xb5\x2f\xfd", extensions: &[".zst"], letter: "", opener: "unzstd" },
    Format { name: "zip", magic: b"PK\x03\x04", extensions: &[".zip"], letter: "", opener: "unzip" },
    Format { name: "7z", magic: b"7z\xbc\xaf", extensions: &[".7z"], letter: "", opener: "7z x" },
    Format { name: "tar", magic: b"\0ustar", extensions: &[".tar"], letter: "", opener: "tar -xf" },
];
const TAR_MAGIC_AT: usize = 256;

pub fn diagnose(part: Part) -> Option<Diagnosis> {
    let is_tar = part.starts_with("tar");
    if !(is_tar || part.starts_with("unzip/gunzip/bunzip2/unxz") || part.starts_with("gzip/xz/bzip2 -d")) {
        return None;
    }
    let letters = Some(part.word(1)).filter(|it| is_tar && !it.starts_with("--")).unwrap_or_default();
    if let Some(fixed) = misplaced_file_letter(part, letters) {
        return Some(Diagnosis::new("`tar` needs `f` just before the archive's name").sure(fixed, "put `f` last"));
    }
    if let Some(fixed) = unnamed_archive(part, letters) {
        return Some(Diagnosis::new("`tar` needs the archive's name before what goes in").likely(fixed, "name it"));
    }
    let (at, file, format) = part.operands().find_map(|at| {
        let file = part.path(at)?;
        format_of(part, &file).map(|format| (at, file, format))
    })?;
    let holds_tar = format.name == "tar" || file.contains(".tar.") || file.ends_with(".tgz");
    let (name, diagnosis) =
        (part.text(at..at + 1), Diagnosis::new(format!("`{file}` is in the {} format", format.name)));
    if is_tar && !letters.contains(['x', 't']) {
        // With more operands, the archive may have been meant to be written.
        let lacks_action = holds_tar && part.len() == 3 && letters.ends_with('f') && part.case.says("no-action");
        let with =
            |action| part.replace(1, &part.case.quoted(&format!("-{action}{}", letters.trim_start_matches('-'))));
        let diagnosis = Diagnosis::new("`tar` was not told what to do with the archive");
        return lacks_action.then(|| diagnosis.likely(with('x'), "unpack it").likely(with('t'), "list it"));
    }
    if is_tar && holds_tar {
        let wrong = letters.chars().find(|&letter| "zjJ".contains(letter) && !format.letter.contains(letter))?;
        // `tar` finds the compression by itself.
        return Some(
            diagnosis.sure(part.replace(1, &part.case.quoted(&letters.replace(wrong, ""))), "let `tar` detect it"),
        );
    }
    let is_right_tool = format.opener == part.program() || format.name == part.program();
    let was_misread = part.case.is_blind || part.case.says("wrong-format");
    let destination =
        (1..part.len() - 1).find(|&at| matches!(part.word(at), "-C" | "-d")).filter(|&flag| flag + 1 != at);
    let (opener, into) = if holds_tar { ("tar -xf", "-C") } else { (format.opener, "-d") };
    let destination = destination.map(|flag| format!(" {into} {}", part.text(flag + 1..flag + 2))).unwrap_or_default();
    // Someone who only lists an archive does not want it unpacked.
    let fixed = match letters.contains('t') || part.has("-l -t") {
        true if holds_tar => format!("tar -tf {name}"),
        true if format.name == "zip" => format!("unzip -l {name}"),
        false if destination.is_empty() || holds_tar || format.name == "zip" => format!("{opener} {name}{destination}"),
        _ => return None,
    };
    (!is_right_tool && was_misread)
        .then(|| diagnosis.sure(part.replace_all(0..part.len(), &fixed), "use the tool for it"))
}

/// `tar -cfz a.tgz` writes to a file called `z`, and `tar -xz a.tgz` reads the terminal.
fn misplaced_file_letter(part: Part, letters: &str) -> Option<String> {
    let has_other = (2..part.len()).any(|at| part.word(at) == "-f" || part.word(at).starts_with("--file"));
    let is_misplaced = !letters.contains('f') || (letters.starts_with('-') && !letters.ends_with('f'));
    let names_archive = FORMATS.iter().flat_map(|format| format.extensions).any(|it| part.word(2).ends_with(it));
    let is_bundle = letters.contains(['c', 'x', 't']) && letters.chars().all(|c| "-cxtvzjJfp".contains(c));
    let would_replace = letters.contains('c') && part.case.exists(part.word(2));
    (is_bundle && is_misplaced && names_archive && !has_other && !would_replace)
        .then(|| part.replace(1, &format!("{}f", letters.replace('f', ""))))
}

/// `tar -czf docs`
fn unnamed_archive(part: Part, letters: &str) -> Option<String> {
    let folder = part.word(2).trim_end_matches('/');
    let is_named = !folder.is_empty() && !folder.ends_with('.') && part.case.path(folder).is_dir();
    if !(is_named && part.len() == 3 && letters.ends_with('f') && part.case.says("nothing-to-pack")) {
        return None;
    }
    let compression = FORMATS.iter().find(|format| !format.letter.is_empty() && letters.contains(format.letter));
    let name = format!("{}.tar{}", folder.rsplit('/').next()?, compression.map_or("", |format| format.extensions[0]));
    (!part.case.exists(&name)).then(|| part.insert_before(2, &part.case.quoted(&name)))
}

/// By the first bytes. The name is believed only of a file too short to tell.
fn format_of(part: Part, file: &str) -> Option<&'static Format> {
    let start = machine::first_bytes(&part.case.path(file), 300)?;
    let has_magic = |format: &&Format| {
        start.starts_with(format.magic) || start.get(TAR_MAGIC_AT..).is_some_and(|it| it.starts_with(format.magic))
    };
    let has_name = |format: &&Format| start.is_empty() && format.extensions.iter().any(|it| file.ends_with(it));
    FORMATS.iter().find(has_magic).or_else(|| FORMATS.iter().find(has_name))
}
