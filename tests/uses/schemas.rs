//! The uses of tables, messages, GraphQL's types, Terraform's resources and styles.

use super::check;

#[test]
fn a_table_is_used_in_sql_in_any_letter_case() {
    check(
        "
//- 1.sql
CREATE TABLE shop.orders (id int);
CREATE TABLE lines (id int REFERENCES orders (id)); -- @orders
CREATE INDEX by_id ON Orders (id); -- @orders
CREATE FUNCTION total() RETURNS int AS $$
  -- Counts the orders.
  SELECT count(*) FROM shop.ORDERS; -- @orders
$$ LANGUAGE sql;
//- 2.sql
ALTER TABLE \"orders\" ADD due int DEFAULT 0; -- @orders
SELECT total() FROM lines, orders; -- @orders? @total
SELECT * FROM archive.orders;
EXECUTE 'DELETE FROM orders'; -- @orders?
",
    );
}

#[test]
fn a_table_s_name_in_a_query_string_is_a_possible_use() {
    check(
        r#"
//- 1.sql
CREATE TABLE orders (id int);
//- a.py
from orders import Order

class Order:
    __tablename__ = "orders"  # @orders?

def load(db, orders):
    # SELECT * FROM orders
    print("orders", "Could not load from orders")
    yield from orders
    db.run("select id from orders")  # @orders?
    db.run("SELECT orders.id FROM lines, x", orders)  # @orders?
    db.run(f"UPDATE {db.schema}.ORDERS SET id = {orders}")  # @orders?
//- A.kt
val query = "SELECT 1 " +
    "FROM " +
    "orders" // @orders?
//- a.go
package a
const query = `SELECT 1 FROM lines
    JOIN "orders" USING (id)` // @orders?
//- queries.yml
list: SELECT * FROM orders # @orders?
title: orders
//- README.md
SELECT * FROM orders
"#,
    );
}

#[test]
fn a_message_is_used_by_its_package_and_its_scope() {
    check(
        r#"
//- shop/money.proto
package shop.v1;
message Status {}
message Money {
  enum Unit { CENT = 0; }
  Unit unit = 1; // @Money.Unit
}
extend google.protobuf.FieldOptions { bool secret = 50000; }
//- shop/all.proto
package shop.v1;
import public "shop/money.proto";
//- rpc/status.proto
package rpc;
message Status {}
//- shop/cart.proto
package shop.v1;
import "shop/all.proto";
import "rpc/status.proto";
message Cart {
  Status own = 1; // @money.proto::Status
  rpc.Status other = 2; // @status.proto::Status
  .shop.v1.Money.Unit unit = 3; // @Money @Money.Unit
  map<string, v1.Money> prices = 4; // @Money
  google.type.Money foreign = 5 [(secret) = true]; // @secret
}
service Carts {
  rpc Price(Cart) returns (stream Money); // @Cart @Money
}
"#,
    );
}

#[test]
fn a_message_and_a_method_are_possibly_used_through_generated_code() {
    check(
        r#"
//- api.proto
message Memo {}
service Memos {
  rpc CreateMemo(Memo) returns (Memo); // @api.proto::Memo
}
//- server.py
from gen import api_pb2

class Server:
    def CreateMemo(self, request):  # @Memos.CreateMemo?
        return api_pb2.Memo()  # @api.proto::Memo?
//- store.py
from other import Memo

def create_memo():
    return Memo()

create_memo()
//- client.ts
client.createMemo({}); // @Memos.CreateMemo?
"#,
    );
}

#[test]
fn graphql_s_names_are_used_across_files_and_in_strings() {
    check(
        r#"
//- schema.graphql
directive @staff on FIELD_DEFINITION
type Book {
  title: String
}
type Query {
  books(title: String): [Book!] # @Book
}
//- more.graphql
extend type Book { # @Book
  secret: Int @staff # @staff
}
fragment Spine on Book { # @Book
  title # @Book.title?
}
query List($title: String) {
  books(title: $title) { # @Query.books?
    ...Spine # @Spine
  }
}
//- a.js
const books = gql`query { books { ...Spine } }`; // @Query.books? @Spine?
const label = "books";
"#,
    );
}

#[test]
fn terraform_s_names_are_used_by_their_addresses_within_a_module() {
    check(
        r#"
//- main.tf
variable "name" {}
locals {
  name = "a-${var.name}" # @main.tf::var.name
  tags = { name = local.name } # @local.name
}
data "aws_ami" "base" {}
resource "aws_instance" "web-1" {
  name = data.aws_ami.base.name # @data.aws_ami.base
}
module "net" {
  source = "./net"
  cidr   = aws_instance.web-1[0].name # @aws_instance.web-1 @var.cidr?
}
output "first" {
  value = module.net.id # @module.net @output.id
}
output "second" {
  value = module.net[0].id # @module.net @output.id
}
//- net/outputs.tf
variable "name" {}
variable "cidr" {}
output "id" {
  value = var.name # @net/var.name
}
//- prod.tfvars
cidr = "a" # @var.cidr?
"#,
    );
}

#[test]
fn styles_are_used_in_sheets_templates_and_scripts() {
    check(
        r#"
//- _theme.scss
$gap: 4px;
@mixin row($gap) {
  gap: $gap;
}
@function half($a) { @return $a / 2; }
@keyframes fade {}
:root { --ink: black; }
.card { top: 0; }
.card-title { top: 0; }
//- page.scss
@use "theme";
.card .row { // @.card
  @include theme.row($gap: 1px); // @_theme.scss::row
  top: half(theme.$gap); // @half @$gap
  content: "a #{$gap}"; // @$gap
  color: var(--ink); // @--ink
  animation: fade 1s; // @fade
  @extend .card-title; // @.card-title
}
//- a.jsx
const card = <a className="big card">card</a>; // @.card?
const title = clsx("card-title"); // @.card-title?
find(".card"); // @.card?
style.setProperty("--ink", deck.card); // @--ink?
"#,
    );
}
