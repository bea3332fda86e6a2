use super::{check, relatives};

const STORE: &str = "//- go.mod
module m
//- store/store.go
package store
type Saver interface { Save() error }
type Counter interface { Save() int }
type cart struct{}
func New() (*cart, error) { return &cart{}, nil }
type Draft struct{}
//- store/methods.go
package store
func (c *cart) Save() error { return nil }
func (d Draft) Save() int { return 0 }
";

#[test]
fn receivers_have_the_types_of_their_declarations_and_values() {
    check(&format!(
        "{STORE}//- ui/page.go
package ui
import (
\t\"m/store\"
\t\"net/http\"
)
type Page struct {{
\tstore.Draft
\tdrafts map[string][]*store.Draft
}}
type List[T any] struct{{ items []T }}
func (l *List[T]) First() T {{ return l.items[0] }}
func (p *Page) run(r *http.Request, saver store.Saver, value any, list List[store.Draft], in chan store.Draft) {{
\tp.Save() // @Draft.Save
\tp.Draft.Save() // @Draft.Save
\tfor _, draft := range p.drafts[\"a\"] {{
\t\tdraft.Save() // @Draft.Save
\t}}
\tif found, ok := value.(store.Draft); ok {{
\t\tfound.Save() // @Draft.Save
\t}}
\tswitch found := value.(type) {{
\tcase store.Draft:
\t\tfound.Save() // @Draft.Save
\tcase store.Saver:
\t\tfound.Save() // @cart.Save~
\t}}
\tlist.First().Save() // @Draft.Save
\t(<-in).Save() // @Draft.Save
\tsaver.Save() // @cart.Save~
\tr.Header.Save()
\tunknown().Save() // @cart.Save? @Draft.Save?
\tstore, _ := store.New()
\tstore.Save() // @cart.Save
}}
"
    ));
}

#[test]
fn a_type_implements_the_interfaces_whose_methods_it_has() {
    assert_eq!(relatives(STORE, "Saver.Save").0, ["cart.Save"]);
    assert_eq!(relatives(STORE, "Draft.Save").1, ["Counter.Save"]);
}

#[test]
fn a_key_of_a_struct_is_no_use_of_a_function() {
    check(
        "//- a.go
package a
type Options struct{ limit int }
func limit() int { return 1 }
var first = Options{limit: 1}
var second = []Options{{limit: 1}}
var third = Options{limit: limit()} // @a.go::limit
func hidden(limit int) int { return limit }
",
    );
}

#[test]
fn a_constant_may_be_a_key_and_a_type_an_embedded_field() {
    check(
        "//- a.go
package a
const Key = \"key\"
type Headers map[string]int
type Base struct { ID int }
type Cart struct { Base } // @a.go::Base
var headers = Headers{Key: 1} // @Key?
func f(cart Cart) int { return cart.Base.ID } // @a.go::Base?
",
    );
}

#[test]
fn generic_functions_give_their_results() {
    check(
        "//- a.go
package a
import \"iter\"
type File struct{}
func (f File) Size() int { return 0 }
func list() (iter.Seq[File], func() error) { return nil, nil }
func zip[T any](items iter.Seq[T], failure func() error) iter.Seq2[T, error] { return nil }
func unwrap[T any](value any) (T, bool) { found, ok := value.(T); return found, ok }
func open[K comparable, V any](size int) *File { return nil }
func use(value any) {
    for file := range zip(list()) { file.Size() } // @File.Size
    unwrapped, _ := unwrap[*File](value)
    unwrapped.Size() // @File.Size
    opened := open[string, *int](1)
    opened.Size() // @File.Size
}
",
    );
}
