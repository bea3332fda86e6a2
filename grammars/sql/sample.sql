-- +goose Up
-- ------------------------------
CREATE TYPE binding AS ENUM ('cloth', 'paper');

-- The books on every shelf.
-- A book is on one shelf at most.
CREATE TABLE IF NOT EXISTS library."books" (
    id bigint PRIMARY KEY,
    title text NOT NULL DEFAULT 'It''s; untitled', -- As it is printed.
    cover binding
    -- , isbn text
);
CREATE UNIQUE INDEX books_by_title ON library.books (title);
ALTER TABLE library.books
    ADD COLUMN shelf_id int REFERENCES shelves (id),
    DROP COLUMN cover;
COMMENT ON COLUMN library.books.title IS 'Without its article';

CREATE OR REPLACE VIEW titles AS
    SELECT title FROM library.books;

/* Counts the books of a shelf. */
CREATE FUNCTION count_books(shelf int) RETURNS int AS $$
BEGIN
    -- An empty shelf has none.
    RETURN (SELECT count(*) FROM library.books WHERE shelf_id = shelf);
END;
$$ LANGUAGE plpgsql;

CREATE TRIGGER on_shelving AFTER INSERT ON library.books
    FOR EACH ROW EXECUTE FUNCTION count_books();

DO $$ BEGIN
    ALTER TABLE racks RENAME TO shelves;
EXCEPTION WHEN undefined_table THEN NULL;
END $$;

INSERT INTO shelves VALUES (1, 'CREATE TABLE none (id int);');
