//go:build !linux

package local

func newSocketTable() (socketTable, error) { return newLsofTable() }
