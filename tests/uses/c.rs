use super::check;

#[test]
fn variables_hide_a_function_only_in_their_blocks() {
    check(
        "//- a.c
int size(void) { return 1; }
int hidden(int size) { return size; }
int run(struct box *box) {
    int (*callback)(int size) = 0;
    { int size = 2; box->size = size; }
    for (int size = 0; size < 2; size++) {}
    return size(); // @size
}
",
    );
}

#[test]
fn static_functions_belong_to_their_files() {
    check(
        "//- a.c
static int probe(void);
static struct driver driver = { .probe = probe }; // @a.c::probe
static int probe(void) { return 1; }
int first(void) { return driver.probe(); }
//- b.c
int probe(void) { return 2; }
int second(void) { return probe(); } // @b.c::probe
",
    );
}

#[test]
fn a_prototype_stands_for_its_body_on_each_system() {
    check(
        "//- clock.h
int now(void); // @unix.c::now @windows.c::now
//- unix.c
#include \"clock.h\"
int now(void) { return 1; }
//- windows.c
#include \"clock.h\"
int now(void) { return 2; }
//- main.c
#include \"clock.h\"
int main(void) { return now(); } // @unix.c::now @windows.c::now
//- plugin.c
#include <outside.h>
int start(void) { return now(); } // @unix.c::now? @windows.c::now?
",
    );
}

#[test]
fn macros_and_conditions_hold_uses() {
    check(
        "//- a.c
#define LEVEL 2
int quote(int c) { return c; }
#define QUOTED(x) ('\"' + quote(x)) // @quote
#define APPLY(quote) quote(1)
#if LEVEL > 1 // @LEVEL?
int level = LEVEL; // @LEVEL
#endif
",
    );
}
