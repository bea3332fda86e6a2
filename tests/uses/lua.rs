use super::{check, relatives};

const MODELS: &str = r#"//- lua/shop/cart.lua
local Cart = {}
Cart.__index = Cart
function Cart.new()
  local self = setmetatable({}, Cart)
  return self
end
function Cart:save() end
function Cart:close()
  self:save() -- @Cart.save
end
return Cart
//- lua/shop/draft/init.lua
local M = {}
local function save() end
M.save = function()
  save()
end
return M
"#;

#[test]
fn a_module_is_the_table_that_its_file_returns() {
    check(&format!(
        r#"{MODELS}//- lua/shop/store.lua
local Cart = require("shop.cart")
local drafts = require "shop.draft"
local function run(unknown, name)
  Cart.new():save() -- @Cart.save
  local cart = Cart.new()
  cart:save() -- @Cart.save
  drafts.save() -- @M.save
  require("shop.draft").save() -- @M.save
  unknown:save() -- @Cart.save? @M.save?
  require(name).save() -- @Cart.save? @M.save?
  vim.fn.save()
  local options = {{ save = true }}
end
"#
    ));
}

#[test]
fn a_variable_that_holds_a_function_is_another_name_for_it() {
    check(
        r#"//- src/prices.lua
local function total() end
local function tax() end
return {
  total = total, -- @prices.lua::tax!
  duty = tax, -- @prices.lua::tax
}
//- src/core.lua
return { prices = require("prices") }
//- src/main.lua
local core = require("core")
local duty = require("prices").duty
local levy = core.prices.duty -- @prices.lua::tax
local function run()
  core.prices.duty() -- @prices.lua::tax
  duty() -- @prices.lua::tax
  levy() -- @prices.lua::tax
end
"#,
    );
}

#[test]
fn tables_inherit_through_metatables_and_class_libraries() {
    let fixture = r#"//- animal.lua
local Animal = {}
function Animal:speak() end
function Animal:greet()
  self:speak() -- @Animal.speak @Dog.speak~ @Cat.speak~ @Fox.speak?
end
return Animal
//- dog.lua
local Animal = require("animal")
local Dog = setmetatable({}, { __index = Animal })
function Dog:speak()
  self:greet() -- @Animal.greet
end
local Cat = Animal:extend()
function Cat:speak() end
//- fox.lua
local Fox = {}
setmetatable(Fox, { __index = require("animal") })
function Fox:speak() end
"#;
    check(fixture);
    assert_eq!(relatives(fixture, "Animal.speak").0, ["Dog.speak", "Cat.speak"]);
}

#[test]
fn a_global_needs_no_require_and_a_local_hides_it() {
    check(
        "//- setup.lua
function notify() end
function string.trim(text) end
//- main.lua
notify() -- @setup.lua::notify
string.trim('a') -- @trim?
local function run(notify)
  notify()
end
local function later()
  local step
  local function first()
    step() -- @step
  end
  function step() end
end
",
    );
}
