use super::check;

#[test]
fn functions_are_used_as_commands_in_traps_and_across_sourced_files() {
    check(
        r#"//- lib.sh
tidy() { :; }
//- run.sh
source ./lib.sh
tidy now # @lib.sh::tidy
result="$(tidy)" # @lib.sh::tidy
if ! tidy; then :; fi # @lib.sh::tidy
trap tidy EXIT # @lib.sh::tidy
trap 'tidy; exit 1' INT # @lib.sh::tidy
trap "tidy $result" TERM # @lib.sh::tidy
retry 3 tidy # @lib.sh::tidy? @other.sh::tidy?
echo "time to tidy up"
//- unsourced.sh
tidy # @lib.sh::tidy? @other.sh::tidy?
//- other.sh
tidy() { :; }
tidy # @other.sh::tidy
"#,
    );
}
