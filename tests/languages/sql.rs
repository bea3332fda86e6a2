//! SQL in each dialect, and the history of a table.

use codebale::{Comments, Detail, Request, definitions};

use super::{check_edges, packed};
use crate::support::Tree;

#[track_caller]
fn check(text: &str, expected: &str) {
    let found = definitions("a.sql", text);
    let found: Vec<_> =
        found.iter().map(|found| format!("{}:{}-{}", found.qualified_name, found.lines[0], found.lines[1])).collect();
    assert_eq!(found.join(" "), expected);
}

/// The lines of SQL that a command prints, without comments.
#[track_caller]
fn statements(tree: &Tree, args: &[&str]) -> Vec<String> {
    let text = tree.stdout(args);
    text.lines().filter(|line| line.ends_with(';') && line.starts_with(char::is_uppercase)).map(str::to_owned).collect()
}

#[test]
fn postgresql_has_quoted_bodies_nested_comments_and_copied_rows() {
    let text = r#"/* a /* nested */ CREATE TABLE no (a int); */

CREATE TABLE paths (dir text DEFAULT 'C:\', note text DEFAULT E'it\'s');
COPY paths (dir) FROM stdin;
it's CREATE TABLE no
\.
CREATE FUNCTION f() RETURNS void LANGUAGE plpgsql AS $body$
BEGIN CREATE TABLE no (a text DEFAULT $$;$$); END $body$;
GRANT CREATE ON SCHEMA public TO admin;
CREATE FUNCTION g() RETURNS int BEGIN ATOMIC
  SELECT CASE WHEN true THEN 1 END;
END;
CREATE MATERIALIZED VIEW "Order Totals" AS SELECT 1;
CREATE INDEX CONCURRENTLY ON ONLY paths (dir);
CREATE POLICY own ON paths FOR
  INSERT WITH CHECK (true);
DROP TABLE IF EXISTS a, b;
"#;
    check(text, "paths:3-3 f:7-8 g:10-12 Order Totals:13-13 paths:14-14 paths.own:15-16 a:17-17 b:17-17");
}

#[test]
fn mysql_has_escapes_delimiters_and_versioned_comments() {
    let text = r"# It's a comment.
CREATE TABLE `users` (`name` text COMMENT 'a\', b') ENGINE=InnoDB;
ALTER TABLE users
  DROP INDEX by_name,
  DROP type;
DELIMITER $$
CREATE DEFINER=`root`@`%` PROCEDURE tidy()
BEGIN
  IF 1 THEN DROP TABLE no; END IF;
END$$
DELIMITER ;
/*!50001 CREATE ALGORITHM=MERGE */ /*!50001 VIEW `names` AS select 1 */;
RENAME TABLE users TO people;
INSERT INTO people VALUES (-1,NULL,'a\');\nDROP TABLE no;'),(2,NOW(),'b'),
(3,NULL,'c');
DROP VIEW names;
";
    check(text, "users:1-2 users:3-5 tidy:7-10 names:12-12 users:13-13 people:13-13 names:16-16");
}

#[test]
fn sqlite_has_triggers_with_statements_in_them() {
    let text = "create virtual table 'notes' using fts5(body);
create trigger if not exists stamp after update on notes when new.body is null begin
  update notes set body = case when 1 then 'a' end;
  delete from drafts;
end;
create table drafts (end int);
";
    check(text, "notes:1-1 notes.stamp:2-5 drafts:6-6");
}

#[test]
fn sql_server_needs_no_semicolons() {
    let text = "IF OBJECT_ID('[dbo].[User]') IS NULL
BEGIN
    CREATE TABLE [dbo].[User] (
        [Id] INT
    )
    CREATE NONCLUSTERED INDEX [ById] ON [dbo].[User] ([Id])
END
GO
CREATE OR ALTER PROCEDURE [dbo].[User_Read] @Id AS INT
WITH EXECUTE AS OWNER
AS
    SET NOCOUNT ON;
    BEGIN TRANSACTION
CREATE TABLE #ids (Id INT);
    SELECT * FROM [dbo].[User]
GO
ALTER TABLE [dbo].[User] ADD [Name] NVARCHAR(50)
INSERT INTO [dbo].[User] VALUES (1, N'a')
";
    check(text, "dbo.User:3-5 User.ById:6-6 dbo.User_Read:9-15 dbo.User:17-17");
}

#[test]
fn a_placeholder_before_a_name_is_passed_over() {
    let placeholders =
        ["{{ index .Options \"Namespace\" }}.", "${flyway:defaultSchema}.", "{prefix}", "$(Schema).", "%PREFIX%"];
    for placeholder in placeholders {
        let create = format!("CREATE TABLE {placeholder}users (id int);");
        let alter = format!("ALTER TABLE {placeholder}users ADD age int;");
        let tree = Tree::new(&format!("//- 1.sql\n{create}\n//- 2.sql\n{alter}\n"));
        assert_eq!(statements(&tree, &["read", "users"]), [create, alter]);
        assert!(tree.stdout(&["uses", "users"]).contains("1 certain"), "{placeholder}");
    }
    check("CREATE TABLE {{ .name }} AS SELECT 1;\nCREATE VIEW a AS SELECT b %C% d;\n", "a:2-2");
}

#[test]
fn one_statement_may_rename_several_tables() {
    let history = ["CREATE TABLE fresh (id int);", "RENAME TABLE old TO older, fresh TO live;"];
    let tree =
        Tree::new(&format!("//- 1.sql\nCREATE TABLE old (id int);\n{}\n//- 2.sql\n{}\n", history[0], history[1]));
    assert_eq!(statements(&tree, &["read", "live"]), history);
    assert_eq!(statements(&tree, &["read", "2.sql::live"]), history[1..]);
}

#[test]
fn a_mistake_costs_only_its_own_statement() {
    for mistake in ["(", "'", "\"", "$$", "/*", "BEGIN"] {
        let text =
            format!("CREATE FUNCTION f() {mistake} x;\nCREATE TABLE a (b text DEFAULT '');\nCREATE TABLE c (d int);\n");
        check(&text, "f:1-1 a:2-2 c:3-3");
    }
}

#[test]
fn only_a_ruler_is_stale_and_a_tool_s_comments_always_stay() {
    let text = "-- +goose Up\n-- ALTER TABLE a DROP b;\n-- name: List :many\nSELECT /*+ INDEX(a) */ '-- a' FROM a;\n";
    assert_eq!(packed("a.sql", &format!("{text}-- ----------\n"), &Request::default()), [text]);
    let without_comments = Request { comments: Comments::None, ..Request::default() };
    assert_eq!(packed("a.sql", text, &without_comments), [text.replace("-- ALTER TABLE a DROP b;\n", "")]);
}

#[test]
fn signatures_keep_tables_whole() {
    let table = "CREATE TABLE a (\n  b int,\n  c int\n);\n";
    let text = format!("{table}CREATE PROC p AS\nSELECT b, c FROM a WHERE b = c\nORDER BY b\nGO\n");
    let signatures = Request { detail: Detail::Signatures, ..Request::default() };
    assert_eq!(packed("a.sql", &text, &signatures), [format!("{table}CREATE PROC p AS\nBEGIN SELECT '…'; END\nGO\n")]);
}

const MIGRATIONS: &str = "
//- db/V10__rename.sql
ALTER TABLE Bills RENAME TO invoices;
DROP INDEX by_total;
CREATE TABLE bills (other int);
//- db/V11__due.sql
-- migrate:up
ALTER TABLE INVOICES ADD due date;
-- migrate:down
ALTER TABLE invoices DROP due;
//- db/V11__due.down.sql
DROP TABLE invoices;
//- db/V1_1__total.sql
ALTER TABLE bills ADD total int;
//- db/V1__start.sql
CREATE TABLE bills (id int);
CREATE TABLE lines (bill int REFERENCES bills);
//- db/V2__index.sql
CREATE INDEX by_total ON bills (total);
";

#[test]
fn a_table_is_read_and_focused_with_its_history_in_order() {
    let history = [
        "CREATE TABLE bills (id int);",
        "ALTER TABLE bills ADD total int;",
        "CREATE INDEX by_total ON bills (total);",
        "ALTER TABLE Bills RENAME TO invoices;",
        "DROP INDEX by_total;",
        "ALTER TABLE INVOICES ADD due date;",
    ];
    let tree = Tree::new(MIGRATIONS);
    assert_eq!(statements(&tree, &["read", "invoices"]), history);
    assert_eq!(statements(&tree, &["read", "Invoices"]), history);

    let mut focused = statements(&tree, &["pack", "--focus", "invoices", "--stdout"]);
    focused.retain(|statement| history.contains(&statement.as_str()));
    assert_eq!(focused, history);
}

#[test]
fn a_folder_or_a_schema_narrows_a_history() {
    let tree = Tree::new(
        "
//- mysql/1.sql
CREATE TABLE users (a int);
//- postgres/1.sql
CREATE TABLE auth.users (b int);
CREATE TABLE public.users (c int);
//- postgres/2.sql
ALTER TABLE public.users ADD d int;
",
    );
    assert_eq!(statements(&tree, &["read", "mysql/users"]), ["CREATE TABLE users (a int);"]);
    let public = ["CREATE TABLE public.users (c int);", "ALTER TABLE public.users ADD d int;"];
    assert_eq!(statements(&tree, &["read", "postgres/public.users"]), public);
}

#[test]
fn a_file_depends_on_the_latest_one_that_creates_what_it_names() {
    check_edges(
        "
//- 1.sql
CREATE VIEW totals AS SELECT 1;
//- 2.sql
SELECT * FROM TOTALS;
//- 3.sql
CREATE OR REPLACE VIEW totals AS SELECT 2;
//- 4.sql
SELECT * FROM totals;
",
        "2.sql ~> 1.sql
         4.sql ~> 3.sql",
    );
}
