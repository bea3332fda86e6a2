use super::{check, relatives};

const MODELS: &str = "//- models.rb
class Cart
  def initialize(total) = nil
  def save = nil
  def total=(value) = nil
end
class Draft
  def save = nil
end
";

#[test]
fn receivers_have_the_types_that_they_are_made_with() {
    check(&format!(
        r##"{MODELS}//- store.rb
class Store
  def initialize
    @draft = Draft.new
  end

  def run(any, save)
    @draft&.save # @Draft.save
    cart = Cart.new(1) # @Cart.initialize
    cart.save # @Cart.save
    puts "#{{cart.save}}" # @Cart.save
    Draft.new.save # @Draft.save
    any.save # @Cart.save? @Draft.save?
    puts save
    cart = Draft.new if any
    cart.save # @Cart.save @Draft.save
    any.each {{ |cart| cart.save }} # @Cart.save? @Draft.save?
    any.total = 1 # @Cart.total=?
  end
end
"##
    ));
}

#[test]
fn a_symbol_may_name_a_method() {
    check(&format!(
        "{MODELS}//- pages.rb
class Pages < Foreign
  before_action :load, only: [:show] # @Pages.load
  def run(all)
    all.each(&:save) # @Cart.save? @Draft.save?
    Draft.new.send(:save) # @Draft.save
    %i[save].each {{ |name| send(name) }} # @Cart.save? @Draft.save?
    render(load:) # @Pages.load
  end

  def load = nil
end
"
    ));
}

#[test]
fn modules_superclasses_and_reopened_classes_give_methods() {
    let fixture = "//- measures.rb
module Measures
  def size = nil

  def twice
    size * 2 # @Measures.size @Chest.size~
  end
end
//- box.rb
class Box
  def size = nil
end
class Chest
  include Measures
  def size = nil
end
class Crate < Box
  include Measures
  def fill
    size # @Measures.size @Chest.size~ @Box.size!
    empty # @Crate.empty
  end
end
//- more.rb
class Crate
  def empty = nil
end
";
    check(fixture);
    assert_eq!(relatives(fixture, "Measures.size").0, ["Chest.size"]);
}

#[test]
fn a_spec_uses_the_class_that_it_describes() {
    check("//- cart.rb\nclass Cart\nend\n//- cart_spec.rb\nRSpec.describe Cart do # @Cart\nend\n");
}
