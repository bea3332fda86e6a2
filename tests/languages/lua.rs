//! The edges that Lua's globals make.

use super::check_edges;

#[test]
fn a_global_is_found_unless_it_is_a_tests_or_replaces_a_standard_one() {
    check_edges(
        "//- game.lua
draw(print, helper, score, size)
//- keys.lua
return { size = function() end }
//- screen.lua
function draw() end
//- shim.lua
function print() end
local score = 0
//- spec/game_spec.lua
helper()
//- spec/helpers.lua
function helper() end
",
        "game.lua ~> screen.lua
         spec/game_spec.lua ~> spec/helpers.lua",
    );
}
