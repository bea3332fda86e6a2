//! The edges of Go.

use super::check_edges;

#[test]
fn an_import_points_at_the_files_that_define_what_is_used() {
    check_edges(
        r#"
//- go.mod
module example.com/shop/v2 // The second.
//- main.go
package main
import (
    "errors"
    _ "example.com/shop/v2/driver"
    . "example.com/shop/v2/dot"
    "example.com/shop/v2/money-go"
    other "example.com/other/errors"
)
func main() { errors.New(""); other.New(); money.Add(); Plain() }
//- dot/plain.go
package dot
func Plain() {}
//- driver/a.go
package driver
//- driver/driver.go
package driver
//- errors/errors.go
package errors
func New() {}
//- money-go/add.go
package money
func Add() {}
//- money-go/gen.go
package main
func Add() {}
//- money-go/unused.go
package money
func Unused() {}
"#,
        "main.go -> dot/plain.go
        main.go -> driver/driver.go
        main.go -> money-go/add.go",
    );
}

#[test]
fn modules_find_each_other_in_a_workspace_and_by_replace() {
    check_edges(
        r#"
//- go.work
use (
    ./app
    ./lib
)
//- app/go.mod
module example.com/app
replace (
    example.com/upstream v1.0.0 => ../fork
)
//- app/main.go
package main
import ("example.com/lib/text"; "example.com/upstream")
func main() { text.Trim(); upstream.Run() }
//- fork/go.mod
module example.com/fork
//- fork/run.go
package upstream
func Run() {}
//- lib/go.mod
module example.com/lib
//- lib/text/trim.go
package text
func Trim() {}
"#,
        "app/main.go -> fork/run.go
        app/main.go -> lib/text/trim.go",
    );
}

#[test]
fn a_folder_of_a_module_resolves_without_its_manifest() {
    check_edges(
        r#"
//- a/a.go
package a
import "example.com/shop/internal/b"
var A = b.B
//- b/b.go
package b
const B = 1
"#,
        "a/a.go -> b/b.go",
    );
}

#[test]
fn a_package_shares_only_the_names_that_have_one_meaning() {
    check_edges(
        r#"
//- main.go
package shop
type row struct { total int }
func run(cart *Cart) { price := 1; cart.recount(price); open(); fixture() }
//- cart.go
package shop
type Cart struct{}
//- methods.go
package shop
func (c *Cart) recount(int) {}
//- open_linux.go
package shop
func open() {}
//- open_windows.go
package shop
func open() {}
//- price.go
package shop
func price() {}
func total() {}
//- shop_test.go
package shop
func fixture() { run(nil) }
"#,
        "main.go ~> cart.go
        main.go ~> methods.go
        methods.go ~> cart.go
        shop_test.go ~> main.go",
    );
}
