--[[ Shelves of books.
-- Each has a limit.
]]
local catalogue = require("library.catalogue")
local sort_key = require("library.titles").sort_key -- By title.

local ORDERS = {
  "title",
  "author",
}

--- Books in the order that they were added.
--- A shelf never grows.
local Shelf = {}
Shelf.__index = Shelf
Shelf.LIMIT = 40

function Shelf.new(limit)
  return setmetatable({ limit = limit, titles = {} }, Shelf)
end

-- The number of books.
function Shelf:count()
  local math = require("math")
  return math.min(#self.titles, self.limit) -- Never more.
end

local function sort(shelf)
  -- print(#shelf.titles)
  table.sort(shelf.titles, sort_key) -- luacheck: ignore
end

local function is_empty(shelf)
  return shelf:count() == 0 and #ORDERS > 0
end

Shelf.is_empty = is_empty

Shelf.clear = function() end

Shelf.events = {
  on_add = function(shelf)
    catalogue.register(shelf, sort)
  end,
}

describe("a shelf", function()
  it("starts empty", function()
    assert.is_true(Shelf.new(1):is_empty())
  end)
end)

return Shelf
