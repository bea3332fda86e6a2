# Prints the modules, functions and types that Elixir's parser finds in the files that are named, one JSON object a line.
defmodule Definitions do
  @calls ~w(def defp defmacro defmacrop defguard defguardp defdelegate defmodule defprotocol defimpl)a
  @attributes ~w(type typep opaque callback macrocallback)a

  def print_all(path) do
    case Code.string_to_quoted(File.read!(path), warnings: false) do
      {:ok, tree} -> Macro.prewalk(tree, &print(&1, path))
      {:error, _} -> IO.puts(:stderr, "#{path} does not parse")
    end
  end

  defp print({kind, meta, [head | _]} = node, path) when kind in @calls, do: tag(node, path, kind, meta, head)
  defp print({:@, _, [{kind, meta, [head]}]} = node, path) when kind in @attributes, do: tag(node, path, kind, meta, head)
  defp print(node, _path), do: node

  defp tag(node, path, kind, meta, head) do
    IO.puts(~s({"path": #{inspect(path)}, "line": #{meta[:line]}, "name": "#{name(head)}", "kind": "#{kind}"}))
    node
  end

  defp name({operator, _, [head, _]}) when operator in [:when, :"::"], do: name(head)
  defp name({name, _, _}) when is_atom(name), do: name
  defp name(_computed), do: ""
end

Enum.each(System.argv(), &Definitions.print_all/1)
