use super::{check, relatives};

const MODELS: &str = "//- lib/cart.ex
defmodule Shop.Cart do
  @spec save(map) :: :ok # @Cart.save
  def save(%{items: []}), do: :ok
  def save(cart), do: save(%{cart | items: []}) # @Cart.save
  def valid?(cart), do: cart.save
end
//- lib/draft.ex
defmodule Shop.Cart.Draft do
  def save(_draft), do: :ok
end
";

#[test]
fn a_function_is_named_through_its_module_or_an_alias() {
    check(&format!(
        r#"{MODELS}//- lib/store.ex
defmodule Shop.Store do
  alias Shop.Cart
  alias Cart.Draft, as: Sketch
  defdelegate keep(cart), to: Cart, as: :save # @Cart.save

  def run(cart, module, save) do
    Shop.Cart.save(cart) # @Cart.save
    cart |> Cart.save() # @Cart.save
    Enum.each([cart], &Sketch.save/1) # @Draft.save
    Cart.Draft.save(save) # @Draft.save
    apply(Cart, :save, [cart]) # @Cart.save
    module.save(cart) # @Cart.save? @Draft.save?
    File.save(:save, save: cart.save)
    :ets.save(cart)
    Library.PDF.save(:save, Cart)
    save(cart)
  end
end
"#
    ));
}

#[test]
fn the_start_of_a_modules_name_is_no_use_of_another() {
    check(&format!(
        "{MODELS}//- lib/store.ex
defmodule Shop.Store do
  alias Shop.Cart.Draft # @Shop.Cart.Draft
  def draft, do: %Draft{{}} # @Shop.Cart.Draft
  def other, do: Shop.Cart.Draft # @Shop.Cart.Draft
  def cart, do: %Shop.Cart{{}} # @Shop.Cart
end
"
    ));
}

#[test]
fn imports_and_use_bring_in_functions() {
    check(
        r#"//- lib/helpers.ex
defmodule Shop.Helpers do
  def price(item), do: item
  def button(assigns), do: assigns
  def tax(item), do: item
end
//- lib/web.ex
defmodule Shop.Web do
  def view do
    quote do
      unquote(shared())
      def render(page), do: page
    end
  end

  defp shared do
    quote do
      import Shop.Helpers
    end
  end
end
//- lib/page.ex
defmodule Shop.Page do
  use Shop.Web, :view
  @limit 3
  plug :check # @Page.check
  defdelegate tax(item), to: Shop.Helpers # @Helpers.tax

  def check(limit) do
    render(@limit + limit) # @render @Page.@limit
    ~H"""
    <.button>the price of</.button> # @Helpers.button
    <b>{price(@item)}</b> # @Helpers.price
    <button>price</button>
    """
  end
end
//- lib/report.ex
defmodule Shop.Report do
  import Shop.Helpers, only: [price: 1] # @Helpers.price
  def line(item), do: price(item) # @Helpers.price
  def again(item), do: __MODULE__.line(item) # @Report.line
end
"#,
    );
}

#[test]
fn a_call_or_a_tag_in_the_file_of_a_template_is_a_possible_use() {
    check(
        r#"//- lib/parts.ex
defmodule Shop.Parts do
  def button(assigns), do: assigns
  def price(item), do: item
end
//- lib/page.html.heex
<.button label="Buy" /> <!-- @button? -->
<button>The price is {@price}</button>
<b title={price(@item)}></b> <!-- @price? -->
<Shop.Parts.button /> <!-- @button? @Shop.Parts? -->
//- lib/mail.text.eex
<%= price @item %> <!-- @price? -->
<%= @item.price %> is the price of it.
"#,
    );
}

#[test]
fn a_module_in_an_example_hides_no_other() {
    check(
        r#"//- lib/cart.ex
defmodule Shop.Cart do
  def save(cart), do: cart
end
//- lib/store.ex
defmodule Shop.Store do
  @moduledoc """
      defmodule Shop.Example do
      end
  """
  def run(cart), do: Shop.Cart.save(cart) # @Cart.save
  defmodule Shelf do
    def fill, do: 1
  end
  def stock, do: Shelf.fill() # @Shelf.fill
end
"#,
    );
}

#[test]
fn a_type_is_used_in_specifications_and_is_no_variable() {
    check(
        "//- cart.ex
defmodule Cart do
  @type price :: integer
  @type t :: [price] # @price
  @spec total(t) :: Cart.price() # @price @total
  def total(price), do: price
end
",
    );
}

#[test]
fn callbacks_and_protocols_have_implementations() {
    let fixture = "//- lib/store.ex
defmodule Store do
  @callback put(term) :: :ok
end
defprotocol Priced do
  def price(item)
end
//- lib/disk.ex
defmodule Store.Disk do
  @behaviour Store
  def put(_item), do: :ok
end
defimpl Priced, for: Map do
  def price(_item), do: 1
end
";
    assert_eq!(relatives(fixture, "Store.put").0, ["Store.Disk.put"]);
    assert_eq!(relatives(fixture, "store.ex::Priced.price").0, ["Priced, for: Map.price"]);
}
