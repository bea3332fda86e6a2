use super::{check, relatives};

const MODELS: &str = "//- models.ts
export interface Saver { save(): void }
export class Cart implements Saver { save() {} }
export class Draft { save() {} }
";

#[test]
fn receivers_have_the_types_of_their_annotations_and_values() {
    check(&format!(
        "{MODELS}//- shop.ts
import {{ Cart, Draft, Saver }} from './models';
import {{ Foreign }} from 'library';
type Maybe<T> = T | undefined;
interface Props {{ cart: Cart; draft: Draft }}
async function load(): Promise<Cart> {{ return new Cart(); }}
export class Shop {{
  made = new Cart();
  constructor(private readonly cart: Maybe<Cart>, private byId: Map<string, Cart>) {{}}
  get current(): Cart {{ return this.made; }}
  async run({{ cart, draft }}: Props, carts: Cart[], saver: Saver, foreign: Foreign, other: any) {{
    cart.save(); // @Cart.save
    draft.save();
    saver.save(); // @Cart.save~
    foreign.save();
    other.save(); // @Cart.save?
    this.cart?.save(); // @Cart.save
    this.current.save(); // @Cart.save
    this.byId.get('a')!.save(); // @Cart.save
    (await load()).save(); // @Cart.save
    load().then(loaded => loaded.save()); // @Cart.save
    carts.filter(Boolean).map(each => each)
      .forEach(each => each.save()); // @Cart.save
    for (const [, each] of this.byId) each.save(); // @Cart.save
    (other as Draft).save();
    if (other instanceof Draft) other.save();
    const handlers = {{ done: () => this.made.save() }}; // @Cart.save
    return `${{cart.save()}}`; // @Cart.save
  }}
}}
"
    ));
}

#[test]
fn lambdas_and_generics_get_their_types_from_the_call() {
    check(&format!(
        "{MODELS}//- shop.ts
import {{ Cart, Draft }} from './models';
class Stream<T> {{
  constructor(start: (cart: Cart) => void) {{}}
  each(visit: (item: T) => void): this {{ return this; }}
}}
function same<T>(value: T): T {{ return value; }}
function bounded<T extends Cart>(value: T) {{ value.save(); }} // @Cart.save
new Stream<Draft>(cart => cart.save()) // @Cart.save
  .each(draft => draft.save()); // @Draft.save
same(new Draft()).save(); // @Draft.save
"
    ));
}

#[test]
fn an_interface_has_its_implementations() {
    let fixture = format!(
        "{MODELS}//- plain.ts
import {{ Saver }} from './models';
export const typed: Saver = {{ save() {{}} }};
"
    );
    assert_eq!(relatives(&fixture, "Saver.save").0, ["Cart.save", "typed.save"]);
    assert_eq!(relatives(&fixture, "Saver").0, ["Cart"]);
}

#[test]
fn a_method_may_implement_a_field_of_an_interface() {
    check(
        "//- a.ts
interface Listener { notify: () => void }
interface Other { notify: () => void }
class Logger implements Listener { notify() {} }
function run(listener: Listener, other: Other) {
  listener.notify(); // @Logger.notify?
  other.notify();
}
",
    );
}

#[test]
fn a_default_export_is_used_under_any_name_and_lazily() {
    check(
        "//- List.tsx
export default function List() { return <p/> }
//- index.ts
export { default as Listing } from './List'; // @List
//- App.tsx
import Rows from './List'; // @List
import { Listing } from './index'; // @List
const Page = React.lazy(() => import('./List')); // @List
export const App = () => <Rows />; // @List
export const Other = () => <Listing />; // @List
export const Hidden = ({ Rows }) => <Rows />;
",
    );
}

#[test]
fn javascript_has_prototypes_plain_objects_and_require() {
    check(
        "//- cart.js
function Cart() { this.draft = new Draft(); }
function Draft() {}
Draft.prototype.save = function () {};
Cart.prototype.save = function () {
  this.draft.save(); // @Draft.save
};
function total() {}
const api = {
  total() { return total(); }, // @cart.js::total
  run() { return this.total(); }, // @api.total
};
module.exports = { Cart, api };
//- shop.js
const { Cart, api } = require('./cart');
new Cart().save(); // @Cart.save
api.total(); // @api.total
",
    );
}

#[test]
fn a_function_is_followed_into_a_variable_of_its_name() {
    check(
        "//- lib.js
function interval() {}
export default { interval } // @lib.js::interval
//- user.js
import lib from './lib.js'
function run() {
  const { interval } = lib // @lib.js::interval
  return interval() // @lib.js::interval?
}
function other(interval) { return interval() }
",
    );
}

#[test]
fn a_default_import_is_no_use_of_a_namesake() {
    let fixture = "//- a/Row.ts
export default function Row() {}
//- b/Row.ts
export default function Row() {}
//- b/table.ts
import Row from './Row'; // @b/Row.ts::Row @a/Row.ts::Row! @c/grid.ts::Row!
//- c/grid.ts
const Row = () => 1;
";
    check(fixture);
}

#[test]
fn a_name_that_a_callback_takes_from_a_module_is_followed() {
    let fixture = "//- code.ts
export const draw = (text: string) => text;
//- page.ts
import('./code').then(({ draw }) => { // @draw?
  draw('x'); // @draw?
});
";
    check(fixture);
}

#[test]
fn a_variable_after_new_may_hold_any_class() {
    let fixture = "//- table.js
export class Table { sort() {} }
export class List { sort() {} }
//- page.js
import { Table } from './table';
function make(Shown) {
  new Shown().sort(); // @Table.sort? @List.sort?
}
function own() {
  const chosen = Table;
  new chosen().sort(); // @Table.sort @List.sort!
}
";
    check(fixture);
}

#[test]
fn a_function_that_a_hook_returns_is_followed_to_its_callers() {
    let fixture = "//- hook.ts
export function useJob() {
  const abort = () => 1;
  const retry = () => 2;
  return { abort, again: () => retry() }; // @useJob.abort @useJob.retry
}
//- page.ts
import { useJob } from './hook';
export function page(other) {
  const { abort } = useJob(); // @useJob.abort?
  abort(); // @useJob.abort?
  other.retry(); // @useJob.retry!
}
";
    check(fixture);
}

#[test]
fn a_member_of_the_global_object_may_be_named_alone() {
    let fixture = "//- editor.js
window.insertLink = function () {};
shop.insertImage = function () {};
//- page.js
insertLink(); // @insertLink?
insertImage(); // @insertImage!
";
    check(fixture);
}
