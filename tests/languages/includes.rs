//! The edges of C, C++ and Bash.

use super::check_edges;

#[test]
fn a_header_is_found_beside_its_user_above_it_or_by_its_ending() {
    check_edges(
        r#"
//- src/net/main.c
#include "util.h"
#include <shop/cart.h>
#include "../config.h"
#include "zlib.h"
#include <time.h>
#include "port.h"
//- compat/time.h
//- deps/zlib/zlib.h
//- include/shop/cart.h
//- linux/port.h
//- src/config.h
//- src/net/util.h
//- src/util.h
//- windows/port.h
"#,
        "src/net/main.c -> deps/zlib/zlib.h
        src/net/main.c -> include/shop/cart.h
        src/net/main.c -> src/config.h
        src/net/main.c -> src/net/util.h",
    );
}

#[test]
fn a_prototype_leads_to_the_source_that_defines_it() {
    check_edges(
        r#"
//- include/cart.h
#include "types.h"
API count_t cart_count(void);
//- include/types.h
typedef int count_t;
//- src/cart.c
#include "cart.h"
count_t cart_count(void) { return 0; }
//- src/main.c
#include "cart.h"
int main(void) { count_t n = cart_count(); return n; }
//- src/other.c
static int cart_count(void) { return 1; }
"#,
        "include/cart.h -> include/types.h
        include/cart.h ~> src/cart.c
        src/cart.c -> include/cart.h
        src/main.c -> include/cart.h
        src/main.c ~> src/cart.c",
    );
}

#[test]
fn a_class_leads_to_the_source_of_its_own_methods() {
    check_edges(
        r#"
//- cart.h
namespace shop { class Cart { public: int size() const; }; }
//- cart.cc
#include "cart.h"
int shop::Cart::size() const { return 0; }
//- list.cc
int List::size() const { return 0; }
"#,
        "cart.cc -> cart.h
        cart.h ~> cart.cc",
    );
}

#[test]
fn a_script_sources_what_the_end_of_a_computed_path_names() {
    check_edges(
        r#"
//- bin/run
#!/bin/bash
source "$(dirname "${BASH_SOURCE[0]}")/../lib/log.sh"
. "$ROOT"/lib/net.sh
. ./local.sh
source /etc/profile
source "$plugin"
//- bin/local.sh
//- lib/log.sh
log_error() { :; }
usage() { :; }
//- lib/net.sh
log_error down
usage
//- profile
"#,
        "bin/run -> bin/local.sh
        bin/run -> lib/log.sh
        bin/run -> lib/net.sh
        lib/net.sh ~> lib/log.sh",
    );
}
