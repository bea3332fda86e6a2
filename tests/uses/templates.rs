//! A program's names in its templates.

use super::check;

#[test]
fn a_name_in_the_code_of_a_template_is_a_possible_use() {
    check(
        "//- cart.rb
class Cart
  def total; end
end
//- cart.html.erb
<%= @cart.total %> <!-- @Cart.total? -->
<p>The total is <%= t \"total\" %></p>
//- cart.twig
{{ cart.total }}
",
    );
    check(
        "//- cart.go
package shop
type Cart struct { Total int }
//- cart.html
{{ if .cart.Total }} <!-- @Cart.Total? -->
Total
",
    );
    check(
        "//- shop/Slider.java
package shop;
public class Slider {}
//- res/layout/page.xml
<shop.Slider> <!-- @Slider? -->
<label text=\"Slider\"/>
",
    );
    check(
        "//- Cart.cs
class Cart { public void Save() {} }
//- Page.razor
<button @onclick=\"cart.Save\"> <!-- @Cart.Save? -->
<b>Save</b>
",
    );
    check(
        "//- cart.component.ts
export class CartComponent { save() {} }
//- cart.component.html
<button (click)=\"save()\"> <!-- @CartComponent.save? -->
//- other.component.html
<button (click)=\"save()\">
",
    );
}
