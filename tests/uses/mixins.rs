//! Methods that override one another only in a third type, whose file never names them.

use super::{check, relatives};

const JAVA: &str = "//- p/Cursor.java
package p;
public interface Cursor { void back(); }
//- p/Resettable.java
package p;
public interface Resettable extends Cursor {}
//- p/Base.java
package p;
public class Base { public void back() {} }
//- p/Other.java
package p;
public class Other { public void back() {} }
//- p/Empty.java
package p;
public class Empty extends Base
    implements Resettable {}
//- p/Main.java
package p;
class Main {
    void run(Cursor cursor, Other other) {
        cursor.back(); // @Cursor.back @Base.back~
        other.back(); // @Other.back
    }
}
";

#[test]
fn an_inherited_method_implements_an_interface_of_the_heir() {
    check(JAVA);
    assert_eq!(relatives(JAVA, "Cursor.back"), (vec!["Base.back".to_owned()], vec![]));
    assert_eq!(relatives(JAVA, "Base.back"), (vec![], vec!["Cursor.back".to_owned()]));
}

#[test]
fn a_mixin_overrides_the_class_that_it_is_put_before() {
    let fixture = "//- view.py
class View:
    def render(self): pass
    def get(self):
        self.render() # @View.render @Cached.render~ @Late.render!
//- mixins.py
class Cached:
    def render(self): pass
class Late:
    def render(self): pass
//- page.py
from mixins import Cached, Late
from view import View
class Page(
    Cached, View, Late
):
    pass
";
    check(fixture);
    assert_eq!(relatives(fixture, "View.render"), (vec!["Cached.render".to_owned()], vec!["Late.render".to_owned()]));
}
