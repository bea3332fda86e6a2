use super::{check, relatives};

const MODELS: &str = "//- p/Saver.java
package p;
public interface Saver { void save(); }
//- p/Cart.java
package p;
public class Cart implements Saver { public void save() {} }
//- p/Draft.java
package p;
public class Draft { public void save() {} }
";

#[test]
fn receivers_have_their_declared_types() {
    check(&format!(
        "{MODELS}//- p/Shop.java
package p;
import java.util.*;
import org.library.Foreign;
class Shop<T extends Cart> {{
    record Pair(Cart cart, Draft draft) {{}}
    interface Visitor {{ void visit(Draft draft); }}
    Cart cart;
    Map<String, List<Cart>> byId;
    void walk(Visitor visitor) {{}}
    void run(T bounded, Saver saver, Pair pair, Foreign foreign, Object any, Draft... drafts) {{
        cart.save(); // @Cart.save
        this.cart.save(); // @Cart.save
        bounded.save(); // @Cart.save
        saver.save(); // @Cart.save~
        pair.draft().save(); // @Draft.save
        drafts[0].save(); // @Draft.save
        foreign.get().save();
        foreign.wrap(cart).save(); // @Cart.save? @Draft.save?
        for (var each : byId.get(\"a\")) each.save(); // @Cart.save
        byId.get(\"a\").stream().filter(each -> true)
            .forEach(each -> each.save()); // @Cart.save
        byId.get(\"a\").forEach(Cart::save); // @Cart.save
        walk(each -> each.save()); // @Draft.save
        if (any instanceof Draft found) found.save(); // @Draft.save
        Draft cart = new Draft();
        cart.save(); // @Draft.save
    }}
}}
"
    ));
}

#[test]
fn overloads_inherited_methods_and_fields_are_told_apart() {
    check(
        "//- Box.java
class Box {
    static final String[] pad = {};
    static String pad(int n) { return pad[n]; }
    void put(int a) {}
    int size() { return 1; }
}
//- Crate.java
class Crate extends Box {
    void put(int a, int b) {}
    int size() { return super.size(); } // @Box.size
    void fill() {
        put(1); // @Box.put
        put(1, 2); // @Crate.put
        int size = size(); // @Crate.size
        Box.pad(size); // @Box.pad
    }
    class Inner { int twice() { return 2 * size(); } } // @Crate.size
}
",
    );
}

#[test]
fn anonymous_classes_and_enum_constants_implement_methods() {
    let fixture = format!(
        "{MODELS}//- p/Mode.java
package p;
enum Mode implements Saver {{
    FAST {{ public void save() {{}} }};
    Saver other() {{ return new Saver() {{ public void save() {{}} }}; }}
}}
"
    );
    assert_eq!(relatives(&fixture, "Saver.save").0, ["Cart.save", "Mode.FAST.save", "Mode.other.save"]);
}

#[test]
fn the_methods_of_an_anonymous_class_are_named_only_inside_it() {
    check(
        "//- Main.java
class Main {
    static void run(String file) {}
    static void start() {
        new Thread() {
            public void run() { prepare(); } // @prepare
            void prepare() {}
        };
        run(\"a\"); // @Main.run
    }
}
",
    );
}

#[test]
fn a_call_through_an_interface_from_outside_the_tree_is_possible() {
    check(
        "//- Job.java
class Job implements Runnable { public void run() {} }
//- Pool.java
class Pool {
    void start(Runnable task, Thread thread) {
        task.run(); // @Job.run?
        thread.run();
    }
}
",
    );
}

#[test]
fn an_annotations_element_is_used_by_name() {
    check("//- A.java\n@interface Field { boolean safe(); }\nclass A { @Field(safe = false) int x; } // @Field.safe\n");
}
