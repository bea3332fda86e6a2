//go:build linux

// Package shelf keeps books.
package shelf

// #include <stdlib.h>
import "C"

import (
	"fmt"
	"sort"
)

const (
	Limit = 40
	spare = 2
)

var orders = map[string]int{
	"title":  0,
	"author": 1,
}

// Shelf has books in the order that they were added.
// It is not safe for concurrent use.
type Shelf[T any] struct {
	titles []string
}

type Catalogue interface {
	Count() int
}

type title = string

func (s *Shelf[T]) Add(name title) error {
	// fmt.Println(s.titles)
	if len(s.titles) >= Limit-spare { //nolint:gomnd
		return fmt.Errorf("no room for %s", name)
	}
	s.titles = append(s.titles, name)
	return nil
}

func sorted(titles []string) []string {
	sort.Strings(titles) // In place.
	return titles
}
