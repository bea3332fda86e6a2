//! `codebale completions` and `codebale man`, both made from the definitions of the flags.

use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::{Command, terminal};

#[derive(clap::Args)]
pub struct CompletionArgs {
    /// The shell
    shell: Shell,
}

pub fn completions(args: CompletionArgs) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "codebale", &mut script);
    terminal::print(str::from_utf8(&script)?)?;
    Ok(ExitCode::SUCCESS)
}

/// One page for all the commands, so that there is one file to install.
pub fn man() -> Result<ExitCode> {
    let mut program = Command::command().disable_help_subcommand(true);
    program.build();
    let (mut page, top) = (Vec::new(), Man::new(program.clone()));
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    let mut page = String::from_utf8(page)? + &introduction("DESCRIPTION", &program);
    for command in program.get_subcommands().filter(|command| !command.is_hide_set()) {
        let (mut sections, man) = (Vec::new(), Man::new(command.clone()));
        man.render_synopsis_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        page += &introduction(&format!("codebale {}", command.get_name()), command);
        page += &String::from_utf8(sections)?.replace("\n.SH ", "\n.SS ");
    }
    terminal::print(&page)?;
    Ok(ExitCode::SUCCESS)
}

fn introduction(title: &str, command: &clap::Command) -> String {
    let mut roff = Roff::new();
    roff.control("SH", [title]).text(Vec::from_iter(command.get_about().map(|about| roman(about.to_string()))));
    if let Some(examples) = command.get_before_help() {
        roff.control("PP", []).control("nf", []).text([roman(examples.to_string())]).control("fi", []);
    }
    roff.render()
}
