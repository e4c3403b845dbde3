//! What flows through a PowerShell pipeline, followed far enough to know which paths reach a cmdlet.

use sayso_core::Level;

use super::Judge;
use super::call::Call;
use crate::targets::windows::ENVIRONMENT;
use crate::value::{FOUND, ITEM, Taint, UNKNOWN, Value};

/// Each item ends with a separator, so that the output of several statements can be put end to end.
pub fn emitted(items: &[Value]) -> Value {
    let mut output = Value::list(items);
    output.text.push(ITEM);
    output
}

pub fn passed_on(call: &Call) -> Value {
    let given: Vec<_> = call.arguments.paths().into_iter().cloned().collect();
    match call.input {
        _ if call.arguments.flags.iter().any(|flag| flag.value.is_none() && flag.name != "--") => {
            Value::unknown(Value::list(call.words).taint.and(Taint::ARBITRARY))
        }
        Some(input) if given.is_empty() => input.clone(),
        _ => emitted(&given),
    }
}

/// Some of the input, or something picked out of it.
pub fn filtered(call: &Call, output: Value) -> Value {
    let narrow = |item: Value| match item.text.strip_suffix('*') {
        Some(folder) => item.with_text(format!("{folder}{FOUND}")),
        None => item,
    };
    let mut items: Vec<_> = call.input.into_iter().flat_map(Value::items).map(narrow).collect();
    if items.iter().all(|item| !item.text.contains(UNKNOWN)) {
        items.push(Value::new(UNKNOWN));
    }
    Value { taint: output.taint.and(Taint::ARBITRARY), ..emitted(&items) }
}

pub fn joined(call: &Call, output: Value) -> Value {
    let parts = call.arguments.paths().into_iter().chain(call.arguments.values_of(&["-ChildPath"]));
    let parts: Vec<_> = call
        .input
        .filter(|_| call.arguments.paths().len() < 2)
        .into_iter()
        .flat_map(Value::items)
        .chain(parts.cloned())
        .collect();
    Value { taint: output.taint, ..emitted(&[Value::join(&parts, "/")]) }
}

impl Judge<'_> {
    /// `Get-ChildItem`: for each folder, a path that stands for what is found there.
    pub(super) fn list(&mut self, call: &Call) -> Value {
        let arguments = &call.arguments;
        let mut roots: Vec<_> = arguments.paths().into_iter().cloned().collect();
        if roots.is_empty() {
            roots.extend(call.input.into_iter().flat_map(Value::items));
        }
        if roots.is_empty() {
            roots.push(Value { span: call.span.clone(), ..Value::new(".") });
        }
        let filter = arguments.values_of(&["-Filter", "-Include"]).find(|filter| filter.text != "*");
        let is_itself = ["get-item", "gi", "resolve-path", "rvpa"].contains(&call.name);
        for root in &mut roots {
            if self.target(root).path.starts_with(ENVIRONMENT) {
                self.note(Level::Sensitive, "shows variables, which may hold secrets", &call.span);
                root.taint.add(Taint::SECRET);
            }
            if arguments.may_have("-Recurse") {
                root.taint.add(Taint::TREE);
            }
            match filter {
                Some(filter) => root.text = format!("{}/{FOUND}/{}", root.text, filter.file_name()),
                None if is_itself || root.text.contains('*') => {}
                None => root.text.push_str("/*"),
            }
        }
        // Only an unknown item shows that a name could be any text.
        roots.extend((!is_itself).then(|| Value::unknown(Taint::default())));
        emitted(&roots)
    }

    /// `ForEach-Object`: a script block was judged as a word, and any other operand names a member to call.
    pub(super) fn for_each(&mut self, call: &Call, output: Value) -> Value {
        let named = call.arguments.flags.iter().filter_map(|flag| flag.value.as_ref());
        let mut results = Vec::new();
        for word in call.arguments.operands.iter().copied().chain(named) {
            results.push(match word.text.strip_prefix('{') {
                Some(result) => word.with_text(result),
                None => self.program(&[word.with_text(format!(".{}()", word.text))], false, call.input),
            });
        }
        results.push(Value::unknown(output.taint.and(Taint::ARBITRARY)));
        emitted(&results)
    }

    /// `New-Object`, which is judged as a call of the type's constructor.
    pub(super) fn construct(&mut self, call: &Call) -> Value {
        let named = call.arguments.values_of(&["-TypeName"]);
        let mut words: Vec<_> = named.chain(call.arguments.operands.iter().copied()).cloned().collect();
        let Some(name) = words.first_mut() else { return Value::unknown(Taint::ARBITRARY) };
        name.text = format!("[{}]::new", crate::syntax::type_name(&name.text));
        self.program(&words, false, None)
    }

    /// `Start-Process`, which joins its arguments into one line that the program splits again.
    pub(super) fn launch(&mut self, call: &Call) -> Value {
        let arguments = &call.arguments;
        let given = arguments.values_of(&["-FilePath"]).chain(arguments.operands.iter().copied());
        // cmd's `start` takes an empty title and its own flags first.
        let mut given = given.skip_while(|word| word.text.is_empty() || word.text.rfind('/') == Some(0));
        let mut words: Vec<_> = given.next().into_iter().cloned().collect();
        for list in arguments.values_of(&["-ArgumentList", "-Args"]).chain(given) {
            words.extend(list.text.split_whitespace().map(|word| list.with_text(word.trim_matches('"'))));
        }
        if words.is_empty() { Value::default() } else { self.apart(|judge| judge.wrapped(&words, None)) }
    }
}
