use super::{check, relatives};

const MODELS: &str = "//- Models.kt
package shop
interface Saver {
    fun save()
}
open class Cart : Saver {
    val total = 1
    override fun save() {}
    companion object {
        fun empty(): Cart = Cart()
    }
}
class Draft(val cart: Cart) {
    fun save() {}
}
";

#[test]
fn receivers_have_their_declared_types() {
    check(&format!(
        r#"{MODELS}//- Store.kt
package shop
import org.library.Foreign
class Store<T : Draft>(private val given: Cart?) {{
    val lazily by lazy {{ Cart() }}
    fun load() = Draft(Cart())
    fun run(bounded: T, saver: Saver, foreign: Foreign, any: Any, carts: List<Cart>) {{
        given?.save() // @Cart.save
        this.given!!.save() // @Cart.save
        lazily.save() // @Cart.save
        bounded.save() // @Draft.save
        saver.save() // @Cart.save~
        load().cart.save() // @Cart.save
        Cart.empty().save() // @Cart.save
        foreign.save()
        unknown().save() // @Cart.save? @Draft.save?
        for (each in carts) each.save() // @Cart.save
        carts.filter {{ true }}.forEach {{ it.save() }} // @Cart.save
        carts.forEach(Cart::save) // @Cart.save
        given?.let {{ cart -> cart.save() }} // @Cart.save
        if (any is Draft) any.save() // @Draft.save
        val given = load()
        given.save() // @Draft.save
    }}
}}
"#
    ));
}

#[test]
fn overloads_default_arguments_and_trailing_lambdas_are_counted() {
    check(
        "//- Box.kt
open class Box {
    fun put(a: Int) {}
    open fun size(): Int = 1
    fun each(a: Int, block: () -> Unit) {}
    infix fun into(other: Box) {}
}
class Crate : Box() {
    fun put(a: Int, b: Int) {}
    override fun size() = super.size() // @Box.size
    fun fill(put: (Int) -> Unit, box: Box) {
        put(1)
        this.put(1) // @Box.put
        this.put(1, 2) // @Crate.put
        val size = size() // @Crate.size
        each(size) { } // @Box.each
        box into box // @Box.into
    }
}
",
    );
}

#[test]
fn extension_functions_and_lambdas_have_receivers() {
    check(&format!(
        r#"{MODELS}//- Extensions.kt
package shop
fun Cart.tidy() {{
    save() // @Cart.save
    this.save() // @Cart.save
    println("$total items") // @Cart.total
}}
fun helper() {{}}
//- Use.kt
package shop
fun use(cart: Cart) {{
    cart.tidy() // @tidy
    unknown().tidy() // @tidy?
    cart.apply {{ save() }} // @Cart.save
    run(::helper) // @helper
}}
"#
    ));
}

#[test]
fn objects_and_java_classes_implement_interfaces() {
    let fixture = "//- Sized.kt
package p
interface Sized {
    fun grow(by: Int)
}
fun make() = object : Sized {
    override fun grow(by: Int) {}
}
//- Tree.java
package p;
class Tree implements Sized { public void grow(int by) {} }
";
    assert_eq!(relatives(fixture, "Sized.grow").0, ["make.grow", "Tree.grow"]);
}

#[test]
fn a_companion_can_be_named() {
    check(
        "//- a/Config.kt
package a
class Config { companion object { fun make() = 1 } }
//- b/User.kt
package b
import a.Config.Companion.make // @Config.make
val first = make() // @Config.make
val second = a.Config.Companion.make() // @Config.make
",
    );
}

#[test]
fn properties_and_accessors_have_other_names_across_languages() {
    check(
        "//- Player.java
package p;
public class Player {
    private int volume;
    public int getSpeed() { return 0; }
    public int getVolume() { return 0; }
    public boolean isClosing() { return true; }
    int read(Track track) { return track.getLength(); } // @Track.length?
    void write(Track track) { track.setTitle(null); } // @Track.title?
}
//- Track.kt
package p
class Track(val length: Int) {
    var title: String? = null
    val volume = 1
}
fun loudness(player: Player) = player.volume // @Player.getVolume?
fun speed(player: Player) = player.speed // @Player.getSpeed?
fun own(track: Track) = track.volume
fun closing(player: Player) = player.isClosing // @Player.isClosing?
",
    );
}

#[test]
fn an_imported_name_after_a_receiver_means_only_an_extension() {
    check(
        "//- Tables.kt
package p
class Stream { companion object { const val ID = 1 } }
class Feed { companion object { const val ID = 2 } }
//- User.kt
package q
import p.Stream
import p.Feed.Companion.ID
val own = ID // @Feed.ID
val other = Stream.ID // @Stream.ID
",
    );
}
