use super::{check, relatives};

const MODELS: &str = "//- Models.php
<?php
namespace Shop;
interface Saver { function save(); }
class Cart implements Saver {
    public int $total = 0;
    static function empty(): static { return new static(); }
    function save() {}
}
class Draft {
    function __construct(public readonly Cart $cart) {}
    function save() {}
}
";

#[test]
fn receivers_have_their_declared_types() {
    check(&format!(
        r#"{MODELS}//- Store.php
<?php
namespace Shop;
use Library\Foreign;
class Store {{
    private ?Draft $latest = null;
    private $untyped;
    function __construct(Cart $given) {{ $this->untyped = $given; }}
    function run(Saver $saver, Foreign $foreign, $any) {{
        $this->latest?->save(); // @Draft.save
        $this->latest->cart->save(); // @Cart.save
        $this->untyped->save(); // @Cart.save
        $saver->save(); // @Cart.save~ @Draft.save?
        $foreign->save();
        $any->save(); // @Cart.save? @Draft.save?
        Cart::empty()->save(); // @Cart.save
        if ($any instanceof Draft) {{ $any->save(); }} // @Draft.save
        $parent = new Cart();
        $parent->save(); // @Cart.save
        echo "{{$parent->total}}"; // @Cart.total
        $save = fn(Draft $parent) => $parent->save(); // @Draft.save
        route([Cart::class, 'save']); // @Cart.save
        $parent = new Draft($parent); // @Draft.__construct
        $parent->save(); // @Draft.save
    }}
}}
//- cart.blade.php
<a href="{{{{ $cart->save() }}}}">save</a> // @Cart.save? @Draft.save?
"#
    ));
}

#[test]
fn a_property_is_named_with_or_without_its_sigil() {
    check(
        "//- Cart.php
<?php
class Cart { static $shared; }
//- use.php
<?php
echo Cart::$shared; // @Cart.shared @Cart::$shared
$shared = 1;
",
    );
}

#[test]
fn a_trait_goes_before_the_parent_and_may_implement_an_interface() {
    let fixture = "//- Box.php
<?php
interface Sized { function size(); }
trait Measures { function size() {} }
class Box { function size() {} }
class Bag implements Sized { use Measures; }
class Crate extends Box {
    use Measures;
    function fill(Sized $other) {
        $this->size(); // @Measures.size
        parent::size(); // @Box.size
        $other->size(); // @Measures.size~ @Box.size?
    }
}
class Chest extends Box { function size() {} }
";
    check(fixture);
    assert_eq!(relatives(fixture, "Box.size").0, ["Measures.size", "Chest.size"]);
}

#[test]
fn magic_methods_and_traits_may_reach_any_member_and_a_property_is_no_method() {
    check(
        r"//- Model.php
<?php
namespace App;
use ArrayAccess;
class Builder { function active() {} }
class Model implements ArrayAccess {
    public $exists;
    protected $value;
    static function __callStatic($name, $arguments) {}
    function value() { return $this->value; } // @Model.value!
}
trait Restores { function restore() { $this->exists = true; } } // @Model.exists?
Model::active(); // @Builder.active?
",
    );
}

#[test]
fn laravel_reads_methods_as_properties_and_scopes() {
    check(
        "//- User.php
<?php
use Illuminate\\Database\\Eloquent\\Model;
use Illuminate\\Routing\\Controller;
class Contact extends Model {
    public function phoneNumbers() {}
    public function getFullNameAttribute() {}
    public function scopeActive($query) {}
}
class Page extends Controller {
    public function title() {}
}
function show(Contact $contact, Page $page, $anything) {
    $contact->phoneNumbers; // @Contact.phoneNumbers?
    $anything->phone_numbers; // @Contact.phoneNumbers?
    $contact->full_name; // @Contact.getFullNameAttribute?
    Contact::where()->active(); // @Contact.scopeActive?
    $page->full_name;
    $anything->title; // @Page.title!
}
",
    );
}
