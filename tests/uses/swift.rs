use super::{check, relatives};

const MODELS: &str = "//- Models.swift
protocol Saver {
    func save()
}
class Cart {
    var total = 1
    func save() {}
}
struct Draft {
    let cart: Cart
    func save() {}
}
//- Conformance.swift
extension Cart: Saver {}
";

#[test]
fn receivers_have_their_declared_types() {
    check(&format!(
        r#"{MODELS}//- Store.swift
class Store<T: Cart> {{
    var latest: Draft?
    @Environment(Cart.self) var shared
    func load() async throws -> Draft {{ fatalError() }}
    func run(_ bounded: T, with saver: any Saver, foreign: URLSession, carts: [Cart]) async {{
        latest?.save() // @Draft.save
        self.latest!.cart.save() // @Cart.save
        shared.save() // @Cart.save
        bounded.save() // @Cart.save
        saver.save() // @Cart.save~
        foreign.save()
        unknown().save() // @Cart.save? @Draft.save?
        carts[0].save() // @Cart.save
        for item in carts {{ item.save() }} // @Cart.save
        carts.forEach {{ $0.save() }} // @Cart.save
        carts.forEach {{ item in item.save() }} // @Cart.save
        if let latest = latest?.cart {{ latest.save() }} // @Cart.save
        guard let draft = try? await load() else {{ return }}
        draft.save() // @Draft.save
        button(action: draft.save) // @Draft.save
        print("\(bounded.total)") // @Cart.total
    }}
}}
"#
    ));
}

#[test]
fn extensions_add_methods_and_conformances() {
    let fixture = format!(
        "{MODELS}//- Extensions.swift
extension Saver {{
    func tidy() {{
        save() // @Cart.save~
    }}
}}
extension String {{
    func pad() -> Cart {{ Cart() }}
}}
//- Use.swift
func use(cart: Cart, name: String) {{
    cart.tidy() // @tidy
    name.pad().save() // @pad @Cart.save
}}
"
    );
    check(&fixture);
    assert_eq!(relatives(&fixture, "Saver.save").0, ["Cart.save"]);
}

#[test]
fn initialisers_labels_and_projections_are_uses() {
    check(
        "//- Row.swift
struct Row {
    var title: String
    func show() {
        field(text: $title) // @Row.title
        field(title: 1)
    }
}
class Box {
    init(size: Int = 1) {}
    func put(_ a: Int) {}
}
class Crate: Box {
    func put(_ a: Int, _ b: Int) {
        put(a) // @Box.put @Crate.put!
    }
}
let row = Row(title: name) // @Row.title
let box = Box() // @Box.init
",
    );
}

#[test]
fn an_associated_type_fits_any_parameter() {
    let fixture = "//- Sink.swift
protocol Sink {
    associatedtype Item
    func take(_ item: Item)
}
struct Bin: Sink {
    func take(_ item: Int) {}
}
";
    assert_eq!(relatives(fixture, "Sink.take").0, ["Bin.take"]);
}
