//! Trees to test on, and ways to run codebale on them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::Command;
use codebale::manifest::Manifest;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

/// A source tree in a temporary folder, beside a home folder of its own.
pub struct Tree {
    sandbox: TempDir,
    pub root: PathBuf,
}

impl Tree {
    /// Each `//- path` line of the fixture starts a file.
    pub fn new(fixture: &str) -> Self {
        let sandbox = TempDir::new().unwrap();
        let tree = Self { root: sandbox.path().canonicalize().unwrap().join("tree"), sandbox };
        fs::create_dir(&tree.root).unwrap();
        for file in fixture.split("//- ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            tree.write(path, text);
        }
        tree
    }

    pub fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// The manifest of the pack in this folder.
    #[track_caller]
    pub fn manifest(&self, folder: &str) -> Manifest {
        serde_json::from_str(&self.read(format!("{folder}/manifest.json"))).unwrap()
    }

    /// A path beside the tree.
    pub fn outside(&self, path: &str) -> PathBuf {
        self.root.with_file_name(path)
    }

    /// A program that starts in the tree and sees none of the user's settings.
    pub fn program(&self, program: &str) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        let home = self.sandbox.path().join("home");
        command.current_dir(&self.root).env("HOME", &home).env("CODEBALE_CACHE_DIR", home.join("cache"));
        command.env("GIT_CONFIG_NOSYSTEM", "1").env_remove("XDG_CONFIG_HOME").env_remove("CLAUDE_PROJECT_DIR");
        command.env("CLAUDE_CONFIG_DIR", home.join(".claude")).env("CODEBALE_STATE_DIR", home.join("state"));
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::from_std(self.program(env!("CARGO_BIN_EXE_codebale")));
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// Runs codebale, which must succeed, and gives its standard output.
    #[track_caller]
    pub fn stdout(&self, args: &[&str]) -> String {
        let run = self.run(args);
        assert_eq!(run.status, 0, "{}", run.stderr);
        run.stdout
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
        let run = Run::from(self.program("git").args(identity).args(args).output().unwrap());
        assert_eq!(run.status, 0, "{}", run.stderr);
        run.stdout
    }
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// The warnings on standard error, without their label.
    pub fn warnings(&self) -> Vec<&str> {
        self.stderr.lines().filter_map(|line| line.strip_prefix("warning: ")).collect()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// The limit that an error names as the smallest that works, which is its last word.
#[track_caller]
pub fn smallest_named_in(error: &str) -> usize {
    let (_, number) = error.trim_end().rsplit_once("the smallest that works is ").expect(error);
    number.parse().expect(error)
}

/// Property tests try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(45), failure_persistence: None, ..Config::default() }
}

/// The count by tiktoken-rs, which shares no code with codebale's counter.
pub fn reference_count(encoding: codebale::Encoding, text: &str) -> usize {
    match encoding {
        codebale::Encoding::O200k => tiktoken_rs::o200k_base_singleton().count_ordinary(text),
        codebale::Encoding::Cl100k => tiktoken_rs::cl100k_base_singleton().count_ordinary(text),
        codebale::Encoding::File(_) => panic!("tiktoken reads no tokenizer.json"),
    }
}
