package main

import (
	"fmt"
	"strings"
)

// markdown collects blocks, each after an empty line.
type markdown struct{ strings.Builder }

func (m *markdown) block(format string, args ...any) { fmt.Fprintf(m, "\n"+format+"\n", args...) }

func (m *markdown) table(heads ...string) {
	m.block("| %s |\n|%s", strings.Join(heads, " | "), strings.Repeat("---|", len(heads)))
}

func (m *markdown) row(cells ...string) { m.WriteString(tableRow(cells...)) }

func tableRow(cells ...string) (row string) {
	for _, cell := range cells {
		row += "| " + strings.ReplaceAll(prose(cell), "|", `\|`) + " "
	}
	return row + "|\n"
}

// prose puts text on one line, and keeps it from being taken for markup outside its code spans.
func prose(text string) string {
	spans := strings.Split(strings.Join(strings.Fields(text), " "), "`")
	for i := 0; i < len(spans); i += 2 {
		spans[i] = strings.NewReplacer("<", `\<`, "*", `\*`, "$", `\$`).Replace(spans[i])
	}
	return strings.Join(spans, "`")
}

func code(text string) string { return "`" + text + "`" }
