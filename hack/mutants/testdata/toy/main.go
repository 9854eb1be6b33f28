// Command toy has a function of each shape that the switch must pass a call through.
package main

import "fmt"

const limit = 3

type box[T any] struct{ value T }

func (b *box[T]) get() T { return b.value }

type greeter struct{}

func (greeter) greet(string, int) string { return "hello" }

func sum(_ string, numbers ...int) (total int) {
	for _, number := range numbers {
		total += number
	}
	if total > 100 {
		total = 100
	}
	switch {
	case total < 0:
		total = -1
	}
	return total
}

func zero[T any]() (value T) { return value }

func show(values ...any) {
	fmt.Println(values...)
}

func main() {
	show(limit, (&box[int]{7}).get(), greeter{}.greet("", 0), sum("", 1, 2), zero[int](), greeter{})
}
