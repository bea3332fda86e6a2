//! `codebale bench` compares a tree's pack with a raw dump of the same files, whole and cut into pieces.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use crate::cli::limits::LimitArgs;
use crate::cli::terminal::{self, number};
use crate::cli::tree;
use crate::index::Options;
use crate::input::source;
use crate::input::walk::{self, ListedFile};
use crate::pack::request::Request;
use crate::pack::{Comparison, Division};

const LABEL_WIDTH: usize = 24;
const COLUMN_WIDTH: usize = 14;

#[derive(clap::Args)]
pub struct Args {
    /// The tree [default: .]
    path: Option<PathBuf>,
    /// Write the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    pub tree: tree::Args,
}

/// What was measured. The fields are those of the JSON.
#[derive(Serialize)]
struct Measurements {
    #[serde(flatten)]
    comparison: Comparison,
    seconds: Seconds,
}

#[derive(Serialize)]
struct Seconds {
    dump: f64,
    pack: f64,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut options = args.tree.options_for_path(args.path.as_deref())?;
    // A dump has no cache, so the pack gets none either.
    options.cache = None;
    // What is measured is a pack as it is saved to a folder, and such a pack has an index page.
    let request =
        Request { limits: args.limits.limits(), model: args.tree.model(), with_index: true, ..Request::default() };
    let measurements = measure(options, &request)?;
    if args.json {
        terminal::print_json(&measurements)?;
    } else {
        terminal::print(&(table(&measurements) + &notes(&measurements.comparison)))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn measure(options: Options, request: &Request) -> Result<Measurements> {
    let dump_seconds = time_a_dump(&options)?;
    let started = Instant::now();
    let measurements = tree::open_and_parse(options)?.retrying_if_files_change(|index| {
        let pack = crate::pack::pack(index, request)?;
        // The clock stops before the comparison, which is no part of packing.
        let seconds = Seconds { dump: dump_seconds, pack: started.elapsed().as_secs_f64() };
        Ok(Measurements { comparison: pack.compare()?, seconds })
    })?;
    Ok(measurements)
}

/// The seconds that it takes only to list, read and count the files.
fn time_a_dump(options: &Options) -> Result<f64> {
    let started = Instant::now();
    let listing = walk::walk(&options.scope)?;
    let tokens: usize = listing.entries.par_iter().filter_map(|file| count_tokens(file, options)).sum();
    // The count is not used, and must not be optimised away.
    std::hint::black_box(tokens);
    Ok(started.elapsed().as_secs_f64())
}

/// Gives `None` for a file that cannot be read as text, or is generated.
fn count_tokens(file: &ListedFile, options: &Options) -> Option<usize> {
    let bytes = source::read(file).ok()?;
    let decoded = source::decode(file, bytes, &options.reading).ok()?;
    if decoded.is_generated { None } else { Some(options.encoding.count(&decoded.text)) }
}

fn table(measurements: &Measurements) -> String {
    let Measurements { comparison, seconds } = measurements;
    let columns = [
        column(["raw dump,", "whole"], &comparison.whole_dump, seconds.dump),
        column(["dump cut", "by tokens"], &comparison.cut_by_tokens, seconds.dump),
        column(["dump cut at", "both limits"], &comparison.path_order, seconds.dump),
        column(["", "codebale"], &comparison.pack, seconds.pack),
    ];
    // The first two rows hold the columns' titles.
    let labels = [
        "",
        "",
        "Pieces",
        "Tokens",
        &format!("Over {} tokens", number(comparison.limits.tokens)),
        &format!("Over {}", terminal::counted(comparison.limits.tools, "tool")),
        "Functions cut in two",
        "Imports kept in a piece*",
        "Outside names declared*",
        "Time, without the cache",
    ];
    let mut table = String::new();
    for (row, label) in labels.iter().enumerate() {
        table += &format!("{label:LABEL_WIDTH$}");
        for column in &columns {
            table += &format!("{:>COLUMN_WIDTH$}", column[row]);
        }
        table += "\n";
    }
    table
}

/// The cells for one way of dividing the files, in the order of the table's labels.
fn column(title_lines: [&str; 2], division: &Division, seconds: f64) -> Vec<String> {
    vec![
        title_lines[0].to_owned(),
        title_lines[1].to_owned(),
        number(division.pieces),
        number(division.tokens),
        number(division.over_tokens),
        number(division.over_tools),
        number(division.definitions_cut),
        percent(division.imports_kept),
        percent(division.outside_declared),
        format!("{seconds:.3} s"),
    ]
}

fn percent(share: Option<f64>) -> String {
    match share {
        Some(share) => format!("{:.1}%", share * 100.0),
        None => "-".to_owned(),
    }
}

/// The text under the table.
fn notes(comparison: &Comparison) -> String {
    let mut notes = "\n* Of the names that codebale resolved to a definition. The others are not counted.\n".to_owned();
    if let Some(kept_by_pack) = comparison.pack.imports_kept
        && let Some(kept_by_dump) = comparison.path_order.imports_kept
        && kept_by_dump > 0.0
    {
        let ratio = kept_by_pack / kept_by_dump;
        notes += &format!("\ncodebale keeps {ratio:.1}x the imports of path order at the same limits.\n");
    }
    notes
}
