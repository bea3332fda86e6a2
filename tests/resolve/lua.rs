use super::check_edges;

#[test]
fn a_module_is_found_in_the_usual_folders_or_by_a_rockspec() {
    check_edges(
        r#"//- main.lua
require "conf"
local cart = require("shop.cart")
local ok, ui = pcall(require, "shop.ui")
local prices = require("rock.prices")
local table = require("table")
local json = require("cjson")
//- conf.lua
//- table.lua
//- src/shop/cart.lua
//- lua/shop/ui/init.lua
local cart = require("cart")
//- lua/shop/ui/cart.lua
//- other/cjson.lua
//- code/prices.lua
//- rockspecs/rock-1.0-1.rockspec
build = { modules = { ["rock.prices"] = "code/prices.lua" } }
"#,
        &[
            "main.lua -> code/prices.lua",
            "main.lua -> conf.lua",
            "main.lua -> lua/shop/ui/init.lua",
            "main.lua -> src/shop/cart.lua",
        ],
    );
}
