//! The groups of roles that a search tells apart. A file's role itself is decided by `input::role`.
//!
//! Ranking also counts a unit as a test if it is in a test module (`SearchUnit::is_in_test_module`, in `lexical`). A
//! search by pattern goes by the file alone.

use crate::base::languages::is_code_extension;
use crate::base::paths::extension_of;
use crate::index::IndexedFile;
use crate::input::role::Role;

#[rustfmt::skip]
const TEMPLATE_EXTENSIONS: &[&str] = &[
    "cshtml", "eex", "ejs", "erb", "ftl", "gohtml", "haml", "handlebars", "hbs", "heex", "htm", "html", "j2", "jinja",
    "jinja2", "jsp", "liquid", "mustache", "njk", "phtml", "pug", "razor", "slim", "templ", "tmpl", "tpl", "twig", "xaml",
];
const STYLE_EXTENSIONS: &[&str] = &["css", "less", "sass", "scss", "styl"];

/// The groups are in the order in which a reader most likely wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RoleGroup {
    /// The project's own code and templates.
    Source,
    /// Schemas, migrations, styles and configuration.
    Declarative,
    /// Examples, benchmarks, other people's code, and what is generated or built.
    Aside,
    Test,
    Translation,
    /// Docs, data and changelogs.
    Text,
}

impl RoleGroup {
    pub fn of(file: &IndexedFile) -> Self {
        match file.role() {
            Role::Source if is_code(file) || is_template(file) => Self::Source,
            Role::Source | Role::Schema | Role::Configuration => Self::Declarative,
            Role::Example | Role::Vendored | Role::Generated => Self::Aside,
            Role::Test => Self::Test,
            Role::Translation => Self::Translation,
            Role::Docs | Role::Data | Role::ChangelogOrLicence => Self::Text,
        }
    }
}

/// Whether a file is in a programming language, even one that is not parsed.
pub(crate) fn is_code(file: &IndexedFile) -> bool {
    let extension = extension_of(file.path());
    let is_parsed = file.language().is_some_and(|language| !language.is_page() && !language.rules().declarative);
    (is_parsed || is_code_extension(extension)) && !STYLE_EXTENSIONS.contains(&extension)
}

pub(super) fn is_template(file: &IndexedFile) -> bool {
    TEMPLATE_EXTENSIONS.contains(&extension_of(file.path())) || file.path().ends_with(".blade.php")
}
