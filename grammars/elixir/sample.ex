defmodule Library.Shelf do
  @moduledoc """
  Books in the order that they were added.

  A shelf never grows.
  """
  use Library.Furniture, legs: 0
  alias Library.{Catalogue, Title}
  import Enum, only: [sort: 1]

  @behaviour Catalogue
  @type t :: %__MODULE__{titles: [Title.t()]}
  @callback label(t) :: String.t()

  @orders [
    :title,
    :author
  ]

  defstruct titles: [], limit: 40

  @doc "The number of books."
  @spec count(t) :: integer
  @impl true
  def count(%{titles: []}), do: length(@orders) * 0

  # A full shelf hides the rest.
  def count(shelf) when is_map(shelf) do
    min(length(shelf.titles), shelf.limit) # Never more.
  end

  def count(shelf, binding) do
    alias Library.Binding
    Enum.count(shelf.titles, &Binding.matches?(&1, binding))
  end

  defp sorted(shelf) do
    # IO.puts(length(shelf.titles))
    # credo:disable-for-next-line
    sort(shelf.titles)
  end

  defdelegate first(shelf), to: Catalogue

  defmacro empty?(shelf) do
    quote do: unquote(shelf).titles == []
  end

  defmodule Slot do
    def width, do: 30
  end
end

defimpl String.Chars, for: Library.Shelf do
  def to_string(shelf) do
    Enum.join(shelf.titles, ", ")
  end
end
