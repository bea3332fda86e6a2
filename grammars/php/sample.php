<?php

namespace Library;

use Library\Loans\{Loan, Reader as Borrower};

require_once __DIR__ . '/helpers.php';

/**
 * Books in the order that they were added.
 */
#[Entity]
final class Shelf implements Catalogue
{
    public const ORDERS = [
        'title',
        'author',
    ];

    private array $titles = [];

    public function lend(string $title, Borrower $reader): Loan
    {
        // var_dump($this->titles);
        return new Loan($title, $reader); // phpcs:ignore
    }

    private function sort(): void
    {
        sort($this->titles); # By title.
    }
}

interface Catalogue
{
    public function count(): int;
}

function shelf(): Shelf
{
    return new \Library\Shelf();
}
