use super::check_edges;

#[test]
fn a_module_is_found_by_its_full_name_wherever_it_lies() {
    check_edges(
        "//- shop.ex
defmodule Shop do
end
//- a.ex
defmodule Shop.Cart do
  defmodule Errors.Empty do
  end
end
if true do
  defmodule Shop.Tax do
  end
end
//- b.ex
defmodule Shop.Store.Shelf do
  defmacro __using__(_), do: nil
end
//- braces.ex
alias Shop.{Tax, Missing}
//- nested.ex
import Shop.Cart.Errors.Empty
//- outside.ex
alias Ecto.Shop
require Cart
//- relative.ex
defmodule Shop.Store do
  use __MODULE__.Shelf
  alias Shop.Cart, as: Basket
  require Basket.Errors.Empty
end
",
        &["braces.ex -> a.ex", "nested.ex -> a.ex", "relative.ex -> a.ex", "relative.ex -> b.ex"],
    );
}
