//! The text around the flags in `--help` and the manual. Each example must fit 80 columns, so that it is not wrapped.

/// clap's layout of a help page, changed so that the examples come after the description and before the usage.
pub const TEMPLATE: &str = "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";

pub const EXAMPLES: &str = "\
Examples:
  codebale pack                           split this folder into chunks
  codebale show 1 --prompt Review --copy  copy one chunk and a question
  codebale pack --query \"login hangs\"     only the code that a task needs
  codebale pack --diff=main...HEAD        a branch and the code around it
  codebale apply --paste                  make the edits in a copied reply
  codebale map                            an overview for a newcomer
  codebale init                           set a coding agent up to use it";

pub const PACK_EXAMPLES: &str = "\
Examples:
  codebale pack                          all of this folder, in codebale-out
  codebale pack src --max-tokens 8k      one folder, in smaller chunks
  codebale pack --fit 200k --copy        one document for one window
  codebale pack --report report.html     also a page that shows the pack
  codebale pack --focus main --copy      copy a symbol and its neighbours
  codebale pack --diff --stdout          uncommitted work, for a pipe
  codebale pack --remote URL --ref v2.0  a repository that is not here
  codebale pack --profile review         with a profile of codebale.toml";

pub const APPLY_EXAMPLES: &str = "\
Examples:
  codebale pack --query \"login hangs\" --edit --copy   then paste it in a chat
  codebale apply --paste                              after copying the reply
  codebale apply reply.md --dry-run                   only show the diff
  codebale apply --undo                               take the last one back";

pub const PACK_FOOTER: &str = "\
Most flags can be set in codebale.toml under the same name. A typed flag wins, and --no-NAME sets the file's value aside.";
