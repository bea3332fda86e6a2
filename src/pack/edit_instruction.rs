//! What `--edit` tells a model: how to write an edit, and how to ask for more code.

use crate::base::tokens::Encoding;
use crate::pack::request::Request;

/// A query is repeated as the task only if it takes at most one in this many of the tokens that the pack may have.
const TASK_ROOM_DIVISOR: usize = 4;

const INSTRUCTION: &str = "\
Your reply will be applied to the files by a program. Write each edit like this, in a code fence:

path/to/file
<<<<<<< SEARCH
whole lines as they are shown above, enough of them to match in only one place
=======
the lines to put in their place
>>>>>>> REPLACE

An empty SEARCH makes a new file. Never abridge code. Keep [REDACTED:…] marks as they are, and do not edit across a \
mark for lines that are left out. These lines also work, each on its own:
*** Delete File: PATH
*** Rename File: OLD -> NEW
*** Read: PATH, PATH:10-40 or NAME (one a line; ask first if you need code that is not shown)";

/// The instruction, and then the request's prompt. Without a prompt, its query says what to do.
pub(super) fn prompt_with_instruction(request: &Request, encoding: Encoding) -> String {
    if let Some(prompt) = &request.prompt {
        return format!("{INSTRUCTION}\n\n{prompt}");
    }
    let tokens = request.counted(request.limits.tokens.min(request.budget.unwrap_or(usize::MAX)));
    match &request.task.query {
        Some(query) if encoding.count(query) <= tokens / TASK_ROOM_DIVISOR => format!("{INSTRUCTION}\n\nTask: {query}"),
        _ => INSTRUCTION.to_owned(),
    }
}
