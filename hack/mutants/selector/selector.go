// Package selector is the switch in a program that holds many mutants. Only generated code calls it.
package selector

import (
	"fmt"
	"os"
	"sync"
)

const (
	// MutantVariable names the mutant to run. Without it, the program is the sound one.
	MutantVariable = "BMCLAB_MUTANT"
	// ReachVariable names a file, which gets a line for each mutant whose changes the program comes to.
	ReachVariable = "BMCLAB_MUTANT_REACH"
)

var (
	selected  = os.Getenv(MutantVariable)
	reachFile = os.Getenv(ReachVariable)
	reached   sync.Map
)

// Is reports whether the program is to behave as this mutant.
func Is(mutant string) bool { return mutant == selected }

// Reach records that the mutant could behave differently from here on. It writes at once, since scenarios kill.
func Reach(mutant string) {
	if reachFile == "" {
		return
	}
	if _, recorded := reached.LoadOrStore(mutant, nil); recorded {
		return
	}
	file, err := os.OpenFile(reachFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		defer file.Close()
		_, err = fmt.Fprintln(file, mutant)
	}
	if err != nil {
		panic(err) // a lost record would pass for a mutant that no scenario reaches
	}
}
