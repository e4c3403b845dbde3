//! The models that can be downloaded: those of the built-in catalogue, and any GGUF file on the hub.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub name: String,
    pub about: String,
    pub licence: String,
    /// Offered without being named.
    #[serde(default)]
    pub automatic: bool,
    pub repository: String,
    pub(crate) revision: Option<String>,
    pub(crate) convert: Option<Conversion>,
    /// The weights come first.
    pub(crate) files: Vec<HubFile>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct HubFile {
    pub name: String,
    pub bytes: Option<u64>,
    pub sha256: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Conversion {
    pub quantization: Quantization,
    /// The size of the result, rounded up.
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Quantization {
    #[serde(rename = "Q4_K_M")]
    Q4KMedium,
    #[serde(rename = "Q8_0")]
    Q8,
}

/// In order of merit.
pub fn catalogue() -> &'static [Entry] {
    #[derive(Deserialize)]
    struct Catalogue {
        model: Vec<Entry>,
    }
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
        toml_edit::de::from_str(include_str!("../data/catalogue.toml")).expect("the built-in catalogue is valid")
    });
    &CATALOGUE.model
}

impl Entry {
    /// The entry for `OWNER/REPO/FILE.gguf`. Its name becomes a path under the cache, so no part may climb out of it.
    pub(crate) fn on_hub(name: &str) -> Option<Self> {
        let parts: Vec<&str> = name.split('/').collect();
        let is_plain = |part: &&str| {
            !part.is_empty()
                && !part.starts_with('.')
                && part.chars().all(|character| character.is_ascii_alphanumeric() || "-_.+".contains(character))
        };
        (parts.len() >= 3 && parts.iter().all(is_plain) && name.to_ascii_lowercase().ends_with(".gguf")).then(|| Self {
            name: name.to_owned(),
            about: "from the hub".into(),
            licence: "unknown".into(),
            automatic: false,
            repository: parts[..2].join("/"),
            revision: None,
            convert: None,
            files: vec![HubFile { name: parts[2..].join("/"), bytes: None, sha256: None }],
        })
    }

    /// Absent when only the hub can tell.
    pub fn download_bytes(&self) -> Option<u64> {
        self.files.iter().map(|file| file.bytes).sum()
    }

    /// What stays on disk, when the download is converted into something smaller.
    pub fn converted_bytes(&self) -> Option<u64> {
        self.convert.map(|conversion| conversion.bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_catalogue_file_is_pinned_and_automatic_models_state_their_size() {
        for entry in catalogue() {
            assert!(entry.files.iter().all(|file| file.sha256.as_ref().is_some_and(|hash| hash.len() == 64)));
            assert!(!entry.automatic || entry.download_bytes().is_some() && entry.licence == "Apache-2.0");
        }
    }

    #[test]
    fn a_hub_name_cannot_leave_the_cache() {
        assert_eq!(Entry::on_hub("owner/repo/q4/model.gguf").unwrap().files[0].name, "q4/model.gguf");
        for name in ["../../x/y.gguf", "a/b/../../../c.gguf", "/a/b/c.gguf", "a/b.gguf", "a/b/c.bin", "a/b/c?d.gguf"] {
            assert!(Entry::on_hub(name).is_none(), "{name}");
        }
    }
}
