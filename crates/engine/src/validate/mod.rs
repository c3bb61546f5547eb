//! Whether a module is valid, with each finding as the page and the command show it.

mod environment;
mod problem;

use spvlens_container::{Form, Loaded, TextPlaces, load_with_names, load_with_version};
use spvlens_diagnostic::Positions;
use spvlens_model::Model;
use spvlens_module::Contents;
use spvlens_protocol::inspect::Look;
use spvlens_protocol::validate::{Problem, ValidateText, Validated, ValidatedText};
use spvlens_protocol::{Diagnostic, Severity};
use spvlens_validate::Verdict;

pub use self::environment::Validator;
pub(crate) use self::environment::{Target, lenient_options};
use self::problem::{Text, Writer};
use crate::inspect::{self, TypedText};
use crate::open_module::OpenModule;

impl Validator {
    /// The verdict on a file in any form, and the text that its diagnostics with a line are about.
    pub fn file<'a>(&self, file: impl Into<Contents<'a>>, look: Look) -> (Validated, String) {
        let file = file.into();
        // Loading drops a text that has no fault of its own, and the findings are placed in it.
        let source = (!spvlens_container::is_binary(&file))
            .then(|| String::from_utf8(spvlens_container::decode_text(&file)).ok())
            .flatten();
        let mut loaded = self.load(file);
        let positions = Positions::new(&loaded.text);
        let in_text = |it| Diagnostic::in_text(it, &positions);
        let mut faults = Vec::from_iter(loaded.diagnostics.iter().map(in_text));
        let whole = loaded.module.take().filter(|it| it.form_error().is_none());
        let Some(module) = whole.map(Model::new).map(OpenModule::new) else {
            return (self.unreadable(faults), loaded.text.clone());
        };
        let source = source.filter(|_| loaded.form == Form::Assembly && !loaded.is_gzipped);
        let positions = Positions::new(source.as_deref().unwrap_or_default());
        let text = source.as_deref().map(|text| (text, &positions));
        let mut validated = self.check(&module, look, text);
        // The validator has its own words for some of the reader's findings.
        faults.retain(|fault| validated.diagnostics.iter().all(|it| it.code != fault.code));
        validated.warning_count += count(&faults, Severity::Warning);
        let faults = faults.into_iter().map(Problem::from);
        validated.diagnostics.splice(..0, faults);
        (validated, source.unwrap_or_else(|| loaded.text.clone()))
    }

    /// The verdict on a file that cannot be read, or holds no whole module, for these reasons. If none
    /// is an error, as for a part of it that was passed over, there is no telling.
    pub fn unreadable(&self, diagnostics: Vec<Diagnostic>) -> Validated {
        let error_count = count(&diagnostics, Severity::Error);
        let unsure = diagnostics.first().filter(|_| error_count == 0);
        Validated {
            valid: unsure.is_none().then_some(false),
            cannot_tell: unsure.map(|it| it.message.clone()),
            environment: self.named_target().environment(),
            error_count,
            warning_count: count(&diagnostics, Severity::Warning),
            diagnostics: diagnostics.into_iter().map(Problem::from).collect(),
        }
    }

    pub(crate) fn module(&self, module: &OpenModule, look: Look) -> Validated {
        let Some(error) = module.model.module().form_error() else {
            return self.check(module, look, None);
        };
        // What is missing from it would break any number of rules.
        let message = format!("the file holds only part of a module: {error}");
        let place = spvlens_diagnostic::Location::Byte(0);
        let error = spvlens_diagnostic::Diagnostic::error("incomplete-module", message, place);
        Validated {
            environment: self.target(module).environment(),
            ..self.unreadable(vec![Diagnostic::in_binary(&error)])
        }
    }

    pub(crate) fn text(&self, request: &ValidateText) -> ValidatedText {
        let mut typed = TypedText::load(&request.text, |text| load_with_names(text));
        let model = typed.loaded.module.take().map(Model::new);
        let summary = model.as_ref().map(|it| inspect::summary(it, &typed.loaded));
        let whole = model.filter(|it| it.module().form_error().is_none());
        let text = (&*typed.text, &typed.positions);
        let text = (typed.loaded.form == Form::Assembly).then_some(text);
        ValidatedText {
            summary,
            highlights: typed.highlights(request.explain),
            diagnostics: typed.placed(&typed.loaded.diagnostics),
            validation: whole.map(|it| self.check(&OpenModule::new(it), Look::default(), text)),
        }
    }

    /// Assembly that states no version gets the environment's, as from spirv-as.
    fn load<'a>(&self, file: impl Into<Contents<'a>>) -> Loaded {
        load_with_version(file, self.named_target().options.environment.spirv_version)
    }

    fn check(
        &self,
        module: &OpenModule,
        look: Look,
        text: Option<(&str, &Positions<'_>)>,
    ) -> Validated {
        let target = self.target(module);
        let validation = module.validation(&target.options);
        let mut diagnostics = Vec::new();
        // Names and places in the text each take a pass over the module.
        if !validation.findings.is_empty() {
            let text = text.and_then(|(text, positions)| {
                let places = TextPlaces::of(text)?;
                Some(Text { places, positions })
            });
            let mut writer = Writer::new(&module.model, look, text);
            diagnostics.extend(validation.findings.iter().map(|it| writer.problem(it)));
        }
        let (valid, cannot_tell) = verdict(&validation.verdict);
        Validated {
            valid,
            cannot_tell,
            environment: target.environment(),
            error_count: validation.error_count,
            warning_count: validation.warning_count,
            diagnostics,
        }
    }
}

/// The `valid` and the `cannot_tell` of a reply.
pub(crate) fn verdict(verdict: &Verdict) -> (Option<bool>, Option<String>) {
    match verdict {
        Verdict::Valid => (Some(true), None),
        Verdict::Invalid => (Some(false), None),
        Verdict::CannotTell(why) => (None, Some(why.clone())),
    }
}

fn count(diagnostics: &[Diagnostic], severity: Severity) -> u32 {
    let alike = diagnostics.iter().filter(|it| it.severity == severity);
    alike.count() as u32
}
