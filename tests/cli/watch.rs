//! `pack --watch`.

use std::fs::{self, File};

use super::{Running, wait_until};
use crate::support::Tree;

#[test]
fn each_change_is_packed_once_and_an_error_is_survived() {
    let tree = Tree::new("//- app.py\nfirst = 1\n");
    let mut command = tree.program(env!("CARGO_BIN_EXE_codebale"));
    command.args(["pack", "--watch", "--report", "report.html"]).stderr(File::create(tree.outside("log")).unwrap());
    let _watcher = Running(command.spawn().unwrap());
    let said = |phrase: &str| tree.read("../log").matches(phrase).count();
    let save = |path: &str, text: &str| {
        fs::write(tree.outside("draft"), text).unwrap();
        fs::rename(tree.outside("draft"), tree.root.join(path)).unwrap();
    };
    wait_until(|| said("Watching") == 1);

    save("app.py", "second = 2\n");
    wait_until(|| said("Report") == 2);
    assert!(tree.stdout(&["show", "1"]).contains("second"));

    fs::remove_file(tree.root.join("app.py")).unwrap();
    wait_until(|| said("still watching") > 0);
    fs::create_dir_all(tree.root.join("new/deep")).unwrap();
    save("new/deep/late.py", "third = 3\n");
    wait_until(|| said("Report") == 3);
    save("new/deep/late.py", "fourth = 4\n");
    wait_until(|| tree.read("report.html").contains("fourth") && said("Report") >= 4);
    assert_eq!(said("Packed"), 4);
}
