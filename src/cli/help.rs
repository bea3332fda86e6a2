//! The examples that `--help` and the manual lead with.

pub const TEMPLATE: &str = "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";

pub const EXAMPLES: &str = "\
Examples:
  codebale pack                                     split this folder into chunks, in codebale-out
  codebale show 1 --prompt \"find the bugs\" --copy   one chunk and a question, on the clipboard
  codebale pack --query \"login hangs\" --stdout      only the code that a task needs
  codebale pack --diff=main...HEAD --stdout         a branch, with the code around its changes
  codebale map                                      an overview in signatures
  codebale init                                     set a coding agent up to use codebale";

pub const PACK_EXAMPLES: &str = "\
Examples:
  codebale pack                                  all of this folder, in codebale-out
  codebale pack src --max-tokens 8k              one folder, in smaller chunks
  codebale pack --report report.html             also a page that shows where the tokens went
  codebale pack --focus parse_args --copy        a symbol and its neighbours, on the clipboard
  codebale pack --diff --stdout --prompt Review  uncommitted work and a question, for a pipe
  codebale pack --remote URL --ref v2.0          a repository that you have not cloned
  codebale pack --profile review                 with the settings of a profile in codebale.toml";

pub const PACK_FOOTER: &str = "\
Most flags can be set in codebale.toml under the same name. A typed flag wins, and --no-NAME sets the file's value aside.";
