//! What the phrasebook and the real folder say about a request: whole answers, an example for a model, and its paths.

use std::cell::OnceCell;

use sayso_core::{Failed, Plan, Request, Site, Step, Wish, text};
use sayso_phrasebook::{NamedPath, Phrasebook, Place, Reading, Shape};

use crate::context::Machine;
use crate::find_program;
use crate::follow_up::whole_wish;
use crate::reply::Expectation;
use crate::words::WORDS;

/// Of a file's columns or keys. Each costs the model time.
const SHOWN_FIELDS: usize = 12;

pub struct Grounding {
    site: Site,
    pub machine: Machine,
    /// Absent when the request is about attached text, or asks for words.
    intent: Option<String>,
    facts: OnceCell<Facts>,
}

/// What is needed only once a model is asked.
#[derive(Default)]
pub struct Facts {
    /// The nearest request and its command. More than one made a small model slower and no better.
    pub example: Option<(String, String)>,
    pub paths: Vec<NamedPath>,
    pub only_looks: bool,
}

impl Grounding {
    pub fn new(request: &Request, expectation: Expectation, site: Site, machine: Machine) -> Self {
        let is_described = request.wish == Wish::Fix(Failed::default());
        let is_own_task = request.reverses.is_none() && (request.wish == Wish::AsWorded || is_described);
        let is_task = is_own_task && request.attachment.is_none() && expectation != Expectation::Answer;
        // The phrasebook drops articles, and "what is a hidden file" is not about this folder.
        let is_general = expectation == Expectation::Either && WORDS.definition_starts.starts(&request.intent);
        Self { site, machine, intent: (is_task && !is_general).then(|| whole_wish(request)), facts: OnceCell::new() }
    }

    /// Ways to do all that was asked, best first.
    pub fn answers(&self) -> Vec<Plan> {
        let plan = |answer: &sayso_phrasebook::Answer| {
            let mut steps: Vec<Step> = answer.steps.iter().map(Step::new).collect();
            steps.iter_mut().take(1).for_each(|step| step.reason = Some(answer.explanation.clone()));
            Plan { steps }
        };
        self.read(|reading| reading.answers().iter().map(plan).collect())
    }

    pub fn facts(&self) -> &Facts {
        let read = |reading: &Reading<'_>| Facts {
            example: reading.nearest(1).pop().map(|near| (near.request, near.steps.join(" && "))),
            paths: reading.paths(),
            only_looks: reading.only_looks(),
        };
        self.facts.get_or_init(|| self.read(read))
    }

    /// The columns and keys of the named files, and nothing else that they hold.
    pub fn shapes(&self) -> String {
        let describe = |named: &NamedPath| {
            let (noun, fields): (_, Vec<String>) = match named.shape.as_ref()? {
                Shape::Table { separator, header, .. } => {
                    let numbered = header.iter().zip(1..).map(|(name, number)| format!("{number} {name}"));
                    (format!("columns, separated by {separator:?}"), numbered.collect())
                }
                Shape::Json { keys } => {
                    let step = |step: &String| if step == "[]" { step.clone() } else { format!(".{step}") };
                    let path = |key: &Vec<String>| {
                        format!(".{}", key.iter().map(step).collect::<String>().trim_start_matches('.'))
                    };
                    let is_leaf = |key: &&Vec<String>| {
                        !keys.iter().any(|other| other.len() > key.len() && other.starts_with(key))
                    };
                    ("keys".into(), keys.iter().filter(is_leaf).map(path).collect())
                }
            };
            let shown: Vec<_> = fields.iter().take(SHOWN_FIELDS).map(|field| text::clip(field, 32)).collect();
            // Names come from strangers too, and must not add lines to the prompt.
            (!shown.is_empty())
                .then(|| format!("{} has the {noun}: {}", named.path, shown.join(", ")).replace(char::is_control, " "))
        };
        self.facts().paths.iter().filter_map(describe).take(2).collect::<Vec<_>>().join("; ")
    }

    /// The existing path that a miscopied one means, if only one can be meant.
    pub fn real_path(&self, miscopied: &str) -> Option<String> {
        sayso_phrasebook::real_path(miscopied, &self.place(&is_installed))
    }

    fn read<T: Default>(&self, take: impl FnOnce(&Reading<'_>) -> T) -> T {
        let (book, place) = (Phrasebook::built_in(), self.place(&is_installed));
        self.intent.as_ref().map(|intent| take(&book.read(intent, &place))).unwrap_or_default()
    }

    fn place<'a>(&'a self, is_installed: &'a dyn Fn(&str) -> bool) -> Place<'a> {
        let (Site { shell, folder, home }, machine) = (&self.site, &self.machine);
        let tools = match machine.tools {
            crate::context::Tools::Gnu => sayso_phrasebook::Tools::Gnu,
            crate::context::Tools::Bsd => sayso_phrasebook::Tools::Bsd,
            crate::context::Tools::BusyBox => sayso_phrasebook::Tools::BusyBox,
        };
        let (package_manager, is_root) = (machine.package_manager.as_deref(), machine.is_root);
        Place { folder, home, shell: *shell, tools, package_manager, is_root, is_installed }
    }
}

fn is_installed(name: &str) -> bool {
    find_program(name).is_some()
}
